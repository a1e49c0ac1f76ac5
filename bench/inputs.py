"""Seeded inputs, cached under target/bench/."""

import hashlib
import inspect
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from bench import CACHE

CELLS = [f"[{row},{col}]" for row in range(3) for col in range(3)]
LINES = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124]
LINES_IN = [sum(stones & line == line for line in LINES) for stones in range(512)]


def cached(generate: Callable[..., Iterable[str]], *arguments: int) -> Path:
    """The file of what `generate(random, *arguments)` yields, written on first use."""
    name = "-".join([generate.__name__, *map(str, arguments)])
    # The digest keeps an edited generator from reusing its old file.
    digest = hashlib.sha256(inspect.getsource(generate).encode()).hexdigest()[:8]
    path = CACHE / f"{name}-{digest}.txt"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        # An interrupted run must not leave a short file under the final name.
        partial = path.with_suffix(f".{os.getpid()}.partial")
        try:
            with partial.open("w", encoding="ascii") as file:
                file.writelines(generate(Random(name), *arguments))
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    return path


@contextmanager
def temporary(lines: Iterable[str]) -> Iterator[Path]:
    """A file of `lines`, for as long as the block lasts."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "input.jsonl"
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        yield path


def playout(random: Random) -> tuple[list[str], int]:
    """A random 3x3 game to its end: its moves as JSON, and how many lines the last one made."""
    stones = [0, 0]
    moves = []
    for ply, cell in enumerate(random.sample(range(9), 9)):
        moves.append(CELLS[cell])
        stones[ply % 2] |= 1 << cell
        if lines := LINES_IN[stones[ply % 2]]:
            return moves, lines
    return moves, 0


def games(random: Random, count: int) -> Iterator[str]:
    """3x3 move lists. One in four stops early, so that all four results occur."""
    for _ in range(count):
        moves, _ = playout(random)
        if random.random() < 0.25:
            moves = moves[: random.randrange(1, len(moves))]
        yield f"[{','.join(moves)}]\n"


def boards(random: Random, count: int) -> Iterator[str]:
    """A count line, then 3x3 diagrams drawn evenly from all 19,683."""
    yield f"{count}\n"
    for _ in range(count):
        yield "{}{}{}\n{}{}{}\n{}{}{}\n".format(*random.choices("XO.", k=9))


def events(random: Random, count: int, live: int) -> Iterator[str]:
    """Events of `live` interleaved 3x3 games; each is played out, closed and replaced."""

    def script(number: int) -> list[str]:
        moves, lines = playout(random)
        # With two lines at once, two correct referees could report different cells.
        while lines > 1:
            moves, lines = playout(random)
        actions = [*(f'"move":{move}' for move in moves), '"close":true']
        return [f'{{"id":"g{number}",{action}}}\n' for action in reversed(actions)]

    tables: list[list[str]] = [[] for _ in range(live)]
    started = 0
    for _ in range(count):
        table = random.choice(tables)
        if not table:
            table.extend(script(started))
            started += 1
        yield table.pop()


def openings(random: Random, count: int, side: int, stones: int) -> Iterator[str]:
    """Events that take `count` games, in rounds, to `stones` stones each, and close none."""
    cells = [f"[{row},{col}]" for row in range(side) for col in range(side)]
    scripts = [random.sample(cells, stones) for _ in range(count)]
    for ply in range(stones):
        for number, moves in enumerate(scripts):
            yield f'{{"id":"g{number}","move":{moves[ply]}}}\n'


def scattered(random: Random, moves: int, side: int) -> Iterator[str]:
    """One game of random moves on a huge board."""
    cells = (divmod(cell, side) for cell in random.sample(range(side * side), moves))
    yield "[" + ",".join(f"[{row},{col}]" for row, col in cells) + "]\n"


def two_rows(_: Random, moves: int, side: int) -> Iterator[str]:
    """One game in which each side grows a row: the worst case for scanning from the last stone."""
    # Wrapping one cell before the edge keeps the game undecided.
    steps = (divmod(ply // 2, side - 1) for ply in range(moves))
    cells = (f"[{2 * lap + ply % 2},{col}]" for ply, (lap, col) in enumerate(steps))
    yield "[" + ",".join(cells) + "]\n"
