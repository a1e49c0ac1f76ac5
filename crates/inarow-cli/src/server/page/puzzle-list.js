// The puzzles of a document. Its games are searched one at a time, while the tab Puzzles is on show.

import { Unreachable, ask } from "./api.js";
import { studyOf } from "./archive.js";
import { keyOf, treeOf } from "./document.js";
import { settings } from "./settings.js";
import { state } from "./state.js";
import { readNote, writeNote } from "./storage.js";
import { endOf, positionsTo } from "./tree.js";
import { follow, insist, redraw } from "./updates.js";

/** @import { Doc } from "./document.js" */
/** @import { Puzzle } from "./types.js" */

/**
 * @typedef {Puzzle & {number: number, key: string}} Listed `key` is that of its position, in the
 *   game with that `number`.
 * @typedef {{seen: Listed[], waiting: Listed[], searched: number, solved: number}} PuzzleList
 *   The last that was `seen` is the one in hand. `searched` counts the games.
 */

const NOTE = "inarow.puzzles.";
/** The search pauses while so many puzzles wait. */
const MOST_WAITING = 200;

/** @type {WeakMap<Doc, PuzzleList | null>} */
const lists = new WeakMap();
/** Tells a new search from the last. */
let searches = 0;

/** That of the document on show, if it was asked for. */
export function puzzleList() {
  const { doc } = state;
  if (!lists.has(doc)) lists.set(doc, readNote("sessionStorage", NOTE + doc.id));
  return lists.get(doc) ?? undefined;
}

export const keepList = () => writeNote("sessionStorage", NOTE + state.doc.id, puzzleList());

export function startList() {
  searches++;
  lists.set(state.doc, { seen: [], waiting: [], searched: 0, solved: 0 });
  keepList();
}

export function isSearching() {
  const list = puzzleList();
  return Boolean(list && list.searched < state.doc.games && list.waiting.length < MOST_WAITING);
}

/**
 * Those of its main line. A game that cannot be shown has none.
 * @param {Doc} doc
 * @param {number} number
 * @param {AbortSignal} signal
 * @returns {Promise<Listed[]>}
 */
async function puzzlesOf(doc, number, signal) {
  const tree = treeOf(await studyOf(doc, number));
  const end = endOf(tree.root);
  const found = await ask("puzzles", tree.lineTo(end), {}, signal).catch((error) => {
    if (error instanceof Unreachable) throw error;
    return [];
  });
  const nodes = positionsTo(end);
  return found.map((it) => ({ ...it, number, key: keyOf(tree.lineTo(nodes[it.ply - 1])) }));
}

/**
 * The wins that were missed come first, and then the shorter. Among duplicates, one that was missed stays.
 * @param {PuzzleList} list
 * @param {Listed[]} found
 */
function add(list, found) {
  const patterns = new Set(list.seen.map(({ pattern }) => pattern));
  list.waiting = [...list.waiting, ...found]
    .sort((one, other) => Number(other.missed) - Number(one.missed) || one.length - other.length)
    .filter(({ pattern }) => !patterns.has(pattern) && patterns.add(pattern));
}

/** @param {AbortSignal} signal */
async function searchNext(signal) {
  const [{ doc }, list] = [state, puzzleList()];
  if (!list) return;
  const found = await puzzlesOf(doc, list.searched, signal);
  if (signal.aborted) return;
  add(list, found);
  list.searched++;
  keepList();
  redraw();
}

export function wirePuzzleList() {
  const isWanted = () => settings.tab === "puzzles" && isSearching();
  follow(
    () => isWanted() && [state.doc.id, searches, puzzleList()?.searched],
    (signal) => insist(() => searchNext(signal), signal),
  );
}
