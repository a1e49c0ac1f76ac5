"""Each level of the engine against the one below, refereed by `inarow match`."""

import statistics
from collections.abc import Iterator
from itertools import pairwise

from bench.compare import Job
from bench.measure import Bench
from bench.report import Row
from bench.suites.engine import Book, Contest, match, points, summary

GAMES = ["freestyle", "renju", "connect6", "connect4"]
LEVELS = [1 + halves / 2 for halves in range(9)]
OPENINGS = 50
# The shares that count as about 75%.
LEAST, MOST = 0.65, 0.85


def run(bench: Bench) -> Iterator[Row]:
    for game in GAMES:
        book = Book(game, ["--random-openings"], OPENINGS)
        for lower, higher in pairwise(LEVELS):
            engines = (f"level:{higher:g}", f"level:{lower:g}")
            played = match(bench, Contest(game, engines, (1, 1), [book], LEAST), book)
            scores = list(points(bench, played))
            title = f"{game}, level {higher:g} against {lower:g}: {summary(scores)}"
            yield Row(title, played, "about 75%", LEAST <= statistics.mean(scores) <= MOST)


def jobs(earlier: Bench) -> Iterator[Job]:
    """None: those of `engine` play at a level."""
    yield from ()
