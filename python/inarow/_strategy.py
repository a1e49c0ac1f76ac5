"""A proof as a player."""

from __future__ import annotations

import os
import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any

from inarow import _native
from inarow._game import Cell, Game, Record, native_game
from inarow._jobs import result
from inarow._search import Analysis, analysis_of, certificate


@dataclass(frozen=True)
class Defence:
    """A move against a win, after which the winner needs at most `length` stones.

    `answer` is the first of them, unless the loser's turn goes on.
    """

    move: Cell
    answer: Cell | None
    length: int


class Strategy:
    """A proof that plays: it answers every move, with no search, and gets what the proof promises.

    The proof is given as a path or as its text. `memory` is in MiB. A game must lead from the
    proof's position by the strategy's own moves; any other raises `ValueError`.

    >>> from inarow import solve
    >>> strategy = Strategy(solve("tictactoe", proof=True).proof)
    >>> strategy.sides
    ['B']
    >>> strategy.choose(Game("tictactoe", "a1"))
    (1, 1)
    """

    def __init__(
        self, proof: str | bytes | os.PathLike[str], *, memory: int = 1024, threads: int = 1
    ) -> None:
        source = certificate(proof)
        self._native = result(_native.Strategy.read(source, (None, None, memory, threads)))
        self._source = source if isinstance(source, bytes) else source.absolute()
        self._memory, self._threads = memory, threads

    def game(self) -> Game:
        """A new game from the proof's position."""
        return Game._of(self._native.game())

    @property
    def winner(self) -> str | None:
        """The side that wins, or None for a draw."""
        return self._native.winner

    @property
    def sides(self) -> list[str]:
        """The sides that it plays. A draw by strategy stealing has no moves for "A"."""
        return self._native.sides

    @property
    def verified(self) -> bool:
        """Whether the proof was checked, as one of up to 250,000 steps is. If not, see `verify`."""
        return self._native.verified

    def choose(self, game: Game | Record | str) -> Cell:
        """The proof's move. The same game always gets the same answer."""
        return result(self._native.choose(native_game(game)))

    def defences(self, game: Game | Record | str) -> list[Defence]:
        """Every legal move of the side that loses. Those that hold out longest come first."""
        return [Defence(**fields) for fields in result(self._native.defences(native_game(game)))]

    def variation(self, game: Game | Record | str) -> list[Cell]:
        """The rest of a won game, against the defence that holds out longest."""
        return result(self._native.variation(native_game(game)))

    def analyse(
        self,
        game: Game | Record | str,
        *,
        time: float | None = None,
        nodes: int | None = None,
        lines: int = 1,
        defences: bool = False,
        memory: int = 1024,
        threads: int = 1,
    ) -> Analysis:
        """Like `inarow.analyse`, with the proof's move first. Any order of the moves will do."""
        if lines < 1:
            raise ValueError("lines must be at least 1")
        bounds = (time, nodes, memory, threads)
        return analysis_of(result(self._native.analyse(native_game(game), bounds, lines, defences)))

    def library(self, format: str = "sgf") -> bytes:
        """A win as a file in "sgf" or "renlib", down to where a win by threats remains."""
        content, cut_lines = result(self._native.library(format))
        if cut_lines:
            warnings.warn(f"the library is full, and {cut_lines} lines are cut off", stacklevel=2)
        return content

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), memory=self._memory, threads=self._threads), (self._source,)

    def __repr__(self) -> str:
        promise = f"{self.winner} wins" if self.winner else "a draw"
        return f"<inarow.Strategy for {self.game().game}: {promise}>"
