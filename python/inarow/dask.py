"""Solving and reviewing on a Dask cluster. Needs the extra `inarow[dask]`.

Each function appends results to the file `checkpoint` as they arrive, and skips the work that
the file already holds, so a killed run resumes when it is started again. `time` (seconds) and
`memory` (MiB) apply to each task. At most `in_flight` tasks are submitted at once, by default
two for each thread of the cluster.
"""

from __future__ import annotations

import os
import queue
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, field
from functools import partial
from time import monotonic
from typing import Any

try:
    import distributed
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("inarow.dask needs Dask: pip install 'inarow[dask]'") from error

from inarow._checkpoint import Checkpoint, Result, key_of
from inarow._game import Cell, Game, Record, read
from inarow._search import Review, Solution, _native_game, _review_of, review, solve

__all__ = ["review_archive", "solve_many", "solve_split"]

_SCORES = {"loss": -1, "draw": 0, "win": 1}
_VALUES = {score: value for value, score in _SCORES.items()}


def _position_key(game: Game) -> str:
    return key_of("solve", game.game, game.stones("A"), game.stones("B"), game.turn, game.left)


def _review_key(game: Game, time: float | None) -> str:
    start = game.copy()
    for _ in game.moves:
        start.undo()
    return key_of("review", _position_key(start), game.moves, None if time is None else float(time))


def _solve_task(game: Game, time: float | None, memory: int) -> Result:
    worker: Any = distributed.get_worker()
    key = worker.get_current_task()

    def abandoned() -> bool:
        # Dask cannot interrupt a thread. It only marks the task, when the driver cancels or dies.
        task = worker.state.tasks.get(key)
        return task is None or task.state == "cancelled" or worker.status.name.startswith("clos")

    found = solve(game, time=time, memory=memory, stop=abandoned)
    names = ("turn", "value", "at_least", "at_most", "variation", "nodes", "seconds")
    return {name: getattr(found, name) for name in names}


def _review_task(game: Game, time: float | None, memory: int) -> Result:
    return asdict(review(game, time=time, memory=memory))


def _cells(cells: Iterable[Cell]) -> list[Cell]:
    return [(row, col) for row, col in cells]


def _solution(result: Result) -> Solution:
    fields: Result = {**result, "variation": _cells(result["variation"])}
    return Solution(**fields, options={}, unique=None, proof=None)


def _solved(saved: Checkpoint, key: str) -> bool:
    return key in saved.results and saved.results[key]["value"] != "unknown"


class _Tasks:
    """The tasks in flight, by checkpoint key. Closing cancels them."""

    def __init__(
        self, client: Any, saved: Checkpoint, work: Callable[[Game], Result], limit: int | None
    ) -> None:
        if limit is not None and limit < 1:
            raise ValueError("in_flight must be at least 1")
        self._client, self._saved, self._work, self._limit = client, saved, work, limit
        self._threads, self._counted = 0, float("-inf")
        self._done: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.futures: dict[str, Any] = {}

    def _full(self) -> bool:
        if self._limit is None and monotonic() - self._counted > 1:  # Workers come and go.
            self._threads, self._counted = sum(self._client.nthreads().values()), monotonic()
        return len(self.futures) >= (self._limit or 2 * max(self._threads, 1))

    def submit(self, key: str, game: Game) -> None:
        # Not pure: a task that was stopped must not be taken for a later run's.
        self.futures[key] = future = self._client.submit(self._work, game, pure=False)
        future.add_done_callback(lambda _: self._done.put(key))

    def collect(self, *, drain: bool = False) -> Iterator[str]:
        """Save results and yield their keys, until there is room for a task or none is left."""
        while self.futures and (drain or not self._done.empty() or self._full()):
            try:
                key = self._done.get(timeout=1)
            except queue.Empty:
                continue
            if key in self.futures:
                self._saved.add(key, self.futures[key].result())
                self.futures.pop(key).release()
                yield key

    def cancel(self, keys: Iterable[str]) -> None:
        for key in list(keys):
            self.futures.pop(key).release()

    def close(self) -> None:
        self.cancel(self.futures)


def review_archive(
    client: distributed.Client,
    path: str | os.PathLike[str],
    checkpoint: str | os.PathLike[str],
    *,
    game: str | None = None,
    force_game: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    variations: bool = False,
    time: float | None = None,
    memory: int = 1024,
    in_flight: int | None = None,
) -> Generator[tuple[Record, Review | None], None, None]:
    """Yield every record of `path` with its review, as the reviews arrive. Iterate to run it.

    A record that cannot be replayed comes with None. Only the driver reads `path`, with the
    options of `inarow.read`. Saved reviews are used only if they were made with the same `time`.
    """
    records = read(
        path, game, force_game=force_game, format=format, encoding=encoding, variations=variations
    )
    saved = Checkpoint(checkpoint)
    work = partial(_review_task, time=time, memory=memory)
    waiting: dict[str, list[Record]] = {}

    def reviewed(keys: Iterable[str]) -> Iterator[tuple[Record, Review]]:
        return ((each, _review_of(saved.results[key])) for key in keys for each in waiting.pop(key))

    with closing(_Tasks(client, saved, work, in_flight)) as tasks:
        for record in records:
            try:
                played = record.to_game()
            except ValueError:
                yield record, None
                continue
            key = _review_key(played, time)
            waiting.setdefault(key, []).append(record)
            if key in saved.results:
                yield from reviewed([key])
            elif key not in tasks.futures:
                tasks.submit(key, played)
                yield from reviewed(tasks.collect())
        yield from reviewed(tasks.collect(drain=True))


