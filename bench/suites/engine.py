"""pbrain-inarow against Rapfi, refereed by c-gomoku-cli."""

import math
import os
import re
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bench import SHARED
from bench.compare import AMPLE_TIME, Job, command
from bench.measure import Bench, BenchError, Run, measure
from bench.report import Row, skip

EVEN = SHARED / "cases" / "openings"
GOMOCUP = SHARED / "records" / "text" / "openings"
DRAW_AFTER_MOVES = 120
# A 95% interval reaches this many standard errors to each side.
Z = 1.96
FINISHED = re.compile(r"Finished game \d+ \((\w+) vs \w+\): (\S+) \{(.*)\}")
OUR_FAULT = re.compile(rb"engine inarow .*")
BLACK_POINTS = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5}
# For `--against`: the network with and without fouls, the general search, and turns of two stones.
SELF_PLAY = ["freestyle", "renju", "8,8,6", "connect6:9"]


@dataclass(frozen=True)
class Book:
    """Openings for the rule of a Gomocup number, in one of c-gomoku-cli's notations."""

    name: str
    rule: int
    path: Path
    notation: str
    openings: int


@dataclass(frozen=True)
class Contest:
    """Each opening from both sides at equal time. `target` is the share of the points to reach."""

    name: str
    seconds: float
    books: list[Book]
    target: float


CONTESTS = [
    Contest(
        "even openings",
        0.2,
        [
            Book("freestyle", 0, EVEN / "freestyle.txt", "pos", 45),
            Book("standard", 1, EVEN / "standard.txt", "pos", 45),
            Book("Renju", 4, EVEN / "renju.txt", "pos", 45),
        ],
        0.6,
    ),
    Contest(
        "Gomocup 2025",
        0.5,
        [Book("freestyle", 0, GOMOCUP / "gomocup2025-freestyle15.txt", "offset", 24)],
        0.55,
    ),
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
        # Rapfi can drop a START that comes right after its move, and c-gomoku-cli then blames the
        # side to move. Had we run out of time, `match` would have seen our name.
        elif ours or "time forfeit" in reason:
            skip("a game that Rapfi forfeited or failed to start", reason)
        else:
            raise BenchError(f"we forfeited a game: {reason}")


def match(programs: Programs, book: Book, seconds: float, games: int) -> Run:
    line = [programs.referee, "-rule", str(book.rule), "-boardsize", "15"]
    line += ["-engine", "name=inarow", f"cmd={programs.brain}"]
    line += ["-engine", "name=rapfi", f"cmd={programs.rapfi}", "thread=1"]
    line += ["-each", f"tc=0/{seconds}", "-games", str(games), "-repeat", "-transform"]
    line += ["-drawafter", str(DRAW_AFTER_MOVES)]
    # Only one side of a game thinks at a time.
    line += ["-concurrency", str(min(games, os.cpu_count() or 1))]
    line += ["-openings", f"file={book.path}", f"type={book.notation}"]
    with tempfile.TemporaryFile() as errors:
        played = measure(line, stderr=errors)
        errors.seek(0)
        if complaint := OUR_FAULT.search(errors.read() + b"".join(played.lines())):
            raise BenchError(complaint[0].decode(errors="replace"))
    return played


def summary(scores: list[float]) -> str:
    """The points, and their share with its 95% interval."""
    total = f"{sum(scores):g} of {len(scores)}"
    if len(scores) < 2:
        return total
    margin = Z * statistics.stdev(scores) / math.sqrt(len(scores))
    return f"{total}, {statistics.mean(scores):.0%} ± {100 * margin:.0f}"


def play(bench: Bench, programs: Programs, contest: Contest) -> Iterator[Row]:
    """A row for all the games, then one for each rule if there are several."""
    rows: list[Row] = []
    scores: list[float] = []
    for book in contest.books:
        games = 2 * bench.sized(book.openings)
        played = match(programs, book, contest.seconds, games)
        ours = list(points(played, games))
        rows.append(Row(f"  {book.name}: {summary(ours)}", played, "-", True))
        scores += ours

    largest = max((row.ours for row in rows), key=lambda played: played.peak_mib)
    whole = replace(largest, seconds=sum(row.ours.seconds for row in rows))
    title = f"Rapfi, {contest.name}, {contest.seconds} s: {summary(scores)}"
    met = bool(scores) and sum(scores) >= contest.target * len(scores)
    yield Row(title, whole, f">= {contest.target:.0%}", met)
    if len(rows) > 1:
        yield from rows


def run(bench: Bench) -> Iterator[Row]:
    if not (bench.c_gomoku_cli and bench.rapfi):
        skip("the engine suite", "it needs --c-gomoku-cli and --rapfi")
        return
    if not (EVEN.is_dir() and GOMOCUP.is_dir()):
        skip("the engine suite", f"there are no openings in {EVEN} and {GOMOCUP}")
        return
    brain = located(bench.executable).with_name("pbrain-inarow")
    if not os.access(brain, os.X_OK):
        raise BenchError(f"{brain} is not an executable")
    programs = Programs(bench.c_gomoku_cli, brain, located(bench.rapfi))
    for contest in CONTESTS:
        yield from play(bench, programs, contest)


def jobs(earlier: Bench) -> Iterator[Job]:
    """The engine against itself at level 4, which searches a fixed number of nodes."""
    options = ["-x", "engine", "-o", "engine", "--level", "4", "--seed", "1", "--time", AMPLE_TIME]
    for game in earlier.sample(SELF_PLAY):
        yield command(f"a game of {game} at level 4", "play", "--game", game, *options)
