"""`inarow.dask` on a local cluster of two worker processes."""

import base64
import hashlib
import itertools
import json
import math
import os
import resource
import signal
import subprocess
import sys
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace
from unittest import mock

import pytest
from distributed import Client, LocalCluster, Reschedule, Status

import inarow
from inarow import Game
from inarow._checkpoint import Checkpoint
from inarow._split_task import Run
from inarow.dask import _solve_task, review_archive, solve_many, solve_split

# Every release must read this.
VERSION_1 = """\
{"format": "inarow-checkpoint", "version": 1}
{"key":"62441368e9822891f0070c9c143df2c0","result":{"turn":"A","value":"draw",\
"at_least":"draw","at_most":"draw","variation":[[1,1]],"nodes":12345,"seconds":0.5}}
"""
REVIEW_WITHOUT_DOUBTS = """\
{"key":"4b419811ffc464be7330962c2d5c4044","result":{"mistakes":[{"ply":2,"player":"B",\
"kind":"allowed-win","played":[0,1],"variation":[[0,0]],"exact":true}],"winner":"A",\
"won_from":3,"unresolved":[],"notes":"saved"}}
"""
HARD = "freestyle"
# A draw that takes some dozens of tasks of this size, and the result after which a fault strikes.
DRAW, SLICE, MIDWAY = "7,8,5", 50_000, 20
# B is to move, and loses to quiet moves.
QUIET = "freestyle:9", "e5 a1 f6 a9 e3"
# Seconds after which a test is taken to hang.
HANG = 600


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            # Without a dashboard the scheduler still serves its health page.
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "run.jsonl"


def entries(path):
    return path.read_bytes().split(b"\n")[1:-1] if path.exists() else []


def until(condition):
    deadline = time.monotonic() + HANG
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def running(client):
    return sum(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())


def test_many_keeps_order_and_resumes(client, saved):
    games = [Game("tictactoe", moves) for moves in ("", "b2 b3", "b2 b3", "a1 b1 a2 b2 a3")]
    found = solve_many(client, iter(games), saved, in_flight=2)
    assert [each.value for each in found] == ["draw", "win", "win", "loss"]
    assert solve_many(None, games, saved) == found
    assert len(entries(saved)) == 3
    assert solve_many(client, ["4,4,3"], saved)[0].value == "win"


def test_unknown_is_retried(client, saved):
    for run in (1, 2):
        found = solve_many(client, [HARD, HARD], saved, time=0, in_flight=1)
        assert [(each.value, each.stopped_by) for each in found] == [("unknown", "time")] * 2
        assert len(entries(saved)) == run


def parts_of(folder):
    """The parts, each with what tells it from a file that was written again."""
    return {
        part.name: (part.stat().st_ino, part.stat().st_mtime_ns) for part in folder.glob("*.gz")
    }


def tasks_of(path):
    return [entry for entry in map(json.loads, entries(path)) if "after" in entry["result"]]


def assert_proves(proof, game, value):
    verified = inarow.verify(proof)
    assert verified.value == value
    assert all(verified.game.stones(side) == game.stones(side) for side in "AB")


@pytest.mark.parametrize("form", ["no proof", "text", "folder"])
@pytest.mark.parametrize(
    ("spec", "moves", "options"),
    [
        ("tictactoe", "b2 b3 a1", {}),
        ("tictactoe", "a1 b1 a2 b2 a3", {}),
        ("connect6:6", "a1 a6 b6 b1 c1 c6 f3 d1 e4", {}),
        ("4,5,4", "a1", {"split_after": 1, "depth": 2}),
        ("5,6,4", "c3 a1", {"split_after": 1, "depth": 1}),
        ("connect4:4x5", "a", {"split_after": 2000}),
        (DRAW, "", {"split_after": SLICE}),
    ],
)
def test_split_agrees_with_solve(client, saved, tmp_path, spec, moves, options, form):
    game = Game(spec, moves)
    proof = {"no proof": False, "text": True, "folder": tmp_path / "proof"}[form]
    found, expected = solve_split(client, game, saved, proof=proof, **options), inarow.solve(game)
    assert (found.turn, found.value) == (expected.turn, expected.value)
    again = solve_split(None, game, saved, proof=proof, **options)
    assert again.value == found.value
    if proof:
        assert_proves(tmp_path / "proof" if form == "folder" else again.proof, game, found.value)

    assert found.variation or game.turn is None
    opposite = {"win": "loss", "draw": "draw", "loss": "win"}
    for move in found.variation[:3]:
        game.play(move)
        after = inarow.solve(game)
        assert after.value == (found.value if after.turn == found.turn else opposite[found.value])


