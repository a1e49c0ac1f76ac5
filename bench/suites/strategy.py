"""A proof as a player and as a library; with --large, that of Gomoku from the empty board."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.compare import Job
from bench.measure import Bench, BenchError
from bench.report import Row, memory

OPENING = "h8 i9 i7 g9"
OPEN_SECONDS = 10
OPEN_MIB = 1024
# The page opens no more.
MOST_MOVES = 500_000


def run(bench: Bench) -> Iterator[Row]:
    moves = "" if bench.large else OPENING
    with tempfile.TemporaryDirectory() as folder:
        proof = str(Path(folder) / "proof")
        bench.inarow("solve", "--game", "freestyle", "--moves", moves, "--proof", proof, once=True)

        ours = bench.inarow("analyse", "--json", "--strategy", proof, "--moves", moves)
        found = json.loads(next(ours.lines()))
        if (found["lines"][0]["value"], found["nodes"]) != ("win", 0):
            raise BenchError(f"the proof of {moves or 'Gomoku'} gave no win without a search")
        name = "open, and follow the longest defence"
        yield Row(name, ours, f"< {OPEN_SECONDS} s", ours.seconds < OPEN_SECONDS)
        yield memory("  its memory", ours, OPEN_MIB)

        ours = bench.inarow("convert", "--to", "sgf", proof, once=True)
        count = sum(line.count(b";") for line in ours.lines()) - 1
        yield Row(f"a library of {count:,} moves", ours, f"< {MOST_MOVES:,}", count < MOST_MOVES)


def jobs(earlier: Bench) -> Iterator[Job]:
    """None, as a change to the search changes the proof."""
    yield from ()
