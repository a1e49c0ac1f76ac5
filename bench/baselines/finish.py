"""Tell whether two more marks give O a line on 3x3 boards, by trying every pair of cells."""

import sys
from itertools import combinations

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def finish(board: str) -> str | None:
    empty = [cell for cell, mark in enumerate(board) if mark == "."]
    for first, second in combinations(empty, 2):
        marks = list(board)
        marks[first] = marks[second] = "O"
        if any(marks[a] == marks[b] == marks[c] == "O" for a, b, c in LINES):
            return "".join(marks)
    return None


def main() -> None:
    for _ in range(int(sys.stdin.readline())):
        board = "".join(sys.stdin.readline().strip() for _ in range(3))
        if len(board) != 9 or not set(board) <= set("XO."):
            print("Invalid")
        elif won := finish(board):
            print(f"YES\n{won[:3]}\n{won[3:6]}\n{won[6:]}")
        else:
            print("NO")


if __name__ == "__main__":
    main()
