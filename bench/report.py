"""The table of results."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass

from bench.measure import Run

LAYOUT = "{:<56}{:>10}{:>12}{:>10}{:>11}{:>12}  {}"


@dataclass(frozen=True)
class Row:
    """One measurement beside its target. `peer` is whatever `ours` is compared with."""

    name: str
    ours: Run
    target: str
    met: bool
    peer: Run | None = None
    ratio: float | None = None


def speedup(name: str, ours: Run, peer: Run, at_least: float) -> Row:
    ratio = peer.seconds / ours.seconds
    return Row(name, ours, f">= {at_least:.3g}x", ratio >= at_least, peer, ratio)


def growth(name: str, large: Run, small: Run, at_most: float) -> Row:
    ratio = large.seconds / small.seconds
    return Row(name, large, f"<= {at_most:g}x", ratio <= at_most, small, ratio)


def memory(name: str, ours: Run, under_mib: float) -> Row:
    return Row(name, ours, f"< {under_mib:g} MiB", ours.peak_mib < under_mib)


def skip(what: str, why: str) -> None:
    print(f"bench: skipped {what}: {why}", file=sys.stderr)


def duration(seconds: float) -> str:
    if seconds >= 0.01:
        return f"{seconds:.3f} s"
    return f"{seconds * 1e3:.2f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.3g} us"


def print_table(title: str, rows: Iterable[Row]) -> bool:
    """Print each row as it arrives, and tell whether all met their targets."""
    header = LAYOUT.format(title, "CPU", "peak RSS", "peer CPU", "ratio", "target", "")
    print(header.rstrip(), flush=True)
    all_met = True
    for row in rows:
        line = LAYOUT.format(
            f"  {row.name}",
            duration(row.ours.seconds),
            f"{row.ours.peak_mib:.1f} MiB" if row.ours.peak_mib else "-",
            "-" if row.peer is None else duration(row.peer.seconds),
            "-" if row.ratio is None else f"{row.ratio:{'.1f' if row.ratio >= 2 else '.3g'}}x",
            row.target,
            "MISSED" if not row.met else "ok" if row.target else "",
        )
        print(line.rstrip(), flush=True)
        all_met &= row.met
    print()
    return all_met
