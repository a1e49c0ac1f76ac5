"""Release builds."""

import json
import subprocess
from pathlib import Path

from bench import ROOT
from bench.measure import BenchError


def build(package: str, program: str) -> Path:
    """Build a package, and ask Cargo where its program is, since that is configurable."""
    command = ["cargo", "build", "--release", "--locked", "--package", package]
    command.append("--message-format=json-render-diagnostics")
    cargo = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if cargo.returncode != 0:
        raise BenchError("the release build failed")
    messages = map(json.loads, cargo.stdout.splitlines())
    built = (Path(message["executable"]) for message in messages if message.get("executable"))
    return next(path for path in built if path.stem == program)
