// Solving puzzles. The page defends, accepts any move that wins as soon, and refutes the others. All
// those moves are only looked at.

import { ask } from "./api.js";
import { hideHintsWhile, revealBoard } from "./board.js";
import { shownTab } from "./controls.js";
import { keyOf } from "./document.js";
import { button, element, enable, say } from "./dom.js";
import { look } from "./looking.js";
import { tell } from "./messages.js";
import { isSearching, keepList, puzzleList, startList, wirePuzzleList } from "./puzzle-list.js";
import { remember } from "./settings.js";
import { showGame, state } from "./state.js";
import { endOf, positionsTo } from "./tree.js";
import { act, follow, onRedraw, redraw } from "./updates.js";
import { counted, other, players } from "./words.js";

/** @import { Listed } from "./puzzle-list.js" */
/** @import { TreeNode } from "./tree.js" */
/** @import { Side } from "./types.js" */

/**
 * @typedef {{puzzle: Listed, start: TreeNode, winner: Side, sound: string[], moves: string[],
 *   left: number, node: TreeNode, stage: "open" | "wrong" | "ended", feedback: string,
 *   hasSlipped: boolean}} Attempt
 *   `moves` lead from `start` to `node`. They begin with the `sound` turns and their defences, after
 *   which the winner has so many `left`.
 */

/** The seconds for a defence. The puzzle's proof took far less. */
const REPLY_TIME = 30;

/** @type {Attempt | undefined} */
let attempt;

const puzzleInHand = () => puzzleList()?.seen.at(-1);
const current = () => (attempt?.puzzle === puzzleInHand() ? attempt : undefined);

export const isTraining = () => shownTab() === "puzzles" && Boolean(puzzleInHand());

/** Shows the puzzle in hand from its start. */
async function begin() {
  const puzzle = puzzleInHand();
  if (!puzzle) return;
  await showGame(state.doc, puzzle.number, (tree) => ({
    node: positionsTo(endOf(tree.root))[puzzle.ply - 1],
  }));
  const { node, view, line } = state;
  if (keyOf(line) !== puzzle.key || !view.turn) {
    attempt = undefined;
    throw new Error("This puzzle’s game has changed. Use Find puzzles again, under Analyse.");
  }
  attempt = {
    puzzle,
    start: node,
    winner: view.turn,
    sound: [],
    moves: [],
    left: puzzle.length,
    node,
    stage: "open",
    feedback: "Find the only move that wins so soon.",
    hasSlipped: current()?.hasSlipped ?? false,
  };
  redraw();
  revealBoard();
}

function next() {
  const list = puzzleList();
  if (!list?.waiting.length) return;
  list.seen.push(...list.waiting.splice(0, 1));
  keepList();
  return begin();
}

/**
 * @param {Attempt} attempt
 * @param {string[]} moves
 * @param {Partial<Attempt>} changes
 */
async function advance(attempt, moves, changes) {
  await look(attempt.start, moves, { shown: moves.length });
  Object.assign(attempt, { moves, node: state.node }, changes);
  redraw();
}

/** Takes back a wrong move, and otherwise starts afresh. */
async function retry() {
  const { stage, sound = [], left } = current() ?? {};
  await begin();
  if (!attempt || stage !== "wrong" || !sound.length) return;
  await advance(attempt, sound, { sound, left, feedback: toGo(left ?? 0) });
}

async function giveUp() {
  await begin();
  if (!attempt) return;
  const { solution } = attempt.puzzle;
  const feedback = `The solution: ${solution.join(" ")}.`;
  await advance(attempt, solution, { stage: "ended", feedback, hasSlipped: true });
}

/** @param {number} count */
const turns = (count) => counted(count, state.view.perTurn > 1 ? "turn" : "move");

/** @param {number} left */
const toGo = (left) => `Win in ${turns(left)}.`;

/** @param {Attempt} attempt Its game is over. */
function conclude(attempt) {
  const { result, reason } = state.view;
  const list = puzzleList();
  if (result !== attempt.winner) {
    const fault = result === "Draw" ? "only draws" : `is forbidden: ${reason?.replace("-", " ")}`;
    const feedback = `No: ${attempt.moves.at(-1)} ${fault}.`;
    Object.assign(attempt, { stage: "wrong", feedback, hasSlipped: true });
  } else {
    if (list && !attempt.hasSlipped) list.solved++;
    // A second time does not count.
    Object.assign(attempt, { stage: "ended", feedback: "Solved!", hasSlipped: true });
    keepList();
  }
  redraw();
}

