"""The top of a position's tree, whose leaves are solved apart."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from inarow import _native
from inarow._checkpoint import key_of
from inarow._game import Cell, Game
from inarow._search import Solution

SCORES = {"loss": -1, "draw": 0, "win": 1}
VALUES = {score: value for value, score in SCORES.items()}

# With no more empty cells, the solver is too quick for the engine's advice to pay.
_ADVISED_ABOVE = 40
# From this chance on, the side to move is expected to win.
_FAVOURED = 0.7


def position_key(game: Game, job: str = "solve") -> str:
    return key_of(job, game.game, game.stones("A"), game.stones("B"), game.turn, game.left)


@dataclass(eq=False)
class Node:
    """A position of a split. `low` and `high` bound its score for A, whoever is to move."""

    game: Game
    low: int = -1
    high: int = 1
    children: dict[Cell, Node] = field(default_factory=dict)
    parents: list[Node] = field(default_factory=list)
    solution: Solution | None = None

    @cached_property
    def advice(self) -> list[tuple[Cell, float]]:
        """The engine's best moves, each with its chance. It is the same on every run."""
        rows, cols = self.game.shape
        empty = rows * cols - len(self.game.stones("A")) - len(self.game.stones("B"))
        return _native.likely_moves(self.game._native) if empty > _ADVISED_ABOVE else []

    def usual_depth(self) -> int:
        """A likely win needs only one move, so the work to share is in the replies to it."""
        is_favoured = self.game.left == 1 and self.advice and self.advice[0][1] >= _FAVOURED
        return 2 if is_favoured else 1

    def grow(self, depth: int) -> list[Node]:
        """Add `depth` stones below, merging equal positions. Return the unfinished leaves."""
        level = [self]
        for _ in range(depth):
            found: dict[str, Node] = {}
            for parent in level:
                for move in parent.game._native.distinct_moves():
                    game = parent.game.copy()
                    game.play(move)
                    parent.children[move] = child = found.setdefault(position_key(game), Node(game))
                    child.parents.append(parent)
            level = [node for node in found.values() if node.game.turn]
            for node in found.values():
                if not node.game.turn:
                    score = {"A": 1, "Draw": 0, "B": -1}[node.game.result]
                    node._narrow(score, score)
        return level

    def open_leaves(self, seen: set[Node]) -> Iterator[Node]:
        """Each leaf that matters when its turn comes, with the engine's moves first."""
        if self in seen or not self.matters():
            return
        seen.add(self)
        if not self.children:
            yield self
            return
        for move in [*(move for move, _ in self.advice), *self.children]:
            yield from self.children[move].open_leaves(seen)

    def learn(self, found: Solution) -> None:
        self.solution = found
        low, high = SCORES[found.at_least], SCORES[found.at_most]
        self._narrow(*((low, high) if found.turn == "A" else (-high, -low)))

    def _narrow(self, low: int, high: int) -> None:
        bounds = max(low, self.low), min(high, self.high)
        if bounds != (self.low, self.high):
            self.low, self.high = bounds
            for parent in self.parents:
                best, nodes = max if parent.game.turn == "A" else min, parent.children.values()
                parent._narrow(best(n.low for n in nodes), best(n.high for n in nodes))

    def bounds(self, side: str) -> tuple[int, int]:
        """The least and the most that `side` can score."""
        return (self.low, self.high) if side == "A" else (-self.high, -self.low)

    def matters(self, low: int = -1, high: int = 1) -> bool:
        """Whether the bounds along some path to the root still leave a choice of scores."""
        low, high = max(low, self.low), min(high, self.high)
        return low < high and (not self.parents or any(p.matters(low, high) for p in self.parents))

    def variation(self) -> list[Cell]:
        """Moves that keep the score, which must be known."""
        for move, child in self.children.items():
            if child.low == child.high == self.low:
                return [move, *child.variation()]
        return self.solution.variation if self.solution else []
