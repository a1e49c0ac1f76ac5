"""solve and verify on wins that need quiet moves; with --large, up to the empty board."""

import csv
import json
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench import SHARED, inputs
from bench.compare import Job, command
from bench.measure import Bench, BenchError, Run
from bench.report import Row, skip

WINS = SHARED / "cases" / "quiet-wins.tsv"
WIN_SECONDS = 10
SOLVED_SHARE = 0.9
# Freestyle openings, each with its target in seconds on two threads.
OPENINGS = {"h8 h9 i9 g7": 10, "h8 i9 i7 g9": 60}
LARGE_OPENINGS = {"h8 h9": 1200, "h8 i9": 1200, "": 3600}
# An opening may take so many times its target before it is given up.
PATIENCE = 4
MEMORY_MIB = "7500"
# For `--against`.
JOB_NODES = "300000"


def prove(bench: Bench, game: str, moves: str, *options: str) -> tuple[Run, Row | None]:
    """The run with its wall time, and if it has found the win, the row of the proof's check."""
    with tempfile.TemporaryDirectory() as folder:
        proof = Path(folder) / "proof"
        arguments = ["--json", "--game", game, "--moves", moves, "--proof", str(proof), *options]
        ours = bench.inarow("solve", *arguments, once=True)
        found = json.loads(next(ours.lines()))
        ours = replace(ours, seconds=found["seconds"])
        if found["value"] == "unknown":
            return ours, None

        check = bench.inarow("verify", "--json", str(proof), once=True)
        verified = json.loads(next(check.lines()))
        if not found["value"] == verified["value"] == "win":
            raise BenchError(f"{game} {moves} is a win, but the answer was {found['value']}")
        name = f"  verify {verified['steps']:,} steps, {proof.stat().st_size / 1e6:,.1f} MB"
        return ours, Row(name, check, "valid", True)


def wins(bench: Bench) -> list[tuple[str, str]]:
    if not WINS.is_file():
        skip("the quiet wins", f"there is no {WINS}")
        return []
    with WINS.open(encoding="utf-8", newline="") as file:
        rows = [(row["game"], row["moves"]) for row in csv.DictReader(file, delimiter="\t")]
    return list(bench.sample(rows))


def run(bench: Bench) -> Iterator[Row]:
    limits = ["--threads", "1", "--time", str(WIN_SECONDS)]
    if results := [prove(bench, game, moves, *limits) for game, moves in wins(bench)]:
        solved = sum(check is not None for _, check in results)
        runs = sorted((ours for ours, _ in results), key=lambda ours: ours.seconds)
        name = f"{solved} of {len(runs)} in {WIN_SECONDS} s each; median"
        is_met = solved >= SOLVED_SHARE * len(runs)
        yield Row(name, runs[len(runs) // 2], f">= {SOLVED_SHARE:.0%}", is_met)

    for moves, seconds in (OPENINGS | (LARGE_OPENINGS if bench.large else {})).items():
        limits = ["--threads", "2", "--time", str(PATIENCE * seconds), "--memory", MEMORY_MIB]
        ours, check = prove(bench, "freestyle", moves, *limits)
        is_met = check is not None and ours.seconds < seconds
        yield Row(f"{moves or 'the empty board'}, wall time", ours, f"< {seconds} s", is_met)
        if check:
            yield check


def jobs(earlier: Bench) -> Iterator[Job]:
    if positions := wins(earlier):
        records = (json.dumps({"game": game, "moves": moves.split()}) for game, moves in positions)
        with inputs.temporary(records) as path:
            arguments = ["solve", "--json", "--threads", "1", "--nodes", JOB_NODES]
            yield command(f"solve, {len(positions)} quiet wins", *arguments, stdin=path)
