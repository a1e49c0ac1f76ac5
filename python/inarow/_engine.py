"""The player."""

from __future__ import annotations

import operator
import random

from inarow import _native
from inarow._game import Cell, Game, Record, native_game
from inarow._jobs import result
from inarow._protocols import Action, ProtocolGame, native_protocol_game

FULL_STRENGTH = 5


def checked_level(level: float) -> float:
    if not hasattr(level, "__float__"):
        raise TypeError(f"a level is a number, not {level!r}")
    if isinstance(level, bool) or float(2 * level) not in range(2, 2 * FULL_STRENGTH + 1):
        raise ValueError(f"a level is from 1 to {FULL_STRENGTH}, in halves, not {level}")
    return float(level)


class Engine:
    """A player of any game on a board up to 32 a side, from level 1, a beginner, to 5, in halves.

    Below level 5, the same `seed` gives the same moves. At 5 it keeps its table from move to move.
    A copy, or a pickled one, starts afresh from the seed.

    >>> Engine(level=3, seed=0).choose(Game("tictactoe", "a1 b1 a2"))
    (0, 0)
    """

    def __init__(self, level: float = FULL_STRENGTH, seed: int | None = None) -> None:
        self._level = checked_level(level)
        self._seed = random.getrandbits(64) if seed is None else operator.index(seed) % 2**64
        self._native = _native.Engine(self._level, self._seed)
        self._openings = random.Random(self._seed)

    def choose(
        self,
        game: Game | Record | str,
        *,
        time: float | None = None,
        nodes: int | None = None,
        memory: int = 1024,
        threads: int = 1,
    ) -> Cell | None:
        """A legal move, or None if the game is over.

        It takes at most `time` seconds and about `nodes` nodes, or with neither a second.
        """
        return result(self._native.choose(native_game(game), (time, nodes, memory, threads)))

    def decide(
        self,
        game: ProtocolGame,
        *,
        time: float | None = None,
        nodes: int | None = None,
        memory: int = 1024,
        threads: int = 1,
    ) -> list[Action]:
        """Its next actions, all for the person on turn: three stones, say, or all the offers.

        They share the limits, which are those of `choose`. After the opening there is one move.
        """
        bounds, seed = (time, nodes, memory, threads), self._openings.getrandbits(64)
        return result(self._native.decide(native_protocol_game(game), bounds, seed))

    def __reduce__(self) -> tuple[type[Engine], tuple[float, int]]:
        return type(self), (self._level, self._seed)

    def __repr__(self) -> str:
        return f"inarow.Engine(level={self._level:g}, seed={self._seed})"
