// A proof that was opened: its moves, and how long each defence holds out.

import { askArchive } from "./archive.js";
import { addHints, revealBoard } from "./board.js";
import { shownTab } from "./controls.js";
import { element, fill, make, oneTabStop, say } from "./dom.js";
import { play } from "./edits.js";
import { actHere, mover, state } from "./state.js";
import { lookup, onRedraw } from "./updates.js";
import { counted, other, sentence } from "./words.js";

/** @import { Hint } from "./board.js" */
/** @import { Advice, Proof } from "./types.js" */

/** The longest defences get a number on the board, but no more than these unless they are equal. */
const MOST_HINTS = 24;

const advice = lookup(
  () => shownTab() === "proof" && mover() && [state.doc.archive?.id, state.key],
  async (signal, /** @type {(found: Advice) => void} */ report) =>
    report(await askArchive(state.doc, "proof", state.line, {}, signal)),
);

/**
 * The proof's move as the engine would give it, if the document is a proof that has one here.
 * @param {AbortSignal} signal
 */
export async function proofMove(signal) {
  const [{ doc, line }, person] = [state, mover()];
  if (!doc.archive?.proof || !person) return undefined;
  const { move } = await askArchive(doc, "proof", line, {}, signal);
  return move ? { steps: [{ person, move }] } : undefined;
}

/** The defences of each length, longest first. */
function groups() {
  const defences = advice.found?.defences ?? [];
  return [...new Set(defences.map(({ length }) => length))].map((length) => ({
    length,
    moves: defences.filter((it) => it.length === length).map(({ move }) => move),
  }));
}

/** @returns {Hint[]} */
function hints() {
  const { move } = advice.found ?? {};
  if (move) return [{ cell: move, look: "best", text: "✓", label: "the proof’s move" }];
  let count = 0;
  const shown = groups().filter(
    ({ moves }, rank) => (count += moves.length) <= MOST_HINTS || !rank,
  );
  return shown.flatMap(({ length, moves }, rank) =>
    moves.map((cell) => ({
      cell,
      look: rank ? "good" : "best",
      text: String(length),
      label: `loses within ${counted(length, "move")}`,
    })),
  );
}

/** @param {Proof} proof */
function promise({ winner, sides, isVerified }) {
  const names = state.view.sides;
  const stealing = ` It plays only ${names.B}: the draw of ${names.A} rests on strategy stealing, which names no move.`;
  const claim = winner ? `${names[winner]} wins.` : `A draw.${sides.includes("A") ? "" : stealing}`;
  const trust = "The proof is too large to check here, and is taken at its word.";
  return `${claim} ${isVerified ? "The proof has been checked." : trust}`;
}

/** @param {Proof} proof */
function verdict({ winner }) {
  const [side, { sides }] = [mover(), state.view];
  if (!side || !advice.found) return advice.isBusy ? "Following the proof…" : "";
  const { uncovered, move, length } = advice.found;
  if (uncovered) return `${sentence(uncovered)} Step back to follow the proof again.`;
  if (move && length)
    return `${sides[side]} plays ${move}, and wins within ${counted(length, "move")}.`;
  if (move) return `${sides[side]} plays ${move}, and does not lose.`;
  if (!winner) return `Try any move. ${sides[other(side)]} does not lose.`;
  return `Try any defence. By this proof, ${sides[winner]} then wins within so many moves:`;
}

/** @param {{length: number, moves: string[]}} group */
function row({ length, moves }) {
  const { key } = state;
  const choice = (/** @type {string} */ move) => {
    const tryIt = () => key === state.key && play(move)?.then(revealBoard);
    return make("button", { className: "link", onclick: () => actHere(tryIt) }, move);
  };
  const title = make("b", { className: "count" }, String(length));
  return oneTabStop(make("li", { className: "links" }, title, ...moves.map(choice)));
}

function drawProof() {
  const proof = state.doc.archive?.proof;
  if (!proof) return;
  say("promise", promise(proof));
  say("proof-verdict", verdict(proof));
  element("proof-panel").ariaBusy = String(advice.isBusy);
  fill("proof-defences", [state.key, advice.found], () => groups().map(row));
}

export function wireProof() {
  addHints(hints);
  onRedraw(drawProof);
}
