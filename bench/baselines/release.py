"""Let `INAROW play` take part in one game of `inarow match`, in any game without gravity.

The `pbrain-inarow` of release 0.1.0 plays only five in a row. This answers `GAME`, and `BOARD` for
each stone, which is all that `match` sends in a game such as Connect6.
"""

import itertools
import re
import subprocess
import sys

MOVED = re.compile(r"move (\d+) was ([a-z])(\d+)")


class Play:
    """A terminal game in which the engine has the side that is to move after `moves`."""

    def __init__(self, game: str, moves: list[str], is_black: bool, seconds: float) -> None:
        sides = ["engine", "person"] if is_black else ["person", "engine"]
        line = [sys.argv[1], "play", "--game", game, "--moves", " ".join(moves), "--level", "5"]
        line += ["--time", str(seconds), "-x", sides[0], "-o", sides[1]]
        self.child = subprocess.Popen(
            line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
        )
        self.known = len(moves)

    def answer(self, moves: list[str]) -> tuple[int, int]:
        """The column from 0, and the row from 1 at the bottom, of the stone after `moves`."""
        assert self.child.stdin and self.child.stdout
        self.child.stdin.writelines(f"{move}\n" for move in moves[self.known :])
        self.known = len(moves) + 1
        for line in self.child.stdout:
            if (moved := MOVED.search(line)) and int(moved[1]) == self.known:
                return ord(moved[2]) - ord("a"), int(moved[3])
        sys.exit("play has ended")


def main() -> None:
    game, rows, seconds, play = "", 0, 1.0, None
    lines = map(str.strip, sys.stdin)
    for line in lines:
        match line.split():
            case ["GAME", game]:
                rows = int(re.split("[x,]", game.split(":")[-1])[0])
                print("OK", flush=True)
            case ["INFO", "timeout_turn", milliseconds]:
                seconds = int(milliseconds) / 1000
            case ["BOARD" | "BEGIN" as request]:
                listed = itertools.takewhile("DONE".__ne__, lines) if request == "BOARD" else ()
                stones = [[int(number) for number in stone.split(",")] for stone in listed]
                moves = [f"{chr(ord('a') + x)}{rows - y}" for x, y, _ in stones]
                play = play or Play(game, moves, not stones or stones[0][2] == 1, seconds)
                col, row = play.answer(moves)
                print(f"{col},{rows - row}", flush=True)
            case ["END"]:
                return


if __name__ == "__main__":
    main()
