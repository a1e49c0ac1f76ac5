"""Results on disk: a header, then one JSON line for each result, appended as it arrives."""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from inarow._game import Game

Result = dict[str, Any]

_FORMAT, _VERSION = "inarow-checkpoint", 1
_HEADER = json.dumps({"format": _FORMAT, "version": _VERSION}).encode() + b"\n"


def key_of(*job: object) -> str:
    """Name a job by its content. Stored checkpoints depend on this never changing."""
    return hashlib.sha256(json.dumps(job, separators=(",", ":")).encode()).hexdigest()[:32]


def position_key(game: Game, job: str = "solve") -> str:
    position = [game.game, game.stones("A"), game.stones("B"), game.turn, game.left]
    if game._native.may_draw_by_pass():
        position.append("passed")
    return key_of(job, *position)


class Checkpoint:
    """The results saved at `path`, which is created if need be. A key's last line counts."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path)
        self.results: dict[str, Result] = {}
        with self._path.open("a+b") as file:
            file.seek(0)
            header = file.readline(1024)
            if header != _HEADER and _HEADER.startswith(header):  # New, or torn in the header.
                file.write(_HEADER[len(header) :])
                return
            self._check(header)
            end = len(header)
            for number, line in enumerate(file, 2):
                if not line.endswith(b"\n"):
                    file.truncate(end)
                    break
                try:
                    entry = json.loads(line)
                    self.results[entry["key"]] = {**entry["result"]}
                except (ValueError, KeyError, TypeError):
                    message = f"{path}:{number}: damaged entry: delete this line to redo its work"
                    raise ValueError(message) from None
                end += len(line)

    def _check(self, header: bytes) -> None:
        try:
            fields = json.loads(header)
            ours, version = fields["format"] == _FORMAT, fields["version"]
        except (ValueError, KeyError, TypeError):
            ours = False
        if not ours or not header.endswith(b"\n"):
            raise ValueError(f"{self._path}: not an inarow checkpoint")
        if version != _VERSION:
            raise ValueError(f"{self._path}: checkpoint version {version} needs a newer inarow")

    def add(self, key: str, result: Result) -> None:
        """Save a result. It is on the disk when this returns."""
        line = json.dumps({"key": key, "result": result}, separators=(",", ":")) + "\n"
        with self._path.open("ab") as file:
            file.write(line.encode())
            file.flush()
            os.fsync(file.fileno())
        self.results[key] = result
