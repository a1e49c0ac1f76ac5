// The searches. Each runs in a worker, so the event loop goes on.

import { bytes, errorOf, settings, toJson, whole } from "./calls.js";
import { Game } from "./game.js";
import { Pool, Refused } from "./pool.js";

/** @import { Cell, Player } from "./game.js" */

/**
 * @typedef {object} Limits
 * @property {number} [time] In seconds.
 * @property {number} [nodes] Unlike a time, it gives the same result on every run.
 * @property {number} [memory] In MiB: by default 1024, and at most 2048.
 * @property {AbortSignal} [signal] Aborting stops the search, and rejects with the signal's reason.
 */

/**
 * @typedef {"win" | "draw" | "loss" | "none" | "unknown"} Value
 * @typedef {Limits & {all?: boolean, threats?: "vcf" | "vct", shortest?: boolean,
 *   distance?: boolean, proof?: boolean}} SolveOptions
 * @typedef {{turn: Player, value: Value, atLeast: Value, atMost: Value, move: Cell | null,
 *   variation: Cell[], options: {move: Cell, value: Value, distance: number | null}[],
 *   unique: boolean | null, distance: number | null, score: number | null,
 *   stoppedBy: "time" | "nodes" | "memory" | null, nodes: number, seconds: number,
 *   proof: string | null}} Solution
 * @typedef {{move: Cell, chance: number, value: Value | null, variation: Cell[]}} Line
 *   `chance` is the mover's expected points, an estimate unless `value` is proven.
 * @typedef {{turn: Player, lines: Line[], draw: number | null, depth: number, nodes: number,
 *   seconds: number, defences: Cell[] | null, unsettled: Cell[] | null}} Analysis
 * @typedef {{game: Game, turn: Player, value: Value, steps: number}} Verified
 */

/** @type {Pool} */
let pool;

/**
 * @param {() => Promise<import("./pool.js").Runner>} start
 * @param {number} cores
 */
export function useWorkers(start, cores) {
  pool = new Pool(start, cores, true);
}

/**
 * @param {string} name
 * @param {string | Uint8Array} subject
 * @param {Limits} given
 * @param {unknown[]} others
 */
async function search(name, subject, given, ...others) {
  const { signal, ...options } = settings(given);
  // JSON would turn NaN into no limit at all.
  const wrong = Object.entries(options).find(
    ([, value]) => typeof value === "number" && !(value >= 0),
  );
  if (wrong) throw new RangeError(`${wrong[0]} must be a number that is not negative`);
  try {
    return JSON.parse(
      await pool.run({ name, args: [subject, toJson(options), ...others] }, signal ?? undefined),
    );
  } catch (error) {
    throw error instanceof Refused ? errorOf(error.message) : error;
  }
}

/** @param {Game | string} game A name stands for its empty board. */
function recordOf(game) {
  if (game instanceof Game) return toJson(game);
  if (typeof game === "string") return toJson({ game, moves: [] });
  throw new TypeError("expected a Game, or the name of one");
}

/**
 * Whether the side to move wins, draws or loses. The value is "unknown" if a limit comes first.
 * With `threats`, it is "win", "none" or "unknown".
 * @param {Game | string} game
 * @param {SolveOptions} [options]
 * @returns {Promise<Solution>}
 */
export async function solve(game, options = {}) {
  return search("solve", recordOf(game), options);
}

/**
 * The best moves. With neither a time nor nodes, it takes a second.
 * @param {Game | string} game
 * @param {Limits & {lines?: number, defences?: boolean}} [options]
 * @returns {Promise<Analysis>}
 */
export async function analyse(game, options = {}) {
  return search("analyse", recordOf(game), options);
}

/**
 * Checks a certificate, and tells what it proves. The error names the first bad step.
 * @param {string | Uint8Array} proof
 * @param {Limits} [options]
 * @returns {Promise<Verified>}
 */
export async function verify(proof, options = {}) {
  const found = await search("verify", bytes(proof, "the proof"), options);
  return { ...found, game: new Game(found.game) };
}

/** A player of any game on a board up to 32 a side. */
export class Engine {
  #level;
  #seed;

  /**
   * @param {object} [options]
   * @param {number} [options.level] From 1, a beginner, to 5, the default, in halves.
   * @param {number} [options.seed] Below level 5, the same seed gives the same moves.
   */
  constructor(options = {}) {
    const { level = 5, seed = Math.floor(Math.random() * 2 ** 32) } = settings(options);
    if (typeof level !== "number" || !Number.isInteger(2 * level) || level < 1 || level > 5) {
      throw new RangeError("a level is from 1 to 5, in halves");
    }
    this.#level = level;
    this.#seed = BigInt(whole(seed, "the seed", 0, Number.MAX_SAFE_INTEGER));
  }

  /**
   * A legal move, unless the game is over. With neither a time nor nodes, it takes up to a second.
   * @param {Game | string} game
   * @param {Limits} [limits]
   * @returns {Promise<Cell | null>}
   */
  async choose(game, limits = {}) {
    return search("choose", recordOf(game), limits, this.#level, this.#seed++);
  }
}
