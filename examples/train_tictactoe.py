"""Trains a tabular tic-tac-toe player on a Batch, and grades it with solve.

Q-learning is off-policy, so random games are enough to learn perfect play.
"""

import numpy as np
from numpy.typing import NDArray

import inarow

GAMES, STEPS = 8192, 200
# A position is a number in base 3: 1 for a stone of the side to move, 2 for the other's.
DIGITS = np.outer(3 ** np.arange(9), [1, 2]).ravel()
Table = NDArray[np.float64]


def states(step: inarow.Step) -> NDArray[np.int64]:
    return step.observation.reshape(-1, 18) @ DIGITS


def train(table: Table) -> None:
    """Learn the value of each action, for the side that plays it."""
    batch = inarow.Batch("tictactoe", GAMES)
    before = batch.reset(seed=0)
    for _ in range(STEPS):
        actions = batch.random_actions()
        after = batch.step(actions)
        reply = np.where(after.legal, table[states(after)], -np.inf).max(axis=1)
        target = np.where(after.done, after.reward[np.arange(GAMES), before.turn], -reply)
        # A finished game ignored its action. The rules hold no chance, so the learning rate is 1.
        live = ~before.done
        table[states(before)[live], actions[live]] = target[live]
        before = after


def open_positions() -> list[inarow.Game]:
    """Every position that play can reach and that has a move."""
    found = {}
    waiting = [inarow.Game()]
    while waiting:
        game = waiting.pop()
        key = (*game.stones("A"), *game.stones("B"))
        if game.turn is not None and key not in found:
            found[key] = game
            waiting += [inarow.Game(moves=[*game.moves, move]) for move in game.legal_moves()]
    return list(found.values())


def grade(table: Table, games: list[inarow.Game], solutions: list[inarow.Solution]) -> str:
    step = inarow.Batch(games).reset()
    actions = np.where(step.legal, table[states(step)], -np.inf).argmax(axis=1).tolist()
    best = sum(
        solution.options[divmod(action, 3)] == solution.value
        for action, solution in zip(actions, solutions, strict=True)
    )
    return f"a best move in {best} of {len(games)} positions"


def main() -> None:
    games = open_positions()
    solutions = [inarow.solve(game, all=True, memory=1) for game in games]
    table = np.zeros((3**9, 9))
    print("untrained:", grade(table, games, solutions))
    train(table)
    print(f"after {GAMES * STEPS:,} steps:", grade(table, games, solutions))


if __name__ == "__main__":
    main()
