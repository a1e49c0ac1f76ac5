"""Proves the positions of docs/values.md again, verifies each proof, and rewrites their rows."""

import argparse
import json
import shlex
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from bench.measure import HERE, BenchError, measure

PAGE = HERE.parent / "docs" / "values.md"
OPTIONS = ["--threads", "1", "--memory", "4000"]
NONE_KNOWN = "**None**"
COMMAND = "`inarow solve -g "
UNKNOWN = "unknown"
OTHER_SIDE = {"win": "loss", "draw": "draw", "loss": "win"}


@dataclass(frozen=True)
class Row:
    """A row of a table. Its command says which position it is about."""

    name: str
    value: str
    published: str
    figures: list[str]
    command: str

    @staticmethod
    def read(line: str) -> "Row":
        cells = (cell.strip() for cell in line.strip("|").split("|"))
        name, value, published, *figures, command = cells
        return Row(name, value, published, figures, command)

    def __str__(self) -> str:
        cells = [self.name, self.value, self.published, *self.figures, self.command]
        return f"| {' | '.join(cells)} |"


def duration(seconds: float) -> str:
    if seconds >= 1000:
        return f"{seconds / 60:.0f} min"
    return f"{seconds:.{0 if seconds >= 10 else 1 if seconds >= 1 else 2}f} s"


def size(count: int) -> str:
    if count >= 1e9:
        return f"{count / 1e9:.1f} GB"
    return f"{count / 1e6:.1f} MB" if count >= 1e6 else f"{count / 1e3:.1f} kB"


def prove(inarow: str, row: Row, limit: list[str]) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        proof = Path(folder) / "proof.gz"
        # Without the program's name, and with our own name for the proof.
        arguments = [*shlex.split(row.command.strip("`"))[1:-1], str(proof)]
        arguments += [] if "--moves" in arguments else ["--moves", ""]
        solved = measure([inarow, *arguments, "--json", *OPTIONS, *limit])
        solution = json.loads(next(solved.lines()))
        figures = [f"{solution['nodes']:,}", duration(solved.seconds)]
        if solution["value"] == UNKNOWN:
            is_proven = row.value in OTHER_SIDE
            return row if is_proven else replace(row, value=UNKNOWN, figures=[*figures, "", "", ""])
        checked = measure([inarow, "verify", "--json", "--threads", "1", str(proof)])
        proof_bytes = proof.stat().st_size

    verified = json.loads(next(checked.lines()))
    value = verified["value"] if verified["turn"] == "A" else OTHER_SIDE[verified["value"]]
    if solution["value"] != verified["value"] or row.value in OTHER_SIDE.keys() - {value}:
        raise BenchError(f"{row.name} was a {row.value}, and is now a {value}")
    figures += [f"{verified['steps']:,}", size(proof_bytes), duration(checked.seconds)]
    return replace(row, value=value, figures=figures)


def read_page() -> tuple[list[str], dict[str, int]]:
    """The page's lines, and the place of each row among them."""
    lines = PAGE.read_text(encoding="utf-8").splitlines()
    is_row = (line.startswith("|") and COMMAND in line for line in lines)
    return lines, {Row.read(lines[at]).name: at for at, found in enumerate(is_row) if found}


def save(row: Row) -> None:
    """A new row goes to the end of the first table."""
    lines, places = read_page()
    if row.name in places:
        lines[places[row.name]] = str(row)
    else:
        lines.insert(lines.index("", min(places.values())), str(row))
    draft = PAGE.with_suffix(".new")
    draft.write_text("\n".join([*lines, ""]), encoding="utf-8")
    draft.replace(PAGE)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/values", description=__doc__)
    parser.add_argument("inarow", help="the path of a release build")
    parser.add_argument("names", nargs="*", help="only these rows; a game that has none gets one")
    parser.add_argument("--time", default="3600", help="the most seconds for each")
    arguments = parser.parse_intermixed_args()

    lines, places = read_page()
    for name in arguments.names or places:
        if name in places:
            row = Row.read(lines[places[name]])
        else:
            row = Row(name, UNKNOWN, NONE_KNOWN, [], f"{COMMAND}{name} --proof p.gz`")
        row = prove(arguments.inarow, row, ["--time", arguments.time])
        print(row, flush=True)
        # After each, as the next may take an hour.
        save(row)


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"values: {error}")
