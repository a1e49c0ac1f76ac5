"""Many games at once, in NumPy arrays."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from inarow import _native
from inarow._game import Game


class Step(NamedTuple):
    """How n games stand. These arrays are never overwritten while anything refers to them."""

    observation: NDArray[np.int8]
    """(n, rows, cols, 2): the stones of the side to move, then the other's."""
    legal: NDArray[np.bool_]
    """(n, rows * cols), or under gravity (n, cols): all true in a finished game."""
    reward: NDArray[np.float32]
    """(n, 2), for A and for B: +1 and -1 on the deciding step, else 0."""
    done: NDArray[np.bool_]
    turn: NDArray[np.int8]
    """0 for A, 1 for B."""
    left: NDArray[np.int8]
    """The stones left this turn."""


class _Pool:
    """Lends flat arrays, and takes them back once no view of them is left.

    Fresh memory costs a page fault for every 4 KiB, which is more than the rules cost.
    """

    KEPT = 3
    # A write that straddles two cache lines costs twice as much.
    ALIGNMENT = 64

    def __init__(self, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self.shape, self.dtype = shape, np.dtype(dtype)
        self.arrays = [self._allocate()]
        self.unused = self._references(0)

    def _allocate(self) -> NDArray[Any]:
        length = math.prod(self.shape) * self.dtype.itemsize
        memory = np.zeros(length + self.ALIGNMENT, np.uint8)
        start = -memory.ctypes.data % self.ALIGNMENT
        return memory[start : start + length].view(self.dtype)

    def _references(self, index: int) -> int:
        # Every view refers to the array that owns the memory.
        return sys.getrefcount(self.arrays[index].base)

    def lend(self) -> NDArray[Any]:
        for index in range(len(self.arrays)):
            if self._references(index) == self.unused:
                return self.arrays[index][:]
        self.arrays = [*self.arrays[1 - self.KEPT :], self._allocate()]
        return self.arrays[-1][:]


class Batch:
    """`size` games that move in lockstep.

    An action is `row * cols + col`, or under gravity a column.
    `game` is a spec, or a `Game` or list of them whose positions the games start from, in rotation.
    A finished game shows its last position, ignores its next action and goes back to its start.
    A large batch uses all cores unless `threads` says otherwise.

    >>> batch = Batch("tictactoe", 2, seed=0)
    >>> batch.step([4, 0]).legal.sum(axis=1).tolist()
    [8, 8]
    """

    def __init__(
        self,
        game: str | Game | Sequence[Game] = "tictactoe",
        size: int | None = None,
        *,
        seed: int | None = None,
        threads: int | None = None,
    ) -> None:
        starts = (
            [Game(game)]
            if isinstance(game, str)
            else [game]
            if isinstance(game, Game)
            else list(game)
        )
        if not all(isinstance(start, Game) for start in starts):
            raise TypeError("a batch starts from a game spec, a Game or a list of Games")
        self._size = size = len(starts) if size is None else operator.index(size)
        if not 0 < size < 2**63 or (threads is not None and threads < 1):
            raise ValueError("size and threads must be at least 1")
        self._native = _native.Batch([start._native for start in starts], size, threads)
        rows, cols = starts[0].shape
        actions = cols if starts[0]._native.has_gravity() else rows * cols
        shapes = [(size, rows, cols, 2), (size, actions), (size, 2), (size,), (size,), (size,)]
        types = [np.int8, np.bool_, np.float32, np.bool_, np.int8, np.int8]
        self._pools = [_Pool(shape, dtype) for shape, dtype in zip(shapes, types, strict=True)]
        self._seed(seed)

    def __len__(self) -> int:
        return self._size

    def _seed(self, seed: int | None) -> None:
        if seed is not None:
            self._native.seed(operator.index(seed) % 2**64)

    def _observe(self) -> Step:
        arrays = tuple(pool.lend() for pool in self._pools)
        self._native.observe(arrays)
        return Step(
            *(array.reshape(pool.shape) for array, pool in zip(arrays, self._pools, strict=True))
        )

    def reset(self, seed: int | None = None) -> Step:
        """Put every game back at its start. `seed` makes `random_actions` repeatable."""
        self._seed(seed)
        self._native.reset()
        return self._observe()

    def step(self, actions: ArrayLike) -> Step:
        """Play one action in each game. A foul is played, and loses.

        A wrong dtype raises `TypeError`, a wrong shape `ValueError` and a taken or missing cell
        `IllegalMove`; then no game changes.
        """
        array = np.asarray(actions)
        if array.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {array.dtype}")
        if array.shape != (self._size,):
            raise ValueError(f"actions must have the shape ({self._size},), not {array.shape}")
        self._native.step(np.require(array, np.int64, ["C", "A"]))
        return self._observe()

    def random_actions(self, seed: int | None = None) -> NDArray[np.int64]:
        """A uniformly random legal action for each game. `seed` restarts the sequence."""
        self._seed(seed)
        return self._native.random_actions()
