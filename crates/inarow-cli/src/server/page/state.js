// The position on show, and the only ways to change it.

import { ask } from "./api.js";
import { element, say } from "./dom.js";

/** @import { GameRecord, View } from "./api.js" */

/**
 * @param {string} game
 * @returns {GameRecord}
 */
export const emptyRecord = (game) => ({ game, a: [], b: [], moves: [] });

export const state = {
  /** @type {View} */
  view: {
    record: emptyRecord("freestyle:15"),
    at: 0,
    movers: [],
    rows: [],
    turn: null,
    left: 0,
    result: "Pending",
    reason: null,
    small: false,
    landings: null,
  },
  /** The engine's level for each side; 0 is a person. */
  levels: { A: 0, B: 0 },
  /** @type {View | null} The game to return to from a variation. */
  mainLine: null,
  settingUp: false,
  /** @type {Record<string, string>} The values of the cells, once they are known. */
  values: {},
};

/** @type {(() => void)[]} */
const listeners = [];
let queue = Promise.resolve();
let current = new AbortController();

/** @param {() => void} listener */
export const onChange = (listener) => listeners.push(listener);

/** A signal that is aborted when the position changes. */
export const untilChange = () => current.signal;

/** @param {unknown} error */
export function complain(error) {
  say("message", error instanceof Error ? error.message : String(error));
  // On a phone, the control that failed may be a screen away.
  element("message").scrollIntoView({ block: "nearest" });
}

/**
 * Runs actions in order, so that each of several quick clicks sees the result of the last.
 * @param {() => unknown} action
 */
export function act(action) {
  queue = queue.then(async () => void (await action())).catch(complain);
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  current.abort();
  current = new AbortController();
  Object.assign(state, { values: {} }, changes);
  say("message", "");
  for (const listener of listeners) listener();
}

/**
 * Shows a record, unless the server refuses it.
 * @param {GameRecord} record
 * @param {number} [at] After how many moves; by default all.
 * @param {Partial<typeof state>} [changes]
 */
export async function show(record, at, changes) {
  update({ ...changes, view: await ask("position", record, { at }) });
}

/**
 * @param {View} view
 * @param {number} at
 * @param {string[]} moves These replace the moves after the first `at`.
 * @returns {GameRecord}
 */
export function branch({ record }, at, moves) {
  return { ...record, recorded: undefined, moves: [...record.moves.slice(0, at), ...moves] };
}

/** @param {string} move */
export function play(move) {
  const { view } = state;
  if (view.record.moves[view.at] === move) return show(view.record, view.at + 1);
  return show(branch(view, view.at, [move]));
}

/** Takes back moves until a person is to move, since the engine would answer at once. */
export async function undo() {
  const { view, levels, mainLine } = state;
  if (view.at === 0) return;
  const byPerson = view.movers.slice(0, view.at).findLastIndex((side) => !side || !levels[side]);
  await show(branch(view, mainLine || byPerson < 0 ? view.at - 1 : byPerson, []));
}

/** The level of the engine that should move now, or 0. */
export function engineLevel() {
  const { view, levels, mainLine, settingUp } = state;
  const live = view.at === view.record.moves.length && !mainLine && !settingUp;
  return live && view.turn ? levels[view.turn] : 0;
}

export const usesMarks = () => state.view.record.game.startsWith("tictactoe");

/** @param {"A" | "B"} side */
export function sideName(side) {
  if (state.view.landings) return { A: "Red", B: "Yellow" }[side];
  return (usesMarks() ? { A: "X", B: "O" } : { A: "Black", B: "White" })[side];
}
