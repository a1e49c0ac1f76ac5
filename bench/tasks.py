"""The jobs of the suite `interfaces`, and how the command does them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

from bench import SHARED, inputs
from bench.measure import Bench, BenchError, Run
from bench.suites.records import renju_games

Cells = list[list[int]]
PLAIN = {"Python": "plain", "Node": "plain"}
LIVE = {"Python": "OpenSpiel", "Node": "plain"}
BITBULLY = {"Python": "BitBully"}


@dataclass
class Task:
    """`effort` is the nodes of a search, the stones of `finish` or the depth of `count`."""

    feature: str
    about: str
    small: bool
    game: str
    path: Path
    calls: int = 1
    effort: int = 1
    peers: dict[str, str] = field(default_factory=dict)
    answers: list[str] | None = None

    @property
    def name(self) -> str:
        return f"{self.feature}, {self.about}"

    def check(self, who: str, answers: Sequence[object], count: int | None = None) -> None:
        """All must give the first caller's answers, or the first `count` of them."""
        given = [str(answer) for answer in answers]
        self.answers = self.answers or given
        if given != self.answers[:count]:
            raise BenchError(f"{self.name}: {who} gives other answers")


def named_cells(moves: str) -> Cells:
    return [[15 - int(name[1:]), ord(name[0]) - ord("a")] for name in moves.split()]


def dropped_cells(columns: str) -> Cells:
    return [[5 - columns[:ply].count(col), int(col) - 1] for ply, col in enumerate(columns)]


def connect_four(name: str, count: int) -> list[Cells]:
    lines = (SHARED / "cases" / "connect4" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [dropped_cells(line.split()[0]) for line in lines[:count]]


def every_task(bench: Bench, folder: Path) -> Iterator[Task]:
    """For each feature a small job, which is timed per call, and then a large one."""
    random, archive, sized = Random(0), [game.moves for game in renju_games()], bench.sized

    def written(name: str, lines: Iterable[str]) -> Path:
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return folder / name

    def listed(feature: str, about: str, game: str, given: list[Any], **options: Any) -> Task:
        key = "board" if feature == "finish" else "moves"
        path = written("calls.jsonl", (json.dumps({key: each}) for each in given))
        return Task(feature, about, options.pop("small", False), game, path, len(given), **options)

    games = [json.loads(line) for line in inputs.games(random, sized(10_000))]
    yield listed("judge", "3x3", "tictactoe", games, small=True, peers=PLAIN)

    boards = [["".join(random.choices("XO.", k=3)) for _ in range(3)] for _ in games]
    yield listed("finish", "3x3", "tictactoe", boards, small=True, effort=2, peers=PLAIN)
    rows = ["".join(random.choices("XO.", [8, 1, 1], k=1000)) for _ in range(1000)]
    yield listed("finish", "1000x1000", "1000,1000,9", [rows], effort=3)

    yield listed("play", "a 3x3 game", "tictactoe", games, small=True, peers=LIVE)
    # No line of five has been made before the last move of these.
    unfinished = [named_cells(moves)[:-1] for moves in islice(cycle(archive), sized(1000))]
    yield listed("play", f"{len(unfinished):,} games", "freestyle", unfinished, peers=LIVE)

    ends = connect_four("end-easy", sized(500))
    yield listed("solve", "an ending", "connect4", ends, small=True, peers=BITBULLY)
    middles = connect_four("middle-medium", sized(200))
    yield listed("solve", f"{len(middles)} middle games", "connect4", middles, peers=BITBULLY)

    openings = [named_cells(moves)[:8] for moves in archive[:: len(archive) // 20]]
    for feature in ("analyse", "engine"):
        yield listed(feature, "1,000 nodes", "renju", openings, small=True, effort=1000)
        nodes = sized(1_000_000)
        yield listed(feature, f"{nodes:,} nodes", "renju", openings[:1], effort=nodes)

    yield listed("review", "3x3", "tictactoe", games[:20], small=True, effort=10_000)
    yield listed("review", "a Renju game", "renju", [named_cells(archive[0])], effort=sized(10_000))
    yield listed("count", "3x3", "tictactoe", [[]], small=True, effort=9)
    yield listed("count", "Connect Four to 12", "connect4", [[]], effort=12)

    for game, small in (("3,3,3", True), ("4,8,4", False)):
        proof = folder / "draw.proof"
        bench.inarow("solve", "-g", game, "--moves=", "--threads=1", f"--proof={proof}", once=True)
        yield Task("verify", game, small, game, proof)

    for feature in ("read", "explore", "convert"):
        for about, count in (("one game", 1), (f"{sized(100_000):,} games", sized(100_000))):
            path = written("games.txt", islice(cycle(archive), count))
            yield Task(feature, about, about == "one game", "renju", path)


def by_command(bench: Bench, task: Task) -> Run:
    """One process, which for a small job makes one call."""
    path, calls = task.path, None
    if path.suffix == ".jsonl":
        lines = path.read_text(encoding="utf-8").splitlines()[: 1 if task.small else None]
        path, calls = path.with_name("command.jsonl"), len(lines)
        text = "\n".join(events(lines) if task.feature == "play" else lines)
        path.write_text(f"{text}\n", encoding="utf-8")

    game, nodes = f"--game={task.game}", f"--nodes={task.effort}"
    usual = [game, "--threads=1", str(path)]
    commands: dict[str, tuple[list[str], Callable[[str], Sequence[object]]]] = {
        "judge": (["judge", *usual], str.split),
        "read": (["judge", *usual], str.split),
        "finish": (["finish", f"--stones={task.effort}", *usual], lambda out: out.split()[:1]),
        "play": (["track", game], last_results),
        "solve": (["solve", "--json", "--distance", *usual], keyed("score")),
        "analyse": (["analyse", "--json", nodes, *usual], keyed("nodes")),
        "engine": (["play", "--level=5", "-x", "engine", nodes, game, str(path)], first_move),
        "review": (["review", "--json", nodes, *usual], mistakes),
        "count": (["count", "--json", f"--depth={task.effort}", game, str(path)], last_count),
        "verify": (["verify", "--json", "--threads=1", str(path)], keyed("value")),
        "explore": (["explore", "--json", *usual], keyed("games")),
        "convert": (["convert", "--to=sgf", *usual], lambda out: [out.count("(;")]),
    }
    arguments, read = commands[task.feature]
    run = bench.inarow(*arguments, stdin=path if task.feature == "play" else ())
    task.check("the command", read(b"".join(run.lines()).decode()), calls)
    return run


def events(records: list[str]) -> Iterator[str]:
    for number, record in enumerate(records):
        yield from (json.dumps({"id": number, "move": mv}) for mv in json.loads(record)["moves"])


def keyed(key: str) -> Callable[[str], list[Any]]:
    return lambda out: [json.loads(line)[key] for line in out.splitlines()]


def last_results(out: str) -> list[str]:
    return list(dict(zip(keyed("id")(out), keyed("result")(out), strict=True)).values())


def first_move(out: str) -> list[str]:
    return re.findall(r"move 9 was (\w+)", out)[:1]


def mistakes(out: str) -> list[int]:
    return [len(found) for found in keyed("mistakes")(out)]


def last_count(out: str) -> list[int]:
    return keyed("sequences")(out)[-1:]
