// A document is an opened file or a new game, with all that was done to it. It is a log that only
// grows, Undo included, so each earlier state of it is a prefix. All else here follows from the log.

import { Tree } from "./tree.js";

/** @import { Edit } from "./tree.js" */
/** @import { Base, Line, Replies, Review, Side } from "./types.js" */

/**
 * @typedef {{name: string, edits: Edit[], from: number, to: number, side?: Side}} Change
 *   One step of Undo. `from` and `to` are the nodes on show before and after it. A move of the
 *   game, or a choice of its opening, has the `side` of its person.
 * @typedef {Record<Side, number>} Levels The engine's level for each side, or 0 for a person. A side
 *   is the one held at the start, before any swap.
 * @typedef {{base: Base, changes: Change[], done: number, levels: Levels,
 *   isSettingUp: boolean}} Study
 *   One game of a document. Changes beyond the first `done` are undone.
 * @typedef {{name: string, bytes: ArrayBuffer}} Files The bytes start with a list of the files.
 * @typedef {{board: string, pasted?: boolean, game?: string, encoding?: string}} Reading
 * @typedef {Replies["open"] & {reading: Reading}} Archive What the files hold, if read so.
 */

/**
 * Browsers keep these, so their meaning must not change. A game is known by its number in the
 * files. Its `base` comes before its first change, as a later reader may number the nodes otherwise.
 * @typedef {["files", Files] | ["archive", Archive] | ["review", line: string, Review]
 *   | ["base", game: number, Base] | ["levels", game: number, Levels]
 *   | ["setting-up", game: number, boolean] | ["change", game: number, Change]
 *   | ["more", game: number, Edit] | ["done", game: number, done: number]} Entry
 */

export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(6)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

/**
 * Whether an entry may hide work that came before it, as a move or a review cannot.
 * @param {Entry} entry
 */
export const mayTakeAway = (entry) =>
  entry[0] === "done" || entry[0] === "more" || (entry[0] === "change" && !entry[2].side);

export class Doc {
  id = newId();
  /** @type {Entry[]} */
  log = [];
  /** How much of the log this browser has stored. */
  stored = 0;
  /** Whether it holds any work of the user's. */
  isChanged = false;

  /** @type {Files | undefined} */
  files;
  /** @type {Archive | undefined} */
  archive;
  /** @type {Map<number, Study>} Of the files' games, only those that the user has worked on. */
  studies = new Map();
  /** @type {Map<string, Review>} By the key of the line that was reviewed. */
  reviews = new Map();
  /** The game that was changed last. */
  latest = 0;

  /** @param {Entry[]} entries */
  constructor(entries) {
    for (const entry of entries) this.#take(entry);
  }

  /** @param {Entry[]} entries */
  append(entries) {
    for (const entry of entries) this.#take(entry);
    this.isChanged ||= entries.some(([kind]) => kind === "change" || kind === "review");
  }

  /** @param {Entry} entry */
  #take(entry) {
    this.log.push(entry);
    if (entry[0] === "files") this.files = entry[1];
    else if (entry[0] === "archive") this.archive = entry[1];
    else if (entry[0] === "review") this.reviews.set(entry[1], entry[2]);
    else if (entry[0] === "base") {
      const study = this.studies.get(entry[1]) ?? newStudy(entry[2]);
      this.studies.set(entry[1], Object.assign(study, { base: entry[2] }));
    } else {
      const study = /** @type {Study} */ (this.studies.get((this.latest = entry[1])));
      if (entry[0] === "levels") study.levels = entry[2];
      else if (entry[0] === "setting-up") study.isSettingUp = entry[2];
      else if (entry[0] === "done") study.done = entry[2];
      else if (entry[0] === "more") study.changes[study.done - 1].edits.push(entry[2]);
      else
        study.changes.splice(study.done++, Infinity, { ...entry[2], edits: [...entry[2].edits] });
    }
  }

  get games() {
    return this.archive?.games ?? 1;
  }

  /** An empty board, which its address describes whole. */
  get isBlank() {
    const { base, changes = [], isSettingUp } = this.studies.get(0) ?? {};
    const hasContent = base?.nodes.length !== 1 || Object.values(base.nodes[0]).some(Boolean);
    return !(this.files || changes.length || isSettingUp || hasContent);
  }
}

/**
 * @param {Base} base
 * @returns {Study}
 */
export const newStudy = (base) => ({
  base,
  changes: [],
  done: 0,
  levels: { A: 0, B: 0 },
  isSettingUp: false,
});

/**
 * @param {string} game
 * @returns {Base}
 */
export const emptyBase = (game) => ({ game, nodes: [{ parent: 0 }], tags: {} });

/**
 * A document of one game.
 * @param {Base} base
 * @param {Partial<Study>} [rest]
 */
export function docOf(base, { changes = [], done = changes.length, levels, isSettingUp } = {}) {
  return new Doc([
    ["base", 0, base],
    ...changes.map((change) => /** @type {Entry} */ (["change", 0, change])),
    ["done", 0, done],
    ["levels", 0, levels ?? { A: 0, B: 0 }],
    ["setting-up", 0, Boolean(isSettingUp)],
  ]);
}

/** @param {Pick<Study, "base" | "changes" | "done">} study */
export function treeOf({ base, changes, done }) {
  const tree = new Tree(base);
  for (const { edits } of changes.slice(0, done)) edits.forEach((edit) => tree.apply(edit));
  return tree;
}

/**
 * What results are looked up by.
 * @param {Line} line
 */
export const keyOf = ({ game, setup, moves, protocol, choices }) =>
  JSON.stringify([
    game,
    setup && [setup.a, setup.b, setup.turn, setup.left],
    moves,
    ...(protocol ? [protocol, choices] : []),
  ]);
