"""Builds the package with maturin, and gives its wheel the real executables.

maturin puts either a module or executables in a wheel. Alone, it makes the commands Python scripts
that call the module, and those take a tenth of a second to start.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-untyped]
from maturin import (  # noqa: F401 (the hooks that need no change)
    build_editable,
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
)

Settings = Mapping[str, Any] | None

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    name: str = maturin.build_wheel(wheel_directory, config_settings, metadata_directory)
    # Without Cargo, maturin has fetched one for its own use, and the scripts stay.
    if shutil.which("cargo"):
        replace_scripts(Path(wheel_directory, name), executables(config_settings))
    return name


def executables(settings: Settings) -> list[Path]:
    """Builds them as the module was built."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--target")
    given, _ = parser.parse_known_args(maturin.get_maturin_pep517_args(settings))

    # Naming the module's crate too keeps the features, so that no library is compiled again.
    command = ["cargo", "build", "--package=inarow-cli", "--package=inarow-py", "--bins"]
    command += [f"--{key}={value}" for key, value in vars(given).items() if value]
    command += ["--message-format=json-render-diagnostics"]
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return [Path(path) for line in lines if (path := json.loads(line).get("executable"))]


def replace_scripts(wheel: Path, programs: list[Path]) -> None:
    tool = [sys.executable, "-m", "wheel"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*tool, "unpack", str(wheel), "--dest", folder], check=True)
        (info,) = Path(folder).glob("*/*.dist-info")
        (info / "entry_points.txt").unlink()
        scripts = info.with_suffix(".data") / "scripts"
        scripts.mkdir(parents=True)
        for program in programs:
            shutil.copy(program, scripts)
        subprocess.run([*tool, "pack", str(info.parent), "--dest-dir", folder], check=True)
        (packed,) = Path(folder).glob("*.whl")
        shutil.copy(packed, wheel)
