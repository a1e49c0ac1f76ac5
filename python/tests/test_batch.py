import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from inarow import Batch, Game, IllegalMove

SPECS = [
    *("tictactoe", "tictactoe:4", "freestyle", "standard:9", "renju:9", "caro:9", "connect6:9"),
    *("1,1,1", "3,5,3", "2,70,4", "6,6,5,2,1", "5,4,4,3,2", "connect4", "9,8,5+gravity"),
]
REWARDS = {"A": [1, -1], "B": [-1, 1], "Draw": [0, 0], "Pending": [0, 0]}


def cells(array):
    return [tuple(cell) for cell in np.argwhere(array).tolist()]


def moves_by_action(game):
    if "connect4" in game.game or "gravity" in game.game:
        return {col: (row, col) for row, col in game.legal_moves()}
    return {row * game.shape[1] + col: (row, col) for row, col in game.legal_moves()}


def assert_shows(step, index, game):
    assert step.done[index] == (game.turn is None)
    assert step.reward[index].tolist() == REWARDS[game.result]
    side, other = ("AB", "BA")[step.turn[index]]
    assert cells(step.observation[index, ..., 0]) == game.stones(side)
    assert cells(step.observation[index, ..., 1]) == game.stones(other)
    if game.turn is None:
        assert step.legal[index].all()
    else:
        assert (side, step.left[index]) == (game.turn, game.left)
        assert np.flatnonzero(step.legal[index]).tolist() == sorted(moves_by_action(game))


def assert_same(first, second):
    for left, right in zip(first, second, strict=True):
        np.testing.assert_array_equal(left, right)


@pytest.mark.parametrize("spec", SPECS)
def test_batch_agrees_with_game(spec):
    batch, games = Batch(spec, 9), [Game(spec) for _ in range(9)]
    rows, cols = games[0].shape
    batch.reset(seed=1)
    for _ in range(rows * cols + 30):
        actions = batch.random_actions()
        step = batch.step(actions)
        for index, action in enumerate(actions):
            if games[index].turn is None:
                games[index] = Game(spec)
            else:
                game = games[index]
                game.play(moves_by_action(game).get(action) or divmod(action, cols))
            assert_shows(step, index, games[index])


@pytest.mark.parametrize("spec", ["3,3,3", "3,5,3", "7,4,4", "9,9,5", "connect4"])
def test_games_agree_with_openspiel(spec):
    name = "connect_four" if spec == "connect4" else "mnk(n={},m={},k={})".format(*spec.split(","))
    rules = pytest.importorskip("pyspiel").load_game(name)
    batch = Batch(spec, 1, seed=2)
    for _ in range(30):
        state, game, step = rules.new_initial_state(), Game(spec), batch.reset()
        while not state.is_terminal():
            assert np.flatnonzero(step.legal[0]).tolist() == state.legal_actions()
            assert step.turn[0] == state.current_player()
            action = int(batch.random_actions()[0])
            state.apply_action(action)
            game.play(moves_by_action(game)[action])
            step = batch.step([action])
            assert step.done[0] == state.is_terminal()
            assert step.reward[0].tolist() == state.returns()
            assert_shows(step, 0, game)


def test_a_foul_is_masked_but_loses_if_played():
    start = Game("renju", a="g8 h8 i9 i10", b="a1 a3 a5 a7")
    batch = Batch(start, 1)
    assert start.forbidden == [(7, 8)]
    assert not batch.reset().legal[0, 7 * 15 + 8]
    assert batch.step([7 * 15 + 8]).reward.tolist() == [[-1, 1]]
    assert_shows(batch.step([0]), 0, start)


def test_starts_are_used_in_rotation():
    starts = [Game(moves="b2"), Game(moves="a1 c3")]
    step = Batch(starts, 5).reset()
    assert [array.dtype for array in step] == ["i1", "?", "f4", "?", "i1", "i1"]
    for index in range(5):
        assert_shows(step, index, starts[index % 2])


