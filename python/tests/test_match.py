"""`match` and `standings`."""

import os
import shlex
import signal
import sys
from pathlib import Path

import pytest

import inarow

CLUB = Path(__file__).parents[2] / "examples" / "club.sgf"


def command(source):
    return shlex.join([sys.executable, "-I", "-S", "-c", source])


def test_standings_of_a_path_and_of_records():
    with pytest.warns(UserWarning, match="game 5: recorded B, but the board says A"):
        table = inarow.standings(CLUB)
        assert inarow.standings(inarow.read(CLUB)) == table
    assert [(row.player, row.points) for row in table] == [("Ann", 3.5), ("Cy", 1.5), ("Bo", 1)]
    assert table[0].against == {"Bo": (2, 2), "Cy": (1.5, 2)}
    assert abs(sum(row.elo for row in table)) < 0.2


def test_standings_tell_what_does_not_count():
    with pytest.warns(UserWarning, match="passed over 1 game without the names"):
        assert inarow.standings([inarow.Game(moves="a1 b1 a2 b2 a3")]) == []


def test_a_match_gives_records_and_a_score(tmp_path):
    book = [inarow.Game(moves="a1 a2"), inarow.Game(moves="b2")]
    contest = inarow.match(["level:5"] * 2, openings=book, names=["x", "y"], nodes=[5000, 9000])
    records = list(contest)
    assert [(it.index, it.tags["black"], it.recorded) for it in records] == [
        (0, "x", "A"),
        (1, "y", "A"),
        (2, "x", "Draw"),
        (3, "y", "Draw"),
    ]
    assert (contest.score.pairs, contest.score.share) == ((0, 0, 2, 0, 0), 0.5)
    inarow.write(records, tmp_path / "games.sgf")
    assert inarow.standings(tmp_path / "games.sgf") == inarow.standings(records)


def test_a_protocol_brings_its_game():
    (record,) = inarow.match(["level:1"] * 2, protocol="rif", games=1, nodes=100, draw_after=6)
    assert (record.game, record.error, len(record.moves)) == ("renju:15", None, 6)
    assert record.tags["protocol"] == "rif"


def test_the_sequential_test_ends_the_match():
    contest = inarow.match(["level:5", "level:1"], sprt=(0, 100), nodes=5000)
    assert len(list(contest)) == contest.score.games
    assert contest.score.passed is True


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_ctrl_c_loses_no_finished_game():
    # It crashes as Black, and as White interrupts this process.
    bot = f"""if True:
        import os, sys
        for line in sys.stdin:
            if line.startswith("START"): print("OK", flush=True)
            if line.startswith("BEGIN"): break
            if line.startswith("DONE"): os.kill({os.getpid()}, {signal.SIGINT.value})"""
    contest = inarow.match([command(bot), "level:1"], "renju", time=999, names=["bot", "l"])
    records = []
    with pytest.raises(KeyboardInterrupt):
        records.extend(contest)
    assert [record.tags["termination"] for record in records] == ["crash"]


@pytest.mark.parametrize(
    ("engines", "options", "error"),
    [
        (["level:1"], {}, ValueError),
        (["level:1", "level:9"], {}, ValueError),
        (["level:1", "./no-such-bot"], {}, OSError),
        (["level:1", "level:2"], {"time": [1]}, ValueError),
        (["level:1", "level:2"], {"games": 0}, ValueError),
        (["level:1", "level:2"], {"tolerance": -1}, ValueError),
        ("level:1 level:2", {}, TypeError),
    ],
)
def test_a_match_that_cannot_be_played_raises(engines, options, error):
    with pytest.raises(error):
        list(inarow.match(engines, **options))
