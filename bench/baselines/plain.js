// What the author of a web game would write for themselves. It trusts its input.

const LINES = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const DIRECTIONS = [
  [0, 1],
  [1, 0],
  [1, 1],
  [1, -1],
];

const hasLine = (marks) => LINES.some((line) => (marks & line) === line);

/** Only the side that moved last can have won. */
export function judge(moves) {
  let marks = 0;
  for (let ply = moves.length - 1; ply >= 0; ply -= 2) {
    marks |= 1 << (3 * moves[ply][0] + moves[ply][1]);
  }
  if (hasLine(marks)) return moves.length % 2 ? "A" : "B";
  return moves.length === 9 ? "Draw" : "Pending";
}

/** Tries every pair of empty cells. */
export function finish(rows) {
  const marks = [...rows.join("")];
  const own = marks.reduce((bits, mark, cell) => (mark === "O" ? bits | (1 << cell) : bits), 0);
  for (let first = 0; first < 9; first++) {
    for (let second = first + 1; second < 9; second++) {
      const areEmpty = marks[first] === "." && marks[second] === ".";
      if (areEmpty && hasLine(own | (1 << first) | (1 << second))) {
        marks[first] = marks[second] = "O";
        return [0, 3, 6].map((start) => marks.slice(start, start + 3).join(""));
      }
    }
  }
  return null;
}

export class Game {
  result = "Pending";
  stones = 0;

  constructor(side, k) {
    this.k = k;
    this.board = Array.from({ length: side }, () => Array(side).fill(""));
  }

  legalMoves() {
    const cells = [];
    this.board.forEach((marks, row) =>
      marks.forEach((mark, col) => mark || cells.push([row, col])),
    );
    return cells;
  }

  play([row, col]) {
    const player = (this.board[row][col] = "AB"[this.stones++ % 2]);
    const run = (down, right) => {
      let steps = 1;
      while (this.board[row + steps * down]?.[col + steps * right] === player) steps++;
      return steps;
    };
    if (DIRECTIONS.some(([down, right]) => run(down, right) + run(-down, -right) > this.k)) {
      this.result = player;
    } else if (this.stones === this.board.length ** 2) {
      this.result = "Draw";
    }
  }
}
