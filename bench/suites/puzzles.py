"""puzzles from a tournament's Renju games, on one thread."""

import json
from collections.abc import Iterator

from bench import SHARED
from bench.compare import Job, command
from bench.measure import Bench
from bench.report import Row, skip

GAMES = SHARED / "records" / "psq" / "gomocup2016-renju"
# For all the games.
LEAST_PUZZLES = 100
MOST_SECONDS = 180
# For `--against`.
JOB_GAMES = 10

ARGUMENTS = ["puzzles", "--json", "--game", "renju", "--threads", "1"]


def games(bench: Bench) -> list[str]:
    if not GAMES.is_dir():
        skip("puzzles", f"there is no {GAMES}")
        return []
    return bench.sample(sorted(map(str, GAMES.iterdir())))


def run(bench: Bench) -> Iterator[Row]:
    if paths := games(bench):
        ours = bench.inarow(*ARGUMENTS, *paths, once=True)
        found = [json.loads(line) for line in ours.lines()]
        missed = sum(puzzle["missed"] for puzzle in found)
        least, seconds = bench.sized(LEAST_PUZZLES), bench.sized(MOST_SECONDS)
        name = f"{len(found)} puzzles, {missed} missed, in {len(paths)} games"
        is_met = len(found) >= least and ours.seconds < seconds
        yield Row(name, ours, f"{least} in {seconds} s", is_met)


def jobs(earlier: Bench) -> Iterator[Job]:
    # A build without the command has nothing to compare.
    has_command = any(b"puzzles" in line for line in earlier.inarow("--help", once=True).lines())
    if has_command and (paths := games(earlier)[:JOB_GAMES]):
        yield command(f"puzzles, {len(paths)} games", *ARGUMENTS, *paths)
