"""judge, finish and track on 3x3 input, beside plain Python."""

import json
from collections.abc import Iterator
from pathlib import Path

from bench import inputs
from bench.compare import Job, command
from bench.measure import Bench, check_agree
from bench.report import Row, speedup


def parse_reply(line: bytes) -> object:
    reply = json.loads(line)
    # A line may be listed from either end.
    reply.get("line", []).sort()
    return reply


# Each subcommand, what it reads, and how many times as fast as Python it is to be.
TARGETS = [("judge", "games", 40), ("finish", "boards", 100), ("track", "events", 25)]
COUNT = 1_000_000


def input_files(bench: Bench) -> dict[str, Path]:
    count = bench.sized(COUNT)
    return {
        "games": inputs.cached(inputs.games, count),
        "boards": inputs.cached(inputs.boards, count),
        "events": inputs.cached(inputs.events, count, bench.sized(10_000)),
    }


def run(bench: Bench) -> Iterator[Row]:
    paths = input_files(bench)
    for name, unit, target in TARGETS:
        ours = bench.inarow(name, stdin=paths[unit])
        peer = bench.baseline(name, paths[unit])
        check_agree(ours, peer, parse_reply if name == "track" else bytes)
        yield speedup(f"{name}, {bench.sized(COUNT):,} {unit}", ours, peer, target)


def jobs(earlier: Bench) -> Iterator[Job]:
    paths, count = input_files(earlier), earlier.sized(COUNT)
    for name, unit, _ in TARGETS:
        yield command(f"{name}, {count:,} {unit}", name, stdin=paths[unit])
    yield command(f"judge --json, {count:,} games", "judge", "--json", stdin=paths["games"])
    # On the one core of a comparison, the default is a single thread.
    yield command(
        f"judge --threads 2, {count:,} games", "judge", "--threads", "2", stdin=paths["games"]
    )
