"""Games, records, and the two founding problems."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from inarow import _native

Cell = tuple[int, int]
Move = Cell | Literal["pass"]
MoveLike = str | Sequence[int]
Moves = str | Iterable[MoveLike]


def _plain(value: Any) -> Any:
    """Lets NumPy's arrays and numbers, and any iterable, pass as JSON."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, (bytes, set, frozenset)):
        return list(value)
    raise TypeError(f"{value!r} is not a move or a list of moves")


_dumps = json.JSONEncoder(default=_plain).encode


def _moves(moves: list[Cell | None]) -> list[Move]:
    return [move or "pass" for move in moves]


def judge(moves: Moves | Mapping[str, Any] | Game | Record, game: str | None = None) -> str:
    """Return "A", "B", "Draw" or "Pending" for one game, tic-tac-toe unless `game` names another.

    `moves` is a list of cells, a diagram as a list of rows, a JSON record as a dict, text in
    any format that the command reads, a `Game` or a `Record`. An illegal move raises
    `IllegalMove`, other faults `ValueError`.

    >>> judge("h8 i9", game="renju")
    'Pending'
    """
    if isinstance(moves, Record) and moves.error:
        raise ValueError(moves.error)
    if isinstance(moves, (Game, Record)):
        return moves.result
    return _native.judge(moves if isinstance(moves, str) else _dumps(moves), game)


def finish(
    board: str | Iterable[str | Sequence[str]],
    game: str = "tictactoe",
    *,
    stones: int = 2,
    player: str = "O",
) -> list[str] | None:
    """Add exactly `stones` marks of `player` that give it a line.

    Return the first such board, or None.

    >>> finish(["...", "OO.", "..."])
    ['O..', 'OOO', '...']
    """
    if stones < 0:
        raise ValueError("stones must not be negative")
    rows = [board] if isinstance(board, str) else ["".join(row) for row in board]
    return _native.finish(rows, game, player, stones)


class Game:
    """A game with its moves. Cells are `(row, col)` from the top left, or names such as "h8".

    It starts from the empty board, from a diagram `board`, or from the stones `a` and `b`, with
    `turn` to move and `left` stones to place; then `moves` are played.

    >>> game = Game("renju", "h8 i9")
    >>> game.play((6, 7))
    >>> game.turn, game.moves
    ('B', [(7, 7), (6, 8), (6, 7)])
    """

    __slots__ = ("_native",)

    def __init__(
        self,
        game: str = "tictactoe",
        moves: Moves = (),
        *,
        board: str | Sequence[str] | None = None,
        a: Moves | None = None,
        b: Moves | None = None,
        turn: str | None = None,
        left: int | None = None,
    ) -> None:
        record = {"moves": moves, "board": board, "a": a, "b": b, "turn": turn, "left": left}
        self._native = _native.Game(_dumps(record), game)

    @classmethod
    def _of(cls, native: _native.Game) -> Game:
        game = cls.__new__(cls)
        game._native = native
        return game

    def play(self, move: MoveLike) -> None:
        """Play a cell, "pass", or under gravity a column such as "d" or "4".

        A refused move raises `IllegalMove` and changes nothing.
        """
        self._native.play(_dumps(move))

    def undo(self) -> Move:
        """Take back the last move and return it. At the start this raises `IndexError`."""
        undone = _moves(self._native.undo())
        if not undone:
            raise IndexError("there is no move to take back")
        return undone[0]

    def legal_moves(self) -> list[Cell]:
        """The playable cells in row-major order, without fouls unless nothing else remains."""
        return self._native.legal_moves()

    def stones(self, player: str) -> list[Cell]:
        """The stones of "A" or "B", in row-major order."""
        return self._native.stones(player)

    def copy(self) -> Game:
        """An independent game with the same history."""
        return self._of(self._native.copy())

    @property
    def game(self) -> str:
        """The spec of the rules, such as "renju:15"."""
        return self._native.spec()

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of the board."""
        return self._native.shape()

    @property
    def result(self) -> str:
        """One of "A", "B", "Draw" and "Pending"."""
        return self._native.state()[0]

    @property
    def reason(self) -> str | None:
        """Why the game ended: "line", "full", or the name of a foul."""
        return self._native.state()[1]

    @property
    def turn(self) -> str | None:
        """The side to move, or None once the game is over."""
        return self._native.state()[2]

    @property
    def left(self) -> int:
        """The stones that the side to move still has this turn."""
        return self._native.state()[3]

    @property
    def moves(self) -> list[Move]:
        """The moves played since the start."""
        return _moves(self._native.moves())

    @property
    def line(self) -> list[Cell] | None:
        """The cells of the winning line."""
        return self._native.line()

    @property
    def forbidden(self) -> list[Cell]:
        """The cells where the side to move would lose by a foul."""
        return self._native.forbidden()

    def __copy__(self) -> Game:
        return self.copy()

    def __getstate__(self) -> str:
        # A JSON record, which every later release reads.
        return self._native.json()

    def __setstate__(self, state: str) -> None:
        self._native = _native.Game(state, None)

    def __eq__(self, other: object) -> bool:
        return (
            self._native.json() == other._native.json()
            if isinstance(other, Game)
            else NotImplemented
        )

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"<inarow.Game {self.game}, {len(self.moves)} moves, {self.result}>"

    def __str__(self) -> str:
        return self._native.text().rstrip("\n")

    def _repr_svg_(self) -> str:
        return self._native.svg()


@dataclass(frozen=True)
class Record:
    """One game of a file, with the fields of `inarow judge --json`; a damaged one has `error`."""

    source: str
    index: int
    id: Any
    game: str
    moves: list[Move]
    result: str
    reason: str | None
    recorded: str | None
    tags: dict[str, str]
    error: str | None
    _json: str | None = field(repr=False)

    def to_game(self) -> Game:
        """Replay it, as freestyle if no rule is known. A damaged one raises `ValueError`."""
        if self._json is None:
            raise ValueError(self.error or "the game is not valid as freestyle: name its rule")
        return Game._of(_native.Game(self._json, None))


def _next_with_warnings(reader: _native.Reader) -> _native.Record | None:
    record = reader.next()
    for notice in reader.take_notices():
        warnings.warn(notice, stacklevel=4)
    return record


def read(
    path: str | os.PathLike[str],
    game: str | None = None,
    *,
    force_game: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    variations: bool = False,
) -> Iterator[Record]:
    """Stream the records of a file, folder, `.gz` or `.zip`.

    The options are `--game`, `--force-game`, `--from`, `--encoding` and `--variations`. What the
    command would say of the input beside its records, such as a line that was passed over, is a
    `UserWarning`.
    """
    Path(path).stat()
    reader = _native.Reader(path, game, force_game, format, encoding, variations)
    return (
        Record(
            source=record.source,
            index=record.index,
            id=json.loads(record.id or "null"),
            game=record.spec,
            moves=_moves(record.moves),
            result=record.result,
            reason=record.reason,
            recorded=record.recorded,
            tags=dict(record.tags),
            error=record.error
            and f"{record.source}:{record.line}: game {record.index + 1}: {record.error}",
            _json=record.json,
        )
        for record in iter(lambda: _next_with_warnings(reader), None)
    )
