"""Who won, and who can force a win, in any k-in-a-row game.

>>> import inarow
>>> inarow.judge([[0, 0], [2, 0], [1, 1], [2, 1], [2, 2]])
'A'
>>> inarow.solve(inarow.Game("4,4,3")).value
'win'
"""

from inarow._batch import Batch, Step
from inarow._game import Game, Record, finish, judge, read
from inarow._native import VERSION as __version__
from inarow._native import IllegalMove
from inarow._search import (
    Analysis,
    Doubt,
    Line,
    Mistake,
    Review,
    Solution,
    Verified,
    analyse,
    review,
    solve,
    verify,
)

__all__ = [
    "Analysis",
    "Batch",
    "Doubt",
    "Game",
    "IllegalMove",
    "Line",
    "Mistake",
    "Record",
    "Review",
    "Solution",
    "Step",
    "Verified",
    "__version__",
    "analyse",
    "finish",
    "judge",
    "read",
    "review",
    "solve",
    "verify",
]
