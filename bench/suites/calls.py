"""Single calls from Python beside plain Python and OpenSpiel; needs --peer-python."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench.compare import Job
from bench.measure import HERE, Bench, measure
from bench.report import Row, skip, speedup

PROGRAM = HERE / "baselines" / "calls.py"
STARTS = 10
GAMES = ["tictactoe", "connect4", "freestyle"]
# The job, its games, the peer, and how many times as fast as it we are to be.
CALLS = [
    ("judge", ["tictactoe"], "plain Python", 2),
    ("playouts", GAMES, "OpenSpiel", 1.5),
    ("observe", GAMES, "OpenSpiel", 1),
]


def run(bench: Bench) -> Iterator[Row]:
    if not bench.peer_python:
        skip("calls", "give --peer-python a Python that has inarow and open_spiel")
        return
    for name, games, peer, target in CALLS:
        for game in games:
            both = measure([bench.peer_python, "-I", str(PROGRAM), name, game])
            seconds = json.loads(list(both.lines())[-1])
            ours, theirs = (replace(both, seconds=seconds[side]) for side in ("ours", "peer"))
            yield speedup(f"{name}, {game}, vs {peer}", ours, theirs, target)

    # Where pip has put the command.
    command = [str(Path(bench.peer_python).with_name("inarow")), "judge", "--moves=b2"]
    fastest = min((measure(command) for _ in range(STARTS)), key=lambda run: run.seconds)
    yield Row("the installed command, one game", fastest, "< 20 ms", fastest.seconds < 0.02)


def jobs(earlier: Bench) -> Iterator[Job]:
    """None: these rows have their peer in the same process, and need no earlier build."""
    return iter(())
