"""`analyse_tree`: analyses as comments."""

import pytest

import inarow


@pytest.mark.filterwarnings("ignore:.*passed over variations")
def test_every_leaf_gets_a_comment_that_survives_a_file(tmp_path):
    root = inarow.Game("tictactoe", "b2 a1").tree()
    root.children[0].play("a2").comment = "Mine"
    inarow.write(inarow.analyse_tree(root, variations=True, lines=1), tmp_path / "a.sgf")

    (record,) = inarow.read(tmp_path / "a.sgf")
    corner, edge = record.tree().children[0].children
    assert corner.comment.startswith("X draw: ")
    assert edge.comment.startswith("Mine\nX win: ")
    assert root.children[0].children[0].comment == ""
