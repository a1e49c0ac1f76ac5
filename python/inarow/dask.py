"""Solving and reviewing on a Dask cluster. Needs the extra `inarow[dask]`.

Each function appends results to the file `checkpoint` as they arrive, and skips the work that
the file already holds, so a killed run resumes when it is started again. `time` (seconds) and
`memory` (MiB) apply to each task. At most `in_flight` tasks are submitted at once, by default
two for each thread of the cluster.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from uuid import uuid4

try:
    import distributed
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("inarow.dask needs Dask: pip install 'inarow[dask]'") from error

from inarow import _native
from inarow._checkpoint import Checkpoint, Result, key_of, position_key
from inarow._dask_tasks import Tasks, while_wanted
from inarow._engine import Engine
from inarow._files import read
from inarow._game import Cell, Game, Record, native_game
from inarow._search import Review, Solution, _review_of, analyse, review, solve
from inarow._split import Tree
from inarow._split_store import Store
from inarow._split_task import Run, forget_workers

__all__ = ["Progress", "review_archive", "solve_many", "solve_split"]

# The engine expects the side to move to win if it has this chance after so many nodes.
_FAVOURED, _ADVICE_NODES = 0.7, 200_000


def _review_key(game: Game, time: float | None) -> str:
    start = game.copy()
    for _ in game.moves:
        start.undo()
    return key_of("review", position_key(start), game.moves, None if time is None else float(time))


def _refusal(game: Game) -> str | None:
    """Why the searches do not take this game, if they do not."""
    try:
        Engine(level=1).choose(game.game, nodes=1)
    except ValueError as error:
        return str(error)
    return None


def _result(found: Solution) -> Result:
    names = ("turn", "value", "at_least", "at_most", "variation", "nodes", "seconds", "stopped_by")
    return {name: getattr(found, name) for name in names}


def _solve_task(game: Game, time: float | None, memory: int) -> Result:
    return _result(while_wanted(lambda stop: solve(game, time=time, memory=memory, stop=stop)))


def _review_task(game: Game, time: float | None, memory: int) -> Result:
    return asdict(review(game, time=time, memory=memory))


def _cells(cells: Iterable[Cell]) -> list[Cell]:
    return [(row, col) for row, col in cells]


def _solution(saved: Result) -> Solution:
    fields: Result = {**saved, "variation": _cells(saved["variation"]), "proof": None}
    return Solution(**fields, options={}, unique=None)


def _solved(saved: Checkpoint, key: str) -> bool:
    return key in saved.results and saved.results[key]["value"] != "unknown"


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
    zero_based: bool = False,
    time: float | None = None,
    memory: int = 1024,
    in_flight: int | None = None,
) -> Generator[tuple[Record, Review | None], None, None]:
    """Yield every record of `path` with its review, as the reviews arrive. Iterate to run it.

    A record that cannot be replayed, or is too large to search, comes with None. Only the driver
    reads `path`, with the options of `inarow.read`. Saved reviews are used only if they were made
    with the same `time`.
    """
    records = read(
        path,
        game,
        force_game=force_game,
        format=format,
        encoding=encoding,
        variations=variations,
        zero_based=zero_based,
    )
    saved = Checkpoint(checkpoint)
    work = partial(_review_task, time=time, memory=memory)
    waiting: dict[str, list[Record]] = {}

    def reviewed(keys: Iterable[str]) -> Iterator[tuple[Record, Review]]:
        return ((each, _review_of(saved.results[key])) for key in keys for each in waiting.pop(key))

    with closing(Tasks(client, saved, work, in_flight)) as tasks:
        for record in records:
            try:
                played = record.to_game()
            except ValueError:
                yield record, None
                continue
            if too_large := _refusal(played):
                name = f"{record.source}: game {record.index + 1}"
                warnings.warn(f"{name}: not reviewed: {too_large}", stacklevel=2)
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
    with closing(Tasks(client, saved, work, in_flight)) as tasks:
        for each in games:
            game = Game._of(native_game(each).copy())
            if too_large := _refusal(game):
                raise ValueError(f"game {len(keys) + 1}: {too_large}")
            keys.append(key := position_key(game))
            if not (key in tried or key in tasks.futures or _solved(saved, key)):
                tasks.submit(key, game)
                tried.update(tasks.collect())
        tried.update(tasks.collect(drain=True))
    return [_solution(saved.results[key]) for key in keys]


@dataclass(frozen=True)
class Progress:
    """How far `solve_split` has come. The seconds are those of its tasks, added up."""

    done: int
    running: int
    seconds: float
    #: An estimate, or None if there is none yet.
    seconds_left: float | None

    def __str__(self) -> str:
        left = "no estimate" if self.seconds_left is None else f"about {self.seconds_left:,.0f} s"
        work = f"{self.seconds:,.0f} s of work; left: {left}"
        return f"{self.done:,} tasks done, {self.running:,} in flight; {work}"


def solve_split(
    client: distributed.Client,
    game: Game | Record | str,
    checkpoint: str | os.PathLike[str] | None = None,
    *,
    depth: int | None = None,
    time: float | None = None,
    memory: int = 1024,
    in_flight: int | None = None,
    proof: bool | str | os.PathLike[str] = False,
    split_after: int = 10_000_000,
    progress: Callable[[Progress], object] | None = None,
) -> Solution:
    """Solve one position in many tasks. One that takes over `split_after` nodes is split by moves.

    A task `depth` stones further on is never split. With `time`, `depth` is by default 1, or 2
    where the side to move is expected to win. If the tasks that ran out of time leave the value
    open, that is "unknown", with the proven bounds.

    A path as `proof` names a folder, which every worker must reach by that path. They write and
    check a proof in parts there, and the checkpoint lies there too unless one is named. With
    `proof=True` the driver joins the parts into one text. `progress` is called about once a second.
    """
    if depth is not None and depth < 1:
        raise ValueError("depth must be at least 1")
    if split_after < 1:
        raise ValueError("split_after must be at least 1")
    root = Game._of(native_game(game).copy())
    if too_large := _refusal(root):
        raise ValueError(too_large)
    folder = None if proof is None or isinstance(proof, bool) else Path(proof).absolute()
    if folder is not None:
        folder.mkdir(exist_ok=True)
    if checkpoint is None:
        if folder is None:
            raise TypeError("solve_split needs a checkpoint, or a folder as proof")
        checkpoint = folder / "jobs.jsonl"
    if root.turn is None:
        if folder is None:
            return solve(root, proof=bool(proof))
        return replace(solve(root, proof=folder / _native.TOP), proof=str(folder))

    saved = Checkpoint(checkpoint)
    if depth is None and time is not None:
        depth = _timed_depth(root)
    run = Run(uuid4().hex, root, time, memory, folder, is_for_one_file=proof is True)
    with TemporaryDirectory() if run.is_for_one_file else nullcontext(folder) as place:
        parts = None if place is None else Path(place)
        tree = Tree(root, Store(saved, parts, root, depth), depth, split_after)
        with closing(Tasks(client, saved, run.work, in_flight)) as tasks:
            _search(tree, tasks, progress)
            if tasks.has_submitted:
                client.run(forget_workers, run.name, on_error="ignore")

        found = _split_solution(tree, root.turn)
        if found.value == "unknown":
            return found
        if not _solved(saved, position_key(root)):
            saved.add(position_key(root), _result(found))
        winner = tree.winner()
        # No step of a proof is a pass.
        if parts is None or (winner is None and root._native.may_draw_by_pass()):
            return found
        _native.write_top(parts, root._native, winner)
        return replace(found, proof=_native.join_parts(parts) if proof is True else str(parts))


def _timed_depth(game: Game) -> int:
    """A likely win needs only one move, so the work to share is in the replies to it."""
    lines = analyse(game, nodes=_ADVICE_NODES, lines=1).lines
    return 2 if game.left == 1 and lines and lines[0].chance >= _FAVOURED else 1


def _search(tree: Tree, tasks: Tasks, progress: Callable[[Progress], object] | None) -> None:
    told = float("-inf")
    while True:
        for node in tree.wanted():
            if node.key in tasks.futures:
                continue
            if tasks.is_full():
                break
            slice = tree.slice_of(node)
            tasks.submit(node.key, node.game, node.attacker, node.approach, slice, node.after)
        if progress and (not tasks.futures or monotonic() - told > 1):
            progress(Progress(tree.jobs, len(tasks.futures), tree.seconds, tree.seconds_left()))
            told = monotonic()
        if not tasks.futures:
            return
        for key, report in tasks.arrivals():
            tree.learn(key, report)
        tasks.cancel(tree.needless(list(tasks.futures)))


def _split_solution(tree: Tree, turn: str) -> Solution:
    own, other = tree.answer(turn), tree.answer("B" if turn == "A" else "A")
    at_least = "win" if own and own.wins else "draw" if other and not other.wins else "loss"
    at_most = "loss" if other and other.wins else "draw" if own and not own.wins else "win"
    is_solved = at_least == at_most
    decisive = own if at_least == "win" else other
    return Solution(
        turn=turn,
        value=at_least if is_solved else "unknown",
        at_least=at_least,
        at_most=at_most,
        variation=decisive.variation if decisive and is_solved else [],
        options={},
        unique=None,
        nodes=tree.nodes,
        seconds=tree.seconds,
        proof=None,
        stopped_by=None if is_solved else tree.stopped_by,
    )
