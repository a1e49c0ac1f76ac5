// The searches: the engine's moves, the cells' values, forced wins and reviews.

import { ask } from "./api.js";
import { drawBoard } from "./board.js";
import { button, element, input, make, say, select } from "./dom.js";
import {
  act,
  branch,
  complain,
  engineLevel,
  onChange,
  play,
  show,
  sideName,
  state,
  untilChange,
  update,
} from "./state.js";

/** @import { Cell, Mistake, View } from "./api.js" */

/** @type {Record<string, string>} */
const FINDINGS = {
  vcf: "wins by continuous fours",
  vct: "wins by continuous threats",
  exact: "wins with best play",
  draw: "has no forced win: best play draws",
  loss: "has no forced win, and loses against best play",
  none: "has no win by continuous threats",
  unknown: "has no forced win that could be found in this time",
};

/** The search that the user asked for, and the game that the findings are about. */
let asked = new AbortController();
let subject = "";

const time = () => select("time").value;

/** Starts the search that each new position needs, if any. */
async function follow() {
  const { record, at, small, turn } = state.view;
  const [signal, level] = [untilChange(), engineLevel()];
  try {
    if (level) {
      const seed = Math.floor(Math.random() * 2 ** 32);
      const { move } = await ask("move", record, { level, seed, time: time() }, signal);
      act(() => move && !signal.aborted && play(move));
    } else if (input("values").checked && small && turn) {
      state.values = (await ask("values", record, { at, time: time() }, signal)).values;
      drawBoard();
    }
  } catch (error) {
    if (!signal.aborted) complain(error);
  }
}

/**
 * @param {string} doing
 * @param {(signal: AbortSignal) => Promise<void>} search
 */
async function inquire(doing, search) {
  asked.abort();
  const mine = (asked = new AbortController());
  say("finding", doing);
  element("mistakes").replaceChildren();
  button("stop").hidden = false;
  try {
    await search(mine.signal);
  } catch (error) {
    if (asked === mine) say("finding", "");
    if (!mine.signal.aborted) complain(error);
  }
  if (asked === mine) button("stop").hidden = true;
}

/**
 * Shows the first move of a variation, which the user can then step through.
 * @param {View} from
 * @param {number} at
 * @param {string[]} variation
 */
function enter(from, at, variation) {
  return show(branch(from, at, variation), at + 1, { mainLine: state.mainLine ?? state.view });
}

/** @param {AbortSignal} signal */
async function findWin(signal) {
  const { view } = state;
  if (!view.turn) return;
  const found = await ask("win", view.record, { at: view.at, time: time() }, signal);
  const wins = found.value === "win";
  const when = view.at ? `After move ${view.at}, ` : "";
  const line = wins ? `: ${found.variation.join(" ")}. Step through it with ‹ and ›.` : ".";
  say(
    "finding",
    `${when}${sideName(view.turn)} ${FINDINGS[wins ? found.search : found.value]}${line}`,
  );
  if (wins) act(() => !signal.aborted && enter(view, view.at, found.variation));
}

/** @param {AbortSignal} signal */
async function review(signal) {
  const view = state.mainLine ?? state.view;
  const { mistakes, winner, won_from, unresolved } = await ask(
    "review",
    view.record,
    { time: time() },
    signal,
  );
  const notes = [
    winner && won_from && `${sideName(winner)}’s win is proven from move ${won_from}.`,
    mistakes.length ? "Choose a mistake to see the win." : "No mistake was found.",
    unresolved.length && `Moves that time ran out on: ${unresolved.join(", ")}.`,
  ];
  say("finding", notes.filter(Boolean).join(" "));
  const name = (/** @type {Cell} */ [row, col]) => view.rows[row][col].name;
  const item = (/** @type {Mistake} */ { ply, player, kind, played, variation }) => {
    const missed = kind === "missed-win";
    const onclick = () => act(() => enter(view, missed ? ply - 1 : ply, variation.map(name)));
    const move = played === "pass" ? played : name(played);
    const text = `${ply}. ${move}: ${sideName(player)} ${missed ? "missed" : "allowed"} a win`;
    return make("li", {}, make("button", { onclick }, text));
  };
  element("mistakes").replaceChildren(...mistakes.map(item));
}

function dropStaleFindings() {
  const game = JSON.stringify((state.mainLine ?? state.view).record);
  if (game === subject) return;
  subject = game;
  asked.abort();
  say("finding", "");
  element("mistakes").replaceChildren();
}

export function wireAnalysis() {
  onChange(dropStaleFindings);
  onChange(follow);
  button("win").onclick = () => act(() => void inquire("Searching…", findWin));
  button("review").onclick = () => act(() => void inquire("Reviewing…", review));
  button("stop").onclick = () => asked.abort();
  button("leave").onclick = () =>
    act(() => update({ view: state.mainLine ?? state.view, mainLine: null }));
  button("keep").onclick = () => act(() => update({ mainLine: null }));
  input("values").onchange = select("time").onchange = () => act(() => update({}));
}
