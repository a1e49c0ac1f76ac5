"""Games under an opening protocol."""

from __future__ import annotations

import json
import operator
from collections.abc import Iterable

from inarow import _native
from inarow._game import Cell, Game, MoveLike, Record, native_game

Action = Cell | int | str


class ProtocolGame:
    """A game between two people, "first" and "second", who may swap colours as it opens.

    An action is a cell, which is a move or an offer, a number of offers, "swap", "keep", "add" or
    "pass". `game` is by default the protocol's usual one, and `actions` are then taken.

    >>> game = ProtocolGame("swap2", actions="h8 i9 l7")
    >>> game.seat, game.decision
    ('second', 'swap-or-add')
    >>> game.act("swap")
    >>> game.colours
    {'first': 'B', 'second': 'A'}
    """

    __slots__ = ("_native",)

    def __init__(
        self, protocol: str, game: str | None = None, actions: str | Iterable[MoveLike | int] = ()
    ) -> None:
        self._native = _native.ProtocolGame(protocol, game)
        for action in actions.split() if isinstance(actions, str) else actions:
            self.act(action)

    @classmethod
    def of(cls, record: Record) -> ProtocolGame:
        """Replay a record under its protocol, if any. An untold swap counts as not taken."""
        game = cls.__new__(cls)
        game._native = native_protocol_game(record)
        return game

    def act(self, action: MoveLike | int) -> None:
        """Act for the person on turn. A refused action raises `IllegalMove` and changes nothing."""
        if isinstance(action, str):
            self._native.act(action)
        elif isinstance(action, Iterable):
            self._native.act(json.dumps([operator.index(it) for it in action]))
        else:
            self._native.act(str(operator.index(action)))

    def undo(self) -> Action:
        """Take back the last action and return it. At the start this raises `IndexError`."""
        undone = self._native.undo()
        if undone is None:
            raise IndexError("there is no action to take back")
        return undone

    def legal_actions(self) -> list[Action]:
        """What may be done now, but for a pass."""
        return self._native.legal_actions()

    def to_game(self) -> Game:
        """The moves so far, as a game of their own."""
        return Game._of(self._native.game())

    @property
    def protocol(self) -> str | None:
        """Such as "swap2". It is None for a record that has none."""
        return self._native.protocol()

    @property
    def seat(self) -> str | None:
        """Who decides now: "first" or "second", or None once the game is over."""
        return self._native.due()["seat"]

    @property
    def decision(self) -> str | None:
        """What is due, by the names of `inarow track`. After the opening it is "move"."""
        return self._native.due()["decision"]

    @property
    def prompt(self) -> str | None:
        """The same in words, or None after the opening."""
        return self._native.due()["prompt"]

    @property
    def colours(self) -> dict[str, str]:
        """The side, "A" or "B", that each person holds now."""
        return dict(self._native.colours())

    @property
    def offers(self) -> list[Cell]:
        """The cells that were offered for move 5."""
        return self._native.offers()

    @property
    def actions(self) -> list[tuple[str, Action]]:
        """Who did what, from the start."""
        return self._native.actions()

    def __getstate__(self) -> bytes:
        # A JSON record, which every later release reads.
        return self._native.record().write("json")[0]

    def __setstate__(self, state: bytes) -> None:
        self._native = _native.ProtocolGame.of_record(_native.Record(state, "json"))

    def __repr__(self) -> str:
        game = self.to_game()
        return f"<inarow.ProtocolGame {self.protocol}, {game.game}, {len(game.moves)} moves>"

    def __str__(self) -> str:
        return (
            f"{self.to_game()}\n{self.seat}: {self.prompt}" if self.prompt else f"{self.to_game()}"
        )


def native_protocol_game(game: ProtocolGame | Game | Record | str) -> _native.ProtocolGame:
    """A `Game`, or a record that names no protocol, has none."""
    if isinstance(game, ProtocolGame):
        return game._native
    plain = native_game(game)
    if isinstance(game, Record) and game.tags.keys() & {"protocol", "opening_rule"}:
        fields = json.loads(plain.json()) | {"tags": game.tags}
        return _native.ProtocolGame.of_record(_native.Record(json.dumps(fields).encode(), "json"))
    return _native.ProtocolGame.of_game(plain)
