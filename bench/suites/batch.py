"""Python's Batch beside pgx and OpenSpiel. --peer-python must have both, and inarow."""

from collections.abc import Iterator
from dataclasses import replace

from bench.measure import HERE, Bench, Run, measure
from bench.report import Row, skip, speedup

PROGRAM = HERE / "baselines" / "environments.py"
STEPS = 60


def timed(python: str, program: str, game: str, size: int) -> Run:
    run = measure([python, str(PROGRAM), program, game, str(size)])
    return replace(run, seconds=float(list(run.lines())[-1]))


def run(bench: Bench) -> Iterator[Row]:
    if not bench.peer_python:
        skip("batch", "give --peer-python a Python that has inarow, pgx and open_spiel")
        return
    for game, size, peer, target in [
        ("tictactoe", 65_536, "pgx", 10),
        ("freestyle", 1024, "openspiel", 30),
    ]:
        ours, theirs, fill = (
            timed(bench.peer_python, name, game, size) for name in ("inarow", peer, "fill")
        )
        rate = STEPS * size / ours.seconds / 1e6
        yield speedup(f"{game}, {rate:.1f} M steps/s, vs {peer}", ours, theirs, target)
        yield speedup("  vs only filling the output arrays", ours, fill, 0)
