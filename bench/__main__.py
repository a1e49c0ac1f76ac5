"""The command line of `scripts/bench`."""

import argparse
import importlib
import pkgutil
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from bench import suites
from bench.build import build
from bench.compare import Comparison, compare, keep_to_one_core, print_comparisons
from bench.measure import Bench, BenchError
from bench.report import print_table


def find_suites() -> dict[str, ModuleType]:
    return {
        module.name: importlib.import_module(f"{suites.__name__}.{module.name}")
        for module in pkgutil.iter_modules(suites.__path__)
    }


def program(name: str) -> str:
    if not shutil.which(name):
        raise argparse.ArgumentTypeError(f"{name} is not an executable")
    return name


def inarow_at(path: str) -> str:
    """The executable `path`, or `inarow` in the folder `path`."""
    return program(str(Path(path).absolute() / "inarow") if Path(path).is_dir() else path)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help="default: all")
    add("--inarow", type=inarow_at, metavar="PATH", help="measure this instead of a fresh build")
    add(
        "--python",
        type=program,
        metavar="PATH",
        help="a Python with the package, for batch and cluster",
    )
    add("--runs", type=int, default=3, metavar="N", help="runs of each job (default: 3)")
    add("--size", type=float, default=1.0, metavar="FRACTION", help="shrink inputs")
    add("--large", action="store_true", help="add the jobs that take minutes or GiBs")
    add("--check", action="store_true", help="also exit 1 if a target is missed")

    add = parser.add_argument_group(
        "peers", "Programs to compare with, already built."
    ).add_argument
    add("--quintet", type=program, metavar="PATH", help="quintet's `solve` example, for threats")
    add("--peer-python", type=program, metavar="PATH", help="a Python with the peers")
    add("--release", type=inarow_at, metavar="PATH", help="the build of 0.1.0, for engine")
    add("--rapfi", type=program, metavar="PATH", help="pbrain-rapfi with its weights, for engine")
    add("--pons", type=program, metavar="PATH", help="PascalPons/connect4's solver, for connect4")
    add("--steininger", type=program, metavar="PATH", help="ChristopheSteininger/c4, likewise")

    about = "Compare with this and no peer. The target is the same output in at most 5% more time."
    add = parser.add_argument_group("an earlier build", about).add_argument
    add("--against", type=inarow_at, metavar="PATH", help="its `inarow`, or the folder of that")
    add("--against-python", type=program, metavar="PATH", help="a Python with its package")


def parse_arguments(known: dict[str, ModuleType]) -> argparse.Namespace:
    summaries = (
        f"  {name:<12}{(suite.__doc__ or '').splitlines()[0]}" for name, suite in known.items()
    )
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description="Measure inarow end to end. Exits 1 if an output is wrong.",
        epilog="suites:\n" + "\n".join(summaries),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add_options(parser)
    arguments = parser.parse_args()
    for name in arguments.suites:
        if name not in known:
            parser.error(f"no suite {name!r}; choose from {', '.join(known)}")
    if arguments.runs < 1 or not 0 < arguments.size <= 1:
        parser.error("--runs must be at least 1, and --size above 0 and at most 1")
    if arguments.against_python and not (arguments.against and arguments.python):
        parser.error("--against-python needs --against and --python")
    if arguments.against and arguments.large:
        parser.error("--large does not go with --against")
    return arguments


def beside_peers(chosen: dict[str, ModuleType], bench: Bench) -> bool:
    """Whether every target is met."""
    met = [print_table(name, suite.run(bench)) for name, suite in chosen.items()]
    return all(met)


def beside_earlier_build(chosen: dict[str, ModuleType], bench: Bench, earlier: Bench) -> bool:
    """Whether no job has become slower."""
    keep_to_one_core()
    done: list[Comparison] = []
    for name, suite in chosen.items():
        done += print_comparisons(
            name, (compare(job, bench, earlier) for job in suite.jobs(earlier))
        )
    if not done:
        raise BenchError("there was nothing to compare")
    if differing := [each.job.name for each in done if not each.agrees]:
        raise BenchError(f"the outputs differ: {'; '.join(differing)}")
    return not any(each.is_slower for each in done)


def run(arguments: argparse.Namespace, chosen: dict[str, ModuleType]) -> bool:
    bench = Bench(
        executable=arguments.inarow or str(build("inarow-cli", "inarow")),
        runs=arguments.runs,
        size=arguments.size,
        large=arguments.large,
        python=arguments.python or arguments.peer_python,
        quintet=arguments.quintet,
        peer_python=arguments.peer_python,
        release=arguments.release,
        rapfi=arguments.rapfi,
        pons=arguments.pons,
        steininger=arguments.steininger,
    )
    if not arguments.against:
        return beside_peers(chosen, bench)
    earlier = replace(bench, executable=arguments.against, python=arguments.against_python)
    return beside_earlier_build(chosen, bench, earlier)


def main() -> int:
    known = find_suites()
    arguments = parse_arguments(known)
    try:
        met = run(arguments, {name: known[name] for name in arguments.suites or known})
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    return 1 if arguments.check and not met else 0


if __name__ == "__main__":
    sys.exit(main())