def test_split_shares_out_the_replies_to_a_quiet_move(client, tmp_path):
    game = Game(*QUIET)
    assert solve_split(client, game, proof=tmp_path, split_after=1).value == "loss"
    assert_proves(tmp_path, game, "loss")
    reports = [task["result"] for task in tasks_of(tmp_path / "jobs.jsonl")]
    assert any(it["approach"] == "quiet" and it["is_shown"] and it["moves"] for it in reports)

    strategy, winner = inarow.Strategy(tmp_path), "A"
    while game.turn:
        game.play(strategy.choose(game) if game.turn == winner else game.legal_moves()[-1])
    assert game.result == winner


def test_split_tells_its_progress_and_does_each_task_once(client, tmp_path):
    told = []
    solve_split(client, DRAW, proof=tmp_path, split_after=SLICE, progress=told.append)
    keys = [task["key"] for task in tasks_of(tmp_path / "jobs.jsonl")]
    assert len(set(keys)) == len(keys) == told[-1].done > MIDWAY
    assert (told[0].seconds_left, told[-1].seconds_left, told[-1].running) == (None, 0, 0)


def test_split_out_of_time_is_unknown(client, saved):
    found = solve_split(client, Game("9,9,5", "e5"), saved, time=0)
    assert (found.value, found.move, found.stopped_by) == ("unknown", None, "time")


def test_split_stops_running_tasks(client, saved):
    # An open four wins at once. Whether the other side wins is asked beside that.
    game = Game(HARD, a="c15 d15 e15", b="h8 o8 o1", turn="A")
    found = solve_split(client, game, saved, split_after=10**15)
    assert found.value == "win" and found.move in [(0, 1), (0, 5)]
    until(lambda: running(client) == 0)


def test_split_lets_a_second_pass_draw(client, saved):
    lost = Game("renju", a="a1 a3 a5 a7", b="h8 i8 j8 k8", turn="A")
    passed = Game("renju", a="a1 a3 a5 a7", b="h8 i8 j8 k8", turn="B")
    passed.play("pass")
    assert solve_split(client, lost, saved).value == "loss"
    found = solve_split(client, passed, saved, proof=True)
    assert (found.value, found.proof) == (inarow.solve(passed).value, None) == ("draw", None)


@contextmanager
def midway(event):
    """Call `event` once the driver has saved some results."""
    add, count = Checkpoint.add, itertools.count(1)

    def add_and_tell(*arguments):
        add(*arguments)
        if next(count) == MIDWAY:
            event()

    with mock.patch.object(Checkpoint, "add", add_and_tell):
        yield


def assert_finished_with(folder, earlier_parts):
    assert_proves(folder, Game(DRAW), "draw")
    assert earlier_parts and earlier_parts.items() < parts_of(folder).items()
    keys = [task["key"] for task in tasks_of(folder / "jobs.jsonl")]
    assert len(set(keys)) == len(keys)


@pytest.mark.parametrize("fate", ["killed", "retired"])
def test_split_outlives_a_worker(client, tmp_path, fate):
    earlier = {}

    def lose_worker():
        earlier.update(parts_of(tmp_path))
        address, pid = min(client.run(os.getpid).items())
        if fate == "killed":
            os.kill(pid, signal.SIGKILL)
        else:
            client.retire_workers([address], close_workers=False)
            client.cluster.scale(3)

    before = set(client.nthreads())
    with midway(lose_worker):
        solve_split(client, DRAW, proof=tmp_path, split_after=SLICE)
    assert_finished_with(tmp_path, earlier)
    until(lambda: len(set(client.nthreads())) == 2 and set(client.nthreads()) != before)


def test_split_resumes_after_its_driver_is_killed(client, tmp_path):
    script = f"""
import os, signal, sys, distributed, inarow.dask
from inarow._checkpoint import Checkpoint
add = Checkpoint.add
def add_or_die(saved, *entry):
    os.kill(os.getpid(), signal.SIGKILL) if len(saved.results) == {MIDWAY} else add(saved, *entry)
Checkpoint.add = add_or_die
client = distributed.Client(sys.argv[1])
inarow.dask.solve_split(client, "{DRAW}", proof=sys.argv[2], split_after={SLICE})
"""
    command = [sys.executable, "-c", script, client.scheduler.address, tmp_path]
    assert subprocess.run(command, check=False, timeout=HANG).returncode == -signal.SIGKILL
    until(lambda: running(client) == 0)
    earlier = parts_of(tmp_path)
    solve_split(client, DRAW, proof=tmp_path, split_after=SLICE)
    assert_finished_with(tmp_path, earlier)