@pytest.mark.parametrize("hold", [lambda a: a, lambda a: a[1:], memoryview])
def test_held_arrays_are_never_overwritten(hold):
    batch, held = Batch("tictactoe", 64, seed=3), []
    for _ in range(20):
        held += [(hold(a), np.array(hold(a))) for a in batch.step(batch.random_actions())]
        batch.step(batch.random_actions())
    assert_same(*zip(*held, strict=True))


@pytest.mark.parametrize(
    ("actions", "error", "message"),
    [
        ([0, 0], ValueError, "shape"),
        ([[0], [0], [0]], ValueError, "shape"),
        ([0.0, 0.0, 0.0], TypeError, "integers"),
        ([True, True, True], TypeError, "integers"),
        ([0, 0, 4], IllegalMove, "game 2"),
        ([0, 9, 0], IllegalMove, "game 1"),
        ([0, -1, 0], IllegalMove, "game 1"),
        ([0, 2**32, 0], IllegalMove, "game 1"),
        (np.array([0, 2**64 - 1, 0], np.uint64), IllegalMove, "game 1"),
    ],
)
def test_a_refused_step_changes_nothing(actions, error, message):
    batch = Batch("tictactoe", 3)
    batch.step([4, 4, 4])
    with pytest.raises(error, match=message):
        batch.step(actions)
    step = batch.step([0, 0, 0])
    for index in range(3):
        assert_shows(step, index, Game(moves="b2 a3"))


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u4", ">i4", "i8", "u8"])
def test_any_integer_array_is_taken(dtype):
    strided = np.arange(6).astype(dtype)[::-2]
    assert_same(Batch("tictactoe", 3).step(strided), Batch("tictactoe", 3).step([5, 3, 1]))


@pytest.mark.parametrize(
    "arguments", [("tictactoe", 0), ("chess", 1), ([], 1), ([Game(), Game("renju")], 2)]
)
def test_bad_batches_are_refused(arguments):
    with pytest.raises(ValueError):
        Batch(*arguments)


def test_threads_do_not_change_seeded_games():
    one, two = (Batch("tictactoe", 200_001, seed=4, threads=threads) for threads in (1, 2))
    for _ in range(12):
        assert_same(one.step(one.random_actions()), two.step(two.random_actions()))


def played(spec, size=40, moves=5):
    batch = Batch(spec, size, seed=5)
    for _ in range(moves):
        batch.step(batch.random_actions())
    return batch


