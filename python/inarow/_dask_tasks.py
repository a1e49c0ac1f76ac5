"""Both ends of a Dask task: those that the driver has in flight, and a search that can stop."""

from __future__ import annotations

import queue
from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import Any, TypeVar

import distributed

from inarow._checkpoint import Checkpoint, Result

T = TypeVar("T")


def while_wanted(search: Callable[[Callable[[], bool]], T]) -> T:
    """Run `search` in a task, with a `stop` that tells once Dask has no use for its result."""
    worker: Any = distributed.get_worker()
    key = worker.get_current_task()

    was_stopped = False

    def abandoned() -> bool:
        nonlocal was_stopped
        # Dask cannot interrupt a thread. It only marks the task, when the driver cancels or dies.
        task = worker.state.tasks.get(key)
        # A worker that is retiring, "closing_gracefully", still runs its tasks and reports them.
        is_gone = worker.status.name in ("closing", "closed", "failed")
        was_stopped = was_stopped or is_gone or task is None or task.state == "cancelled"
        return was_stopped

    found = search(abandoned)
    if was_stopped:
        # Dask may yet want the task again, and must not take a search that was cut short for it.
        raise distributed.Reschedule
    return found


class Tasks:
    """The tasks in flight, by checkpoint key. Closing cancels them."""

    def __init__(
        self, client: Any, saved: Checkpoint, work: Callable[..., Result], limit: int | None
    ) -> None:
        if limit is not None and limit < 1:
            raise ValueError("in_flight must be at least 1")
        self._client, self._saved, self._work, self._limit = client, saved, work, limit
        self._threads, self._counted = 0, float("-inf")
        self._done: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self.futures: dict[str, Any] = {}
        self.has_submitted = False

    def is_full(self) -> bool:
        if self._limit is None and monotonic() - self._counted > 1:  # Workers come and go.
            self._threads, self._counted = sum(self._client.nthreads().values()), monotonic()
        return len(self.futures) >= (self._limit or 2 * max(self._threads, 1))

    def submit(self, key: str, *arguments: object) -> None:
        # Not pure: a task that was stopped must not be taken for a later run's.
        self.futures[key] = future = self._client.submit(self._work, *arguments, pure=False)
        self.has_submitted = True
        future.add_done_callback(lambda _: self._done.put((key, future)))

    def collect(self, *, drain: bool = False) -> Iterator[str]:
        """Save results and yield their keys, until there is room for a task or none is left."""
        while self.futures and (drain or not self._done.empty() or self.is_full()):
            yield from (key for key, _ in self.arrivals())

    def arrivals(self) -> Iterator[tuple[str, Result]]:
        """Save and yield the results that are there, or else any that comes within a second."""
        for _ in range(max(self._done.qsize(), 1)):
            try:
                key, future = self._done.get(timeout=1)
            except queue.Empty:
                return
            if key in self.futures and self.futures[key] is future:
                self._saved.add(key, future.result())
                self.futures.pop(key).release()
                yield key, self._saved.results[key]

    def cancel(self, keys: Iterable[str]) -> None:
        for key in list(keys):
            self.futures.pop(key).release()

    def close(self) -> None:
        self.cancel(self.futures)
