"""Judge an SGF collection of five-in-a-row games, or a CSV of Connect6 games."""

import csv
import re
import sys
from collections.abc import Iterator

DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]
# A bracket, or a property and all its values.
SGF_TOKEN = re.compile(r"([()])|([A-Z]+)\s*((?:\[[^\\\]]*(?:\\.[^\\\]]*)*\]\s*)+)", re.DOTALL)
EXACTLY_FIVE = {"0": False, "1": True}

Move = tuple[str, int, int]


def has_line(board: list[list[str]], move: Move, length: int, exact: bool) -> bool:
    player, row, col = move
    side = len(board)
    for down, across in DIRECTIONS:
        run = 1
        for dr, dc in (down, across), (-down, -across):
            r, c = row + dr, col + dc
            while 0 <= r < side and 0 <= c < side and board[r][c] == player:
                run += 1
                r += dr
                c += dc
        if run == length or (run > length and not exact):
            return True
    return False


def player_at(ply: int, per_turn: int) -> str:
    """Whose stone `ply` is, when the first turn has only one."""
    return "AB"[(ply + per_turn - 1) // per_turn % 2]


def judge(moves: list[Move], side: int, length: int, exact: bool, per_turn: int) -> str:
    board = [[""] * side for _ in range(side)]
    winner = None
    for ply, move in enumerate(moves):
        player, row, col = move
        # The winner may finish the turn.
        if player != player_at(ply, per_turn) or (winner and player != winner):
            return "Invalid"
        if not (0 <= row < side and 0 <= col < side) or board[row][col]:
            return "Invalid"
        board[row][col] = player
        if has_line(board, move, length, exact):
            winner = player
    return winner or ("Draw" if len(moves) == side * side else "Pending")


def main_lines(text: str) -> Iterator[list[tuple[str, str]]]:
    """Each game's properties, with their first values, along its first variations."""
    depth = 0
    on_main_line = True
    properties: list[tuple[str, str]] = []
    for token in SGF_TOKEN.finditer(text):
        bracket, name, values = token.groups()
        if bracket == "(":
            depth += 1
        elif bracket == ")":
            depth -= 1
            on_main_line = depth == 0
            if depth == 0:
                yield properties
                properties = []
        elif on_main_line:
            properties.append((name, values[1 : values.index("]")]))


def judge_sgf(properties: list[tuple[str, str]]) -> str:
    tags = dict(properties)
    moves = [
        ("A" if name == "B" else "B", ord(point[1]) - ord("a"), ord(point[0]) - ord("a"))
        for name, point in properties
        if name in ("B", "W")
    ]
    return judge(moves, int(tags.get("SZ", 15)), 5, EXACTLY_FIVE[tags["RU"]], per_turn=1)


def judge_connect6(cells: str) -> str:
    moves = [
        (player_at(ply, 2), 19 - int(cell[1:]), ord(cell[0]) - ord("a"))
        for ply, cell in enumerate(cells.split(","))
    ]
    return judge(moves, 19, 6, exact=False, per_turn=2)


def main() -> None:
    text = sys.stdin.read()
    if text.startswith("("):
        for properties in main_lines(text):
            print(judge_sgf(properties))
    else:
        for row in csv.DictReader(text.splitlines()):
            print(judge_connect6(row["moves"]))


if __name__ == "__main__":
    main()