/** @param {Attempt} attempt The winner has played a whole turn. */
async function defend(attempt) {
  const [{ sides }, left] = [state.view, attempt.left - 1];
  const tried = attempt.moves.slice(attempt.sound.length).join(" and ");
  // This stands if no answer comes.
  Object.assign(attempt, { stage: "wrong", feedback: `Checking ${tried}…` });
  redraw();
  const reply = await ask("reply", state.line, { left, time: REPLY_TIME }).catch((error) => {
    attempt.feedback = `Could not check ${tried}.`;
    redraw();
    throw error;
  });

  const moves = [...attempt.moves, ...reply.moves];
  const answer = `${sides[other(attempt.winner)]} answers ${reply.moves.join(" and ")}`;
  if (reply.verdict === "unknown") {
    return advance(attempt, moves, { feedback: `Could not judge ${tried} in time. Try another.` });
  }
  if (reply.verdict === "loses") {
    const feedback = `Right. ${answer}. ${toGo(left)}`;
    await advance(attempt, moves, { stage: "open", sound: moves, left, feedback });
    return state.view.turn ? undefined : conclude(attempt);
  }
  await advance(attempt, moves, { hasSlipped: true });
  const { turn, result } = state.view;
  const lack = left ? `there is no win in ${turns(left)}` : "there is no move left to win with";
  const outcome = turn ? lack : result === "Draw" ? "the game is drawn" : "wins";
  attempt.feedback = `Not ${tried}. ${answer}, and ${outcome}.`;
  redraw();
}

/** @param {string} move */
export async function tryMove(move) {
  const attempt = current();
  if (attempt?.stage !== "open" || attempt.node !== state.node) {
    return tell("Choose Try again or Next puzzle, or another tab to play freely.");
  }
  await advance(attempt, [...attempt.moves, move], {});
  if (!state.view.turn) conclude(attempt);
  else if (state.view.turn !== attempt.winner) await defend(attempt);
}

/** Where the puzzle is from. What was played would give it away, so that comes at the end. */
function origin() {
  const { puzzle, stage } = current() ?? {};
  if (!puzzle || stage !== "ended") return "";
  const game = players(state.study.base.tags) || `game ${puzzle.number + 1}`;
  const miss = puzzle.missed ? ` The player missed it, and played ${puzzle.played.join(" ")}.` : "";
  return `From ${game}, move ${puzzle.ply}.${miss}`;
}

function progress() {
  const { searched = 0, seen = [], waiting = [] } = puzzleList() ?? {};
  if (isSearching()) return `Searching game ${searched + 1} of ${state.doc.games}…`;
  if (waiting.length) return "";
  if (seen.length) return "This is the last puzzle.";
  return "No puzzle was found. It takes a forced win in 2 to 7 moves with only one first move.";
}

function drawTrainer() {
  const [list, attempt] = [puzzleList(), current()];
  const main = element("main");
  if (isTraining()) main.dataset.training = attempt?.stage ?? "open";
  else delete main.dataset.training;
  if (!list) return;

  const { seen, waiting, solved } = list;
  const count = `${seen.length} of ${seen.length + waiting.length} · ${solved} solved at first try`;
  say("task", puzzleInHand()?.task ?? "");
  say("puzzle-count", seen.length ? count : "");
  say("feedback", attempt?.feedback ?? "");
  say("puzzle-origin", origin());
  say("puzzle-search", progress());
  element("feedback").className = attempt?.stage ?? "";
  element("puzzle-buttons").hidden = !seen.length;
  enable("next-puzzle", waiting.length);
  button("retry").classList.toggle("primary", attempt?.stage === "wrong");
  button("next-puzzle").classList.toggle("primary", attempt?.stage === "ended");
}

export function wireTrainer() {
  wirePuzzleList();
  hideHintsWhile(isTraining);
  onRedraw(drawTrainer);
  // The first puzzle comes as soon as it is found, and the one in hand on each return to the tab.
  const hasPuzzle = () => Boolean(puzzleInHand() ?? puzzleList()?.waiting[0]);
  const resume = () => (puzzleInHand() ? current()?.node === state.node || begin() : next());
  follow(
    () => shownTab() === "puzzles" && hasPuzzle() && state.doc.id,
    async (signal) => act(() => signal.aborted || resume()),
  );
  button("find-puzzles").onclick = () =>
    act(() => {
      startList();
      remember({ tab: "puzzles" });
      redraw();
    });
  button("retry").onclick = () => act(retry);
  button("give-up").onclick = () => act(giveUp);
  button("next-puzzle").onclick = () => act(next);
}
