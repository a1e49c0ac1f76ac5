"""pbrain-inarow against Rapfi, refereed by c-gomoku-cli."""

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bench import SHARED
from bench.compare import AMPLE_TIME, Job, command
from bench.measure import Bench, BenchError, Run, measure
from bench.report import Row, skip

OPENINGS = SHARED / "records" / "text" / "openings"
# The name and the openings of each rule, by its Gomocup number.
BOOKS = {
    0: ("freestyle", "gomocup2025-freestyle15.txt"),
    1: ("standard", "gomocup2016-standard.txt"),
    4: ("Renju", "gomocup2016-renju.txt"),
}
CLOCK = "tc=0/0.5"
FINISHED = re.compile(r"Finished game \d+ \((\w+) vs \w+\): (\S+) \{(.*)\}")
BLACK_POINTS = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5}
# For `--against`: the network with and without fouls, the general search, and turns of two stones.
SELF_PLAY = ["freestyle", "renju", "8,8,6", "connect6:9"]


@dataclass(frozen=True)
class Opponent:
    """Rapfi under some limits. `target` is the share of the points to reach."""

    name: str
    limits: list[str]
    pairs_of_games: int
    draw_after_moves: int = 200
    target: float | None = None


# A long clock leaves the node cap in charge.
OPPONENTS = [
    Opponent("10,000 nodes", ["tc=0/30", "nodes=10000"], 30, target=0.5),
    Opponent("100,000 nodes", ["tc=0/30", "nodes=100000"], 18),
    Opponent("equal time", [CLOCK], 18, draw_after_moves=120),
]


@dataclass(frozen=True)
class Programs:
    referee: str
    brain: Path
    rapfi: Path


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


def match(programs: Programs, opponent: Opponent, rule: int, book: str, games: int) -> Run:
    line = [programs.referee, "-rule", str(rule), "-boardsize", "15"]
    line += ["-engine", "name=inarow", f"cmd={programs.brain}", CLOCK]
    line += ["-engine", "name=rapfi", f"cmd={programs.rapfi}", *opponent.limits]
    # With its usual table, Rapfi can lose its first move on time.
    line += ["thread=1", "maxmemory=33554432"]
    line += ["-games", str(games), "-repeat", "-transform"]
    line += ["-drawafter", str(opponent.draw_after_moves)]
    # Only one side of a game thinks at a time.
    line += ["-concurrency", str(min(games, os.cpu_count() or 1))]
    return measure([*line, "-openings", f"file={OPENINGS / book}"])


def against(bench: Bench, programs: Programs, opponent: Opponent) -> Iterator[Row]:
    """A row for all the games, then one for each rule."""
    rows: list[Row] = []
    scores: list[float] = []
    for index, (rule, (name, book)) in enumerate(BOOKS.items()):
        games = 2 * len(range(index, bench.sized(opponent.pairs_of_games), len(BOOKS)))
        if games:
            played = match(programs, opponent, rule, book, games)
            ours = list(points(played, games))
            rows.append(Row(f"  {name}: {sum(ours):g} of {len(ours)}", played, "-", True))
            scores += ours

    largest = max((row.ours for row in rows), key=lambda played: played.peak_mib)
    whole = replace(largest, seconds=sum(row.ours.seconds for row in rows))
    title = f"Rapfi at {opponent.name}: {sum(scores):g} of {len(scores)}"
    if opponent.target is None:
        yield Row(title, whole, "-", True)
    else:
        met = bool(scores) and sum(scores) >= opponent.target * len(scores)
        yield Row(title, whole, f">= {opponent.target:.0%}", met)
    yield from rows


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
    programs = Programs(bench.c_gomoku_cli, brain, located(bench.rapfi))
    for opponent in OPPONENTS:
        yield from against(bench, programs, opponent)


def jobs(earlier: Bench) -> Iterator[Job]:
    """The engine against itself at level 4, which searches a fixed number of nodes."""
    options = ["-x", "engine", "-o", "engine", "--level", "4", "--seed", "1", "--time", AMPLE_TIME]
    for game in earlier.sample(SELF_PLAY):
        yield command(f"a game of {game} at level 4", "play", "--game", game, *options)
