"""The command line of `scripts/bench`."""

import argparse
import importlib
import json
import pkgutil
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

from bench import ROOT, suites
from bench.measure import Bench, BenchError
from bench.report import print_table


def find_suites() -> dict[str, ModuleType]:
    return {
        module.name: importlib.import_module(f"{suites.__name__}.{module.name}")
        for module in pkgutil.iter_modules(suites.__path__)
    }


def peer_paths(arguments: argparse.Namespace) -> list[str | None]:
    """In the order of the fields of `Bench`."""
    return [arguments.quintet, arguments.peer_python, arguments.c_gomoku_cli, arguments.rapfi]


def parse_arguments(known: dict[str, ModuleType]) -> argparse.Namespace:
    summaries = (
        f"  {name:<10}{(suite.__doc__ or '').splitlines()[0]}" for name, suite in known.items()
    )
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description="Measure inarow end to end. Exits 1 if an output is wrong.",
        epilog="suites:\n" + "\n".join(summaries),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="default: all")
    parser.add_argument("--inarow", metavar="PATH", help="measure this instead of a fresh build")
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="best of N (default: 3)")
    parser.add_argument(
        "--size", type=float, default=1.0, metavar="FRACTION", help="shrink inputs for a quick look"
    )
    parser.add_argument("--check", action="store_true", help="also exit 1 if a target is missed")
    peers = parser.add_argument_group("peers", "Programs to compare with, already built.")
    peers.add_argument("--quintet", metavar="PATH", help="quintet's `solve` example, for threats")
    peers.add_argument("--peer-python", metavar="PATH", help="a Python with open_spiel, for exact")
    peers.add_argument("--c-gomoku-cli", metavar="PATH", help="the referee of matches, for engine")
    peers.add_argument("--rapfi", metavar="PATH", help="pbrain-rapfi with its weights, for engine")
    arguments = parser.parse_args()
    for name in arguments.suites:
        if name not in known:
            parser.error(f"no suite {name!r}; choose from {', '.join(known)}")
    if arguments.runs < 1 or not 0 < arguments.size <= 1:
        parser.error("--runs must be at least 1, and --size above 0 and at most 1")
    for program in (arguments.inarow, *peer_paths(arguments)):
        if program and not shutil.which(program):
            parser.error(f"{program} is not an executable")
    return arguments


def build() -> Path:
    """Build the release executables, and ask Cargo where inarow is, since that is configurable."""
    command = ["cargo", "build", "--release", "--locked", "--package", "inarow-cli"]
    command.append("--message-format=json-render-diagnostics")
    cargo = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if cargo.returncode != 0:
        raise BenchError("the release build failed")
    messages = map(json.loads, cargo.stdout.splitlines())
    built = (Path(message["executable"]) for message in messages if message.get("executable"))
    return next(path for path in built if path.stem == "inarow")


def main() -> int:
    known = find_suites()
    arguments = parse_arguments(known)
    try:
        executable = arguments.inarow or str(build())
        bench = Bench(executable, arguments.runs, arguments.size, *peer_paths(arguments))
        met = [print_table(name, known[name].run(bench)) for name in arguments.suites or known]
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    return 1 if arguments.check and not all(met) else 0


if __name__ == "__main__":
    sys.exit(main())
