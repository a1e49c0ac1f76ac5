"""Opening protocols."""

import copy
import pickle

import numpy as np
import pytest

import inarow
from inarow import IllegalMove, ProtocolGame

SOOSYRV = "h8 h9 h10 swap h7 2 keep g8 i9 i9"


def test_judge_and_read_check_a_protocol(tmp_path):
    assert inarow.judge("h8 a1 k11", protocol="pro") == "Pending"
    for moves in ("h8 a1 j10", [(0, 0)], inarow.Game("renju", "a1")):
        with pytest.raises(IllegalMove) as refusal:
            inarow.judge(moves, protocol="pro")
        assert refusal.value.reason == "opening"
    path = tmp_path / "games.txt"
    path.write_text("h8 h9\nh8 a1\n")
    assert [it.reason for it in inarow.read(path, protocol="rif")] == [None, "opening"]
    with pytest.raises(ValueError, match="unknown protocol"):
        ProtocolGame("swap3")


def test_a_game_knows_who_did_what():
    game = ProtocolGame("soosyrv8", actions=["h8", np.array([6, 7]), (5, 7), "swap", "h7", 2])
    assert (game.seat, game.legal_actions()) == ("second", ["keep", "swap"])
    assert game.actions[2:5] == [("first", (5, 7)), ("second", "swap"), ("first", (8, 7))]
    with pytest.raises(IllegalMove, match="keep Black, or swap to White"):
        game.act("a1")
    assert (game.undo(), game.decision) == (2, "count")


@pytest.mark.parametrize("name", ["game.sgf", "game.json", "game.psq"])
def test_files_and_copies_keep_the_choices(tmp_path, name):
    game = ProtocolGame("soosyrv8", actions=SOOSYRV)
    inarow.write(game, tmp_path / name)
    (record,) = inarow.read(tmp_path / name)
    assert (record.tags["choices"], record.tags["opener"]) == ("swap 2 keep g8 i9", "white")
    for same in (ProtocolGame.of(record), pickle.loads(pickle.dumps(game)), copy.copy(game)):
        assert (same.actions, same.offers) == (game.actions, [(7, 6), (6, 8)])
        same.undo()
    assert game.prompt is None


def test_the_engine_plays_an_opening():
    game, engine = ProtocolGame("taraguchi10"), inarow.Engine(seed=1)
    while game.prompt:
        for action in engine.decide(game, nodes=1000):
            game.act(action)
    assert len(game.to_game().moves) == 5


def test_a_review_judges_the_choice_and_not_the_stones():
    review = inarow.review(ProtocolGame("swap", "tictactoe", "b2 b3 a1 keep c3 a3 c1 a2"))
    assert (review.mistakes, review.opening) == ([], inarow.Opened("swap", 3, "A", "B"))
    assert "which is proven to lose" in review.notes
