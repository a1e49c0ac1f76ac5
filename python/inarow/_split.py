"""The top of the tree of a search in many jobs. It grows by what they report.

This is job-level proof-number search, with estimated costs for proof numbers. A node asks whether
the attacker wins in a position. Its job answers that, or names the moves that are left. Estimates
only choose what is worked on. A verdict rests on the reports that are shown, and on `_update`.

Nobody knows beforehand which search will succeed, so each question has a root for each approach.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from inarow._checkpoint import Result
from inarow._game import Cell, Game
from inarow._split_store import Store, job_key

_APPROACHES = "any", "blocking", "quiet"
# A root whose estimate is not the least still gets one part in this many of that one's time.
_HEDGE_PARTS = 64
# What a doubtful position adds to its cost: more than any move that has yet to be tried.
_DOUBT = 1e16
# No cost from here on is an estimate of work.
_NO_ESTIMATE = 1e12
# Once so many moves have failed, the others are expected to, and are all started.
_MOST_FAILURES = 3
# Every other worker waits for the first job, so it has only one part in this many of a slice.
_ROOT_PARTS = 8


@dataclass(eq=False)
class Node:
    key: str
    game: Game
    attacker: str
    depth: int
    approach: str
    # The estimate of the work that is left, and what the jobs at and below it have taken.
    cost: float
    spent: int = 0
    seconds: float = 0.0
    # The job whose report led to this one.
    after: str | None = None
    report: Result | None = None
    wins: bool | None = None
    # Whether a limit has left it without an answer, for this run.
    is_given_up: bool = False
    # Whether one move is expected to do for the side to move, so that they are tried in turn.
    is_choice: bool = False
    children: dict[Cell, Node] = field(default_factory=dict)
    untried: dict[Cell, float] = field(default_factory=dict)
    parents: list[Node] = field(default_factory=list)
    variation: list[Cell] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return self.wins is None and not self.is_given_up

    @property
    def wish(self) -> bool:
        """The answer that the side to move wants."""
        return self.game.turn == self.attacker

    def open_children(self) -> list[Node]:
        return [child for child in self.children.values() if child.is_open]

    def selection_cost(self) -> float:
        """Its cost is likely to be too low if its replies have taken work with no result."""
        return self.cost + sum(child.spent for child in self.open_children())


class Tree:
    """The two questions about the unfinished `game`: does A win, and does B?"""

    def __init__(self, game: Game, store: Store, most_depth: int | None, slice: int) -> None:
        self._store, self._most_depth, self._slice = store, most_depth, slice
        self._nodes: dict[str, Node] = {}
        self._latest: str | None = None
        self.jobs, self.nodes, self.seconds = 0, 0, 0.0
        # The limit that last left a job without an answer.
        self.stopped_by: str | None = None
        # Of the jobs that gave an answer at once: their seconds, and the costs guessed for them.
        self._timed, self._guessed = 0.0, 0.0
        sides = "AB" if game.turn == "A" else "BA"
        self._roots = {
            side: [self._node(game, side, 0, approach, slice) for approach in _APPROACHES]
            for side in sides
        }
        if game._native.may_draw_by_pass():
            for root in self._roots[sides[1]]:
                root.wins, root.variation = False, []

    def answer(self, attacker: str) -> Node | None:
        """A root that tells whether `attacker` wins."""
        return next((root for root in self._roots[attacker] if root.wins is not None), None)

    def winner(self) -> str | None:
        return next((side for side in "AB" if (root := self.answer(side)) and root.wins), None)

    def may_split(self, depth: int) -> bool:
        return self._most_depth is None or depth < self._most_depth

    def slice_of(self, node: Node) -> int | None:
        """The nodes after which its job is split, if it may be."""
        if not self.may_split(node.depth):
            return None
        return self._slice if node.depth > 0 else max(self._slice // _ROOT_PARTS, 1)

    def wanted(self) -> Iterator[Node]:
        """The nodes that wait for a job, the most urgent first."""
        roots = self._open_roots()
        yield from (root for root in roots if root.report is None)
        if favourite := self._favourite():
            for root in roots:
                if root.seconds * _HEDGE_PARTS < favourite.seconds:
                    yield from islice(self._wanted_below(root), 1)
            yield from self._wanted_below(favourite)

    def _wanted_below(self, root: Node) -> Iterator[Node]:
        """Depth first. The dearest come first, as they split most."""
        seen: set[Node] = set()
        waiting = [root]
        while waiting:
            node = waiting.pop()
            if node in seen:
                continue
            seen.add(node)
            if node.report is None:
                yield node
            elif not node.is_choice:
                dearest = sorted(node.open_children(), key=lambda child: child.cost, reverse=True)
                waiting += reversed(dearest)
            elif self.may_split(node.depth + 1):
                waiting.append(min(node.open_children(), key=Node.selection_cost))
            else:
                # Each of these moves is one job, which would leave the other workers idle.
                waiting += node.open_children()[::-1]

    def _open_roots(self) -> list[Node]:
        """A win of one side answers both questions."""
        sides = [side for side in self._roots if not (self.winner() or self.answer(side))]
        roots = [root for side in sides for root in self._roots[side] if root.is_open]
        return sorted(roots, key=lambda root: _APPROACHES.index(root.approach))

    def _favourite(self) -> Node | None:
        """The root that gets the work, once all have had their first job."""
        roots = self._open_roots()
        if not all(root.report for root in roots):
            return None
        return min(roots, key=_root_cost, default=None)

    def needless(self, keys: list[str]) -> list[str]:
        """Those of the jobs whose answers can no longer change the value."""
        known = dict.fromkeys(self._open_roots(), True)

        def matters(node: Node) -> bool:
            if node not in known:
                known[node] = node.is_open and any(map(matters, node.parents))
            return known[node]

        return [key for key in keys if not matters(self._nodes[key])]

    def seconds_left(self) -> float | None:
        """An estimate of the jobs' time, by how the guesses have fared so far."""
        if not self._open_roots():
            return 0.0
        favourite = self._favourite()
        if favourite is None or favourite.cost >= _NO_ESTIMATE or not self._guessed:
            return None
        return favourite.cost * self._timed / self._guessed

    def learn(self, key: str, report: Result) -> None:
        """Take in the result of a job."""
        node, self._latest = self._nodes[key], key
        if not self._store.keep_part(node.game, node.attacker, report):
            part = self._store.part(node.game, node.attacker, report["wins"])
            raise OSError(f"{part} is not as its worker wrote it: they must all share that folder")
        self._take_in(node, report)
        # A parent comes after all its children, as it has fewer stones.
        level = node.parents
        while level:
            level = [parent for parent in dict.fromkeys(level) if parent.is_open]
            for parent in level:
                self._update(parent)
            level = [above for parent in level for above in parent.parents]

    def _node(self, game: Game, attacker: str, depth: int, approach: str, cost: float) -> Node:
        """The node of a question, which other orders of the moves share."""
        key = job_key(game, attacker, approach)
        if key not in self._nodes:
            node = Node(key, game, attacker, depth, approach, cost, after=self._latest)
            self._nodes[key] = node
            if game.turn is None:
                node.wins = game.result == attacker
            elif saved := self._store.report(key, game, attacker, self._slice):
                self._take_in(node, saved)
        return self._nodes[key]

    def _take_in(self, node: Node, report: Result) -> None:
        self.jobs += 1
        self.nodes += report["nodes"]
        self.seconds += report["seconds"]
        node.spent, node.seconds = report["nodes"], report["seconds"]
        if "stopped_by" in report:
            node.is_given_up, self.stopped_by = True, report["stopped_by"]
        elif report["is_shown"] and not report["moves"]:
            node.wins = report["wins"]
            node.variation = [(row, col) for row, col in report["variation"]]
            if node.depth > 0 and node.cost < _NO_ESTIMATE:
                self._timed += report["seconds"]
                self._guessed += node.cost
        else:
            self._split(node, report)

    def _split(self, node: Node, report: Result) -> None:
        node.report, node.children = report, {}
        node.untried = {(row, col): cost for (row, col), cost in report["moves"]}
        node.is_choice = report["wins"] == node.wish and not report["is_shown"]
        is_in_turn = node.is_choice and self.may_split(node.depth + 1)
        for move in list(node.untried):
            # A move that has had work counts at once, from any run or order of the moves.
            after = _after(node.game, move)
            if not is_in_turn or self._store.knows(after, node.attacker, report["approach"]):
                self._start(node, move)
        self._update(node)

    def _start(self, node: Node, move: Cell) -> None:
        assert node.report
        approach = node.report["approach"] if self.may_split(node.depth + 1) else "any"
        cost = node.untried.pop(move)
        if cost >= _NO_ESTIMATE:  # It only said when to start.
            cost = self._slice
        child = self._node(_after(node.game, move), node.attacker, node.depth + 1, approach, cost)
        node.children[move] = child
        child.parents.append(node)

    def _update(self, node: Node) -> None:
        """Work out a split node's answer or else its cost, and start the moves that are due."""
        assert node.report
        wish = node.wish
        while True:
            good = [move for move, child in node.children.items() if child.wins == wish]
            failures = sum(child.wins is not None for child in node.children.values())
            node.is_choice &= failures < _MOST_FAILURES
            if good or not node.untried:
                break
            move, cost = next(iter(node.untried.items()))
            if node.is_choice and any(it.selection_cost() <= cost for it in node.open_children()):
                break
            self._start(node, move)

        children = node.children.values()
        node.spent = node.report["nodes"] + sum(child.spent for child in children)
        node.seconds = node.report["seconds"] + sum(child.seconds for child in children)
        if good:
            self._settle(node, wish, good[:1])
        elif failures == len(node.children):
            self._settle(node, not wish, list(node.children))
        elif costs := [child.cost for child in node.open_children()]:
            node.cost = min(costs) if node.is_choice else sum(costs)
            node.cost += _DOUBT if node.report["is_doubtful"] else 0
        else:
            node.is_given_up = True

    def _settle(self, node: Node, wins: bool, moves: list[Cell]) -> None:
        """Give a node the answer that its `moves` show, once its part is written."""
        assert node.report
        if node.report["is_shown"] and node.report["wins"] == node.wish != wins:
            # Its moves are not all, so their failure shows nothing. No run writes such a part.
            name = self._store.part(node.game, node.attacker, node.wish)
            raise ValueError(f"{name} rests on a false claim: delete it")
        if not (node.report["is_shown"] and node.report["wins"] == wins):
            left = self._store.link(node.game, node.attacker, wins, moves)
            if not set(left) <= set(moves):  # An earlier run has written it, with other moves.
                shown = {
                    "is_shown": True,
                    "wins": wins,
                    "moves": [(it, self._slice) for it in left],
                }
                return self._split(node, {**node.report, **shown})

        if moves and (wins or wins == node.wish):
            move = max(moves, key=lambda move: node.children[move].spent)
            node.variation = [move, *(node.children[move].variation if wins else [])]
        node.wins, node.report, node.children, node.untried = wins, None, {}, {}


def _root_cost(root: Node) -> float:
    """The approach "any" has no real estimates, so it comes just before those that are doubtful."""
    return root.selection_cost() + (_DOUBT / 2 if root.approach == "any" else 0)


def _after(game: Game, move: Cell) -> Game:
    after = game.copy()
    after.play(move)
    return after
