"""review of a tournament's Renju games, on two threads."""

import json
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from bench import SHARED
from bench.measure import Bench, BenchError, Run
from bench.report import Row, skip

GAMES = SHARED / "records" / "psq" / "gomocup2016-renju"
SECONDS_FOR_ALL = 300
SIDE = 15

Moves = list[list[int]]


def objects(run: Run) -> list[dict[str, Any]]:
    return [json.loads(line) for line in run.lines()]


def judge(bench: Bench, games: Sequence[Moves]) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "games.jsonl"
        path.write_text("".join(f"{json.dumps(moves)}\n" for moves in games), encoding="ascii")
        return objects(bench.inarow("judge", "--json", "--game", "renju", stdin=path, once=True))


def ends_in_unstoppable_five(bench: Bench, moves: Moves) -> bool:
    """Whether the loser's last move could not have saved the game. Asks only the referee."""

    def fives(before: Moves) -> bool:
        cells = ([row, col] for row, col in product(range(SIDE), repeat=2))
        verdicts = judge(bench, [[*before, cell] for cell in cells if cell not in before])
        return any(verdict["reason"] == "line" for verdict in verdicts)

    if judge(bench, [moves])[0]["reason"] != "line" or fives(moves[:-2]):
        return False
    blocked = [*moves[:-2], moves[-1]]
    # The block was a foul, or there was a second five.
    return judge(bench, [blocked])[0]["result"] != "Pending" or fives(blocked)


def run(bench: Bench) -> Iterator[Row]:
    every = sorted(GAMES.glob("*.psq"))
    if not every:
        skip("the review suite", f"there are no games in {GAMES}")
        return
    arguments = ["--game", "renju", *map(str, bench.sample(every))]
    started = time.perf_counter()
    ours = bench.inarow("review", "--json", "--threads", "2", *arguments, once=True)
    ours = replace(ours, seconds=time.perf_counter() - started)
    reviews = objects(ours)
    limit = SECONDS_FOR_ALL * len(reviews) / len(every)
    yield Row(f"{len(reviews)} games, wall time", ours, f"< {limit:.0f} s", ours.seconds < limit)

    games = objects(bench.inarow("convert", "--to", "json", *arguments, once=True))
    forced = 0
    for game, review in zip(games, reviews, strict=True):
        moves, won_from = game["moves"], review["won_from"]
        if ends_in_unstoppable_five(bench, moves):
            forced += 1
            if won_from is None or won_from >= len(moves):
                raise BenchError(f"{review['source']}: won_from is {won_from} of {len(moves)}")
    yield Row(f"  {forced} forced fives, won_from earlier", ours, "all", True)
