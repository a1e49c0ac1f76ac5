// Games, and the two founding problems. All of this answers at once.

import { bytes, checked, settings, text, toJson, whole } from "./calls.js";
import * as rust from "./inarow.js";

/**
 * @typedef {"A" | "B"} Player
 * @typedef {Player | "Draw" | "Pending"} Result
 * @typedef {[row: number, col: number]} Cell From the top left.
 * @typedef {Cell | "pass"} Move
 * @typedef {string | readonly number[]} MoveLike A cell, its name such as "h8", or "pass".
 * @typedef {string | readonly MoveLike[]} Moves
 * @typedef {{board?: string | readonly string[], a?: Moves, b?: Moves, turn?: Player, left?: number}} Setup
 *   A diagram `board`, or the stones `a` and `b`, with `turn` to move and `left` stones to place.
 * @typedef {Setup & {game?: string, moves?: Moves}} GameRecord A record, as in JSON files.
 */

/** Rust names a result, or a player, by its place here. */
const RESULTS = /** @type {const} */ (["A", "B", "Draw", "Pending"]);
const CLASSIC_CELLS = 9;
/** @type {Moves} */
const NO_MOVES = [];
const SETUP_KEYS = ["board", "a", "b", "turn", "left"];

/**
 * Whether a move is two whole numbers, which cross without JSON.
 * @param {any} move
 * @returns {move is Cell}
 */
const isCell = (move) =>
  Array.isArray(move) && move.length === 2 && isIndex(move[0]) && isIndex(move[1]);

/** @param {unknown} value */
const isIndex = (value) => typeof value === "number" && value >>> 0 === value;

/**
 * The result, if the moves are the cells of a legal game of tic-tac-toe.
 * @param {unknown} moves
 */
function judgeClassic(moves) {
  if (!Array.isArray(moves) || moves.length > CLASSIC_CELLS) return undefined;
  let [rows, cols] = [0, 0];
  for (let ply = 0; ply < moves.length; ply++) {
    const move = moves[ply];
    if (!isCell(move) || move[0] > 2 || move[1] > 2) return undefined;
    rows |= move[0] << (2 * ply);
    cols |= move[1] << (2 * ply);
  }
  return RESULTS[rust.judgeClassic(rows, cols, moves.length)];
}

/** @param {string | undefined} game */
const spec = (game) => (game === undefined ? undefined : text(game, "the game"));

/**
 * The result of one game, which is tic-tac-toe unless it or `game` names another.
 * @param {Moves | GameRecord | Game} moves Also a diagram as a list of rows, or the text of a record in
 *   any format.
 * @param {string} [game]
 * @returns {Result}
 */
export function judge(moves, game) {
  const quick = game === undefined && judgeClassic(moves);
  if (quick) return quick;
  if (moves instanceof Game) return moves.result;
  const record = typeof moves === "string" ? moves : toJson(moves);
  return /** @type {Result} */ (checked(() => rust.judge(record, spec(game))));
}

/**
 * The result of each game of a file in any format, also packed. It is far quicker than a loop.
 * @param {string | Uint8Array} content
 * @param {string} [game] For the records that name none.
 * @returns {(Result | "Invalid")[]}
 */
export function judgeAll(content, game) {
  const lines = checked(() => rust.judgeAll(bytes(content, "the content"), spec(game)));
  return /** @type {(Result | "Invalid")[]} */ (lines.split("\n").slice(0, -1));
}

/**
 * Adds exactly `stones` marks of `player` that give it a line, and returns the first such board.
 * @param {string | readonly (string | readonly string[])[]} board
 * @param {string} [game]
 * @param {{stones?: number, player?: string}} [options]
 * @returns {string[] | null}
 */
export function finish(board, game = "tictactoe", options = {}) {
  const { stones = 2, player = "O" } = settings(options);
  const rows = (typeof board === "string" ? [board] : board).map((row) =>
    typeof row === "string" ? row : [...row].join(""),
  );
  const [name, side] = [text(game, "the game"), text(player, "the player")];
  const count = whole(stones, "stones", 0, 2 ** 32 - 1);
  return JSON.parse(checked(() => rust.finish(toJson(rows), name, side, count)));
}

