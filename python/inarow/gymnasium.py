"""Any game against an opponent, as a Gymnasium environment. Needs the extra `inarow[gymnasium]`.

Importing this module registers `inarow/InARow-v0`.

>>> env = gymnasium.make("inarow/InARow-v0", game="tictactoe", opponent="solver")
>>> observation, info = env.reset(seed=0)
>>> observation, reward, terminated, truncated, info = env.step(4)
>>> int(info["action_mask"].sum())
7
"""

from __future__ import annotations

from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from inarow._board import SIDES, Board, checked_render_mode
from inarow._game import Cell, Game
from inarow._native import IllegalMove, likely_move
from inarow._search import solve

try:
    import gymnasium
    from gymnasium import spaces
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}: install inarow[gymnasium]", name=error.name) from error

__all__ = ["InarowEnv"]


class InarowEnv(gymnasium.Env[NDArray[np.int8], SupportsIndex]):
    """The agent plays `player`, one stone a step; the opponent replies once its turn is over.

    `game` is a spec, or a `Game` to start from. An action is `row * cols + col`, or under gravity
    a column. An observation holds the agent's stones and then the other's. `info` has `action_mask`
    and `left`, the stones left this turn. The reward is +1 for a win and -1 for a loss. A foul
    loses, and so does a taken cell or a full column, which sets `info["illegal"]`.

    The "solver" opponent searches each stone for `time` seconds in `memory` MiB, and plays the
    engine's move if that gives none. The seed fixes those moves, but not what it finds in time.
    """

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: str | Game = "tictactoe",
        opponent: Literal["random", "solver"] = "random",
        *,
        player: Literal["A", "B"] = "A",
        time: float = 0.1,
        memory: int = 16,
        render_mode: str | None = None,
    ) -> None:
        if opponent not in ("random", "solver"):
            raise ValueError(f'opponent must be "random" or "solver", not {opponent!r}')
        if player not in SIDES:
            raise ValueError(f'player must be "A" or "B", not {player!r}')
        self._board = board = Board(game)
        self._opponent, self._player = opponent, player
        self._time, self._memory = time, memory
        if opponent == "solver":
            # Refuse a board or a limit that the solver cannot take now, not in mid-episode.
            solve(board.game, time=time, memory=memory, stop=lambda: True)
        self._running = False
        self.render_mode = checked_render_mode(render_mode)
        self.action_space = spaces.Discrete(board.actions)
        self.observation_space = spaces.Box(0, 1, (board.rows, board.cols, 2), np.int8)

    @property
    def game(self) -> Game:
        """A copy of the game so far."""
        return self._board.game.copy()

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that maskable trainers look for."""
        return self._board.mask(self._player).astype(np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.int8], dict[str, Any]]:
        """Go back to the start. If the opponent's opening ends the game, the first step says so."""
        super().reset(seed=seed)
        self._board.reset()
        self._running = True
        self._reply()
        return self._board.planes(self._player), self._info(illegal=False)

    def step(
        self, action: SupportsIndex
    ) -> tuple[NDArray[np.int8], float, bool, bool, dict[str, Any]]:
        """Place one stone. An action outside the action space raises `ValueError`."""
        if not self._running:
            raise gymnasium.error.ResetNeeded("no episode is running: call reset()")
        board, illegal = self._board, False
        try:
            if board.game.turn is not None:
                board.play(action)
        except IllegalMove:
            illegal = True
        else:
            self._reply()
        over = illegal or board.game.turn is None
        self._running = not over
        reward = -1.0 if illegal else board.reward(self._player)
        return board.planes(self._player), reward, over, False, self._info(illegal=illegal)

    def render(self) -> Any:
        """Return the board as text in the mode "ansi"; print it in the mode "human"."""
        return self._board.render(self.render_mode)

    def _info(self, *, illegal: bool) -> dict[str, Any]:
        mask = self._board.mask(self._player)
        return {"action_mask": mask, "left": self._board.game.left, "illegal": illegal}

    def _reply(self) -> None:
        game = self._board.game
        while game.turn not in (None, self._player):
            game.play(self._choose(game))
        if self.render_mode == "human":
            self.render()

    def _choose(self, game: Game) -> Cell:
        if self._opponent == "solver":
            move = solve(game, time=self._time, memory=self._memory).move
            move = move or likely_move(game._native, int(self.np_random.integers(2**63)))
            if move is not None:
                return move
        moves = game.legal_moves()
        return moves[int(self.np_random.integers(len(moves)))]


gymnasium.register("inarow/InARow-v0", entry_point="inarow.gymnasium:InarowEnv")
