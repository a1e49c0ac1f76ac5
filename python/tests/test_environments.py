import math

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from inarow import Game, IllegalMove
from inarow.gymnasium import InarowEnv
from inarow.pettingzoo import env

SPECS = [
    *("tictactoe", "freestyle:7", "standard:7", "renju", "caro:7", "connect6:9", "4,6,4,2,2"),
    "connect4",
]


# Advice that PettingZoo waives, by name, for its own board games.
@pytest.mark.filterwarnings("ignore:Observation:UserWarning")
@pytest.mark.parametrize("spec", SPECS)
def test_pettingzoo_checks(spec):
    api_test(env(spec), num_cycles=300)
    seed_test(lambda: env(spec), num_cycles=50)


def test_pettingzoo_two_stone_turns_and_rewards():
    game = env("4,4,3,2,1", render_mode="ansi")
    game.reset()
    movers = []
    for action in (0, 15, 13, 1, 2):
        movers.append(game.agent_selection[-1])
        game.step(action)
    assert "".join(movers) == "01100"
    assert game.render() == str(game.unwrapped.game)
    rewards = {}
    for agent in game.agent_iter():
        rewards[agent] = game.last()[1]
        game.step(None)
    assert rewards == {"player_0": 1, "player_1": -1}


def test_pettingzoo_refuses_a_taken_cell():
    game = env(Game(moves="b2"))
    game.reset()
    with pytest.raises(IllegalMove):
        game.step(4)
    assert game.agent_selection == "player_1"
    assert game.last()[0]["observation"][1, 1].tolist() == [0, 1]


def test_an_action_is_a_column_under_gravity():
    game = env(Game("connect4", "44444"))
    game.reset()
    game.step(3)
    assert game.last()[0]["action_mask"].tolist() == [1, 1, 1, 0, 1, 1, 1]
    with pytest.raises(IllegalMove, match="the column is full"):
        game.step(3)


@pytest.mark.parametrize("player", "AB")
@pytest.mark.parametrize(
    ("spec", "opponent"), [*((spec, "random") for spec in SPECS), ("tictactoe", "solver")]
)
def test_gymnasium_checks(spec, opponent, player):
    made = gymnasium.make(
        "inarow/InARow-v0", game=spec, opponent=opponent, player=player, time=math.inf
    )
    check_env(made.unwrapped)


def episode(game, seed):
    game.action_space.seed(seed)
    _, info = game.reset(seed=seed)
    over = False
    while not over:
        _, reward, over, _, info = game.step(game.action_space.sample(info["action_mask"]))
    assert not info["illegal"]
    return reward, game.game.moves


def test_gymnasium_episodes_follow_the_seed():
    game = InarowEnv("connect6:9")
    assert episode(game, 1) == episode(game, 1) != episode(game, 2)


@pytest.mark.parametrize("player", "AB")
def test_the_solver_never_loses_at_tictactoe(player):
    game = InarowEnv(opponent="solver", player=player, time=math.inf)
    assert all(episode(game, seed)[0] <= 0 for seed in range(20))


def test_the_solver_moves_when_time_runs_out():
    game = InarowEnv("connect6", "solver", time=0)
    game.reset(seed=0)
    observation, *_, info = game.step(0)
    assert (observation.sum(axis=(0, 1)).tolist(), info["left"]) == ([1, 2], 2)


def test_the_solver_beats_a_random_player_on_a_full_board():
    reward, moves = episode(InarowEnv("freestyle", "solver", time=0), 0)
    assert reward == -1 and len(moves) < 30


def test_gymnasium_bad_actions():
    game = InarowEnv()
    game.reset(seed=0)
    game.step(4)
    with pytest.raises(ValueError):
        game.step(9)
    _, reward, over, _, info = game.step(4)
    assert (reward, over, info["illegal"]) == (-1, True, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        game.step(0)


@pytest.mark.parametrize(
    "options",
    [
        {"opponent": "expert"},
        {"player": "C"},
        {"render_mode": "rgb_array"},
        {"game": Game("1,1,1", "a1")},
        {"game": "freestyle:33", "opponent": "solver"},
    ],
)
def test_gymnasium_bad_options(options):
    with pytest.raises(ValueError):
        InarowEnv(**options)
