"""CPU time and peak memory of a child process."""

import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import IO, TypeVar

HERE = Path(__file__).parent
T = TypeVar("T")


class BenchError(Exception):
    """A program failed or gave a wrong answer, so its time means nothing."""


@dataclass(frozen=True)
class Run:
    """One finished process. `seconds` is user plus system time, over all its threads."""

    seconds: float
    peak_mib: float
    output: IO[bytes]

    def lines(self) -> Iterator[bytes]:
        self.output.seek(0)
        return iter(self.output)


def measure(
    command: Sequence[str], stdin: Path | Sequence[Path] = (), stderr: IO[bytes] | None = None
) -> Run:
    """Run `command`. One path is opened as its stdin; a list of paths is sent through a pipe."""
    output = tempfile.TemporaryFile()  # noqa: SIM115 (the returned Run owns it)
    with ExitStack() as stack:
        report = stack.enter_context(tempfile.TemporaryFile())
        messages = stderr or stack.enter_context(tempfile.TemporaryFile())
        launcher = [sys.executable, "-I", "-S", str(HERE / "launch.py"), str(report.fileno())]
        child = subprocess.Popen(
            [*launcher, *command],
            stdin=stack.enter_context(stdin.open("rb"))
            if isinstance(stdin, Path)
            else subprocess.PIPE,
            stdout=output,
            stderr=messages,
            pass_fds=[report.fileno()],
        )
        if child.stdin and not isinstance(stdin, Path):
            _feed(child.stdin, stdin)
        if child.wait() != 0:
            messages.seek(0)
            said = messages.read().decode(errors="replace")
            raise BenchError(f"`{shlex.join(command)}` exited with {child.returncode}\n{said}")
        report.seek(0)
        seconds, peak_bytes = map(float, report.read().split())
    return Run(seconds, peak_bytes / 2**20, output)


def _feed(pipe: IO[bytes], paths: Sequence[Path]) -> None:
    # If the child stops reading, its exit code or its output tells more than this error.
    with suppress(BrokenPipeError), pipe:
        for path in paths:
            with path.open("rb") as file:
                shutil.copyfileobj(file, pipe)


def check_agree(ours: Run, peer: Run, parse: Callable[[bytes], object] = bytes) -> None:
    """Require the same output, line by line, after `parse`."""
    for number, (left, right) in enumerate(zip_longest(ours.lines(), peer.lines()), 1):
        if left != right and (left is None or right is None or parse(left) != parse(right)):
            raise BenchError(f"output line {number}: ours is {left!r}, the peer's is {right!r}")


@dataclass(frozen=True)
class Bench:
    """What a suite is given: one build of inarow, and the command line's options."""

    executable: str
    runs: int
    size: float
    large: bool = False
    python: str | None = None
    quintet: str | None = None
    peer_python: str | None = None
    release: str | None = None
    rapfi: str | None = None
    pons: str | None = None
    steininger: str | None = None

    def sized(self, count: int) -> int:
        """Shrink an input size as `--size` asks."""
        return max(1, round(count * self.size))

    def sample(self, items: Sequence[T]) -> list[T]:
        """As many of `items` as `--size` asks, evenly spaced."""
        count = min(len(items), self.sized(len(items)))
        return [items[index * len(items) // count] for index in range(count)]

    def inarow(self, *arguments: str, stdin: Path | Sequence[Path] = (), once: bool = False) -> Run:
        """Run inarow, keeping the least time, since noise only adds, but the most memory."""
        runs = [
            measure([self.executable, *arguments], stdin) for _ in range(1 if once else self.runs)
        ]
        fastest = min(runs, key=lambda run: run.seconds)
        return replace(fastest, peak_mib=max(run.peak_mib for run in runs))

    def baseline(self, name: str, stdin: Path) -> Run:
        """Run `baselines/NAME.py` once; it is slow enough for noise to matter little."""
        # -I ignores PYTHONUNBUFFERED and the like, which would flatter the ratio.
        return measure([sys.executable, "-I", str(HERE / "baselines" / f"{name}.py")], stdin)
