import copy
import dataclasses
import doctest
import functools
import gzip
import importlib
import itertools
import pickle
import signal
import subprocess
import sys
import sysconfig
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import inarow
from inarow import Game, IllegalMove

ROOT = Path(__file__).parents[2]
COMMAND = Path(sysconfig.get_path("scripts"), "inarow")
WON = [[0, 0], [2, 0], [1, 1], [2, 1], [2, 2]]
# Seconds after which a program is taken to hang.
HANG = 600


def run(*command, text=""):
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=HANG)


@pytest.mark.parametrize(
    "name",
    [
        "",
        "._native",
        "._game",
        "._batch",
        "._search",
        "._engine",
        "._deepening",
        "._files",
        "._strategy",
        ".pettingzoo",
        ".gymnasium",
    ],
)
def test_docstring_examples(name):
    failed, attempted = doctest.testmod(importlib.import_module(f"inarow{name}"))
    assert attempted and not failed


@pytest.mark.filterwarnings("ignore:.*passed over variations")
@pytest.mark.parametrize("page", ["python.md", "strategy.md", "training.md"])
def test_manual_examples(tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in (ROOT / "docs" / page).read_text(encoding="utf-8").split("```python\n")[1:]:
        exec(block.split("```")[0], names)


def test_judge():
    for moves in (WON, np.array(WON), iter(WON), "a3 a1 b2 b1 c1", {"moves": WON}):
        assert inarow.judge(moves) == "A"
    assert inarow.judge([]) == "Pending"
    assert inarow.judge(["XOX", "XOO", "OXX"]) == "Draw"
    with pytest.raises(ValueError, match="freestyle"):
        inarow.judge([], game="gomoku")
    with pytest.raises(TypeError):
        inarow.judge(object())
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="nested"):
        inarow.judge(endless)
    assert pickle.loads(pickle.dumps(inarow.judge))(moves=tuple(map(tuple, WON))) == "A"


@pytest.mark.parametrize(
    ("moves", "reason"),
    [([[0, 0], [0, 0]], "occupied"), ([[3, 0]], "off-board"), ([*WON, [0, 1]], "after-end")],
)
def test_illegal_moves(moves, reason):
    with pytest.raises(IllegalMove) as caught:
        inarow.judge(moves)
    assert isinstance(caught.value, ValueError)
    assert pickle.loads(pickle.dumps(caught.value)).reason == reason
    game = Game(moves=moves[:-1])
    with pytest.raises(IllegalMove):
        game.play(moves[-1])
    assert game == Game(moves=moves[:-1])


def test_finish():
    assert inarow.finish(["...", "OO.", "..."]) == ["O..", "OOO", "..."]
    assert inarow.finish(["X.X", ".X.", "..."], stones=1) is None
    with pytest.raises(ValueError):
        inarow.finish(["..", "OO.", "..."])
    # A list of rows has a quick way of its own.
    for marks in itertools.islice(itertools.product("XO.", repeat=9), 0, None, 7):
        rows = ["".join(marks[start : start + 3]) for start in (0, 3, 6)]
        assert inarow.finish(rows) == inarow.finish(tuple(rows))


def test_play_and_undo():
    game = Game(moves=WON)
    assert (game.result, game.reason, game.turn, game.legal_moves()) == ("A", "line", None, [])
    assert sorted(game.line) == [(0, 0), (1, 1), (2, 2)]
    assert "<svg" in game._repr_svg_()
    assert [list(game.undo()) for _ in WON] == WON[::-1]
    with pytest.raises(IndexError):
        game.undo()
    game.play(np.array([1, 1]))
    game.play("pass")
    assert (game.moves, game.turn) == ([(1, 1), "pass"], "A")


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
@pytest.mark.parametrize(
    "game",
    [
        Game(moves=WON),
        Game("renju", "h8 pass i9"),
        Game(board=["X..", ".O.", "..."], moves="c1"),
        Game("connect6", "a1 a2", a="h8 h9 h10", b="i9", turn="B", left=1),
    ],
)
def test_copies_are_equal_and_independent(game, clone):
    twin, moves = clone(game), game.moves
    assert twin == game
    assert (twin.result, twin.turn, twin.left) == (game.result, game.turn, game.left)
    twin.undo()
    assert twin != game and game.moves == moves


