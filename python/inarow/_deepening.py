"""Analyses as comments in a record's own tree."""

from __future__ import annotations

import warnings
from collections.abc import Callable

from inarow import _native
from inarow._files import native_record, wrapped_record
from inarow._game import Game, Node, Record
from inarow._jobs import result


def analyse_tree(
    tree: Record | Game | Node,
    *,
    variations: bool = False,
    time: float | None = None,
    nodes: int | None = None,
    lines: int = 3,
    memory: int = 1024,
    threads: int = 1,
    stop: Callable[[], bool] | None = None,
) -> Record:
    """A copy with an analysis as a comment at its end, or with `variations` at every leaf.

    The limits are for each position. One is passed over if its comment has a win, or came from
    limits that were no smaller. Once `stop()` is true, what is done so far is returned.

    >>> analyse_tree(Game("tictactoe", "b2"), lines=1).tree().children[0].comment[:7]
    'O draw:'
    """
    if lines < 1:
        raise ValueError("lines must be at least 1")
    record, _ = native_record(tree)
    job = _native.analyse_tree(record, (time, nodes, memory, threads), lines, variations)
    analysed, faults = result(job, stop)
    for fault in faults:
        warnings.warn(f"not analysed: {fault}", stacklevel=2)
    return wrapped_record(analysed, {})