@pytest.mark.parametrize("whose", ["workers", "driver"])
def test_split_resumes_after_a_full_disk(client, tmp_path, whose):
    def limit_files(size):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def fill_disk():
        if whose == "workers":
            client.run(limit_files, 100)
        else:  # The next line is torn.
            limit_files((tmp_path / "jobs.jsonl").stat().st_size + 20)

    try:
        with midway(fill_disk), pytest.raises(OSError, match="too large"):
            solve_split(client, DRAW, proof=tmp_path, split_after=SLICE)
    finally:
        limit_files(resource.RLIM_INFINITY)
        client.run(limit_files, resource.RLIM_INFINITY)
    until(lambda: running(client) == 0)
    earlier = parts_of(tmp_path)
    assert not list(tmp_path.glob(".*")) and not (tmp_path / "top.proof").exists()
    solve_split(client, DRAW, proof=tmp_path, split_after=SLICE)
    assert_finished_with(tmp_path, earlier)


def test_split_redoes_only_what_is_lost(client, tmp_path):
    solve_split(client, DRAW, proof=tmp_path, split_after=SLICE)
    deleted, cut, *_ = sorted(tmp_path.glob("*.gz"), key=lambda part: -part.stat().st_size)
    deleted.unlink()
    cut.write_bytes(cut.read_bytes()[:-50])
    with pytest.raises(ValueError, match=f"{deleted.name}|{cut.name}"):
        inarow.verify(tmp_path)
    whole = {name: it for name, it in parts_of(tmp_path).items() if name != cut.name}

    # The parts alone are enough.
    for is_checkpoint_lost in (False, True):
        if is_checkpoint_lost:
            (tmp_path / "jobs.jsonl").unlink()
        solve_split(client, DRAW, proof=tmp_path, split_after=SLICE)
        assert_proves(tmp_path, Game(DRAW), "draw")
        assert whole.items() < parts_of(tmp_path).items()


def test_split_refuses_a_folder_that_the_workers_do_not_share(client, tmp_path, monkeypatch):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    monkeypatch.setattr(
        "inarow.dask.Run", lambda *common, **named: Run(*common[:-1], elsewhere, **named)
    )
    with pytest.raises(OSError, match="share that folder"):
        solve_split(client, "tictactoe", proof=tmp_path / "proof")


def as_0_1_0_saved(game, job):
    """The entry of one task of that release's `solve_split`."""
    named = [job, game.game, game.stones("A"), game.stones("B"), game.turn, game.left]
    key = hashlib.sha256(json.dumps(named, separators=(",", ":")).encode()).hexdigest()[:32]
    found = inarow.solve(game, proof=job == "prove")
    names = ("turn", "value", "at_least", "at_most", "variation", "nodes", "seconds")
    result = {name: getattr(found, name) for name in names}
    if found.proof:
        result["proof"] = base64.b64encode(zlib.compress(found.proof.encode())).decode()
    return json.dumps({"key": key, "result": result}) + "\n"


@pytest.mark.parametrize("form", ["no proof", "text", "folder"])
@pytest.mark.parametrize(
    ("start", "leaves", "value"),
    [
        ("", ["a3", "b3", "b2"], "draw"),
        ("b2 b3", [f"a3 {reply}" for reply in ["c3", "a2", "c2", "a1", "b1", "c1"]], "win"),
    ],
)
def test_a_split_of_0_1_0_needs_no_more_work(saved, tmp_path, start, leaves, value, form):
    games = [Game("tictactoe", f"{start} {moves}") for moves in leaves]
    lines = [as_0_1_0_saved(game, "solve" if form == "no proof" else "prove") for game in games]
    saved.write_text(VERSION_1.splitlines(keepends=True)[0] + "".join(lines))

    proof = {"no proof": False, "text": True, "folder": tmp_path / "proof"}[form]
    found = solve_split(None, Game("tictactoe", start), saved, proof=proof)
    assert found.value == value
    if proof:
        assert_proves(found.proof if proof is True else proof, Game("tictactoe", start), value)


def test_review(client, saved, tmp_path):
    games = [[[1, 1], [0, 1]], [[0, 0], [0, 0]], [[1, 1], [0, 0]], [[1, 1], [0, 1]]]
    archive = tmp_path / "games.jsonl"
    archive.write_text("".join(json.dumps({"moves": moves}) + "\n" for moves in games))
    expected = {i: inarow.review(Game("tictactoe", games[i]), time=math.inf) for i in (0, 2, 3)}
    expected[1] = None
    for cluster in (client, None):
        found = review_archive(cluster, archive, saved, game="tictactoe", time=math.inf)
        assert {record.index: review for record, review in found} == expected
    assert len(entries(saved)) == 2


