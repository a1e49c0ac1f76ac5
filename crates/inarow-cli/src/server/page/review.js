// The review of the line on show. It is looked up by that line's moves, so it fits no other.

import { ask } from "./api.js";
import { addHints, revealBoard } from "./board.js";
import { keyOf } from "./document.js";
import { button, element, enable, fill, make, markCurrent, say } from "./dom.js";
import { graph } from "./graph.js";
import { look } from "./looking.js";
import { tell } from "./messages.js";
import { remember, settings } from "./settings.js";
import { goTo, onShow, show, state } from "./state.js";
import { plyOf, positionsTo } from "./tree.js";
import { act, follow, onRedraw, redraw } from "./updates.js";
import { counted, other } from "./words.js";

/** @import { Hint } from "./board.js" */
/** @import { TreeNode } from "./tree.js" */
/** @import { Fault, Review, Side } from "./types.js" */

/** @type {Record<string, string>} */
const FAULTS = {
  "win-to-loss": "turned a win into a loss",
  "missed-win": "missed a win",
  "allowed-win": "allowed a win",
  doubt: "lost ground",
};

/** The key of the line whose review is under way. */
let asked = "";

/** The line on show, with the protocol by which its file says that it was opened. */
function line() {
  const own = state.tree.lineTo(state.tip);
  const [protocol, choices] = state.study.base.opened ?? [];
  return protocol ? { ...own, protocol, choices } : own;
}

const review = () => state.doc.reviews.get(keyOf(line()));
const nodeAfter = (/** @type {number} */ moves) => positionsTo(state.tip)[moves];

/** @param {Fault} fault */
const described = (fault) => ({
  ...fault,
  sign: fault.kind === "doubt" ? "?!" : "??",
  look: fault.proven ? "mistake" : "doubt",
  text: FAULTS[fault.kind],
});

export function faultsByNode() {
  const nodes = positionsTo(state.tip);
  return new Map(review()?.faults.map((fault) => [nodes[fault.ply], described(fault)]));
}

/**
 * An action of the review on show.
 * @param {() => Promise<unknown>} action
 */
function actOnReview(action) {
  const meant = review();
  act(() => meant === review() && action().then(revealBoard));
}

const showPly = (/** @type {number} */ ply) => actOnReview(() => goTo(nodeAfter(ply)));

/**
 * A button that shows a line after so many moves of the game.
 * @param {string} text
 * @param {number} ply
 * @param {string[]} moves
 * @param {Side} [winner]
 */
function lineButton(text, ply, moves, winner) {
  const onclick = () => actOnReview(() => look(nodeAfter(ply), moves, { winner }));
  return make("button", { className: "link", onclick }, text);
}

/**
 * Under gravity a move goes by its column, as in the sentence on where the game turned.
 * @param {string} move
 */
function nameOf(move) {
  const { landings, rows } = state.view;
  const col = rows.flat().findIndex(({ name }) => name === move) % rows[0].length;
  return landings && col >= 0 ? `column ${col + 1}` : move;
}

/** @param {[TreeNode, ReturnType<typeof described>]} entry */
function faultItem([{ move = "", mover = "A" }, fault]) {
  const { ply, kind, proven, better, variation, branchPoint, sign, look, text } = fault;
  const isWin = kind !== "doubt" && variation.length > 0;
  const links = [];
  if (branchPoint < ply && variation.length) {
    const winner = isWin ? mover : undefined;
    links.push(lineButton(`Better: ${nameOf(variation[0])}`, branchPoint, variation, winner));
  } else if (better.length) {
    links.push(lineButton(`Better: ${nameOf(better[0])}`, ply - 1, better.slice(0, 1)));
  }
  if (branchPoint >= ply && isWin) {
    links.push(lineButton("The win", branchPoint, variation, other(mover)));
  }
  const title = `${ply}. ${nameOf(move)}${sign} ${state.view.sides[mover]} ${text}`;
  return make(
    "li",
    { className: look },
    make("small", { className: "badge" }, proven ? "Proven" : "Estimate"),
    make("button", { onclick: () => showPly(ply) }, title),
    make("span", {}, ...links),
  );
}

