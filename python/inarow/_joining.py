"""Joins a proof in parts that `solve_split` wrote into one text, as `docs/proofs.md` defines it."""

from __future__ import annotations

import gzip
from pathlib import Path

TOP = "top.proof"

_HEADER_LINES = 6
# The last version with no parts.
_WHOLE_VERSION = 3
_OTHER = {"A": "B", "B": "A"}


class _Joiner:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # The number of each step, in order. Steps that read the same share one.
        self.steps: dict[str, int] = {}
        self._copied: dict[str, int] = {}

    def copy(self, name: str, prover: str) -> int:
        """Add the steps of a part and of those that it names. Return its step for `prover`."""
        if name in self._copied:
            return self._copied[name]
        part = (self._folder / name).read_bytes()
        text = part if part.startswith(b"inarow-proof") else gzip.decompress(part)
        numbers = [0]
        for line in text.decode().splitlines()[_HEADER_LINES:-1]:
            kind, *words = line.split()
            if kind == "part":
                numbers.append(self.copy(words[0], prover))
            elif kind not in ("wins", "stopped"):
                words = [str(numbers[int(word)]) if word.isdigit() else word for word in words]
                numbers.append(self.steps.setdefault(" ".join([kind, *words]), len(self.steps) + 1))
            elif _prover(kind, words[0]) == prover:
                self._copied[name] = numbers[int(words[1])]
        return self._copied[name]


def _prover(claim: str, attacker: str) -> str:
    return attacker if claim == "wins" else _OTHER[attacker]


def join(folder: Path) -> str:
    """The top has a `part` for each claim, and no other step."""
    lines = (folder / TOP).read_text().splitlines()
    body = [line.split() for line in lines[_HEADER_LINES:-1]]
    joiner, claims = _Joiner(folder), []
    for claim, attacker, step in (words for words in body if words[0] != "part"):
        _, name = body[int(step) - 1]
        claims.append(f"{claim} {attacker} {joiner.copy(name, _prover(claim, attacker))}")
    header = [f"inarow-proof {_WHOLE_VERSION}", *lines[1:_HEADER_LINES]]
    return "\n".join([*header, *joiner.steps, *claims, "end", ""])
