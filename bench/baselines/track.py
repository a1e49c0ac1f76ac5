"""Referee interleaved 3x3 games: one JSON event in, one JSON reply out."""

import json
import sys
from dataclasses import dataclass, field
from typing import Any

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]

Json = dict[str, Any]


@dataclass
class Game:
    board: list[str] = field(default_factory=lambda: [""] * 9)
    stones: int = 0
    over: bool = False

    def play(self, row: int, col: int) -> Json:
        if self.over:
            return {"reason": "after-end", "error": "the game is over"}
        if not (0 <= row < 3 and 0 <= col < 3):
            return {"reason": "off-board", "error": "the cell is off the board"}
        board = self.board
        if board[3 * row + col]:
            return {"reason": "occupied", "error": "the cell is taken"}
        player = "AB"[self.stones % 2]
        board[3 * row + col] = player
        self.stones += 1
        for a, b, c in LINES:
            if board[a] == board[b] == board[c] == player:
                self.over = True
                line = [divmod(cell, 3) for cell in (a, b, c)]
                return {"result": player, "reason": "line", "stones": self.stones, "line": line}
        if self.stones == 9:
            self.over = True
            return {"result": "Draw", "reason": "full", "stones": 9}
        return {"result": "Pending", "stones": self.stones, "turn": "AB"[self.stones % 2]}


def answer(games: dict[str | int, Game], event: Json) -> Json:
    key = event["id"]
    if event.get("close"):
        games.pop(key, None)
        return {"id": key, "closed": True}
    game = games.get(key) or Game()
    reply = game.play(*event["move"])
    if "error" not in reply:
        games[key] = game
    return {"id": key, **reply}


def main() -> None:
    games: dict[str | int, Game] = {}
    encode = json.JSONEncoder(separators=(",", ":")).encode
    for line in sys.stdin:
        try:
            reply = answer(games, json.loads(line))
        except (ValueError, TypeError, KeyError) as error:
            reply = {"reason": "syntax", "error": str(error)}
        # The client may be waiting for this reply before it sends more.
        print(encode(reply), flush=True)


if __name__ == "__main__":
    main()