/** @param {Review} found */
function headline({ turned, turningPoint, faults, unresolved }) {
  if (turned && turningPoint)
    return [make("button", { onclick: () => showPly(turned) }, turningPoint)];
  // Reviews of version 1 do not say where the game turned.
  if (faults.length) return turned === null ? [make("span", {}, "No one move decided it.")] : [];
  const judged = unresolved.length ? " among the moves that were judged" : "";
  return [make("span", {}, `No mistake was found${judged}.`)];
}

/** @param {Review} found */
function summary({ winner, wonFrom, win, unresolved, opening }) {
  /** @type {HTMLElement[]} */
  const parts = opening ? [make("span", {}, opening)] : [];
  if (winner && wonFrom) {
    parts.push(
      make("span", {}, `${state.view.sides[winner]}’s win is proven from move ${wonFrom}.`),
    );
    if (win?.length) parts.push(lineButton("The winning line", wonFrom - 1, win, winner));
  }
  const late = `Time ran out on ${counted(unresolved.length, "move")}.`;
  if (unresolved.length) parts.push(make("span", { title: unresolved.join(", ") }, late));
  return parts;
}

function drawReview() {
  const found = review();
  say("review", asked ? "Stop the review" : "Review the game");
  say("reviewing", asked ? "Reviewing…" : "");
  enable("review", plyOf(state.tip));
  element("reviewed").hidden = !found;
  if (!found) return;

  const subject = [keyOf(line()), found];
  const shown = positionsTo(state.tip).indexOf(state.node);
  const dots = found.faults.map(described);
  fill("turning", subject, () => headline(found));
  fill("graph", [subject, shown], () => [graph(found.chances, dots, shown, showPly)]);
  say("graph-title", `${state.view.sides.A}’s chances, move by move`);
  fill("verdict", subject, () => summary(found));
  fill("mistakes", subject, () => [...faultsByNode()].map(faultItem));
  const row = found.faults.findIndex(({ ply }) => ply === shown);
  markCurrent(element("mistakes"), element("mistakes").children[row], "ariaCurrent");
}

/** @returns {Hint[]} */
function hints() {
  const { move = "" } = state.node;
  const fault = faultsByNode().get(state.node);
  if (!fault) return [];
  // The ring stays where another source's text covers this one's.
  const marks = fault.better.slice(0, 3).flatMap((cell) => [
    { cell, look: "better", text: `${fault.ply}!`, label: `better than ${move}` },
    { cell, look: "advised" },
  ]);
  const label = fault.proven ? fault.text : `${fault.text}, by estimate`;
  return [{ cell: move, look: fault.look, label }, ...marks];
}

/** @param {AbortSignal} signal */
async function run(signal) {
  const [key, { node }] = [asked, state];
  const answer = ask("review", line(), { time: settings.time }, signal);
  await answer.catch(() => {});
  act(async () => {
    if (signal.aborted) return;
    asked = "";
    redraw();
    const found = await answer;
    // Whoever has waited is shown the move where the game turned.
    const turned = node === state.node && found.turned && nodeAfter(found.turned);
    await show(turned ? { node: turned, isLive: false } : {}, {
      entries: [["review", key, found]],
    });
    if (settings.tab !== "analyse") {
      return tell(found.turningPoint ?? "The review is ready, under Analyse.");
    }
    revealReview();
    // A phone has no room for both, and the sentence is about the board.
    if (turned && found.turningPoint && element("board").getBoundingClientRect().top < 0) {
      revealBoard();
      tell(found.turningPoint, { "See the review": revealReview });
    }
  });
}

const revealReview = () => element("turning").scrollIntoView({ block: "nearest" });

function toggle() {
  asked = !asked && plyOf(state.tip) ? keyOf(line()) : "";
  remember({ tab: "analyse" });
  redraw();
}

export function wireReview() {
  onShow(() => {
    if (!asked || asked === keyOf(line())) return;
    asked = "";
    tell("Review stopped, as other moves are on show.");
  });
  onRedraw(drawReview);
  addHints(hints);
  follow(() => asked, run);
  button("review").onclick = () => act(toggle);
  button("review-ended").onclick = () => act(() => asked || toggle());
}
