"""Reading, writing and exploring files of games."""

from __future__ import annotations

import gzip
import json
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NoReturn

from inarow import _native
from inarow._game import Game, Move, Moves, Node, Record, Whole
from inarow._protocols import ProtocolGame
from inarow._whole_file import written_whole

PathLike = str | os.PathLike[str]
Writable = Record | Game | ProtocolGame | Node

_FORMATS = {
    ".sgf": "sgf",
    ".psq": "psq",
    ".json": "json",
    ".jsonl": "json",
    ".txt": "text",
    ".lib": "renlib",
}


def _natives(
    path: PathLike, open_reader: Callable[[], _native.Reader], passed_over: dict[str, str]
) -> Iterator[_native.Record]:
    """The records, also in a forked child, which does not inherit the thread that reads ahead."""
    opened = Path(path).stat()
    reader, process, count = open_reader(), os.getpid(), 0

    def records() -> Iterator[_native.Record]:
        nonlocal reader, process, count
        while True:
            if process != os.getpid():
                if not _is_still(path, opened):
                    raise RuntimeError(
                        f"a forked child reads {path} anew, but it is a pipe, or gone"
                    )
                _INHERITED.append(reader)
                reader, process = open_reader(), os.getpid()
                for _ in range(count):
                    reader.next()
            record, notices = reader.next()
            for notice, source in notices:
                if source is not None:
                    passed_over.setdefault(source, notice)
                warnings.warn(notice, stacklevel=3)
            if record is None:
                return
            count += 1
            yield record

    return records()


def _is_still(path: PathLike, opened: os.stat_result) -> bool:
    """Whether `path` names the file or folder that it did."""
    now = Path(path)
    return (now.is_file() or now.is_dir()) and os.path.samestat(now.stat(), opened)


# A reader of the parent may be locked for good, so it is not even dropped.
_INHERITED: list[_native.Reader] = []


def wrapped_record(native: _native.Record, passed_over: dict[str, str]) -> Record:
    source, index, fields = native.source, native.index, native.fields()
    return Record(
        source=source,
        index=index,
        id=native.id and json.loads(native.id),
        game=fields["game"],
        moves=[move or "pass" for move in fields["moves"]],
        result=fields["result"],
        reason=fields["reason"],
        recorded=fields["recorded"],
        tags=dict(fields["tags"]),
        error=fields["error"] and f"{source}:{native.line}: game {index + 1}: {fields['error']}",
        _json=fields["json"],
        _whole=Whole(native),
        _passed_over=passed_over,
    )


def read(
    path: PathLike,
    game: str | None = None,
    *,
    force_game: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    variations: bool = False,
    zero_based: bool = False,
    protocol: str | None = None,
) -> Iterator[Record]:
    """Stream the records of a file, folder, `.gz` or `.zip`.

    The options are `--game`, `--force-game`, `--from`, `--encoding`, `--variations`,
    `--zero-based` and `--protocol`. What the command would say of the input beside its records,
    such as a line that was passed over, is a `UserWarning`.
    """
    options = (game, force_game, format, encoding, (variations, zero_based), protocol)
    passed_over: dict[str, str] = {}
    natives = _natives(path, partial(_native.Reader, path, *options), passed_over)
    return (wrapped_record(native, passed_over) for native in natives)


def native_record(item: Writable) -> tuple[_native.Record, list[str]]:
    """Also gives what a `Record` loses because its fields were changed."""
    if isinstance(item, Record):
        whole, lost = item._current()
        return whole.native, lost
    if isinstance(item, Game):
        return _native.Record.of(item._native), []
    if isinstance(item, ProtocolGame):
        return item._native.record(), []
    if isinstance(item, Node):
        return item._native.record(), []
    raise TypeError(f"expected a Record, a Game or a Node, not {type(item).__name__}")


def _name(item: object, index: int) -> tuple[str, int]:
    return (item.source, item.index) if isinstance(item, Record) else ("-", index)


def named_natives(
    games: PathLike | Iterable[Record | Game], game: str | None
) -> Iterator[tuple[_native.Record, str, int]]:
    """Each game with its source and index. A path is read with `game`."""
    if isinstance(games, (str, os.PathLike)):
        natives = _natives(
            games, partial(_native.Reader, games, game, None, None, None, (False, False), None), {}
        )
        return ((native, native.source, native.index) for native in natives)
    return ((native_record(it)[0], *_name(it, index)) for index, it in enumerate(games))


