"""An agent for Kaggle's ConnectX, on any board up to 32 a side. It needs `kaggle-environments`.

`python connectx_agent.py [GAMES]` plays it against Kaggle's own `negamax`, from each side in turn.
"""

import sys
from importlib import import_module
from typing import Any

import inarow

# The rest of the time for a move is left for Kaggle's own work.
SHARE_OF_TIME = 0.5
# It keeps its table from move to move.
ENGINE = inarow.Engine()


def main() -> None:
    kaggle = import_module("kaggle_environments")
    for number in range(int(sys.argv[1]) if len(sys.argv) > 1 else 2):
        side = number % 2
        agents = ["negamax", __file__] if side else [__file__, "negamax"]
        own = kaggle.make("connectx", debug=True).run(agents)[-1][side]
        print(f"as player {side + 1}: {own.status}, reward {own.reward}")


# Kaggle takes the last function of the file for the agent.
def act(observation: Any, configuration: Any) -> int:
    spec = f"{configuration.rows},{configuration.columns},{configuration.inarow}+gravity"
    game = inarow.Game(spec, board=observation.board)
    move = ENGINE.choose(game, time=SHARE_OF_TIME * configuration.actTimeout)
    assert move is not None, "Kaggle asks only while the game goes on"
    return game.action(move)


if __name__ == "__main__":
    main()
