"""What the PettingZoo and Gymnasium environments share: one game, seen as arrays."""

from __future__ import annotations

import operator
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from inarow._game import Game

SIDES = ("A", "B")


class Board:
    """A game that restarts from a position, and whose actions are `row * cols + col`."""

    def __init__(self, game: str | Game) -> None:
        self._start = game.copy() if isinstance(game, Game) else Game(game)
        if self._start.turn is None:
            raise ValueError("the starting position is already decided")
        self.game = self._start.copy()
        self.rows, self.cols = self.game.shape
        self.cells = self.rows * self.cols

    def reset(self) -> None:
        self.game = self._start.copy()

    def play(self, action: SupportsIndex) -> None:
        index = operator.index(action)
        if not 0 <= index < self.cells:
            raise ValueError(f"an action must be from 0 to {self.cells - 1}, not {index}")
        self.game.play(divmod(index, self.cols))

    def planes(self, side: str) -> NDArray[np.int8]:
        """The stones of `side`, then the other's."""
        planes = np.zeros((self.rows, self.cols, 2), np.int8)
        for owner in SIDES:
            for row, col in self.game.stones(owner):
                planes[row, col, int(owner != side)] = 1
        return planes

    def mask(self, side: str) -> NDArray[np.int8]:
        """The legal actions of `side`: none unless it is to move."""
        mask = np.zeros(self.cells, np.int8)
        if self.game.turn == side:
            mask[[row * self.cols + col for row, col in self.game.legal_moves()]] = 1
        return mask

    def reward(self, side: str) -> float:
        result = self.game.result
        return 0.0 if result not in SIDES else 1.0 if result == side else -1.0

    def render(self, mode: str | None) -> str | None:
        if mode == "human":
            print(self.game)
        return str(self.game) if mode == "ansi" else None


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi", "human"):
        raise ValueError(f'render_mode must be "ansi", "human" or None, not {mode!r}')
    return mode
