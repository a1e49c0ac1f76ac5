"""pbrain-inarow against Rapfi, refereed by c-gomoku-cli."""

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench import SHARED
from bench.measure import Bench, BenchError, Run, measure
from bench.report import Row, skip

OPENINGS = SHARED / "records" / "text" / "openings"
# By Gomocup rule number: freestyle, standard and Renju.
BOOKS = {
    0: "gomocup2025-freestyle15.txt",
    1: "gomocup2016-standard.txt",
    4: "gomocup2016-renju.txt",
}
CLOCK = "tc=0/0.5"
# Rapfi's limits, the pairs of games, and the share of the points to reach. A long clock leaves the
# node cap in charge.
OPPONENTS = [
    ("10,000 nodes", ["tc=0/30", "nodes=10000"], 30, 0.5),
    ("100,000 nodes", ["tc=0/30", "nodes=100000"], 18, None),
    ("equal time", [CLOCK], 18, None),
]
FINISHED = re.compile(r"Finished game \d+ \((\w+) vs \w+\): (\S+) \{(.*)\}")
BLACK_POINTS = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5}


def located(program: str) -> Path:
    return Path(shutil.which(program) or program).absolute()


def points(run: Run, games: int) -> Iterator[float]:
    """Our points in each game that was played out."""
    results = FINISHED.findall(b"".join(run.lines()).decode(errors="replace"))
    if len(results) != games:
        raise BenchError(f"c-gomoku-cli finished {len(results)} of {games} games")
    for black, result, reason in results:
        ours = BLACK_POINTS[result] if black == "inarow" else 1 - BLACK_POINTS[result]
        # Rapfi may foul when its only block is forbidden, which is a fair win.
        if "five connection" in reason or ours == 0.5 or (ours and "forbidden" in reason):
            yield ours
        elif ours:
            skip("a game that Rapfi forfeited", reason)
        else:
            # c-gomoku-cli blames the side to move when either engine fails to start.
            raise BenchError(f"we forfeited a game, unless Rapfi failed at start above: {reason}")


def run(bench: Bench) -> Iterator[Row]:
    if not (bench.c_gomoku_cli and bench.rapfi):
        skip("the engine suite", "it needs --c-gomoku-cli and --rapfi")
        return
    if not OPENINGS.is_dir():
        skip("the engine suite", f"there are no openings in {OPENINGS}")
        return
    brain = located(bench.executable).with_name("pbrain-inarow")
    if not os.access(brain, os.X_OK):
        raise BenchError(f"{brain} is not an executable")
    for name, limits, pairs, target in OPPONENTS:
        runs: list[Run] = []
        scores: list[float] = []
        for index, (rule, book) in enumerate(BOOKS.items()):
            games = 2 * len(range(index, bench.sized(pairs), len(BOOKS)))
            if not games:
                continue
            command = [bench.c_gomoku_cli, "-rule", str(rule), "-boardsize", "15"]
            command += ["-engine", "name=inarow", f"cmd={brain}", CLOCK]
            command += ["-engine", "name=rapfi", f"cmd={located(bench.rapfi)}", *limits]
            # With its usual table, Rapfi can lose its first move on time.
            command += ["thread=1", "maxmemory=33554432"]
            command += ["-games", str(games), "-repeat", "-transform", "-drawafter", "200"]
            # Only one side of a game thinks at a time.
            command += ["-concurrency", str(min(games, os.cpu_count() or 1))]
            runs.append(measure([*command, "-openings", f"file={OPENINGS / book}"]))
            scores += points(runs[-1], games)
        whole = replace(
            max(runs, key=lambda match: match.peak_mib),
            seconds=sum(match.seconds for match in runs),
        )
        title = f"Rapfi at {name}: {sum(scores):g} of {len(scores)}"
        if target is None:
            yield Row(title, whole, "-", True)
        else:
            met = bool(scores) and sum(scores) >= target * len(scores)
            yield Row(title, whole, f">= {target:.0%}", met)
