"""Two builds of inarow on the same jobs, for `--against`.

On a shared machine a core's speed changes from moment to moment, and even the best of ten runs can
be a quarter off. So both builds run at once on one core, where they take turns of milliseconds and
meet the same conditions, and the median ratio of several such rounds counts.
"""

import hashlib
import os
import re
import signal
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from bench.measure import Bench, BenchError, Run

# A job passes if it takes at most this many times as long as in the earlier build.
TOLERANCE = 1.05
# A short job is run more often than `--runs` asks, until each build has had this much CPU time.
SECONDS_PER_BUILD = 2.0
MOST_ROUNDS = 20
# A ratio this near the tolerance could lie on its other side, so it gets three times the rounds.
DOUBT = 0.03
# For `--time`, where the clock must never end a search.
AMPLE_TIME = "1000"

# Times vary, and a later build may add keys that are null where they do not apply.
UNCOMPARED = re.compile(rb',"(?:seconds":[^,}]*|\w+":null)')
LAYOUT = "{:<48}{:>10}{:>10}{:>8}{:>6}{:>12}{:>12}  {}"


@dataclass(frozen=True)
class Job:
    """A fixed amount of work. Its output must be the same on every run, apart from `seconds`."""

    name: str
    run: Callable[[Bench], Run]


def command(name: str, *arguments: str, stdin: Path | Sequence[Path] = ()) -> Job:
    """The job of running `inarow ARGUMENTS`."""
    return Job(name, lambda build: build.inarow(*arguments, stdin=stdin, once=True))


def quick_records(
    bench: Bench, arguments: Sequence[str], records: Iterable[str], seconds: float
) -> list[str]:
    """The records that `inarow ARGUMENTS` finishes in `seconds` of CPU time each.

    A search that is cut off by `--time` takes as long in any build, so it measures nothing.
    """

    def start_timer() -> None:
        signal.setitimer(signal.ITIMER_PROF, seconds)

    def is_quick(record: str) -> bool:
        line = [bench.executable, *arguments, "--moves", record]
        done = subprocess.run(line, capture_output=True, preexec_fn=start_timer, check=False)
        if done.returncode not in (0, -signal.SIGPROF):
            raise BenchError(f"{bench.executable} failed on {record}: {done.stderr.decode()}")
        return done.returncode == 0

    return list(filter(is_quick, records))


@dataclass
class Tally:
    """One build's runs of one job."""

    build: Bench
    seconds: list[float] = field(default_factory=list)
    peak_mib: float = 0
    outputs: set[bytes] = field(default_factory=set)

    def add(self, run: Run) -> None:
        self.seconds.append(run.seconds)
        self.peak_mib = max(self.peak_mib, run.peak_mib)
        self.outputs.add(digest(run))


def digest(run: Run) -> bytes:
    run.output.seek(0)
    return hashlib.sha256(UNCOMPARED.sub(b"", run.output.read())).digest()


@dataclass(frozen=True)
class Comparison:
    job: Job
    ours: Tally
    earlier: Tally

    def run_rounds(self, count: int) -> None:
        for _ in range(count):
            # They take turns to start first, so that neither gains by the order.
            order = [self.ours, self.earlier]
            if len(self.ours.seconds) % 2:
                order.reverse()
            with ThreadPoolExecutor(len(order)) as pool:
                runs = list(pool.map(self.job.run, (tally.build for tally in order)))
            for tally, run in zip(order, runs, strict=True):
                tally.add(run)

    @property
    def ratio(self) -> float:
        return median(a / b for a, b in zip(self.ours.seconds, self.earlier.seconds, strict=True))

    @property
    def is_slower(self) -> bool:
        return self.ratio > TOLERANCE

    @property
    def agrees(self) -> bool:
        return len(self.ours.outputs | self.earlier.outputs) == 1

    @property
    def verdict(self) -> str:
        if not self.agrees:
            return "OUTPUTS DIFFER"
        return "SLOWER" if self.is_slower else "ok"


def keep_to_one_core() -> None:
    """Confine this process and its children, on systems that can."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def compare(job: Job, ours: Bench, earlier: Bench) -> Comparison:
    comparison = Comparison(job, Tally(ours), Tally(earlier))
    comparison.run_rounds(1)
    affordable = int(ours.size * SECONDS_PER_BUILD / comparison.earlier.seconds[0])
    rounds = max(ours.runs, min(affordable, MOST_ROUNDS))
    comparison.run_rounds(rounds - 1)
    if abs(comparison.ratio - TOLERANCE) < DOUBT:
        comparison.run_rounds(2 * rounds)
    return comparison


def print_comparisons(title: str, comparisons: Iterator[Comparison]) -> list[Comparison]:
    """Print each comparison as it arrives, and return them all."""
    header = LAYOUT.format(title, "CPU", "earlier", "ratio", "runs", "peak RSS", "earlier", "")
    print(header.rstrip(), flush=True)
    printed = []
    for each in comparisons:
        line = LAYOUT.format(
            f"  {each.job.name}",
            f"{median(each.ours.seconds):.4f} s",
            f"{median(each.earlier.seconds):.4f} s",
            f"{each.ratio:.3f}",
            len(each.ours.seconds),
            f"{each.ours.peak_mib:.1f} MiB",
            f"{each.earlier.peak_mib:.1f} MiB",
            each.verdict,
        )
        print(line, flush=True)
        printed.append(each)
    print()
    return printed
