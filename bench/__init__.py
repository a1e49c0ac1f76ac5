"""End-to-end benchmarks of the `inarow` executable. Run them with `scripts/bench`."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
CACHE = ROOT / "target" / "bench"
