"""solve and verify on published boards; beside OpenSpiel with --peer-python."""

import csv
import json
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bench import SHARED
from bench.measure import HERE, Bench, BenchError, Run, measure
from bench.report import Row, skip, speedup

PUBLISHED = SHARED / "cases" / "published.tsv"
THREADS_GAME = "4,8,4"
PEER_GAMES = ["3,3,3", "3,4,3", "4,3,3"]
# So that a board that has become too hard fails the suite and does not hang it.
TIME_LIMIT = "300"


@dataclass(frozen=True)
class Board:
    game: str
    value: str
    baseline_seconds: float | None


def published() -> Iterator[Board]:
    """Each board, both ways round."""
    with PUBLISHED.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            rows, cols, k = row["game"].split(",")
            baseline = None if row["baseline_seconds"] == "-" else float(row["baseline_seconds"])
            for game in dict.fromkeys([row["game"], f"{cols},{rows},{k}"]):
                yield Board(game, row["value"], baseline)


def answer(run: Run, game: str, value: str) -> dict[str, Any]:
    found: dict[str, Any] = json.loads(next(run.lines()))
    if found["value"] != value:
        raise BenchError(f"{game} is a {value}, but the answer was {found['value']}")
    return found


def solve(bench: Bench, game: str, *options: str, threads: int = 1, once: bool = False) -> Run:
    limits = ["--threads", str(threads), "--time", TIME_LIMIT]
    return bench.inarow("solve", "--json", "--game", game, *limits, *options, once=once)


def prove(bench: Bench, board: Board) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        proof = Path(folder) / "proof"
        ours = solve(bench, board.game, "--proof", str(proof))
        nodes = answer(ours, board.game, board.value)["nodes"]
        name = f"{board.game} {board.value}, {nodes:,} nodes"
        if board.baseline_seconds is None:
            yield Row(name, ours, "solved", True)
        else:
            yield speedup(name, ours, replace(ours, seconds=board.baseline_seconds), 3)
        check = bench.inarow("verify", "--json", str(proof), once=True)
        steps = answer(check, board.game, board.value)["steps"]
        name = f"  verify {steps:,} steps, {proof.stat().st_size / 1000:,.1f} kB"
        yield Row(name, check, "valid", True)


def wall_time(bench: Bench, board: Board, threads: int) -> Run:
    """The fastest run, with the time that the solver reports in place of CPU time."""
    runs = (solve(bench, board.game, threads=threads, once=True) for _ in range(bench.runs))
    timed = (replace(run, seconds=answer(run, board.game, board.value)["seconds"]) for run in runs)
    return min(timed, key=lambda run: run.seconds)


def beside_openspiel(bench: Bench, python: str, board: Board) -> Row:
    ours = solve(bench, board.game)
    answer(ours, board.game, board.value)
    peer = measure([python, "-I", str(HERE / "baselines" / "openspiel.py"), board.game])
    value, seconds = next(peer.lines()).decode().split()
    if value != board.value:
        raise BenchError(f"{board.game} is a {board.value}, but OpenSpiel says {value}")
    # The peer's time leaves out its start and imports; ours is the whole process.
    peer = replace(peer, seconds=float(seconds))
    return speedup(f"{board.game} vs OpenSpiel alpha-beta", ours, peer, 1)


def run(bench: Bench) -> Iterator[Row]:
    if not PUBLISHED.is_file():
        skip("the exact suite", f"there is no {PUBLISHED}")
        return
    every = list(published())
    longest = bench.size * max(board.baseline_seconds or 0 for board in every)
    boards = {board.game: board for board in every if (board.baseline_seconds or 0) <= longest}
    for board in boards.values():
        yield from prove(bench, board)
    if THREADS_GAME in boards:
        two, one = (wall_time(bench, boards[THREADS_GAME], threads) for threads in (2, 1))
        yield speedup(f"{THREADS_GAME}, 2 threads vs 1, wall time", two, one, 1.5)
    if python := bench.peer_python:
        yield from (beside_openspiel(bench, python, boards[game]) for game in PEER_GAMES)
    else:
        skip("OpenSpiel", "give --peer-python a Python that has open_spiel")
