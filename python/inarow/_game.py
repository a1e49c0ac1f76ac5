"""Games, records and their trees, and the problem of the two marks."""

from __future__ import annotations

import copy
import json
import operator
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Literal, NoReturn, SupportsIndex, cast

from numpy.typing import ArrayLike

from inarow import _native
from inarow._step import Step, Steps

Cell = tuple[int, int]
Move = Cell | Literal["pass"]
MoveLike = str | Sequence[int]
Moves = str | Iterable[MoveLike] | Iterable[int]
Board = str | Iterable[str | Iterable[str]] | ArrayLike


_NO_MOVES: Moves = ()
_empty_game = _native.Game.empty
_dumps = _native.to_json
# It skips the Python code of a named tuple's constructor.
_new_tuple = tuple.__new__


def _moves(moves: list[Cell | None]) -> list[Move]:
    return [move or "pass" for move in moves]


def finish(
    board: Board,
    game: str = "tictactoe",
    *,
    stones: int = 2,
    player: str = "O",
) -> list[str] | None:
    """Add exactly `stones` marks of `player` that give it a line.

    Return the first such board, or None. `board` is a diagram or numbers, as for `Game`.

    >>> finish(["...", "OO.", "..."])
    ['O..', 'OOO', '...']
    """
    if stones < 0:
        raise ValueError("stones must not be negative")
    return _native.finish(board, game, player, stones)


class Game:
    """A game with its moves. Cells are `(row, col)` from the top left, or names such as "h8".

    It starts from the empty board, from a diagram `board`, or from the stones `a` and `b`, with
    `turn` to move and `left` stones to place; then `moves` are played. `board` may also be a flat
    or nested list or array of numbers: 0 is empty, 1 is A, and 2 or -1 is B. With `zero_based`,
    `moves` may be actions, as in `Batch`.

    >>> game = Game("renju", "h8 i9")
    >>> game.play((6, 7))
    >>> game.turn, game.moves
    ('B', [(7, 7), (6, 8), (6, 7)])
    """

    # A loop asks for the turn at every move, and a native call for it would be a tenth of its time.
    __slots__ = ("_native", "_turn")
    _turn: str | None

    def __init__(
        self,
        game: str = "tictactoe",
        moves: Moves = _NO_MOVES,
        *,
        board: Board | None = None,
        a: Moves | None = None,
        b: Moves | None = None,
        turn: str | None = None,
        left: int | None = None,
        zero_based: bool = False,
    ) -> None:
        has_stones = board is not None or a is not None or b is not None or moves is not _NO_MOVES
        if game and not has_stones and turn is None and left is None:
            self._native, self._turn = _empty_game(game), "A"
            return
        record = {"moves": moves, "board": board, "a": a, "b": b, "turn": turn, "left": left}
        self._hold(_native.Game(_dumps(record), game, zero_based))

    def _hold(self, native: _native.Game) -> None:
        self._native, self._turn = native, native.turn()

    @classmethod
    def _of(cls, native: _native.Game) -> Game:
        game = cls.__new__(cls)
        game._hold(native)
        return game

    def play(self, move: MoveLike) -> None:
        """Play a cell, "pass", or under gravity a column such as "d" or "4".

        A refused move raises `IllegalMove` and changes nothing.
        """
        try:
            self._turn = self._native.play(move)
        except BaseException:
            # Ctrl-C may have come just after the move.
            self._hold(self._native)
            raise

    def undo(self) -> Move:
        """Take back the last move and return it. At the start this raises `IndexError`."""
        try:
            undone = _moves(self._native.undo())
        finally:
            self._hold(self._native)
        if not undone:
            raise IndexError("there is no move to take back")
        return undone[0]

    def legal_moves(self) -> list[Cell]:
        """The playable cells in row-major order, without fouls unless nothing else remains."""
        return self._native.legal_moves()

    def name(self, move: MoveLike) -> str:
        """The name of a cell, such as "h8". That of a pass is "pass"."""
        cell = self._cell_on_board(move)
        return "pass" if cell is None else self._native.name(cell)

    def action(self, move: MoveLike) -> int:
        """The action of a cell in a `Batch`: `row * cols + col`, or under gravity its column."""
        cell = self._cell_on_board(move)
        if cell is None:
            raise ValueError("a pass has no action")
        return (cell[0] * self.shape[1] + cell[1]) % self._actions()

    def _cell_on_board(self, move: MoveLike) -> Cell | None:
        cell = self._native.cell(_dumps(move))
        rows, cols = self.shape
        if cell is not None and (cell[0] >= rows or cell[1] >= cols):
            raise ValueError(f"{move!r} is no cell of the board")
        return cell

    def cell(self, action: SupportsIndex) -> Cell:
        """The cell that an action plays now. For a full column, that is its top one."""
        index, actions = operator.index(action), self._actions()
        if not 0 <= index < actions:
            raise ValueError(f"an action must be from 0 to {actions - 1}, not {index}")
        row, col = divmod(index, self.shape[1])
        return self._native.landing(col) or (row, col)

    def observe(self) -> Step:
        """What a `Batch` shows of this game, with no axis for the games."""
        return _new_tuple(Step, self._native.observe())

    def _actions(self) -> int:
        rows, cols = self.shape
        return cols if self._native.has_gravity() else rows * cols

    def _steps(self) -> Steps:
        return Steps(*self.shape, self._actions())

    def tree(self) -> Node:
        """The root of a new tree that has the game as its one line."""
        return Node(_native.Node(_native.Record.of(self._native)))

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
        return "Pending" if self._turn else self._native.result()

    @property
    def reason(self) -> str | None:
        """Why the game ended: "line", "full", "passes", or the name of a foul."""
        return self._native.reason()

    # `attrgetter` runs no Python code, which halves the time.
    turn = cast(
        "str | None",
        property(
            operator.attrgetter("_turn"), doc="The side to move, or None once the game is over."
        ),
    )

    @property
    def left(self) -> int:
        """The stones that the side to move still has this turn."""
        return self._native.left()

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
        self._hold(_native.Game(state, None))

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


