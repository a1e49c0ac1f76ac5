"""Solving, checking proofs and reviewing. All release the GIL and answer Ctrl-C."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from inarow import _native
from inarow._game import Cell, Game, Move, Record, native_game
from inarow._jobs import result
from inarow._protocols import ProtocolGame, native_protocol_game


@dataclass(frozen=True)
class Solution:
    """What `solve` found, for the side `turn`. The fields are those of `inarow solve --json`.

    `options` maps each legal move to its value, and `distances` to its distance. `proof` is the
    text of a certificate, or the path that it was written to, or None if there is none. If
    something is unknown, `stopped_by` names the limit: "time", "nodes", "memory", or "requested"
    for `stop`.
    """

    turn: str
    value: str
    at_least: str
    at_most: str
    variation: list[Cell]
    options: dict[Cell, str]
    unique: bool | None
    nodes: int
    seconds: float
    proof: str | None = field(repr=False)
    distance: int | None = None
    distances: dict[Cell, int | None] = field(default_factory=dict)
    score: int | None = None
    stopped_by: str | None = None

    @property
    def move(self) -> Cell | None:
        """A move that keeps the value."""
        return self.variation[0] if self.variation else None


def solve(
    game: Game | Record | str,
    *,
    time: float | None = None,
    nodes: int | None = None,
    memory: int = 1024,
    threads: int = 1,
    all: bool = False,
    threats: str | None = None,
    shortest: bool = False,
    distance: bool = False,
    proof: bool | str | os.PathLike[str] | None = False,
    stop: Callable[[], bool] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
) -> Solution:
    """Find whether the side to move wins, draws or loses. A spec stands for its empty board.

    The value is "unknown" after `time` seconds or about `nodes` nodes, or once `stop()`, which is
    polled, returns true. `memory` is in MiB. With `threats`, "vcf" or "vct", the value is "win",
    "none" or "unknown". The work is saved in the file `checkpoint`, and the same call resumes it.
    `distance` asks how many stones a win takes if the winner hurries and the loser delays.

    `proof=True` asks for a certificate as text. A path streams one of any size to that file, which
    is written whole or not at all, and compressed if its name ends in `.gz`.

    >>> solve(Game("tictactoe", "b2 b3")).value
    'win'
    """
    question: _native.Question = {
        "all": all,
        "threats": threats,
        "shortest": shortest,
        "distance": distance,
        "proof": False if proof is None else proof,
        "checkpoint": checkpoint,
    }
    job = _native.solve(native_game(game), (time, nodes, memory, threads), question)
    return Solution(**result(job, stop))


@dataclass(frozen=True)
class Verified:
    """What a valid certificate proves: that the position `game` is worth `value` to `turn`."""

    game: Game
    turn: str
    value: str
    steps: int


def certificate(proof: str | bytes | os.PathLike[str]) -> bytes | Path:
    """The text of a proof, or its path."""
    if isinstance(proof, str) and ("\n" in proof or proof.startswith("inarow-proof ")):
        return proof.encode()
    return proof if isinstance(proof, bytes) else Path(proof)


def verify(
    proof: str | bytes | os.PathLike[str], *, memory: int = 1024, threads: int = 1
) -> Verified:
    """Check a certificate, given as its text or a path. `ValueError` names the first bad step.

    The path may be the folder of a proof in parts, and the error then names the part too.
    `memory` is in MiB. The steps that do not fit in it go to a temporary file.

    >>> verify(solve("tictactoe", proof=True).proof).value
    'draw'
    """
    found = result(_native.verify(certificate(proof), (None, None, memory, threads)))
    return Verified(Game._of(found["game"]), found["turn"], found["value"], found["steps"])


@dataclass(frozen=True)
class Mistake:
    """A "missed-win" or an "allowed-win", with the fields of `inarow review --json`."""

    ply: int
    player: str
    kind: str
    played: Move
    variation: list[Cell]
    exact: bool
    better: list[Cell] = field(default_factory=list)


@dataclass(frozen=True)
class Doubt:
    """A move that only the engine's estimate faults, with the player's chances around it."""

    ply: int
    player: str
    played: Move
    better: list[Cell]
    before: float
    after: float


@dataclass(frozen=True)
class Opened:
    """How a reviewed game was opened. Its first `length` moves are not judged."""

    protocol: str
    length: int
    opener: str | None
    chooser: str | None


@dataclass(frozen=True)
class Review:
    """What `review` found. It prints as a coach's notes."""

    mistakes: list[Mistake]
    winner: str | None
    won_from: int | None
    unresolved: list[int]
    notes: str = field(repr=False)
    doubts: list[Doubt] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)
    win: list[Cell] | None = None
    turned: int | None = None
    black: str | None = None
    white: str | None = None
    opening: Opened | None = None

    def __str__(self) -> str:
        return self.notes


