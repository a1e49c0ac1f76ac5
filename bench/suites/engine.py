"""The engine against Rapfi and against release 0.1.0, refereed by `inarow match`."""

import json
import math
import shlex
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bench import ROOT, SHARED
from bench.compare import AMPLE_TIME, Job, command
from bench.measure import Bench, BenchError, Run, measure
from bench.report import Row, skip

EVEN = SHARED / "cases" / "openings"
GOMOCUP = SHARED / "records" / "text" / "openings" / "gomocup2025-freestyle15.txt"
DRAW_AFTER_STONES = 120
# A 95% interval reaches this many standard errors to each side.
Z = 1.96
BLACK_POINTS = {"A": 1.0, "B": 0.0, "Draw": 0.5}
# For `--against`: the network with and without fouls, the general search, and turns of two stones.
SELF_PLAY = ["freestyle", "renju", "8,8,6", "connect6:9"]


@dataclass(frozen=True)
class Book:
    """So many openings for a game, from the options `source` of `match`."""

    game: str
    source: list[str]
    openings: int


@dataclass(frozen=True)
class Contest:
    """Each opening from both sides. `target` is the share of the points to reach."""

    name: str
    engines: tuple[str, str]
    seconds: tuple[float, float]
    books: list[Book]
    target: float


def located(program: str) -> Path:
    return Path(shutil.which(program) or program).absolute()


def brain_beside(inarow: str) -> str:
    return shlex.quote(str(located(inarow).with_name("pbrain-inarow")))


def against_rapfi(bench: Bench, rapfi: str) -> list[Contest]:
    engines = (brain_beside(bench.executable), shlex.quote(str(located(rapfi))))
    games = ["freestyle", "standard", "renju"]
    even = [Book(game, ["--openings", str(EVEN / f"{game}.txt")], 45) for game in games]
    gomocup = Book("freestyle", ["--openings", str(GOMOCUP), "--from", "offsets"], 24)
    return [
        Contest("Rapfi, even openings", engines, (0.2, 0.2), even, 0.9),
        Contest("Rapfi, even openings", engines, (0.05, 0.4), even, 0.75),
        Contest("Rapfi, Gomocup 2025", engines, (0.5, 0.5), [gomocup], 0.8),
    ]


def against_release(bench: Bench, release: str) -> list[Contest]:
    brains = (brain_beside(bench.executable), brain_beside(release))
    adapter = [sys.executable, str(ROOT / "bench" / "baselines" / "release.py"), release]
    # Its `play` searches for the whole time, as a level does, where a brain keeps a margin.
    players = ("level:5", shlex.join(adapter))
    caro, connect6 = (Book(game, ["--random-openings"], 50) for game in ["caro", "connect6"])
    return [
        Contest("0.1.0, Caro", brains, (0.2, 0.2), [caro], 0.8),
        Contest("0.1.0, Connect6", players, (0.2, 0.2), [connect6], 0.9),
    ]


def match(bench: Bench, contest: Contest, book: Book) -> Run:
    options = ["--game", book.game, *book.source, "--games", str(2 * bench.sized(book.openings))]
    options += ["--time", ",".join(map(str, contest.seconds)), "--names", "ours,theirs"]
    options += ["--draw-after", str(DRAW_AFTER_STONES), "--seed", "0"]
    return bench.inarow("match", *contest.engines, *options, once=True)


def points(bench: Bench, played: Run) -> Iterator[float]:
    """Our points in each game that was played out."""
    with tempfile.NamedTemporaryFile(suffix=".sgf") as file:
        file.writelines(played.lines())
        file.flush()
        games = measure([bench.executable, "convert", "--to", "json", file.name])
    for game in map(json.loads, games.lines()):
        black = BLACK_POINTS[game["recorded"]]
        ours = black if game["black"] == "ours" else 1 - black
        forfeit = game["tags"].get("info")
        if not forfeit:
            yield ours
        elif ours:
            skip("a game that the opponent forfeited", forfeit)
        else:
            raise BenchError(f"we forfeited a game: {forfeit}")


def summary(scores: list[float]) -> str:
    """The points, and their share with its 95% interval."""
    total = f"{sum(scores):g} of {len(scores)}"
    if len(scores) < 2:
        return total
    margin = Z * statistics.stdev(scores) / math.sqrt(len(scores))
    return f"{total}, {statistics.mean(scores):.0%} ± {100 * margin:.0f}"


def play(bench: Bench, contest: Contest) -> Iterator[Row]:
    """A row for all the games, then one for each rule if there are several."""
    rows: list[Row] = []
    scores: list[float] = []
    for book in contest.books:
        played = match(bench, contest, book)
        ours = list(points(bench, played))
        rows.append(Row(f"  {book.game}: {summary(ours)}", played, "-", True))
        scores += ours

    largest = max((row.ours for row in rows), key=lambda played: played.peak_mib)
    whole = replace(largest, seconds=sum(row.ours.seconds for row in rows))
    our_time, their_time = contest.seconds
    title = f"{contest.name}, {our_time} s to {their_time} s: {summary(scores)}"
    met = bool(scores) and sum(scores) >= contest.target * len(scores)
    yield Row(title, whole, f">= {contest.target:.0%}", met)
    if len(rows) > 1:
        yield from rows


def run(bench: Bench) -> Iterator[Row]:
    contests: list[Contest] = []
    if not bench.rapfi:
        skip("the matches against Rapfi", "they need --rapfi")
    elif not (EVEN.is_dir() and GOMOCUP.is_file()):
        skip("the matches against Rapfi", f"they need the openings in {EVEN} and {GOMOCUP}")
    else:
        contests += against_rapfi(bench, bench.rapfi)
    if bench.release:
        contests += against_release(bench, bench.release)
    else:
        skip("the matches against release 0.1.0", "they need --release")
    for contest in contests:
        yield from play(bench, contest)


def jobs(earlier: Bench) -> Iterator[Job]:
    """The engine against itself at level 4, which searches a fixed number of nodes."""
    options = ["-x", "engine", "-o", "engine", "--level", "4", "--seed", "1", "--time", AMPLE_TIME]
    for game in earlier.sample(SELF_PLAY):
        yield command(f"a game of {game} at level 4", "play", "--game", game, *options)