class Whole:
    """A record as its file has it, with its tree. It is pickled in a format that holds it all."""

    def __init__(self, native: _native.Record, fields: dict[str, Any] | None = None) -> None:
        self._native, self._fields = native, fields
        self._root: _native.Node | None = None

    @property
    def native(self) -> _native.Record:
        """The record with any edits of its tree."""
        return self._root.record() if self._root and self._root.is_edited() else self._native

    @property
    def fields(self) -> dict[str, Any]:
        """The fields of the `Record` that this stands for, while nobody changes them."""
        if self._fields is None:
            read = self._native.fields()
            return {
                "game": read["game"],
                "moves": _moves(read["moves"]),
                "recorded": read["recorded"],
                "tags": dict(read["tags"]),
            }
        return self._fields

    def root(self) -> _native.Node:
        self._root = self._root or _native.Node(self._native)
        return self._root

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        for format in ("json", "sgf"):
            try:
                text, left_out = self.native.write(format)
            except ValueError:
                continue
            if format == "sgf" or not _TREE_PARTS.intersection(left_out):
                return _unpickled, (text, format, self.fields)
        return _unpickled, (None, None)


_TREE_PARTS = {"variations", "comments", "marks and labels", "other SGF properties"}


def _unpickled(
    text: bytes | None, format: str, fields: dict[str, Any] | None = None
) -> Whole | None:
    return None if text is None else Whole(_native.Record(text, format), fields)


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
    _whole: Whole | None = field(default=None, repr=False, compare=False)
    # For each file of its `read`, the first message on text that was passed over.
    _passed_over: Mapping[str, str] | None = field(default=None, repr=False, compare=False)

    def to_game(self) -> Game:
        """Replay it, as freestyle if no rule is known. One with an `error` raises `ValueError`."""
        if self.error is not None or self._json is None:
            raise ValueError(self.error or "the game is not valid as freestyle: name its rule")
        return Game._of(_native.Game(self._json, None))

    def tree(self) -> Node:
        """The root of its tree, with the variations, comments, marks and labels.

        `write` keeps what you edit there. The fields and `to_game()` stay as they were read.
        """
        whole, lost = self._current()
        self._warn_of(lost)
        object.__setattr__(self, "_whole", whole)
        return Node(whole.root())

    def _current(self) -> tuple[Whole, list[str]]:
        """The record as its file has it, or else as these fields do, with what that loses."""
        own = {"game": self.game, "moves": self.moves, "recorded": self.recorded, "tags": self.tags}
        lost: list[str] = []
        if self._whole is None:
            fields = json.loads(self.to_game()._native.json()) | own
        elif own == (read := self._whole.fields):
            return self._whole, lost
        else:
            text, left_out = self._whole.native.write("json")
            lost = [part for part in left_out if part in _TREE_PARTS]
            # A rule that the file does not state stays so, unless it was changed.
            is_stated = self.game != read["game"] or "game" in json.loads(text)
            kept = {"a", "b", "board", "turn", "left", *(() if is_stated else ("rule", "size"))}
            if self.moves == read["moves"]:
                kept.add("moves")  # The tree's main line may have been edited.
            fields = own | {key: it for key, it in json.loads(text).items() if key in kept}
            fields["game"] = self.game if is_stated else None
        native = _native.Record(_dumps(fields | {"id": self.id}).encode(), "json")
        return Whole(native, copy.deepcopy(own)), lost

    def _warn_of(self, lost: list[str]) -> None:
        if lost:
            name = f"{self.source}: game {self.index + 1}"
            warnings.warn(
                f"{name}: its fields were changed, so it loses: {', '.join(lost)}", stacklevel=3
            )


