"""`Strategy`: a proof as a player."""

import pickle
import random

import pytest

import inarow


@pytest.fixture(scope="module")
def won(tmp_path_factory):
    path = tmp_path_factory.mktemp("proofs") / "564.proof.gz"
    return inarow.Strategy(inarow.solve("5,6,4", proof=path).proof)


def test_it_wins_against_any_moves(won):
    assert (won.winner, won.sides, won.verified) == ("A", ["A"], True)
    rng = random.Random(1)
    for _ in range(20):
        game = won.game()
        while game.turn:
            game.play(won.choose(game) if game.turn == "A" else rng.choice(game.legal_moves()))
        assert game.result == "A"


def test_the_longest_defence_leads_the_variation_and_the_analysis(won):
    game = won.game()
    game.play(won.choose(game))
    longest, *others = won.defences(game)
    assert len(others) == 28
    assert all(other.length <= longest.length for other in others)
    assert won.variation(game)[:2] == [longest.move, longest.answer]
    assert won.analyse(game).lines == [inarow.Line(longest.move, 0, "loss", won.variation(game))]


def test_a_game_that_leaves_the_proof_raises(won):
    with pytest.raises(ValueError, match="move 1: the proof plays"):
        won.choose(inarow.Game("5,6,4", "a1 b1"))
    drawn = inarow.Strategy(inarow.solve("tictactoe", proof=True).proof)
    with pytest.raises(ValueError, match="second player's"):
        drawn.choose("tictactoe")


def test_only_a_valid_proof_opens(tmp_path):
    with pytest.raises(FileNotFoundError):
        inarow.Strategy(tmp_path / "none.proof")
    with pytest.raises(ValueError, match="do not amount"):
        inarow.Strategy(inarow.solve("3,4,3", proof=True).proof.replace("value win", "value loss"))


@pytest.mark.filterwarnings("ignore:.*passed over variations")
def test_a_copy_and_a_library_have_the_same_moves(won, tmp_path):
    assert pickle.loads(pickle.dumps(won)).variation("5,6,4") == won.variation("5,6,4")
    (tmp_path / "won.sgf").write_bytes(won.library())
    (record,) = inarow.read(tmp_path / "won.sgf")
    assert record.moves == won.variation("5,6,4")[: len(record.moves)]
    assert len(record.moves) > 2
