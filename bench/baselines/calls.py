"""The CPU time of small calls from Python, ours and a peer's in turn, as one line of JSON."""

import importlib
import json
import random
import sys
import time
from collections.abc import Callable
from typing import Any

ROUNDS = 25
MOVES = 10_000
OPENSPIEL_NAMES = {"tictactoe": "tic_tac_toe", "connect4": "connect_four", "freestyle": "gomoku"}

# Each returns something that both sides must agree on.
Work = Callable[[], object]


# The counts of the three rows, the three columns and the two diagonals are the digits of one octal
# number. Each starts at 1, so a full line shows as a 4.
COUNTS = [
    [8**row + 8 ** (3 + col) + 8**6 * (row == col) + 8**7 * (row + col == 2) for col in range(3)]
    for row in range(3)
]


def plain_judge(moves: list[list[int]]) -> str:
    """The method of `judge.py`, in the fastest form that we have found."""
    counts = 0o11111111
    for row, col in moves[::-2]:
        counts += COUNTS[row][col]
    if counts & 0o44444444:
        return "A" if len(moves) & 1 else "B"
    return "Draw" if len(moves) == 9 else "Pending"


def random_games(inarow: Any, spec: str) -> list[Any]:
    choose, games, moves = random.Random(0).choice, [], 0
    while moves < MOVES:
        games.append(game := inarow.Game(spec))
        while game.turn:
            game.play(choose(game.legal_moves()))
            moves += 1
    return games


def judge(inarow: Any, spec: str) -> tuple[Work, Work]:
    games = [[list(cell) for cell in game.moves] for game in random_games(inarow, spec)]
    ours, theirs = inarow.judge, plain_judge
    return lambda: [ours(moves) for moves in games], lambda: [theirs(moves) for moves in games]


def playouts(inarow: Any, spec: str) -> tuple[Work, Work]:
    """So many random moves, with a new game whenever one ends."""
    peer = importlib.import_module("pyspiel").load_game(OPENSPIEL_NAMES[spec])

    def ours() -> None:
        choose, game = random.Random(0).choice, inarow.Game(spec)
        for _ in range(MOVES):
            if not game.turn:
                game = inarow.Game(spec)
            game.play(choose(game.legal_moves()))

    def theirs() -> None:
        choose, state = random.Random(0).choice, peer.new_initial_state()
        for _ in range(MOVES):
            if state.is_terminal():
                state = peer.new_initial_state()
            state.apply_action(choose(state.legal_actions()))

    return ours, theirs


def observe(inarow: Any, spec: str) -> tuple[Work, Work]:
    """The planes and the mask, half way through a game. OpenSpiel has a call for each."""
    state = importlib.import_module("pyspiel").load_game(OPENSPIEL_NAMES[spec]).new_initial_state()
    game, moves = inarow.Game(spec), random_games(inarow, spec)[0].moves
    for move in moves[: len(moves) // 2]:
        state.apply_action(game.action(move))
        game.play(move)

    def ours() -> int:
        for _ in range(MOVES):
            step = game.observe()
        return int(step.legal.sum())

    def theirs() -> int:
        for _ in range(MOVES):
            _, mask = state.observation_tensor(0), state.legal_actions_mask()
        return int(sum(mask))

    return ours, theirs


def main() -> None:
    name, spec = sys.argv[1:]
    jobs = {"judge": judge, "playouts": playouts, "observe": observe}
    sides = jobs[name](importlib.import_module("inarow"), spec)
    best = [float("inf")] * 2
    for _ in range(ROUNDS):
        results = []
        for side, work in enumerate(sides):
            start = time.process_time()
            results.append(work())
            best[side] = min(best[side], time.process_time() - start)
        if results[0] != results[1]:
            sys.exit("the results differ")
    print(json.dumps({"ours": best[0], "peer": best[1]}))


if __name__ == "__main__":
    main()
