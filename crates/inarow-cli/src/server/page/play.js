// The players, and the engine's moves. The engine plays only after a move of the user's, or when told to.

import { ask } from "./api.js";
import { revealBoard } from "./board.js";
import { button, element, enable, onChosen, say, select, showChoice } from "./dom.js";
import { play, takeStep } from "./edits.js";
import { complain, tell } from "./messages.js";
import { proofMove } from "./proof.js";
import { settings } from "./settings.js";
import { actHere, due, mover, nextShown, note, person, show, state } from "./state.js";
import { forksTo } from "./tree.js";
import { act, follow, onRedraw } from "./updates.js";
import { LEVELS, other } from "./words.js";

/** @import { Levels } from "./document.js" */

/** In an opening the engine uses all its time, which below full strength is at most so many seconds. */
const CASUAL_OPENING = 1;

/** The level of the engine whose turn it is, or 0. */
function levelOnTurn() {
  const side = person();
  return side ? state.study.levels[side] : 0;
}

export const isEngineThinking = () => state.isLive && levelOnTurn() > 0;

const letEngineMove = () => actHere(() => show({ isLive: true }));

/** @param {string} word A move, or in an opening whatever is due. */
const enter = async (word) =>
  due() ? takeStep(await ask("act", state.line, { word })) : play(word);

/** @param {string} move */
export function playByHand(move) {
  if (isEngineThinking()) return;
  if (!levelOnTurn()) return enter(move);
  tell("It is the engine’s turn.", {
    "Let it move": letEngineMove,
    [`Play ${move} for it`]: () => actHere(() => enter(move)),
  });
}

/** @param {AbortSignal} signal */
async function think(signal) {
  const seed = Math.floor(Math.random() * 2 ** 32);
  // The time is that of a turn, which may have several stones.
  const whole = Number(settings.time) / state.view.perTurn;
  const time = due() && levelOnTurn() < LEVELS.length ? Math.min(whole, CASUAL_OPENING) : whole;
  const asked = { level: levelOnTurn(), seed, time };
  const { line } = state;
  const answer = proofMove(signal).then((proven) => proven ?? ask("move", line, asked, signal));
  await answer.catch(() => {});
  act(async () => {
    if (signal.aborted) return;
    try {
      for (const step of (await answer).steps) await takeStep(step);
    } catch (error) {
      await show({ isLive: false });
      complain(error);
    }
  });
}

/**
 * @param {Levels} levels
 * @param {boolean} [isLive]
 */
const setLevels = (levels, isLive) => note(["levels", state.number, levels], isLive);

/** @param {number} level If there was no engine, it takes the side that is not to move. */
function setOpponent(level) {
  const { A, B } = state.study.levels;
  if (A || B) return setLevels({ A: A && level, B: B && level });
  return setLevels({ A: 0, B: 0, [other(person() ?? "A")]: level }, false);
}

function swapSides() {
  const { A, B } = state.study.levels;
  return A !== B && setLevels({ A: B, B: A }, !nextShown() && !state.node.isGhost);
}

function lineUp() {
  const [{ A, B }, { sides }] = [state.study.levels, state.view];
  if (A && B) return "The engine plays both sides.";
  if (!A && !B) return "You play both sides.";
  const opener = state.view.protocol?.opener ?? "A";
  const own = A ? other(opener) : opener;
  return `You play ${sides[own]}, and the engine plays ${sides[other(own)]}.`;
}

function drawPlayers() {
  const { view, study, node, isLive } = state;
  const { A, B } = study.levels;
  say("line-up", lineUp());
  showChoice("opponent", String(A || B));
  enable("swap", A !== B);
  button("pass").hidden = Boolean(view.landings);
  enable("pass", mover());

  const isAtEnd = !nextShown() && !node.isGhost;
  const isOwnGameOver = view.result !== "Pending" && !study.base.file && !forksTo(node).length;
  button("resume").hidden = isLive || !levelOnTurn() || !isAtEnd;
  // It takes the place of Redo, so that nothing shifts with each move.
  button("stop").hidden = !isEngineThinking();
  button("redo").hidden = isEngineThinking();
  element("ended").hidden = !(isAtEnd && isOwnGameOver && view.moves.length);
}

export function wirePlay() {
  onRedraw(drawPlayers);
  follow(() => isEngineThinking() && [state.doc.id, state.number, state.key, levelOnTurn()], think);
  select("opponent").append(new Option("A person", "0"));
  for (let level = 1; level <= LEVELS.length; level += 0.5) {
    const name = LEVELS[level - 1]?.toLowerCase();
    select("opponent").append(new Option(`Engine ${level}${name ? `: ${name}` : ""}`, `${level}`));
  }
  onChosen("opponent", (level) => act(() => setOpponent(Number(level))));
  button("swap").onclick = () => act(() => Promise.resolve(swapSides()).then(revealBoard));
  button("resume").onclick = letEngineMove;
  button("stop").onclick = () => act(() => show({ isLive: false }));
  button("pass").onclick = () => actHere(() => mover() && playByHand("pass"));
}