/** A game with its moves. */
export class Game {
  #rust;

  /**
   * @param {string | GameRecord} [game] Such as "renju" or "7,7,4", or a whole record.
   * @param {Moves} [moves]
   * @param {Setup} [setup] The position before the moves.
   */
  constructor(game = "tictactoe", moves = NO_MOVES, setup = undefined) {
    if (game && typeof game === "string" && moves === NO_MOVES && !setup) {
      this.#rust = checked(() => rust.Game.empty(game));
      return;
    }
    const isRecord = typeof game === "object";
    if (isRecord && (moves !== NO_MOVES || setup)) {
      throw new TypeError("a record holds its own moves and setup");
    }
    const stranger = Object.keys(settings(setup ?? {})).find((key) => !SETUP_KEYS.includes(key));
    if (stranger) throw new TypeError(`a setup has no ${stranger}`);
    const record = isRecord ? game : { ...setup, game: text(game, "the game"), moves };
    this.#rust = checked(() => new rust.Game(toJson(record)));
  }

  /**
   * Under gravity, a move may be a column such as "d" or "4". A refused move throws `IllegalMove`
   * and changes nothing.
   * @param {MoveLike} move
   */
  play(move) {
    checked(() =>
      isCell(move) ? this.#rust.playCell(move[0], move[1]) : this.#rust.play(toJson(move)),
    );
  }

  /**
   * Takes back the last move.
   * @returns {Move}
   */
  undo() {
    const move = JSON.parse(this.#rust.undo());
    if (move === null) throw new RangeError("there is no move to take back");
    return move;
  }

  /**
   * In row-major order, without fouls unless nothing else remains.
   * @returns {Cell[]}
   */
  legalMoves() {
    const numbers = checked(() => this.#rust.legalMoves());
    const cells = new Array(numbers.length / 2);
    for (let at = 0; at < cells.length; at++) cells[at] = [numbers[2 * at], numbers[2 * at + 1]];
    return cells;
  }

  /**
   * @param {Player} player
   * @returns {Cell[]}
   */
  stones(player) {
    return JSON.parse(checked(() => this.#rust.stones(text(player, "the player"))));
  }

  /**
   * Such as "h8".
   * @param {MoveLike} cell
   * @returns {string}
   */
  name(cell) {
    return checked(() => this.#rust.name(toJson(cell)));
  }

  copy() {
    return new Game(this.toJSON());
  }

  /** @returns {string} The rules, such as "renju:15". */
  get game() {
    return this.#rust.spec();
  }

  /** @returns {[rows: number, cols: number]} */
  get shape() {
    return JSON.parse(this.#rust.shape());
  }

  /** @returns {Result} */
  get result() {
    return RESULTS[this.#rust.result()];
  }

  /** @returns {string | null} Why the game ended: "line", "full", "passes", or the name of a foul. */
  get reason() {
    return this.#rust.reason() ?? null;
  }

  /** The side to move, unless the game is over. */
  get turn() {
    return /** @type {Player | null} */ (RESULTS[this.#rust.turn()] ?? null);
  }

  /** @returns {number} The stones that the side to move still has this turn. */
  get left() {
    return this.#rust.left();
  }

  /** @returns {Move[]} */
  get moves() {
    return this.toJSON().moves;
  }

  /** @returns {Cell[] | null} The winning line. */
  get line() {
    return JSON.parse(this.#rust.line());
  }

  /** @returns {Cell[]} The cells where the side to move would lose by a foul. */
  get forbidden() {
    return JSON.parse(this.#rust.forbidden());
  }

  /** @returns {Setup & {game: string, moves: Move[]}} A record, which the constructor takes back. */
  toJSON() {
    return JSON.parse(this.#rust.record());
  }

  /** @returns {string} A diagram. */
  toString() {
    return this.#rust.text().trimEnd();
  }

  /**
   * Gives its memory back now; it cannot be used afterwards. The garbage collector does so too, but
   * only between turns of the event loop.
   */
  free() {
    this.#rust.free();
  }
}