def test_killed_driver(client, saved):
    games = ["tictactoe", "4,4,3", HARD]
    script = (
        "import sys, distributed, inarow.dask\n"
        "client = distributed.Client(sys.argv[1])\n"
        "inarow.dask.solve_many(client, sys.argv[3:], sys.argv[2])"
    )
    command = [sys.executable, "-c", script, client.scheduler.address, saved, *games]
    with subprocess.Popen(command) as driver:
        try:
            until(lambda: len(entries(saved)) == 2 and running(client) == 1)
        finally:
            driver.kill()
    until(lambda: running(client) == 0)
    found = solve_many(client, games, saved, time=0)
    assert [each.value for each in found] == ["draw", "win", "unknown"]
    assert len(entries(saved)) == 3


def test_killed_worker(client, saved, tmp_path, monkeypatch):
    games = [f"freestyle:{size}" for size in range(15, 21)]
    gate = tmp_path / "gate"

    def held_task(game, **limits):
        # This runs on a worker, which has the real task.
        from inarow.dask import _solve_task

        while game.shape[0] > 15 and not gate.exists():
            time.sleep(0.02)
        return _solve_task(game, **limits)

    monkeypatch.setattr("inarow.dask._solve_task", held_task)
    victim = min(client.run(os.getpid).values())
    with ThreadPoolExecutor() as pool:
        run = pool.submit(solve_many, client, games, saved, time=0)
        try:
            until(lambda: entries(saved) and running(client) == 2)
            os.kill(victim, signal.SIGKILL)
        finally:
            gate.touch()
        assert len(run.result(HANG)) == len(entries(saved)) == len(games)


@pytest.mark.parametrize("status", ["closing_gracefully", "closing"])
def test_a_search_that_a_closing_worker_cuts_short_is_no_result(monkeypatch, status):
    state = SimpleNamespace(tasks={"key": SimpleNamespace(state="executing")})
    worker = SimpleNamespace(get_current_task=lambda: "key", state=state, status=Status[status])
    monkeypatch.setattr("distributed.get_worker", lambda: worker)

    def polling_solve(game, stop, **options):
        return inarow.solve(game, nodes=1 if stop() else None)

    monkeypatch.setattr("inarow.dask.solve", polling_solve)
    if status == "closing":
        with pytest.raises(Reschedule):
            _solve_task(Game("4,4,3"), None, 64)
    else:
        assert _solve_task(Game("4,4,3"), None, 64)["value"] == "win"


def test_version_1_opens(saved):
    saved.write_text(VERSION_1)
    [found] = solve_many(None, ["tictactoe"], saved)
    assert (found.value, found.move, found.nodes) == ("draw", (1, 1), 12345)


def test_a_review_saved_without_doubts_opens(saved, tmp_path):
    games = tmp_path / "games.txt"
    games.write_text("b2 b3\n")
    saved.write_text(VERSION_1 + REVIEW_WITHOUT_DOUBTS)
    [(_, found)] = review_archive(None, games, saved)
    assert found.mistakes == [inarow.Mistake(2, "B", "allowed-win", (0, 1), [(0, 0)], True)]
    assert (found.won_from, str(found), found.doubts, found.win) == (3, "saved", [], None)


def test_checkpoint_torn_anywhere(saved):
    for length in range(len(VERSION_1)):
        saved.write_text(VERSION_1[:length])
        Checkpoint(saved).add("key", {})
        assert Checkpoint(saved).results == {"key": {}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("my notes", "not an inarow checkpoint"),
        (VERSION_1.replace('"version": 1', '"version": 2'), "newer inarow"),
        (VERSION_1 + "[]\n", ":3: damaged"),
    ],
)
def test_other_files_are_left_alone(saved, text, message):
    saved.write_text(text)
    with pytest.raises(ValueError, match=message):
        Checkpoint(saved)
    assert saved.read_text() == text


def test_a_record_that_is_too_large_to_review_is_named_and_passed_over(client, tmp_path):
    path = tmp_path / "games.jsonl"
    path.write_text('{"game": "freestyle:40", "moves": "a1"}\n{"moves": "b2 b3"}\n')
    with pytest.warns(UserWarning, match="game 1: not reviewed"):
        (_, none), (_, review) = review_archive(client, path, tmp_path / "saved")
    assert (none, review.winner) == (None, "A")