def test_read_warns_of_a_line_that_it_passes_over(tmp_path):
    path = tmp_path / "games.txt"
    path.write_text("1a 2b\na1\n")
    with pytest.warns(UserWarning, match="games.txt:1: passed over `1a 2b`"):
        assert [record.result for record in inarow.read(path)] == ["Pending"]


def test_read_goes_on_after_a_damaged_record(tmp_path):
    path = tmp_path / "games.jsonl.gz"
    path.write_bytes(gzip.compress(f'[[0,0],[0,0]]\n{{"id": 7, "moves": {WON}}}\n'.encode()))
    bad, good = inarow.read(path)
    assert bad.error and bad.result == "Invalid"
    with pytest.raises(ValueError):
        bad.to_game()
    with pytest.raises(ValueError):
        inarow.judge(bad)
    assert inarow.judge(good) == inarow.judge(good.to_game()) == "A"
    assert (good.id, good.error, good.to_game()) == (7, None, Game(moves=WON))
    with pytest.raises(FileNotFoundError):
        inarow.read(tmp_path / "absent")


def test_solve_and_verify(tmp_path):
    solution = inarow.solve("4,4,3", proof=True)
    path = tmp_path / "proof"
    path.write_text(solution.proof)
    assert solution.value == inarow.verify(path).value == "win"
    with pytest.raises(ValueError):
        inarow.verify(solution.proof[: len(solution.proof) // 2])
    for proof in (str(path), solution.proof, gzip.compress(solution.proof.encode())):
        assert inarow.verify(proof, memory=1, threads=2).value == "win"
    with pytest.raises(ValueError, match="at least 1"):
        inarow.verify(path, threads=0)
    with pytest.raises(FileNotFoundError, match="absent"):
        inarow.verify(tmp_path / "absent")
    with pytest.raises(ValueError, match=r"top\.proof: it is missing"):
        inarow.verify(tmp_path)
    assert list(inarow.solve("tictactoe", all=True).options.values()) == ["draw"] * 9
    assert inarow.solve("freestyle", stop=lambda: True, memory=16).value == "unknown"


def test_a_proof_streams_to_a_file(tmp_path):
    text = inarow.solve("4,4,4", proof=True).proof
    paths = [tmp_path / f"{number}.proof{ending}" for number in range(4) for ending in ("", ".gz")]
    with ThreadPoolExecutor(8) as pool:
        solutions = list(pool.map(lambda path: inarow.solve("4,4,4", proof=path), paths))
    assert [found.proof for found in solutions] == [str(path) for path in paths]
    assert paths[0].read_text() == gzip.decompress(paths[1].read_bytes()).decode() == text
    assert {inarow.verify(found.proof).value for found in solutions} == {"draw"}

    stopped = inarow.solve("8,8,5", nodes=10, proof=str(paths[0]))
    assert (stopped.proof, stopped.stopped_by, paths[0].read_text()) == (None, "nodes", text)
    for path in (tmp_path, tmp_path / "absent" / "proof", f"{tmp_path}/new/"):
        with pytest.raises(OSError, match="cannot write"):
            inarow.solve("8,8,5", proof=path)
    with pytest.raises(ValueError, match="same file"):
        inarow.solve("4,4,3", proof=tmp_path / "both", checkpoint=tmp_path / "both")
    assert sorted(tmp_path.iterdir()) == paths


@pytest.mark.parametrize(
    "options", [{"time": -1}, {"nodes": 0}, {"threats": "all"}, {"game": "freestyle:33"}]
)
def test_solve_refuses(options):
    with pytest.raises(ValueError):
        inarow.solve(**{"game": "tictactoe", **options})


@pytest.mark.parametrize("options", [{}, {"all": True}, {"threats": "vct"}])
def test_nodes_limit_a_search_alike_on_every_run(options):
    def search():
        found = inarow.solve(Game("freestyle", "h8 a1 i9 a15"), nodes=500, **options)
        return dataclasses.replace(found, seconds=0)

    first = search()
    assert first.value == "unknown" and 500 <= first.nodes < 2000
    assert search() == first


def test_a_review_has_better_moves_doubts_and_chances():
    small = inarow.review(Game("tictactoe", "b2 b3"))
    assert sorted(small.mistakes[0].better) == [(0, 0), (0, 2), (2, 0), (2, 2)]
    assert (small.chances, small.win) == ([0.5, 0.5, 1], small.mistakes[0].variation)

    doubt = inarow.review(Game("freestyle", "a1 h8"), nodes=3000).doubts[0]
    assert (doubt.ply, doubt.played, type(doubt.better[0])) == (1, (14, 0), tuple)
    assert doubt.before > doubt.after


def test_nodes_limit_a_review_alike_on_every_run():
    game = Game("freestyle", "h8 i9 h9 h10 j8 i8 i7 g9")
    first = inarow.review(game, nodes=300)
    assert inarow.review(game, nodes=300) == first
    assert (first.winner, inarow.review(game, nodes=30_000).winner) == (None, "A")


def test_solve_releases_the_gil():
    # Polling adds the key but runs no Python code, so only the search can let this thread go on.
    flags = defaultdict(bool)
    options = {"stop": functools.partial(flags.__getitem__, "stop"), "memory": 16}
    search = threading.Thread(target=inarow.solve, args=["freestyle"], kwargs=options)
    search.start()
    while "stop" not in flags and search.is_alive():
        time.sleep(0.001)
    was_searching = search.is_alive()
    flags["stop"] = True
    search.join()
    assert was_searching


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("function", ["solve", "review"])
def test_ctrl_c_ends_a_search(function):
    script = f"""
import os, signal, sys, threading, time, inarow

def interrupt():
    while sys._current_frames()[threading.main_thread().ident].f_code.co_name != "result":
        time.sleep(0.001)
    os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
# The other thread now runs only while this one waits for the search.
sys.setswitchinterval({HANG})
threading.Thread(target=interrupt, daemon=True).start()
inarow.{function}(inarow.Game("freestyle:32", "p16 q17"), nodes=10**15, memory=16)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=HANG)
    assert done.returncode == -signal.SIGINT and b"KeyboardInterrupt" in done.stderr


@pytest.mark.parametrize("command", [[COMMAND], [sys.executable, "-m", "inarow"]])
def test_command(command):
    done = run(*command, "judge", text=str(WON))
    assert (done.returncode, done.stdout) == (0, "A\n")
    assert run(*command, "judge", text="[[0,0],[0,0]]").returncode == 1
    assert run(*command, "judge", "--no-such-flag").returncode == 2
    assert inarow.__version__ in run(*command, "--version").stdout


def test_the_example_learns_perfect_play():
    done = run(sys.executable, ROOT / "examples/train_tictactoe.py")
    assert done.stdout.endswith("4520 of 4520 positions\n"), done.stderr


def test_solve_resumes_from_a_checkpoint(tmp_path):
    saved = tmp_path / "saved"
    first = inarow.solve("4,4,3", checkpoint=saved)
    again = inarow.solve("4,4,3", checkpoint=str(saved), proof=True)
    assert again.nodes < first.nodes and inarow.verify(again.proof).value == "win"
    with pytest.raises(OSError, match="it is for 4,4,3, A to move"):
        inarow.solve("tictactoe", checkpoint=saved)


def test_connect_four_takes_columns_and_has_distances():
    game = inarow.Game("connect4", "445")
    game.play("e")
    assert game.moves == [(5, 3), (4, 3), (5, 4), (4, 4)]
    with pytest.raises(inarow.IllegalMove) as refusal:
        game.play("a2")
    assert refusal.value.reason == "floating"

    found = inarow.solve(game, distance=True)
    assert (found.value, found.distance, found.score) == ("win", 3, 18)
    found = inarow.solve(inarow.Game("tictactoe", "b2 b3 a1"), distance=True, all=True)
    assert (found.distance, found.score, found.distances[0, 2]) == (4, None, 4)


def test_a_connect_four_board_that_is_taller_than_wide_gets_a_warning():
    with pytest.warns(UserWarning, match="write connect4:6x7"):
        assert Game("connect4:7x6").shape == (7, 6)


def test_cells_have_names():
    game = Game("renju", "h8 pass a15")
    assert [game.name(move) for move in game.moves] == ["h8", "pass", "a15"]
    assert Game("connect4", "4").name("4") == "d2"
    with pytest.raises(ValueError, match="no cell"):
        game.name((15, 0))


def attempt(call, *args):
    try:
        return call(*args)
    except ValueError as error:
        return str(error)


@pytest.mark.parametrize("spec", [None, "tictactoe", "renju:6", "4,4,3,2,1", "connect4:4x5"])
def test_the_quick_calls_agree_with_the_general_ones(spec):
    random = np.random.default_rng(0)
    odd = [(True, 0), (0, 0, 0), [0], [], (-1, 0), (0, 2**40), (0.0, 1), (9, 9), "b2", "b", "pass"]
    for _ in range(300):
        quick, general, moves = Game(spec or "tictactoe"), Game(spec or "tictactoe", []), []
        for _ in range(random.integers(30)):
            choices = odd if random.random() < 0.05 else quick.legal_moves() or [(0, 0)]
            move = choices[random.integers(len(choices))]
            moves.append(list(move) if isinstance(move, tuple) and random.random() < 0.5 else move)
            played = attempt(quick.play, moves[-1])
            assert played == attempt(general.play, move if isinstance(move, str) else iter(move))
            assert attempt(inarow.judge, moves, spec) == attempt(inarow.judge, iter(moves), spec)
            assert quick == general
            assert (quick.turn, quick.result) == (general._native.turn(), general._native.result())
            if quick.reason != "passes":
                for own, batched in zip(
                    quick.observe(), inarow.Batch(quick).observe(), strict=True
                ):
                    np.testing.assert_array_equal(own, batched[0], strict=True)
            if played is not None:
                break


@pytest.mark.parametrize("spec", ["freestyle:9", "7,8,7", "32,32,9", "33,3,9", "9,8,9+gravity"])
def test_legal_moves_are_new_and_right_in_any_order_of_games(spec):
    random, games = np.random.default_rng(0), [Game(spec), Game(spec)]
    for _ in range(300):
        game = games[int(random.random() < 0.2)]
        step, listed = inarow.Batch(game).observe(), game.legal_moves()
        assert listed == sorted(map(game.cell, np.flatnonzero(step.legal[0] & ~step.done)))
        if game.moves and (not listed or random.random() < 0.2):
            game.undo()
        else:
            game.play(listed[random.integers(len(listed))])
        listed.clear()


@pytest.mark.parametrize("second", [2, -1])
@pytest.mark.parametrize("kind", [np.int8, np.float32])
def test_a_board_may_be_numbers(second, kind):
    board = np.zeros((6, 7), kind)
    board[5, 2:5] = second, 1, 1
    for given in (board, board.ravel(), board.tolist(), list(board.ravel()), list(board)):
        game = Game("connect4", board=given)
        assert (game.stones("A"), game.stones("B"), game.turn) == ([(5, 3), (5, 4)], [(5, 2)], "B")
    small = np.array([[1, 0, 0], [second, second, 0], [1, 0, 0]], kind)
    assert inarow.finish(small) == inarow.finish(small.ravel()) == ["XO.", "OOO", "X.."]
    assert inarow.judge(small) == inarow.judge({"board": small}) == "Pending"
    for wrong in (board[1:], board.ravel()[1:], board * 3, board / 2):
        with pytest.raises(ValueError):
            Game("connect4", board=wrong)


def test_bare_numbers_are_actions_only_if_that_is_said():
    assert Game("connect4", np.array([3, 3, 0]), zero_based=True) == Game("connect4", "441")
    assert inarow.judge([0, 3, 1, 4, 2], zero_based=True) == "A"
    with pytest.raises(ValueError, match="zero_based=True"):
        Game("connect4", [3, 3, 0])


def test_text_that_is_passed_over_gives_a_warning():
    with pytest.warns(UserWarning, match="`referee`"):
        assert inarow.judge({"moves": WON, "referee": "B"}) == "A"
