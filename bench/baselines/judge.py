"""Judge 3x3 games, one JSON move list per line."""

import json
import sys

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def has_line(board: list[str], player: str) -> bool:
    return any(board[a] == board[b] == board[c] == player for a, b, c in LINES)


def judge(moves: list[list[int]]) -> str:
    board = [""] * 9
    winner = None
    for ply, (row, col) in enumerate(moves):
        if winner or not (0 <= row < 3 and 0 <= col < 3) or board[3 * row + col]:
            return "Invalid"
        player = "AB"[ply % 2]
        board[3 * row + col] = player
        if has_line(board, player):
            winner = player
    return winner or ("Draw" if len(moves) == 9 else "Pending")


def main() -> None:
    for line in sys.stdin:
        try:
            print(judge(json.loads(line)))
        except (ValueError, TypeError):
            print("Invalid")


if __name__ == "__main__":
    main()