@pytest.mark.parametrize("spec", ["tictactoe", "connect4", "connect6:7"])
@pytest.mark.parametrize(
    "duplicate", [Batch.copy, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_is_equal_and_independent(spec, duplicate):
    batch = played(spec)
    before, twin = batch.observe(), duplicate(batch)
    after = twin.step(twin.random_actions())
    assert_same(batch.observe(), before)
    assert_same(batch.step(batch.random_actions()), after)


def test_a_stored_batch_of_version_1_opens():
    # Never regenerate this, nor the key.
    state = b"\x01\x0btictactoe:3\x00\x07\x09\0\0\0\0\x01\0\0\0\0\x01\x01\x01\0"
    batch = Batch.__new__(Batch)
    batch.__setstate__(state + b"\x09" + bytes(9) + b"\x01\0\x01\0")
    assert_shows(batch.observe(), 0, Game(moves="b2"))
    assert batch.keys().tolist() == [1941186417803134629]
    assert_shows(batch.reset(), 0, Game())


@pytest.mark.parametrize(
    "indices",
    [[3, 3, -1], np.array([-2, 5]), np.arange(40)[::-3], slice(5, None, 2), np.arange(40) > 9, []],
)
def test_indices_are_those_of_numpy(indices):
    batch, other = played("connect4"), played("connect4", moves=2)
    assert_same(batch[indices].observe(), [array[indices] for array in batch.observe()])
    wanted = other.keys()
    wanted[indices] = batch.keys()[indices]
    other[indices] = batch[indices]
    assert other.keys().tolist() == wanted.tolist()


def test_bad_indices_change_nothing():
    batch = played("tictactoe")
    before = batch.observe()
    for indices in ([40], np.array([0, 40]), [-41], [0.5], [[0]], [True], 2**70):
        with pytest.raises(IndexError):
            batch[indices]
        with pytest.raises(IndexError):
            batch[indices] = batch[0]
    for other in (batch[:3], Batch("3,3,2", 2)):
        with pytest.raises(ValueError):
            batch[:2] = other
    assert_same(batch.observe(), before)


@pytest.mark.parametrize("spec", SPECS)
def test_a_game_is_seen_as_in_a_batch(spec):
    batch = played(spec, 6, 7)
    step, actions = batch.observe(), batch.random_actions()
    assert_same(Batch.from_arrays(batch.game(0).game, step.observation).observe(), step)
    for index, action in enumerate(actions):
        game = batch.game(index)
        assert_same(game.observe(), [array[index] for array in step])
        assert_same(Batch([game]).observe(), batch[index].observe())
        if game.turn:
            assert game.cell(action) == moves_by_action(game)[action]
            assert game.action(game.cell(action)) == action


@pytest.mark.parametrize(("spec", "count"), [("tictactoe", 8), ("3,4,3", 4), ("connect4:4x4", 2)])
def test_symmetries_turn_observations_and_policies_alike(spec, count):
    batch = played(spec)
    observations, policies = batch.symmetries(batch.observe().observation, batch.solve(all=True))
    assert len({image.tobytes() for image in observations}) == count
    for observation, policy in zip(observations, policies, strict=True):
        image = Batch.from_arrays(spec, observation)
        np.testing.assert_array_equal(image.solve(all=True), policy)
        np.testing.assert_array_equal(image.keys(symmetric=True), batch.keys(symmetric=True))


def test_labels():
    games = [Game(moves=moves) for moves in ("", "b2 b3", "b2 b3 a1", "a1 b1 a2 b2 a3")]
    assert Batch(games).solve().tolist() == [0, 1, -1, -1]
    assert Batch(Game(moves="b2")).solve(all=True).tolist() == [[0, -1, 0, -1, -3, -1, 0, -1, 0]]
    assert Batch("9,9,5", 2).solve(nodes=100).tolist() == [-2, -2]
    assert Batch(Game(moves="a1 b1 a2"), 3).engine_actions().tolist() == [0, 0, 0]


def test_threads_that_share_a_batch_take_turns():
    batch = Batch("tictactoe", 50_000)

    def use(_):
        batch[:100] = batch[100:200]
        return batch.reset().legal.all() and len(batch.random_actions()) == len(batch.keys())

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(use, range(100)))


@pytest.mark.parametrize("level", [2, 3, 4])
@pytest.mark.parametrize("spec", ["freestyle", "connect4", "connect6"])
def test_the_engine_varies_its_games(spec, level):
    batch = Batch(spec, 16, seed=0)
    for _ in range(8):
        batch.step(batch.engine_actions(level, time=600))
    assert len(set(batch.keys(symmetric=True))) >= 12


def test_distances_and_chances_are_labels():
    # A wins at once, B is lost, the game is level, and A has won.
    lines = ["a1 b1 a2 b2", "b2 b3 a1", "", "a1 b1 a2 b2 a3"]
    batch = Batch([Game("tictactoe", moves or []) for moves in lines])
    values, distances = batch.distances()
    assert (values.tolist(), distances.tolist()) == ([1, -1, 0, -1], [1, 4, -1, 0])
    values, distances = batch.distances(all=True)
    assert np.array_equal(values, batch.solve(all=True))
    assert np.array_equal(distances == -1, abs(values) != 1)
    assert (distances[0, 0], distances[1].max()) == (1, 4)

    assert batch.chances(nodes=10_000).tolist() == pytest.approx([0.999, 0.001, 0.5, 0])
    chances = batch.chances(all=True)
    assert chances.dtype == np.float32 and np.array_equal(np.isnan(chances), values == -3)
    assert np.nanargmax(chances[0]) == 0

    assert [it.tolist() for it in Batch("connect4").distances(nodes=10)] == [[-2], [-1]]
    assert batch[:0].chances(all=True).shape == (0, 9)
    with pytest.raises(ValueError):
        Batch("freestyle:33").chances()
