"""The other side in the Gymnasium environments."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inarow._batch import Batch
from inarow._engine import FULL_STRENGTH, checked_level
from inarow._game import Game
from inarow._native import IllegalMove
from inarow._search import solve

Policy = Callable[[NDArray[np.int8], NDArray[np.bool_]], Any]
Kind = Literal["random", "solver"] | float | Policy
Player = Literal["A", "B", "random"]

UNSOLVED = -1
# What the solver plays where it finds nothing in time.
FALLBACK_LEVEL = 3


def check(opponent: Kind, player: Player, game: Game, time: float, memory: int) -> None:
    """Refuse now, and not in mid-episode, what the opponent cannot do."""
    if player not in ("A", "B", "random"):
        raise ValueError(f'player must be "A", "B" or "random", not {player!r}')
    if isinstance(opponent, (int, float, np.number)):
        checked_level(opponent)
    elif not callable(opponent) and opponent not in ("random", "solver"):
        kinds = '"random", "solver", a level from 1 to 5 or a function'
        raise ValueError(f"opponent must be {kinds}, not {opponent!r}")
    if opponent != "random" and not callable(opponent):
        Batch(game)[:0].solve(time, memory=memory)


@contextmanager
def blamed() -> Iterator[None]:
    try:
        yield
    except IllegalMove as error:
        raise ValueError(f"the opponent's action is refused: {error}") from error


def actions(
    opponent: Kind, games: Batch, random: np.random.Generator, time: float, memory: int
) -> ArrayLike:
    """An action for each of `games`, none of which is over."""
    if callable(opponent):
        seen = games.observe()
        return np.asarray(opponent(seen.observation, seen.legal))
    seed = int(random.integers(2**63))
    if opponent == "random":
        return games.random_actions(seed)
    if opponent != "solver":
        limit = time if opponent == FULL_STRENGTH else None
        return games.engine_actions(opponent, time=limit, seed=seed)
    return _solver_actions(games, seed, time, memory)


def _solver_actions(games: Batch, seed: int, time: float, memory: int) -> NDArray[np.int64]:
    """Each position is solved once, however many games have it."""
    _, firsts, places = np.unique(games.keys(), return_index=True, return_inverse=True)
    chosen = np.array([solver_action(games.game(first), time, memory) for first in firsts])[places]
    is_open = chosen == UNSOLVED
    chosen[is_open] = games[is_open].engine_actions(FALLBACK_LEVEL, seed=seed)
    return np.asarray(chosen, np.int64)


def solver_action(game: Game, time: float, memory: int) -> int:
    move = solve(game, time=time, memory=memory).move
    return UNSOLVED if move is None else game.action(move)
