"""Print the value of the empty board `ROWS,COLS,K`, by OpenSpiel's alpha-beta search."""

import sys
import time
from importlib import import_module


def main() -> None:
    # Imported by name, so that type checking does not need OpenSpiel.
    pyspiel = import_module("pyspiel")
    minimax = import_module("open_spiel.python.algorithms.minimax")
    rows, cols, k = map(int, sys.argv[1].split(","))
    game = pyspiel.load_game("mnk", {"m": cols, "n": rows, "k": k})
    start = time.process_time()
    value, _ = minimax.alpha_beta_search(game, maximum_depth=rows * cols)
    print({1: "win", 0: "draw", -1: "loss"}[round(value)], time.process_time() - start)


if __name__ == "__main__":
    main()
