"""What a worker does for `solve_split`."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, process_time

from inarow import _native
from inarow._checkpoint import Result
from inarow._dask_tasks import while_wanted
from inarow._game import Game
from inarow._jobs import result
from inarow._split_store import packed

# On a worker, the solvers that wait for another task, each with the name of its run. Their tables
# save work where tasks meet the same positions.
_idle_workers: deque[tuple[str, _native.SplitWorker]] = deque()
_ended_runs: set[str] = set()


@dataclass(frozen=True)
class Run:
    """What the tasks of one `solve_split` have in common."""

    name: str
    root: Game
    time: float | None
    memory: int
    folder: Path | None
    is_for_one_file: bool

    def work(
        self, game: Game, attacker: str, approach: str, slice: int | None, after: str | None
    ) -> Result:
        """One task. Its part goes to the folder, or for one file into its result."""
        started, cpu_before = monotonic(), process_time()
        with TemporaryDirectory() if self.is_for_one_file else nullcontext(self.folder) as place:
            folder = None if place is None else Path(place)
            task: _native.Task = {
                "attacker": attacker,
                "approach": approach,
                "slice": slice,
                "folder": folder,
                "is_for_one_file": self.is_for_one_file,
            }
            text, nodes = while_wanted(partial(self._search, game, task))
            report: Result = json.loads(text)
            if folder is not None and report.get("is_shown"):
                part = folder / _native.part_name(game._native, attacker, report["wins"])
                report["bytes"] = part.stat().st_size
                if self.is_for_one_file:
                    report["proof"] = packed(part.read_bytes())
        times = {"seconds": monotonic() - started, "cpu_seconds": process_time() - cpu_before}
        return {**report, **times, "nodes": nodes, "after": after}

    def _search(
        self, game: Game, task: _native.Task, stop: Callable[[], bool]
    ) -> tuple[bytes, int]:
        try:
            name, worker = _idle_workers.pop()
        except IndexError:
            name = None
        if name != self.name:
            worker = _native.SplitWorker(self.root._native)
        found = result(worker.run(game._native, task, (self.time, None, self.memory, 1)), stop)
        if self.name not in _ended_runs:  # A cancelled task may outlast its run.
            _idle_workers.append((self.name, worker))
        return found


def forget_workers(name: str) -> None:
    """Free the tables of a run that has ended."""
    _ended_runs.add(name)
    for idle in list(_idle_workers):
        if idle[0] == name:
            with suppress(ValueError):  # A task has taken it meanwhile.
                _idle_workers.remove(idle)