def solve_many(
    client: distributed.Client,
    games: Iterable[Game | Record | str],
    checkpoint: str | os.PathLike[str],
    *,
    time: float | None = None,
    memory: int = 1024,
    in_flight: int | None = None,
) -> list[Solution]:
    """Solve each game, and return the solutions in the same order.

    Equal positions are solved once. Those saved as "unknown" are tried again.
    """
    if isinstance(games, str):
        raise TypeError("games must be a list of games, not one spec")
    saved = Checkpoint(checkpoint)
    work = partial(_solve_task, time=time, memory=memory)
    keys: list[str] = []
    tried: set[str] = set()
    with closing(_Tasks(client, saved, work, in_flight)) as tasks:
        for each in games:
            game = Game._of(_native_game(each).copy())
            keys.append(key := _position_key(game))
            if not (key in tried or key in tasks.futures or _solved(saved, key)):
                tasks.submit(key, game)
                tried.update(tasks.collect())
        tried.update(tasks.collect(drain=True))
    return [_solution(saved.results[key]) for key in keys]


@dataclass(eq=False)
class _Node:
    """A position of a split. `low` and `high` bound its score for A, whoever is to move."""

    game: Game
    low: int = -1
    high: int = 1
    children: dict[Cell, _Node] = field(default_factory=dict)
    parents: list[_Node] = field(default_factory=list)
    solution: Solution | None = None

    def learn(self, found: Solution) -> None:
        self.solution = found
        low, high = _SCORES[found.at_least], _SCORES[found.at_most]
        self._narrow(*((low, high) if found.turn == "A" else (-high, -low)))

    def _narrow(self, low: int, high: int) -> None:
        bounds = max(low, self.low), min(high, self.high)
        if bounds != (self.low, self.high):
            self.low, self.high = bounds
            for parent in self.parents:
                best, nodes = max if parent.game.turn == "A" else min, parent.children.values()
                parent._narrow(best(n.low for n in nodes), best(n.high for n in nodes))

    def matters(self, low: int = -1, high: int = 1) -> bool:
        """Whether the bounds along some path to the root still leave a choice of scores."""
        low, high = max(low, self.low), min(high, self.high)
        return low < high and (not self.parents or any(p.matters(low, high) for p in self.parents))

    def variation(self) -> list[Cell]:
        """Moves that keep the score, which must be known."""
        for move, child in self.children.items():
            if child.low == child.high == self.low:
                return [move, *child.variation()]
        return self.solution.variation if self.solution else []


def _split(root: _Node, depth: int) -> dict[str, _Node]:
    """Grow `depth` stones below `root`, merging equal positions. Return the leaves by key."""
    level = {_position_key(root.game): root}
    finished: dict[str, _Node] = {}
    for _ in range(depth):
        parents, level = level, {}
        for parent_key, parent in parents.items():
            if parent.game.turn is None:
                finished[parent_key] = parent
                continue
            for move in parent.game._native.distinct_moves():
                game = parent.game.copy()
                game.play(move)
                parent.children[move] = child = level.setdefault(_position_key(game), _Node(game))
                child.parents.append(parent)
    return finished | level


def solve_split(
    client: distributed.Client,
    game: Game | Record | str,
    checkpoint: str | os.PathLike[str],
    *,
    depth: int = 1,
    time: float | None = None,
    memory: int = 1024,
    in_flight: int | None = None,
) -> Solution:
    """Solve one position, with a task for each position that is `depth` stones further on.

    Tasks that can no longer change the value are cancelled, running or not. If those that ran
    out of `time` leave the value open, it is "unknown", with the bounds that are proven.
    `nodes` and `seconds` are sums over the results used.
    """
    if depth < 1:
        raise ValueError("depth must be at least 1")
    root = _Node(Game._of(_native_game(game).copy()))
    turn = root.game.turn
    if turn is None:
        return solve(root.game)
    saved = Checkpoint(checkpoint)
    leaves = _split(root, depth)
    for key, leaf in leaves.items():
        if leaf.game.turn is None:
            score = {"A": 1, "Draw": 0, "B": -1}[leaf.game.result]
            leaf._narrow(score, score)
        elif key in saved.results:
            leaf.learn(_solution(saved.results[key]))

    work = partial(_solve_task, time=time, memory=memory)
    with closing(_Tasks(client, saved, work, in_flight)) as tasks:

        def learn(keys: Iterable[str]) -> None:
            for key in keys:
                leaves[key].learn(_solution(saved.results[key]))
                tasks.cancel(other for other in tasks.futures if not leaves[other].matters())

        for key, leaf in leaves.items():
            if leaf.matters():
                tasks.submit(key, leaf.game)
                learn(tasks.collect())
        learn(tasks.collect(drain=True))

    low, high = (root.low, root.high) if turn == "A" else (-root.high, -root.low)
    used = [leaf.solution for leaf in leaves.values() if leaf.solution]
    return Solution(
        turn=turn,
        value=_VALUES[low] if low == high else "unknown",
        at_least=_VALUES[low],
        at_most=_VALUES[high],
        variation=root.variation() if low == high else [],
        options={},
        unique=None,
        nodes=sum(found.nodes for found in used),
        seconds=sum(found.seconds for found in used),
        proof=None,
    )
