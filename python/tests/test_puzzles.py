import pickle
from pathlib import Path

import pytest

import inarow
from inarow import Game

FOURS = Path(__file__).parents[2] / "examples" / "fours.json"


def test_a_puzzle_is_solved_against_the_replies():
    [puzzle] = inarow.puzzles(FOURS)
    assert (puzzle.kind, puzzle.length, puzzle.source) == ("vcf", 3, str(FOURS))
    game = puzzle.to_game()
    game.play(puzzle.solution[0])
    reply = inarow.puzzle_reply(game, 2)
    assert (reply.verdict, len(reply.moves)) == ("loses", 4)
    assert inarow.puzzle_reply(game, 1) == inarow.Reply("refutes", puzzle.solution[1:2])
    assert inarow.puzzle_reply(Game("renju"), 9, nodes=1000).verdict == "unknown"


def test_games_are_numbered_and_a_large_board_is_told():
    games = [Game("freestyle:40"), Game(moves="a1 b2 c3 a3 c1"), Game(moves="c1 b2 a3 c3 b1")]
    with pytest.warns(UserWarning, match="game 1: searches take boards up to"):
        [puzzle] = inarow.puzzles(games, threads=2)
    assert (puzzle.index, puzzle.played, puzzle.missed) == (2, [(2, 1)], True)


def test_a_puzzle_is_written_after_a_pickle():
    [puzzle] = pickle.loads(pickle.dumps(inarow.puzzles(FOURS)))
    assert "Puzzle 4: Black to play and win in 3 moves" in puzzle.sgf(4)
    assert "Answer 1: h8" in str(puzzle)
    assert inarow.puzzle_sheet([puzzle, puzzle]).count("<svg") == 4


def test_bad_lengths_and_limits_are_told():
    with pytest.raises(ValueError, match="min_length"):
        inarow.puzzles(FOURS, min_length=-1)
    with pytest.warns(UserWarning, match="left out 1"):
        assert inarow.puzzles(FOURS, nodes=300) == []


def test_every_first_move_of_a_win_by_fours_is_listed():
    game = next(inarow.read(FOURS)).to_game()
    options = inarow.solve(game, threats="vcf", all=True).options
    assert [game.name(cell) for cell in options if options[cell] != "none"] == ["h8"]
