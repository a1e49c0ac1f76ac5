"""Games between engines."""

from __future__ import annotations

import os
import random
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from inarow import _native
from inarow._files import PathLike, read, wrapped_record
from inarow._game import Game, Record, native_game
from inarow._jobs import POLL_SECONDS, abandon

T = TypeVar("T")
# Its spec, its name, and its time, nodes, memory and threads.
_Entrant = tuple[str, str, tuple[float | None, int | None, int, int]]


@dataclass(frozen=True)
class Score:
    """How the first engine has done against the second, in the openings played from both sides."""

    pairs: tuple[int, ...]
    """How many openings brought it 0, ½, 1, 1½ and 2 points."""
    games: int
    share: float
    margin: float
    """How far the 95% interval of `share` reaches to each side."""
    llr: float | None
    passed: bool | None
    """Whether the sequential test has accepted the higher Elo or the lower, once it can tell."""


class Contest(Iterator[Record]):
    """The games of a `match`, each as it ends. They are played while it is iterated."""

    def __init__(self, engines: list[_Entrant], options: dict[str, object]) -> None:
        self.score: Score | None = None
        """As of the last game that was taken."""
        self._games = _played(engines, options)

    def __next__(self) -> Record:
        record, self.score = next(self._games)
        return record

    def close(self) -> None:
        """End the match and its engines, as dropping it does."""
        self._games.close()


def _played(engines: list[_Entrant], options: dict[str, object]) -> Generator[tuple[Record, Score]]:
    job, finished = _native.play_match(engines, options)
    index = 0

    def waiting() -> Iterator[tuple[Record, Score]]:
        nonlocal index
        while taken := finished.take():
            native, score = taken
            index += 1
            yield replace(wrapped_record(native, {}), index=index - 1), Score(**score)

    try:
        while not job.wait(POLL_SECONDS):
            yield from waiting()
    except GeneratorExit:
        abandon(job)
        raise
    except BaseException:
        # Neither Ctrl-C nor an error loses a finished game.
        abandon(job)
        yield from waiting()
        raise
    yield from waiting()


def _for_each(name: str, value: T | Sequence[T], count: int) -> list[T]:
    values = list(value) if isinstance(value, Sequence) else [value] * count
    if len(values) != count:
        raise ValueError(f"{name} has {len(values)} values for {count} engines")
    return values


def match(
    engines: Sequence[str],
    game: str | None = None,
    *,
    games: int | None = None,
    openings: PathLike | Iterable[Game | Record] | None = None,
    random_openings: bool = False,
    protocol: str | None = None,
    time: float | Sequence[float | None] | None = None,
    nodes: int | Sequence[int | None] | None = None,
    memory: int | Sequence[int] = 350,
    engine_threads: int | Sequence[int] = 1,
    names: Sequence[str] | None = None,
    tolerance: float = 1.0,
    draw_after: int | None = None,
    sprt: bool | tuple[float, float] = False,
    threads: int = 1,
    seed: int | None = None,
) -> Contest:
    """Let engines play each other, with the options of `inarow match`.

    An engine is `"level:N"`, `"proof:FILE"`, or a command that speaks the Gomocup protocol. `time`,
    `nodes`, `memory` and `engine_threads` are one value for all engines, or a list with one for
    each. `openings` is a path, which is read with `game`, or games.

    >>> [record.result for record in match(["level:5", "level:5"], games=2)]
    ['Draw', 'Draw']
    """
    if isinstance(engines, str) or isinstance(names, str):
        raise TypeError("engines and names are lists, with a string for each engine")
    if random_openings and openings is not None:
        raise ValueError("give openings or random_openings, and not both")
    if any(count is not None and count < 1 for count in (games, draw_after)):
        raise ValueError("games and draw_after must be at least 1")
    count = len(engines)
    limits = zip(
        _for_each("time", time, count),
        _for_each("nodes", nodes, count),
        _for_each("memory", memory, count),
        _for_each("engine_threads", engine_threads, count),
        strict=True,
    )
    if names is not None and len(names) != count:
        raise ValueError("names needs a name for each engine")
    entrants = list(zip(engines, names or engines, limits, strict=True))

    book = read(openings, game) if isinstance(openings, (str, os.PathLike)) else openings
    if seed is None:
        seed = random.getrandbits(64) if nodes is None else 0
    options: dict[str, object] = {
        "game": game,
        "protocol": protocol,
        "book": None if book is None else [native_game(opening) for opening in book],
        "random_openings": random_openings,
        "games": games,
        "draw_after": draw_after,
        "tolerance": tolerance,
        "sprt": (0, 20) if sprt is True else sprt or None,
        "threads": threads,
        "seed": seed % 2**64,
    }
    return Contest(entrants, options)
