"""Points and ratings by player."""

from __future__ import annotations

import json
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from inarow import _native
from inarow._files import PathLike, named_natives
from inarow._game import Record


@dataclass(frozen=True)
class Standing:
    """A player's row, with the fields of `inarow standings --json`."""

    player: str
    games: int
    wins: int
    draws: int
    losses: int
    points: float
    elo: float | None
    margin: float | None
    group: int | None
    against: dict[str, tuple[float, int]] = field(repr=False)
    """For each opponent, this player's points and their games."""


def standings(games: PathLike | Iterable[Record], game: str | None = None) -> list[Standing]:
    """Rank the players, most points first.

    `games` is a path, which is read with `game`, or what `read` or `match` gives. A game that is
    invalid, has no result or no players, or whose result the board contradicts, is a `UserWarning`.
    """
    counted, passed_over = _native.Standings(), Counter[str | None]()
    for native, source, index in named_natives(games, game):
        try:
            counts, fault = counted.add(native)
        except ValueError as error:
            warnings.warn(f"{source}: game {index + 1}: {error}", stacklevel=2)
            continue
        if not counts:
            passed_over[fault] += 1
        elif fault:
            warnings.warn(f"{source}: game {index + 1}: {fault}, which counts", stacklevel=2)
    for why, count in passed_over.items():
        warnings.warn(f"passed over {count} game{'s' * (count > 1)} {why}", stacklevel=2)

    against: dict[str, dict[str, tuple[float, int]]] = defaultdict(dict)
    for player, opponent, points, count in sorted(counted.cross()):
        against[player][opponent] = (points, count)
    return [Standing(**row, against=against[row["player"]]) for row in json.loads(counted.table())]
