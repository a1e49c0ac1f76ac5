"""What the PettingZoo and Gymnasium environments share: one game, seen as arrays."""

from __future__ import annotations

import operator
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from inarow._game import Game

SIDES = ("A", "B")


class Board:
    """A game that restarts from a position, and whose actions are those of `Batch`."""

    def __init__(self, game: str | Game) -> None:
        self._start = game.copy() if isinstance(game, Game) else Game(game)
        if self._start.turn is None:
            raise ValueError("the starting position is already decided")
        self.game = self._start.copy()
        self.rows, self.cols = self.game.shape
        self._has_gravity = self.game._native.has_gravity()
        self.actions = self.cols if self._has_gravity else self.rows * self.cols

    def reset(self) -> None:
        self.game = self._start.copy()

    def play(self, action: SupportsIndex) -> None:
        index = operator.index(action)
        if not 0 <= index < self.actions:
            raise ValueError(f"an action must be from 0 to {self.actions - 1}, not {index}")
        row, col = divmod(index, self.cols)
        if self._has_gravity:
            # A full column keeps its top cell, which is then refused.
            row = next((cell[0] for cell in self.game.legal_moves() if cell[1] == col), row)
        self.game.play((row, col))

    def planes(self, side: str) -> NDArray[np.int8]:
        """The stones of `side`, then the other's."""
        planes = np.zeros((self.rows, self.cols, 2), np.int8)
        for owner in SIDES:
            for row, col in self.game.stones(owner):
                planes[row, col, int(owner != side)] = 1
        return planes

    def mask(self, side: str) -> NDArray[np.int8]:
        """The legal actions of `side`: none unless it is to move."""
        mask = np.zeros(self.actions, np.int8)
        if self.game.turn == side:
            moves = self.game.legal_moves()
            mask[[(row * self.cols + col) % self.actions for row, col in moves]] = 1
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
