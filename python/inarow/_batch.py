"""Many games at once, in NumPy arrays."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inarow import _native
from inarow._engine import checked_level
from inarow._errors import TooLarge
from inarow._game import Game
from inarow._jobs import result
from inarow._step import Step

T = TypeVar("T")
Integer = TypeVar("Integer", bound=np.integer[Any])
Indices = ArrayLike | slice


class Batch:
    """`size` games that move in lockstep, and a store of states for tree search.

    An action is `row * cols + col`, or under gravity a column.
    `game` is a spec, or a `Game` or list of them whose positions the games start from, in rotation.
    A finished game shows its last position, ignores its next action and goes back to its start.
    A large batch uses all cores unless `threads` says otherwise. Threads that share one take turns.

    >>> batch = Batch("tictactoe", 2, seed=0)
    >>> batch.step([4, 0]).legal.sum(axis=1).tolist()
    [8, 8]
    >>> children = batch[[0, 0]]
    >>> _ = children.step([0, 1])
    >>> children.solve().tolist()
    [0, 1]
    """

    def __init__(
        self,
        game: str | Game | Sequence[Game] = "tictactoe",
        size: int | None = None,
        *,
        seed: int | None = None,
        threads: int | None = None,
    ) -> None:
        game = Game(game) if isinstance(game, str) else game
        starts = [game] if isinstance(game, Game) else list(game)
        if not all(isinstance(start, Game) for start in starts):
            raise TypeError("a batch starts from a game spec, a Game or a list of Games")
        size = len(starts) if size is None else operator.index(size)
        if size < 1:
            raise ValueError("size must be at least 1")
        if size >= 2**63:
            raise TooLarge("the batch does not fit in memory")
        self._adopt(_native.Batch([start._native for start in starts], size), seed, threads)

    def _adopt(
        self, native: _native.Batch, seed: int | None = None, threads: int | None = None
    ) -> None:
        self._native = native
        self._spec, self._size = native.describe()
        self._steps = Game(self._spec)._steps()
        self._seed(seed)
        if threads is not None:
            if threads < 1:
                raise ValueError("threads must be at least 1")
            native.set_threads(threads)

    def _relative(self, native: _native.Batch, size: int) -> Batch:
        batch = Batch.__new__(Batch)
        batch._native, batch._size = native, size
        batch._spec, batch._steps = self._spec, self._steps
        return batch

    @classmethod
    def from_arrays(
        cls,
        game: str,
        observation: ArrayLike,
        turn: ArrayLike | None = None,
        left: ArrayLike | None = None,
        *,
        seed: int | None = None,
        threads: int | None = None,
    ) -> Batch:
        """Games that start from the positions in these fields of a `Step`.

        Without `turn` or `left`, the counts of stones tell them. A line is a finished game, but
        nothing shows that a foul has ended one.
        """
        planes, shape = np.asarray(observation), (*Game(game).shape, 2)
        if planes.shape[1:] != shape:
            raise ValueError(f"observation must have the shape (n, *{shape}), not {planes.shape}")
        given = [() if it is None else np.broadcast_to(it, len(planes)) for it in (turn, left)]
        batch = cls.__new__(cls)
        batch._adopt(_native.Batch.from_arrays(game, *map(_bytes, (planes, *given))), seed, threads)
        return batch

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"<inarow.Batch of {self._size} games of {self._spec}>"

    def _seed(self, seed: int | None) -> None:
        if seed is not None:
            self._native.seed(operator.index(seed) % 2**64)

    def observe(self) -> Step:
        """How the games stand. A finished one shows its reward for as long as it stays."""
        self._native.observe(arrays := self._steps.blank(self._size))
        return self._steps.shaped(arrays)

    def reset(self, seed: int | None = None) -> Step:
        """Put every game back at its start. `seed` makes the chosen actions repeatable."""
        self._seed(seed)
        self._native.reset(arrays := self._steps.blank(self._size))
        return self._steps.shaped(arrays)

    def step(self, actions: ArrayLike) -> Step:
        """Play one action in each game. A foul is played, and loses.

        A wrong dtype raises `TypeError`, a wrong shape `ValueError` and a taken or missing cell
        `IllegalMove`; then no game changes.
        """
        array = integers(actions, self._size)
        self._native.step(array, arrays := self._steps.blank(self._size))
        return self._steps.shaped(arrays)

    def random_actions(self, seed: int | None = None) -> NDArray[np.int64]:
        """A uniformly random legal action for each game. `seed` restarts the sequence."""
        self._seed(seed)
        return self._native.random_actions()

    def copy(self) -> Batch:
        """An independent batch, with the same starts and the same random numbers to come."""
        return self._relative(self._native.copy(), self._size)

    def __copy__(self) -> Batch:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Batch:
        return self.copy()

    def __getstate__(self) -> bytes:
        # It starts with its version, and every later release reads it.
        return self._native.to_bytes()

    def __setstate__(self, state: bytes) -> None:
        self._adopt(_native.Batch.from_bytes(state))

    def _at(self, indices: Indices, use: Callable[[NDArray[np.uintp]], T]) -> T:
        """Call `use` with the places that `indices` mean, as NumPy reads them."""
        if isinstance(indices, np.ndarray) and indices.dtype == np.intp and indices.ndim == 1:
            try:
                return use(_plain(indices, np.intp).view(np.uintp))
            except _native.IllegalMove:
                pass  # One is negative, or out of range.
        if isinstance(indices, slice):
            return use(np.arange(*indices.indices(self._size)).view(np.uintp))
        given = np.atleast_1d(indices)
        if given.dtype == np.bool_ and given.shape == (self._size,):
            return use(np.flatnonzero(given).view(np.uintp))
        if given.ndim != 1 or (given.dtype.kind not in "iu" and given.size):
            raise IndexError("a batch takes integers in one dimension, a slice, or a mask as long")
        if given.size and not -self._size <= int(given.min()) <= int(given.max()) < self._size:
            raise IndexError(f"an index is out of range for {self._size} games")
        return use((given.astype(np.intp) % max(self._size, 1)).view(np.uintp))

    def __getitem__(self, indices: Indices) -> Batch:
        """A new batch of those games, each with its start. An index may repeat."""
        return self._at(indices, lambda at: self._relative(self._native.gather(at), len(at)))

    def __setitem__(self, indices: Indices, other: Batch) -> None:
        """Replace those games and their starts with `other`'s: as many, or one for all."""
        if not isinstance(other, Batch):
            raise TypeError(f"expected a Batch, not {type(other).__name__}")

        def scatter(at: NDArray[np.uintp]) -> None:
            games = other[np.zeros(len(at), np.intp)] if len(other) == 1 != len(at) else other
            self._native.scatter(at, games._native)

        self._at(indices, scatter)

    def game(self, index: SupportsIndex) -> Game:
        """One of the games as it stands. A batch keeps no moves, so it is a position."""
        return Game._of(self._at(operator.index(index), lambda at: self._native.game(int(at[0]))))

    def keys(self, symmetric: bool = False) -> NDArray[np.uint64]:
        """A hash of each game's stones and turn. With `symmetric`, mirror images share theirs."""
        return self._native.keys(bool(symmetric))

    def symmetries(
        self, observation: ArrayLike, policy: ArrayLike
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """Both under each symmetry of the board, along a new first axis, with the identity first.

        `observation` has the shape `(..., rows, cols, planes)`, and `policy` `(..., actions)`.
        A square has 8 symmetries, an oblong 4, and a board with gravity 2.
        """
        rows, cols, actions = self._steps.rows, self._steps.cols, self._steps.actions
        planes, shares = np.asarray(observation), np.asarray(policy)
        if planes.shape[-3:-1] != (rows, cols) or shares.shape != (*planes.shape[:-3], actions):
            wanted = f"(..., {rows}, {cols}, planes) and (..., {actions})"
            raise ValueError(f"the shapes must be {wanted}, not {planes.shape} and {shares.shape}")
        origins = self._native.symmetries().view(np.intp).reshape(-1, rows * cols)
        cells = planes.reshape(*planes.shape[:-3], rows * cols, planes.shape[-1])
        return (
            np.stack([cells.take(origin, axis=-2).reshape(planes.shape) for origin in origins]),
            np.stack([shares.take(origin[:actions], axis=-1) for origin in origins]),
        )

    def solve(
        self,
        time: float | None = None,
        *,
        nodes: int | None = None,
        memory: int = 1024,
        all: bool = False,
    ) -> NDArray[np.int8]:
        """The value of each game for its side to move: 1, 0, -1, or -2 if it is unknown.

        With `all`, the value of each action for the side that plays it, in the shape of `legal`;
        it is -3 where the action is not legal or the game is over. `time` in seconds and `nodes`
        are for each position, with all its actions. Equal positions are solved once.
        """
        return self._shaped(result(self._native.solve((time, nodes, memory, 1), bool(all))), all)

    def distances(
        self,
        time: float | None = None,
        *,
        nodes: int | None = None,
        memory: int = 1024,
        all: bool = False,
    ) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
        """What `solve` gives, and the stones until each win if the loser delays it the longest.

        The distance is -1 where there is no win or loss, or a limit came first. With `all`, it
        counts the action's own stone.

        >>> Batch(Game("tictactoe", "b2 b3 a1")).distances()
        (array([-1], dtype=int8), array([4], dtype=int16))
        """
        values, distances = result(self._native.distances((time, nodes, memory, 1), bool(all)))
        return self._shaped(values, all), self._shaped(distances, all)

    def chances(
        self, time: float | None = None, *, nodes: int | None = None, all: bool = False
    ) -> NDArray[np.float32]:
        """The engine's estimate of each mover's points. Only a finished game has 0 or 1.

        With `all`, that of each action, in the shape of `legal`; it is NaN where the action is not
        legal or the game is over. Without `time` or `nodes`, each position gets 1,000 nodes.
        """
        return self._shaped(result(self._native.chances((time, nodes, 1024, 1), bool(all))), all)

    def _shaped(self, labels: NDArray[Any], by_action: bool) -> NDArray[Any]:
        return labels.reshape(-1, self._steps.actions) if by_action else labels

    def engine_actions(
        self,
        level: float = 3,
        *,
        time: float | None = None,
        nodes: int | None = None,
        seed: int | None = None,
    ) -> NDArray[np.int64]:
        """The action of an `Engine` in each game, with `time` and `nodes` for each.

        Below level 5, `seed` fixes them as it does `random_actions`.
        """
        self._seed(seed)
        return result(self._native.engine_actions(checked_level(level), (time, nodes, 1024, 1)))


def integers(actions: ArrayLike, size: int) -> NDArray[np.int64]:
    """`actions` as the native module takes them."""
    array = np.asarray(actions)
    if array.dtype.kind not in "iu" and array.size:
        raise TypeError(f"actions must be integers, not {array.dtype}")
    if array.shape != (size,):
        raise ValueError(f"actions must have the shape ({size},), not {array.shape}")
    return _plain(array, np.int64)


def _plain(array: NDArray[Any], dtype: type[Integer]) -> NDArray[Integer]:
    """In one piece and aligned. `np.require` alone takes a tenth of a small batch's step."""
    is_plain = array.dtype == dtype and array.flags.carray
    return array if is_plain else np.require(array, dtype, ["C", "A"])


def _bytes(values: ArrayLike) -> NDArray[np.int8]:
    given = np.asarray(values)
    narrowed = given.astype(np.int8, order="C")
    if not np.array_equal(narrowed, given):
        raise ValueError("observation, turn and left hold only small whole numbers")
    return narrowed.reshape(-1)