def _with_cells(fields: dict[str, Any]) -> dict[str, Any]:
    """`fields` with each cell as a tuple, where JSON has a list."""
    fields = dict(fields)
    for key in ("variation", "better", "win"):
        if fields.get(key) is not None:
            fields[key] = [tuple(cell) for cell in fields[key]]
    if fields.get("played", "pass") != "pass":
        fields["played"] = tuple(fields["played"])
    return fields


def _review_of(found: dict[str, Any]) -> Review:
    """A review from its JSON. One that an earlier release saved lacks the fields with defaults."""
    fields = _with_cells(found)
    fields["mistakes"] = [Mistake(**_with_cells(each)) for each in found["mistakes"]]
    fields["doubts"] = [Doubt(**_with_cells(each)) for each in found.get("doubts", [])]
    fields["opening"] = found.get("opening") and Opened(**found["opening"])
    return Review(**fields)


def review(
    game: Game | ProtocolGame | Record,
    *,
    time: float | None = None,
    nodes: int | None = None,
    memory: int = 1024,
) -> Review:
    """Find the mistakes and the doubtful moves of a game.

    `time` in seconds and `nodes` are for each question. Without them the game has one budget.

    >>> review(Game("tictactoe", "b2 b3")).mistakes[0].kind
    'allowed-win'
    """
    tags = game.tags if isinstance(game, Record) else {}
    bounds = (time, nodes, memory, 1)
    job = _native.review(native_protocol_game(game), bounds, tags.get("black"), tags.get("white"))
    text, notes = result(job)
    return _review_of({**json.loads(text), "notes": notes})


@dataclass(frozen=True)
class Line:
    """A move with the mover's expected points, an estimate unless `value` is proven."""

    move: Cell
    chance: float
    value: str | None
    variation: list[Cell]


@dataclass(frozen=True)
class Analysis:
    """What `analyse` found, for the side `turn`, with the fields of `inarow analyse --json`."""

    turn: str
    lines: list[Line]
    depth: int
    nodes: int
    seconds: float
    defences: list[Cell] | None
    unsettled: list[Cell] | None
    draw: float | None


def analyse(
    game: Game | Record | str,
    *,
    time: float | None = None,
    nodes: int | None = None,
    lines: int = 3,
    defences: bool = False,
    memory: int = 1024,
    threads: int = 1,
) -> Analysis:
    """Find the best moves, in `time` seconds or about `nodes` nodes, or with neither in a second.

    >>> analyse(Game("tictactoe", "a1")).lines[0].move
    (1, 1)
    """
    if lines < 1:
        raise ValueError("lines must be at least 1")
    bounds = (time, nodes, memory, threads)
    return analysis_of(result(_native.analyse(native_game(game), bounds, lines, defences)))


def analysis_of(text: bytes) -> Analysis:
    found = json.loads(text)
    found["lines"] = [
        Line(tuple(line["move"]), line["chance"], line["value"], [*map(tuple, line["variation"])])
        for line in found["lines"]
    ]
    for key in ("defences", "unsettled") if found["defences"] is not None else ():
        found[key] = [*map(tuple, found[key])]
    return Analysis(**found)
