"""Does one job of `suites/interfaces.py` from Python. That file has the protocol."""

import json
import runpy
import sys
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

BASELINES = Path(__file__).parents[1] / "baselines"
OPENSPIEL_NAMES = {"tictactoe": "tic_tac_toe", "freestyle": "gomoku"}

Json = dict[str, Any]
Work = Callable[[], Sequence[object]]


def ours(job: Json, inputs: list[Json]) -> Work:
    inarow = import_module("inarow")
    spec, path, effort = job["game"], Path(job["path"]), job["effort"]
    judge, finish, Game = inarow.judge, inarow.finish, inarow.Game
    games = [each.get("moves") for each in inputs]

    def play(moves: Any) -> object:
        game = Game(spec)
        for move in moves:
            game.legal_moves()
            game.play(move)
        return game.result

    def choose(moves: Any) -> object:
        game = Game(spec, moves)
        return game.name(inarow.Engine(seed=0).choose(game, nodes=effort))

    works: dict[str, Work] = {
        "judge": lambda: [judge(moves) for moves in games],
        "finish": lambda: [
            "YES" if finish(each["board"], spec, stones=effort) else "NO" for each in inputs
        ],
        "play": lambda: [play(moves) for moves in games],
        "solve": lambda: [inarow.solve(Game(spec, it), distance=True).score for it in games],
        "analyse": lambda: [inarow.analyse(Game(spec, it), nodes=effort).nodes for it in games],
        "engine": lambda: [choose(moves) for moves in games],
        "review": lambda: [
            len(inarow.review(Game(spec, it), nodes=effort).mistakes) for it in games
        ],
        "verify": lambda: [inarow.verify(path).value],
        "read": lambda: [record.result for record in inarow.read(path, spec)],
        "explore": lambda: [inarow.explore(path, game=spec).games],
        "convert": lambda: [inarow.write(inarow.read(path, spec), path.with_suffix(".sgf"))],
    }
    return works[job["feature"]]


def plain(job: Json, inputs: list[Json]) -> Work:
    call = runpy.run_path(str(BASELINES / f"{job['feature']}.py"))[job["feature"]]
    if job["feature"] == "finish":
        return lambda: ["YES" if call("".join(each["board"])) else "NO" for each in inputs]
    games = [each["moves"] for each in inputs]
    return lambda: [call(moves) for moves in games]


def openspiel(job: Json, inputs: list[Json]) -> Work:
    game = import_module("pyspiel").load_game(OPENSPIEL_NAMES[job["game"]])
    side = round(game.num_distinct_actions() ** 0.5)
    games = [[row * side + col for row, col in each["moves"]] for each in inputs]

    def play(actions: list[int]) -> str:
        state = game.new_initial_state()
        for action in actions:
            state.legal_actions()
            state.apply_action(action)
        return ("Draw", "A", "B")[int(state.returns()[0])] if state.is_terminal() else "Pending"

    return lambda: [play(actions) for actions in games]


def bitbully(job: Json, inputs: list[Json]) -> Work:
    """Without its book, and with an empty table in each round."""
    module = import_module("bitbully")
    games = [[col for _, col in each["moves"]] for each in inputs]
    solvers = [module.BitBully(opening_book=None) for _ in range(job["rounds"])]
    unused = iter(solvers)

    def solve() -> list[int]:
        solver = next(unused)
        return [solver.mtdf(module.Board(columns)) for columns in games]

    return solve


def main() -> None:
    job = json.loads(sys.argv[1])
    path = Path(job["path"])
    inputs = [*map(json.loads, path.read_bytes().splitlines())] if path.suffix == ".jsonl" else []
    sides = {"inarow": ours, "plain": plain, "OpenSpiel": openspiel, "BitBully": bitbully}
    work, seconds = sides[job["side"]](job, inputs), float("inf")
    for _ in range(job["rounds"]):
        start = time.process_time()
        answers = work()
        seconds = min(seconds, time.process_time() - start)
    print(json.dumps({"seconds": seconds, "answers": answers}))


if __name__ == "__main__":
    main()
