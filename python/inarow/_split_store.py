"""What a split search keeps on disk: the reports in a checkpoint, and the parts in a folder."""

from __future__ import annotations

import zlib
from base64 import b64decode, b64encode
from pathlib import Path

from inarow import _native
from inarow._checkpoint import Checkpoint, Result, position_key
from inarow._game import Cell, Game
from inarow._whole_file import written_whole

# Of the moves with saved solutions below them, each waits this many times longer than the last.
_RANK_FACTOR = 16.0
# The look for saved solutions goes at least so many stones deep, and ends after so many positions.
_LEAST_DEPTH = 2
_MOST_POSITIONS = 1_000_000


def job_key(game: Game, attacker: str, approach: str) -> str:
    return position_key(game, f"split {attacker} {approach}")


def packed(part: bytes) -> str:
    """A part or a whole proof, as a checkpoint holds it."""
    return b64encode(zlib.compress(part)).decode()


class Store:
    """With a `folder`, nothing counts as shown unless its part is there.

    The checkpoint may also have whole solutions, from `solve_many` or an earlier release. Those
    within `depth` stones of `root` are found, and any others if the search comes to them.
    """

    def __init__(
        self, saved: Checkpoint, folder: Path | None, root: Game, depth: int | None
    ) -> None:
        self._saved, self._folder = saved.results, folder
        self._job = "solve" if folder is None else "prove"
        # How many solutions lie at or below each position, by its key.
        self._solutions: dict[str, int] = {}
        if any("value" in it and (folder is None or "proof" in it) for it in self._saved.values()):
            self._count_solutions(root, max(depth or 0, _LEAST_DEPTH))

    def _count_solutions(self, game: Game, depth: int) -> int:
        key = position_key(game, self._job)
        if key not in self._solutions:
            is_solved = key in self._saved and self._saved[key]["value"] != "unknown"
            is_last = is_solved or depth == 0 or len(self._solutions) > _MOST_POSITIONS
            below = () if is_last else _children(game).values()
            counts = (self._count_solutions(child, depth - 1) for child in below)
            self._solutions[key] = (key in self._saved) + sum(counts)
        return self._solutions[key]

    def _solutions_below(self, game: Game) -> int:
        key = position_key(game, self._job)
        return self._solutions.get(key) or key in self._saved

    def knows(self, game: Game, attacker: str, approach: str) -> bool:
        return job_key(game, attacker, approach) in self._saved or self._solutions_below(game) > 0

    def report(self, key: str, game: Game, attacker: str, slice: int) -> Result | None:
        """What is saved about a question, as a job would report it."""
        for report in self._solution(game, attacker), self._saved.get(key):
            if report and "wins" in report and self.keep_part(game, attacker, report):
                return report

        if self._solutions_below(game) <= (position_key(game, self._job) in self._saved):
            return None
        children = _children(game)
        moves = sorted(children, key=lambda move: -self._solutions_below(children[move]))
        costs = [(move, slice * _RANK_FACTOR ** min(rank, 8)) for rank, move in enumerate(moves)]
        return _report(game.turn == attacker, is_shown=False, moves=costs)

    def _solution(self, game: Game, attacker: str) -> Result | None:
        found = self._saved.get(position_key(game, self._job))
        if found is None:
            return None
        won = "win" if found["turn"] == attacker else "loss"
        bounds = found["at_least"], found["at_most"]
        if won in bounds and bounds[0] != bounds[1]:
            return None
        kept: Result = {name: found[name] for name in ("variation", "proof") if name in found}
        # A solution answers two questions, and its work counts for the first.
        if found["turn"] == attacker:
            kept |= {"nodes": found["nodes"], "seconds": found["seconds"]}
        return _report(won in bounds, is_shown=True, **kept)

    def part(self, game: Game, attacker: str, wins: bool) -> Path:
        return Path(self._folder or "", _native.part_name(game._native, attacker, wins))

    def keep_part(self, game: Game, attacker: str, report: Result) -> bool:
        """Put a part that came with a report into the folder. Tell if its part is there."""
        if self._folder is None or not report.get("is_shown"):
            return True
        path, size = self.part(game, attacker, report["wins"]), report.get("bytes")
        if "proof" in report:
            part = zlib.decompress(b64decode(report["proof"]))
            size = len(part)
            if not path.exists():
                with written_whole(path) as file:
                    file.write(part)
        return path.exists() and path.stat().st_size == size

    def link(self, game: Game, attacker: str, wins: bool, moves: list[Cell]) -> list[Cell]:
        """Write the part that only plays `moves`. Return the moves that the part on disk leaves."""
        if self._folder is None:
            return moves
        return _native.link_part(self._folder, game._native, attacker, wins, moves)


def _children(game: Game) -> dict[Cell, Game]:
    children = {move: game.copy() for move in game._native.distinct_moves()}
    for move, child in children.items():
        child.play(move)
    return children


def _report(wins: bool, **fields: object) -> Result:
    usual = {"moves": [], "approach": "any", "is_doubtful": False, "variation": []}
    return {"wins": wins, **usual, "nodes": 0, "seconds": 0.0, **fields}