def native_game(game: Game | Record | str) -> _native.Game:
    """What the searches take. A spec stands for its empty board."""
    if isinstance(game, str):
        game = Game(game)
    elif isinstance(game, Record):
        game = game.to_game()
    elif not isinstance(game, Game):
        raise TypeError(f"expected a Game, a Record or a game spec, not {type(game).__name__}")
    return game._native


class Node:
    """A position in the tree of a record or a game, whose `tree()` gives the root.

    The first child continues the line, and the others are variations. `write` takes any node for
    its whole tree.

    >>> root = Game("renju", "h8 i9").tree()
    >>> root.children[0].play("h9").comment = "The direct opening"
    >>> [node.move for node in root.children[0].children]
    [(6, 8), (6, 7)]
    """

    __slots__ = ("_native",)

    def __init__(self, native: _native.Node) -> None:
        self._native = native

    @property
    def parent(self) -> Node | None:
        """The node before this one. The root has none."""
        parent = self._native.parent()
        return None if parent is None else Node(parent)

    @property
    def children(self) -> list[Node]:
        """The nodes that follow."""
        return [Node(child) for child in self._native.children()]

    @property
    def move(self) -> Move | None:
        """The move that leads here. The root has none, and nor has a node of mere notes."""
        played = self._native.played()
        return played and (played[1] or "pass")

    @property
    def player(self) -> str | None:
        """Who played it."""
        played = self._native.played()
        return played and played[0]

    @property
    def comment(self) -> str:
        """The text on this position. It can be set."""
        return self._native.comment()

    @comment.setter
    def comment(self, text: str) -> None:
        self._native.set_comment(text)

    @property
    def marks(self) -> Mapping[Cell, str]:
        """The "circle", "cross", "square" or "triangle" on each marked cell."""
        return MappingProxyType(dict(self._native.marks()))

    @property
    def labels(self) -> Mapping[Cell, str]:
        """The text on each labelled cell."""
        return MappingProxyType(dict(self._native.labels()))

    @property
    def properties(self) -> list[tuple[str, str]]:
        """Every SGF property but the move, as a name and a text for each value."""
        return self._native.properties()

    def set_mark(self, cell: MoveLike, mark: str | None) -> None:
        """Put a mark on a cell, or with None take it away."""
        self._native.set_mark(_dumps(cell), mark)

    def set_label(self, cell: MoveLike, label: str | None) -> None:
        """Put a text on a cell, or with None take it away."""
        self._native.set_label(_dumps(cell), label or "")

    def play(self, move: MoveLike) -> Node:
        """The node after a legal move, which becomes the last child if the tree lacks it."""
        return Node(self._native.play(_dumps(move)))

    def promote(self) -> None:
        """Make the line that leads here the main line."""
        self._native.promote()

    def remove(self) -> None:
        """Take this node and all that follows out of the tree. The root stays."""
        self._native.remove()

    def to_game(self) -> Game:
        """The game up to here. If the record is `ambiguous`, this raises `ValueError`."""
        self._native.check_rule()
        return Game._of(self._native.game())

    def __eq__(self, other: object) -> bool:
        return self._native == other._native if isinstance(other, Node) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._native)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Node cannot be copied or pickled: write() it, or copy its Record")

    def __repr__(self) -> str:
        return f"<inarow.Node {self.move}, {len(self.children)} children>"
