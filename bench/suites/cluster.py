"""solve_split on two workers beside one solve, and a simulation of more; needs --python."""

import heapq
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench.compare import Job
from bench.measure import HERE, Bench, BenchError, measure
from bench.report import Row, growth, memory, skip, speedup

DRIVER = HERE / "callers" / "cluster.py"
WORKERS = 2
POSITIONS = [("8,8,5", "")]
LARGE_POSITIONS = [("renju", "h8 h9 i9"), ("8,9,5", "")]
MOST_CPU_RATIO = 1.5
MOST_DRIVER_MIB = 500
# Each number of workers to simulate, and the speed-up to aim for with `--large`.
SIMULATED = {64: 40, 1000: 40}


def simulate(checkpoint: Path, workers: int) -> float:
    """The seconds that so many workers would need for the tasks of a finished run.

    Each takes its recorded CPU time, and is ready once the task that led to it has ended. A free
    worker takes the one that was recorded first. Sending and saving take no time.
    """
    entries = [json.loads(line) for line in checkpoint.read_text().splitlines()[1:]]
    tasks = [entry for entry in entries if "after" in entry["result"]]
    followers: dict[str | None, list[int]] = defaultdict(list)
    for index, task in enumerate(tasks):
        followers[task["result"]["after"]].append(index)

    # The driver compares the reports of all roots before it goes on.
    roots = [tasks[index] for index in followers.pop(None)]
    now = max(float(root["result"]["cpu_seconds"]) for root in roots)
    ready = sorted(index for root in roots for index in followers.pop(root["key"], []))
    running: list[tuple[float, int]] = []
    while ready or running:
        while ready and len(running) < workers:
            index = heapq.heappop(ready)
            heapq.heappush(running, (now + tasks[index]["result"]["cpu_seconds"], index))
        now, index = heapq.heappop(running)
        for follower in followers.pop(tasks[index]["key"], []):
            heapq.heappush(ready, follower)
    return now


def rows(bench: Bench, python: str, game: str, moves: str) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as place:
        folder, whole = Path(place, "parts"), Path(place, "whole.gz")
        options = ["--json", "--threads=1", f"--memory={1024 * WORKERS}", f"--proof={whole}"]
        single = bench.inarow("solve", "--game", game, "--moves", moves, *options, once=True)
        split = measure([python, "-I", str(DRIVER), game, moves, str(folder), str(WORKERS)])
        check = bench.inarow("verify", "--json", "--threads", "1", str(folder), once=True)
        solved, found, verified = (json.loads(next(run.lines())) for run in (single, split, check))
        if not solved["value"] == found["value"] == verified["value"]:
            raise BenchError(f"{game} {moves} is a {solved['value']}, not a {found['value']}")

        yield growth(f"{game} {moves}: all processes vs solve", split, single, MOST_CPU_RATIO)
        driver = replace(split, peak_mib=found["peak_mib"])
        yield memory("  the driver with the scheduler", driver, MOST_DRIVER_MIB)
        sizes = [part.stat().st_size for part in folder.glob("*.gz")]
        name = f"  verify; {len(sizes):,} parts, {sum(sizes) / 1e6:.0f} MB"
        yield Row(f"{name} vs {whole.stat().st_size / 1e6:.0f} MB", check, "valid", True)
        for workers, target in SIMULATED.items():
            many = replace(split, seconds=simulate(folder / "jobs.jsonl", workers), peak_mib=0)
            name = f"  simulation of {workers:,} workers vs solve"
            yield speedup(name, many, single, target if bench.large else 0)


def run(bench: Bench) -> Iterator[Row]:
    if not bench.python:
        skip("cluster", "give --python a Python that has inarow[dask]")
        return
    for game, moves in LARGE_POSITIONS if bench.large else POSITIONS:
        yield from rows(bench, bench.python, game, moves)


def jobs(earlier: Bench) -> Iterator[Job]:
    """None, as the tasks of a run depend on the order in which its workers end."""
    return iter(())
