// An opening protocol: what is due, and what the other has just chosen.

import { addHints } from "./board.js";
import { element, fill, make, say } from "./dom.js";
import { isEngineThinking, playByHand } from "./play.js";
import { actHere, due, state } from "./state.js";
import { onRedraw } from "./updates.js";
import { sentence } from "./words.js";

/** @import { Hint } from "./board.js" */
/** @import { Side } from "./types.js" */

/** With more numbers to choose from, they are a list. */
const MOST_BUTTONS = 8;

/** @param {Side} person */
function nameOf(person) {
  const { A, B } = state.study.levels;
  if (Boolean(A) !== Boolean(B)) return state.study.levels[person] ? "The engine" : "You";
  return person === "A" ? "The opener" : "The second player";
}

/** The choices of whoever acted last, for as long as nobody else has acted. */
function news() {
  const steps = state.node.isGhost ? [] : (state.view.protocol?.steps ?? []);
  const person = steps.at(-1)?.person;
  const latest = steps.slice(steps.findLastIndex((step) => step.person !== person) + 1);
  const told = latest.flatMap(({ told, isOffer }) => (told && !isOffer ? told : []));
  return person && told.length ? `${nameOf(person)} ${told.join(", and ")}. ` : "";
}

/** @param {{label: string, word: string}[]} buttons */
function controls(buttons) {
  const choose = (/** @type {string} */ word) => actHere(() => playByHand(word));
  if (buttons.length <= MOST_BUTTONS) {
    return buttons.map(({ label, word }) => make("button", { onclick: () => choose(word) }, label));
  }
  const options = buttons.map(({ label, word }) => new Option(label, word));
  const list = make("select", { ariaLabel: "The number of offers" }, ...options);
  return [list, make("button", { onclick: () => choose(list.value) }, "Name it")];
}

function drawOpening() {
  const [asked, person] = [isEngineThinking() ? null : due(), state.view.protocol?.person];
  const name = person ? nameOf(person) : "";
  const prompt = asked && (name === "You" ? sentence(asked.prompt) : `${name}: ${asked.prompt}.`);
  const [text, buttons] = [news() + (prompt ?? ""), asked?.buttons ?? []];
  element("decision").hidden = !text;
  say("due", text.trim());
  fill("choices", buttons, () => controls(buttons));
}

/** @returns {Hint[]} The offers, or else the empty cells where the next stone must not go. */
function hints() {
  const { cells = [], offers = [] } = due() ?? {};
  const offered = offers.map((cell) => ({ cell, look: "offer", text: "5", label: "offered" }));
  if (offers.length) return offered;
  const empty = state.view.rows.flat().flatMap(({ stone, name }) => (stone ? [] : name));
  const barred = cells.length ? empty.filter((name) => !cells.includes(name)) : [];
  return barred.map((cell) => ({ cell, look: "barred", label: "not allowed now" }));
}

export function wireOpening() {
  onRedraw(drawOpening);
  addHints(hints);
}
