"""Who won, and who can force a win, in any k-in-a-row game.

>>> import inarow
>>> inarow.judge([[0, 0], [2, 0], [1, 1], [2, 1], [2, 2]])
'A'
>>> inarow.solve(inarow.Game("4,4,3")).value
'win'
"""

from inarow._batch import Batch
from inarow._deepening import analyse_tree
from inarow._engine import Engine
from inarow._files import Continuation, Exploration, Match, explore, read, write
from inarow._game import Game, Node, Record, finish
from inarow._match import Contest, Score, match
from inarow._native import VERSION as __version__
from inarow._native import IllegalMove, judge
from inarow._protocols import ProtocolGame
from inarow._puzzles import Puzzle, Reply, puzzle_reply, puzzle_sheet, puzzles
from inarow._search import (
    Analysis,
    Doubt,
    Line,
    Mistake,
    Opened,
    Review,
    Solution,
    Verified,
    analyse,
    review,
    solve,
    verify,
)
from inarow._standings import Standing, standings
from inarow._step import Step
from inarow._strategy import Defence, Strategy

__all__ = [
    "Analysis",
    "Batch",
    "Contest",
    "Continuation",
    "Defence",
    "Doubt",
    "Engine",
    "Exploration",
    "Game",
    "IllegalMove",
    "Line",
    "Match",
    "Mistake",
    "Node",
    "Opened",
    "ProtocolGame",
    "Puzzle",
    "Record",
    "Reply",
    "Review",
    "Score",
    "Solution",
    "Standing",
    "Step",
    "Strategy",
    "Verified",
    "__version__",
    "analyse",
    "analyse_tree",
    "explore",
    "finish",
    "judge",
    "match",
    "puzzle_reply",
    "puzzle_sheet",
    "puzzles",
    "read",
    "review",
    "solve",
    "standings",
    "verify",
    "write",
]
