"""judge, finish and track on 3x3 input, beside plain Python."""

import json
from collections.abc import Iterator

from bench import inputs
from bench.measure import Bench, check_agree
from bench.report import Row, speedup


def parse_reply(line: bytes) -> object:
    reply = json.loads(line)
    # A line may be listed from either end.
    reply.get("line", []).sort()
    return reply


def run(bench: Bench) -> Iterator[Row]:
    count = bench.sized(1_000_000)
    jobs = [
        ("judge", "games", inputs.cached(inputs.games, count), 40),
        ("finish", "boards", inputs.cached(inputs.boards, count), 100),
        ("track", "events", inputs.cached(inputs.events, count, bench.sized(10_000)), 25),
    ]
    for command, unit, path, target in jobs:
        ours = bench.inarow(command, stdin=path)
        peer = bench.baseline(command, path)
        check_agree(ours, peer, parse_reply if command == "track" else bytes)
        yield speedup(f"{command}, {count:,} {unit}", ours, peer, target)
