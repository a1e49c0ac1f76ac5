"""Each feature from the command, Rust, Python and Node, small and large; needs --peer-python.

A caller in `bench/callers/` or `crates/inarow-bench` gets a job as JSON: its `feature`, `game`,
`path`, `effort`, `rounds` and `side`. A `.jsonl` file has the input of one call on each line, and
is loaded beforehand; any other file is the input of a single call. The caller prints the CPU
`seconds` of its best round, and its `answers`, on which all callers must agree.
"""

import json
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench import ROOT, SHARED, tasks
from bench.build import build
from bench.compare import Job
from bench.measure import HERE, Bench, Run, measure
from bench.report import Row, skip, speedup
from bench.tasks import Task

NOT_IN_PYTHON = {"count"}
NOT_IN_NODE = {"review", "explore", "convert", "count"}
# A small job is repeated in one process, as a loop would. A large one is a process's first call.
SMALL_ROUNDS = 5
NODE_SHARE = 1 / 3


def called(bench: Bench, program: list[str], task: Task, side: str = "inarow") -> tuple[Run, Run]:
    """The time of one call, and of the whole process. The output is checked."""
    job = {"feature": task.feature, "game": task.game, "path": str(task.path), "side": side}
    text = json.dumps(job | {"effort": task.effort, "rounds": SMALL_ROUNDS if task.small else 1})
    command = [text if word == "JOB" else word for word in program]
    runs = [measure(command) for _ in range(1 if task.small else bench.runs)]
    found = [json.loads(list(run.lines())[-1]) for run in runs]
    task.check(f"{side} from {program[0]}", found[0]["answers"])
    seconds = min(each["seconds"] for each in found) / (task.calls if task.small else 1)
    return replace(runs[0], seconds=seconds), min(runs, key=lambda run: run.seconds)


def rows(bench: Bench, task: Task, callers: dict[str, list[str]]) -> Iterator[Row]:
    def beside(interface: str, ours: Run, name: str, peer: Run) -> Row:
        label = f"{task.name}: {interface} vs {name}"
        return Row(label, ours, "", True, peer, peer.seconds / ours.seconds)

    rust, _ = called(bench, callers["Rust"], task)
    command = tasks.by_command(bench, task)
    yield beside("command", command, "Rust", rust)
    for interface, lacking in (("Python", NOT_IN_PYTHON), ("Node", NOT_IN_NODE)):
        if interface not in callers or task.feature in lacking:
            continue
        ours, process = called(bench, callers[interface], task)
        yield beside(interface, ours, "Rust", rust)
        if peer := task.peers.get(interface):
            yield beside(interface, ours, peer, called(bench, callers[interface], task, peer)[0])
        if (interface, task.feature, task.small) == ("Node", "read", False):
            yield speedup(f"{task.name}: Node vs command", ours, command, NODE_SHARE)
            yield beside("Node with its start", process, "command", command)


def npm_package(folder: Path) -> Path | None:
    """Builds and unpacks it, and gives its entry for Node."""
    has_target = subprocess.run([ROOT / "scripts" / "wasm", "--can"], check=False).returncode == 0
    if not (has_target and shutil.which("npm")):
        skip("Node", "it needs npm, and Rust's target wasm32-unknown-unknown")
        return None
    measure([str(ROOT / "scripts" / "npm"), str(folder)])
    with tarfile.open(next(folder.glob("*.tgz"))) as packed:
        packed.extractall(folder, filter="data")
    return folder / "package" / "node.js"


def run(bench: Bench) -> Iterator[Row]:
    if not (bench.peer_python and SHARED.is_dir()):
        skip(
            "interfaces", f"it needs {SHARED}, and --peer-python with inarow, open_spiel, bitbully"
        )
        return
    with tempfile.TemporaryDirectory() as folder:
        callers = {
            "Rust": [str(build("inarow-bench", "inarow-bench")), "JOB"],
            "Python": [bench.peer_python, "-I", str(HERE / "callers" / "python.py"), "JOB"],
        }
        if entry := npm_package(Path(folder)):
            callers["Node"] = ["node", str(HERE / "callers" / "node.js"), "JOB", str(entry)]
        for task in tasks.every_task(bench, Path(folder)):
            yield from rows(bench, task, callers)


def jobs(earlier: Bench) -> Iterator[Job]:
    """None: the other suites have the command's jobs."""
    return iter(())