class _Losses:
    """What a `write` leaves out: a warning, or an error if that would destroy the only copy."""

    def __init__(self, target: Path, format: str) -> None:
        self._target, self._format = target, format
        self._left_out: dict[str, None] = {}
        self._is_target: dict[str, bool] = {}
        self._rewritten: Record | None = None

    def is_rewritten(self, item: object) -> bool:
        """Whether `item` was read from the file that is being replaced."""
        if not isinstance(item, Record):
            return False
        if item.source not in self._is_target:
            source, target = Path(item.source), self._target
            is_same = source.is_file() and target.exists() and source.samefile(target)
            self._is_target[item.source] = is_same
        if self._is_target[item.source]:
            self._rewritten = item
        return self._is_target[item.source]

    def refused(self, item: object, index: int, error: ValueError) -> None:
        source, number = _name(item, index)
        message = f"{source}: game {number + 1}: not written: {error}"
        if self.is_rewritten(item):
            self._refuse(message)
        warnings.warn(message, stacklevel=3)

    def written(self, item: object, lost: list[str], left_out: list[str]) -> None:
        # A file in a format that never holds the rule loses none.
        held = [part for part in lost + left_out if not part.startswith("the rule")]
        if isinstance(item, Record):
            if self.is_rewritten(item) and held:
                self._refuse(f"game {item.index + 1} would lose: {', '.join(held)}")
            item._warn_of(lost)
        self._left_out |= dict.fromkeys(left_out)

    def finish(self) -> None:
        record = self._rewritten
        if record and (notice := (record._passed_over or {}).get(record.source)):
            self._refuse(notice)
        if self._left_out:
            parts = ", ".join(self._left_out)
            warnings.warn(f"left out what {self._format} cannot hold: {parts}", stacklevel=3)

    def _refuse(self, why: str) -> NoReturn:
        raise ValueError(f"{self._target} is left as it was, so write to another name: {why}")


def write(
    records: Iterable[Writable] | Writable,
    path: PathLike,
    *,
    encoding: str | None = None,
) -> int:
    """Write games to a file, whole or not at all, and return how many were written.

    The format follows the name: `.sgf`, `.json`, `.jsonl`, `.psq`, `.txt` or `.lib`, perhaps with
    `.gz`. SGF holds trees. RenLib's `.lib` merges all games into one, with its text in `encoding`.

    What the format leaves out, and each record that it refuses, is a `UserWarning`. But records
    that replace the file that they were read from must not lose anything: then this raises
    `ValueError`, and the file stays as it was.
    """
    target = Path(path)
    is_packed = target.suffix.lower() == ".gz"
    format = _FORMATS.get((target.with_suffix("") if is_packed else target).suffix.lower())
    if format is None:
        raise ValueError(f"{path}: the name must end in {', '.join(_FORMATS)}, or one and .gz")
    library = _native.Library(encoding) if format == "renlib" else None
    if encoding is not None and library is None:
        raise ValueError("only a .lib file takes an encoding")
    items = [records] if isinstance(records, Writable) else records

    written = 0
    target = target.resolve()
    target.parent.stat()
    losses = _Losses(target, format)
    with (
        written_whole(target) as file,
        gzip.GzipFile("", "wb", fileobj=file) if is_packed else nullcontext(file) as out,
    ):
        for index, item in enumerate(items):
            try:
                native, lost = native_record(item)
                text, left_out = (b"", library.add(native)) if library else native.write(format)
            except ValueError as error:
                losses.refused(item, index, error)
                continue
            losses.written(item, lost, left_out)
            out.write(text)
            written += 1
        if library:
            out.write(library.write())
        losses.finish()
    return written


@dataclass(frozen=True)
class Continuation:
    """A move that was played, with its mirror images, and how those games ended."""

    move: Move
    games: int
    a_wins: int
    b_wins: int
    draws: int
    together_with: tuple[Move, ...] = ()
    """Where a turn has several stones, the others that were played with it."""


@dataclass(frozen=True)
class Match:
    """A game that reaches the position after `ply` moves."""

    source: str
    index: int
    ply: int


@dataclass(frozen=True)
class Exploration:
    """What `explore` found, with the fields of `inarow explore --json`."""

    games: int
    a_wins: int
    b_wins: int
    draws: int
    next: list[Continuation]
    matches: list[Match]
    opening: str | None


def explore(
    games: PathLike | Iterable[Record | Game],
    position: Game | Moves = (),
    game: str | None = None,
) -> Exploration:
    """Find the games that reach `position`, in any order of moves and under any symmetry.

    `games` is a path, which is read with `game`, or what `read` gives. `position` is a `Game`, or
    moves on the board of the first valid game. Games that are invalid, or on another board, are
    passed over with a `UserWarning`.

    >>> explore([Game(moves="a1 b2"), Game(moves="c3 b2")], "a3").next[0].games
    2
    """
    named = named_natives(games, game or (position.game if isinstance(position, Game) else None))
    sought = position if isinstance(position, Game) else None
    explorer, elsewhere = None, 0
    for native, source, index in named:
        try:
            spec = native.valid_game()
        except ValueError as error:
            warnings.warn(f"{source}: game {index + 1}: {error}", stacklevel=2)
            continue
        if explorer is None:
            sought = position if isinstance(position, Game) else Game(spec, position)
            explorer = _native.Explorer(sought._native)
        elsewhere += not explorer.add(native, source, index)
    if sought is None or explorer is None:
        if sought is None and game is not None and not isinstance(position, Game):
            sought = Game(game, position)
        return Exploration(0, 0, 0, 0, [], [], sought._native.opening() if sought else None)
    if elsewhere:
        warnings.warn(
            f"passed over {elsewhere} games on other boards than {sought.game}", stacklevel=2
        )

    found = json.loads(explorer.finish())
    for each in found["next"]:
        turn = [each["move"], *each.get("together_with", ())]
        each["move"], *others = (move if move == "pass" else tuple(move) for move in turn)
        each["together_with"] = tuple(others)
    found["next"] = [Continuation(**each) for each in found["next"]]
    found["matches"] = [Match(**each) for each in found["matches"]]
    return Exploration(**found, opening=sought._native.opening())
