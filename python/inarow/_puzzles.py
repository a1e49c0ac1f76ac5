"""Puzzles from games. The searches release the GIL and answer Ctrl-C."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field

from inarow import _native
from inarow._files import PathLike, named_natives
from inarow._game import Cell, Game, Move, Record, native_game
from inarow._jobs import result


@dataclass(frozen=True)
class Puzzle:
    """A puzzle, with the fields of `inarow puzzles --json`. It prints with its answer."""

    source: str
    index: int
    id: object
    ply: int
    game: str
    a: list[Cell]
    b: list[Cell]
    turn: str
    solution: list[Cell]
    length: int
    kind: str
    played: list[Move]
    missed: bool
    sequel: bool
    black: str | None
    white: str | None
    _json: bytes = field(repr=False)

    def to_game(self) -> Game:
        """The position, with the winner to move."""
        return Game(self.game, a=self.a, b=self.b, turn=self.turn)

    def sgf(self, number: int = 1) -> str:
        """An SGF problem with this number, whose main line is the solution."""
        return _native.write_puzzles([self._json], "sgf", number)

    def __str__(self) -> str:
        return _native.write_puzzles([self._json], "text", 1)


def _puzzle_of(text: bytes, id: str | None) -> Puzzle:
    fields = json.loads(text)
    for key in ("a", "b", "solution", "played"):
        fields[key] = [move if move == "pass" else tuple(move) for move in fields[key]]
    return Puzzle(**fields, id=json.loads(id or "null"), _json=text)


def puzzles(
    games: PathLike | Iterable[Record | Game],
    game: str | None = None,
    *,
    min_length: int = 2,
    max_length: int = 7,
    time: float | None = None,
    nodes: int | None = None,
    memory: int = 1024,
    threads: int = 1,
) -> list[Puzzle]:
    """Find the short forced wins in which only one first move wins as soon, the missed ones first.

    `games` is a path, which is read with `game`, or what `read` gives. `time` in seconds and
    `nodes` are for each proof. An invalid game is passed over with a `UserWarning`, and so are
    the positions whose proofs reach a limit.

    >>> [(each.ply, each.missed) for each in puzzles([Game(moves="a1 b2 c3 a3 b1")])]
    [(5, True)]
    """
    if not 1 <= min_length <= max_length:
        raise ValueError("min_length must be from 1 to max_length")
    records, bounds = list(named_natives(games, game)), (time, nodes, memory, threads)
    job = _native.find_puzzles(records, (min_length, max_length), bounds)
    found = result(job)
    faults = found["faults"]
    if unproven := found["unproven"]:
        faults.append(f"left out {unproven} whose proof needs more nodes")
    for fault in faults:
        warnings.warn(fault, stacklevel=2)
    return [_puzzle_of(each["json"], each["id"]) for each in found["puzzles"]]


def puzzle_sheet(puzzles: Iterable[Puzzle]) -> str:
    """An HTML page to print: the numbered puzzles, and on new sheets their answers."""
    return _native.write_puzzles([each._json for each in puzzles], "html", 1)


@dataclass(frozen=True)
class Reply:
    """What a defender can do: it "loses" in time, "refutes" the attack, or that is "unknown".

    `moves` are the whole win against the longest defence, or else the turn that refutes it.
    """

    verdict: str
    moves: list[Cell]


def puzzle_reply(
    game: Game | Record,
    moves_left: int,
    *,
    time: float | None = None,
    nodes: int | None = None,
    memory: int = 1024,
) -> Reply:
    """Defend a position in which the attacker has just moved, and must win in `moves_left` more.

    >>> puzzle_reply(Game(moves="a1 b2 c3 a3 b1"), 1)
    Reply(verdict='refutes', moves=[(2, 2)])
    """
    if moves_left < 0:
        raise ValueError("moves_left must not be negative")
    job = _native.puzzle_reply(native_game(game), moves_left, (time, nodes, memory, 1))
    return Reply(**result(job))
