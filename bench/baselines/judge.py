"""Judge 3x3 games, one JSON move list per line, as a contestant would: every game is trusted.

In a valid game only the side that moved last can have won, so only its marks are counted.
"""

import json
import sys


def judge(moves: list[list[int]]) -> str:
    # Marks in each of the three rows, the three columns and the two diagonals.
    marks = [0] * 8
    for row, col in moves[::-2]:
        marks[row] += 1
        marks[3 + col] += 1
        if row == col:
            marks[6] += 1
        if row + col == 2:
            marks[7] += 1
    if 3 in marks:
        return "A" if len(moves) % 2 else "B"
    return "Draw" if len(moves) == 9 else "Pending"


def main() -> None:
    sys.stdout.writelines(judge(json.loads(line)) + "\n" for line in sys.stdin)


if __name__ == "__main__":
    main()
