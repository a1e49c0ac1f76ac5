"""SGF as an independent library reads it."""

import subprocess
import sys
from pathlib import Path

import pytest

import inarow

sgf_grammar = pytest.importorskip("sgfmill.sgf_grammar")

ROOT = Path(__file__).parents[2]
RECORDS = ROOT.parent / "shared" / "records"


def convert(*paths):
    command = [sys.executable, "-m", "inarow", "convert", "--to", "sgf", *paths]
    return subprocess.run(command, capture_output=True, check=True).stdout


def nodes(sgf):
    """The depth and the raw properties of every node of every game, in the order of the file."""
    found = []
    waiting = [(0, game) for game in reversed(sgf_grammar.parse_sgf_collection(sgf))]
    while waiting:
        depth, tree = waiting.pop()
        found += enumerate(tree.sequence, depth)
        waiting += [(depth + len(tree.sequence), child) for child in reversed(tree.children)]
    return found


@pytest.mark.parametrize("folder", [ROOT / "examples", RECORDS], ids=["examples", "reference"])
def test_conversion_keeps_every_node_and_property(folder):
    if not folder.exists():
        pytest.skip("needs ../shared")
    paths = sorted(folder.rglob("*.sgf"))
    assert paths
    expected = [node for path in paths for node in nodes(path.read_bytes())]
    assert nodes(convert(*paths)) == expected


def test_each_leaf_is_a_record():
    study = ROOT / "examples" / "study.sgf"
    with pytest.warns(match="variations=True"):
        (main,) = inarow.read(study)
    lines = list(inarow.read(study, variations=True))
    assert [line.moves for line in lines] == [main.moves, [(7, 7), (6, 8), (8, 8)]]
    assert lines[1].tags == {"black": "Ann", "white": "Bo", "round": "2"}
