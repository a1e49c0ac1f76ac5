"""The arrays that games are read out into."""

from __future__ import annotations

import math
import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray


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


# The scalars of one game's step, for the native module. NumPy is slow to make them.
BOOLS = (np.False_, np.True_)
INT8S = tuple(np.arange(128, dtype=np.int8))


class _Pool:
    """Lends flat arrays, and takes them back once no view of them is left.

    Fresh memory costs a page fault for every 4 KiB, which is more than the rules cost.
    """

    KEPT = 4
    # A write that straddles two cache lines costs twice as much.
    ALIGNMENT = 64
    # A small array must not keep a much larger one from being used, or freed.
    MOST_WASTE = 2

    def __init__(self, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self.shape, self.width, self.dtype = shape, math.prod(shape), np.dtype(dtype)
        self.arrays: list[NDArray[Any]] = []

    def lend(self, games: int) -> NDArray[Any]:
        length = games * self.width
        for array in self.arrays:
            if length <= len(array) <= self.MOST_WASTE * length:
                # The view is made first, so that two threads never both find the array unused.
                view = array[:length]
                if sys.getrefcount(view.base) == _ONE_BORROWER:
                    return view
        array = _aligned(length, self.dtype)
        view = array[:]
        self.arrays = [*self.arrays[1 - self.KEPT :], array]
        return view


def _aligned(length: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    size = length * dtype.itemsize
    memory = np.zeros(size + _Pool.ALIGNMENT, np.uint8)
    start = -memory.ctypes.data % _Pool.ALIGNMENT
    return memory[start : start + size].view(dtype)


def _references_with_one_borrower() -> int:
    # Every view refers to the array that owns the memory.
    array = _aligned(1, np.dtype(np.int8))
    view = array[:]
    return sys.getrefcount(view.base)


_ONE_BORROWER = _references_with_one_borrower()


class Steps:
    """Makes the steps of one kind of game, for a batch and all that are taken from it."""

    def __init__(self, rows: int, cols: int, actions: int) -> None:
        self.rows, self.cols, self.actions = rows, cols, actions
        shapes = [(rows, cols, 2), (self.actions,), (2,), (), (), ()]
        types = [np.int8, np.bool_, np.float32, np.bool_, np.int8, np.int8]
        self._pools = [_Pool(shape, dtype) for shape, dtype in zip(shapes, types, strict=True)]

    def blank(self, games: int) -> tuple[NDArray[Any], ...]:
        """The flat arrays for the native module to fill."""
        return tuple([pool.lend(games) for pool in self._pools])

    def shaped(self, arrays: tuple[NDArray[Any], ...]) -> Step:
        pairs = zip(arrays, self._pools, strict=True)
        return Step(*[array.reshape(-1, *pool.shape) for array, pool in pairs])
