// The changes that the user can make to the tree. None alters the game unless it says so.

import { change } from "./changes.js";
import { isRecord, mover, person, state } from "./state.js";
import { anchorOf, branchesOf, endOf, findMove, forksTo, isEndMark } from "./tree.js";
import { pathTo, plyOf } from "./tree.js";

/** @import { Editor } from "./changes.js" */
/** @import { TreeNode } from "./tree.js" */
/** @import { Fields, Side, Step } from "./types.js" */

/**
 * Finds a move after `node`, or adds it. At the end of the game it starts a variation.
 * @param {Editor} edit
 * @param {TreeNode} node
 * @param {Fields} fields
 */
function branch(edit, node, { move = "", mover, proven }) {
  const known = findMove(node, move);
  if (known) return proven && !known.proven ? edit(["set", known.id, { proven }]) : known;
  if (!node.children.length && !forksTo(node).length) edit(["add", node.id, 0, {}]);
  return edit(["add", node.id, node.children.length, { move, mover, proven }]);
}

/**
 * The node, or for a ghost that of the tree, which gets the moves that lead there.
 * @param {Editor} edit
 * @param {TreeNode} node
 */
function inTree(edit, node) {
  const ghosts = pathTo(node).filter(({ isGhost }) => isGhost);
  return ghosts.reduce((parent, ghost) => branch(edit, parent, ghost), anchorOf(node));
}

/**
 * Removes the end marks below `node` that end no line.
 * @param {Editor} edit
 * @param {TreeNode} node
 */
function tidy(edit, node) {
  const candidates = node.children.slice(branchesOf(node).length ? 1 : 0);
  for (const { id } of candidates.filter(isEndMark)) edit(["remove", id]);
}

/**
 * Lengthens the game by `move`. What was analysed after it stays, as a variation.
 * @param {Editor} edit
 * @param {TreeNode} end
 * @param {string} move
 * @param {Side} mover
 */
function lengthen(edit, end, move, mover) {
  const known = end.children.find((child) => child.move === move);
  const played = edit(known ? ["place", known.id, 0] : ["add", end.id, 0, { move, mover }]);
  if (played.children.length && !isEndMark(played.children[0])) edit(["add", played.id, 0, {}]);
  tidy(edit, end);
  return played;
}

/** @param {string} move */
export function play(move) {
  const { study, tree, node } = state;
  const side = mover();
  if (!side) return;
  const isGameMove = node === endOf(tree.root) && !isRecord(study.base);
  const add = (/** @type {Editor} */ edit) =>
    isGameMove
      ? lengthen(edit, node, move, side)
      : branch(edit, inTree(edit, node), { move, mover: side });
  return change(`move ${plyOf(node) + 1}, ${move}`, add, { side: person() ?? side });
}

/** @param {Step} step */
export function takeStep({ person, move, choices, told }) {
  if (move) return play(move);
  const choose = (/** @type {Editor} */ edit) =>
    edit(["set", inTree(edit, state.node).id, { choices }]);
  return change(`the choice (${told})`, choose, { side: person });
}

/** Makes a variation of the line that is looked at. */
export const keepLook = () =>
  change("the kept line", (edit) => {
    inTree(edit, endOf(state.node));
    return inTree(edit, state.node);
  });

/**
 * @param {string} name
 * @param {TreeNode[]} forks Each of these becomes the first among its siblings.
 */
function promote(name, forks) {
  return change(name, (edit) => {
    for (const { id, parent } of forks) {
      edit(["place", id, 0]);
      if (parent) tidy(edit, parent);
    }
    return anchorOf(state.node);
  });
}

export const makeMainLine = () => promote("the new main line", forksTo(state.tip));
export const promoteVariation = () => promote("the promotion", forksTo(state.tip).slice(-1));

/**
 * Deletes `node` and all that follows. No variation takes its place in the game.
 * @param {TreeNode | undefined} node
 */
export function deleteFrom(node) {
  const parent = node?.parent;
  if (!parent || node.isGhost) return;
  return change(`the deletion of ${node.move ?? "a node"}`, (edit) => {
    const endsGame = !forksTo(node).length && parent.children.length > 1;
    edit(["remove", node.id]);
    if (endsGame) edit(["add", parent.id, 0, {}]);
    tidy(edit, parent);
    return parent;
  });
}

/**
 * @param {string} name
 * @param {Fields} fields
 */
export const setFields = (name, fields, node = state.node) =>
  change(name, (edit) => edit(["set", inTree(edit, node).id, fields]));

/**
 * Keys that follow each other are one change, which stores only what each of them altered.
 * @param {TreeNode} node
 * @param {string} text The whole comment.
 * @param {boolean} isInRun Whether the user has not left the field since the last key.
 * @param {boolean} isLive Whether the engine is thinking, which it goes on with.
 */
export function typeComment(node, text, isInRun, isLive) {
  const [name, old] = ["the comment", node.comment ?? ""];
  if (text === old) return;
  let [from, kept] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (from < shorter && old[from] === text[from]) from++;
  while (from + kept < shorter && old.at(-1 - kept) === text.at(-1 - kept)) kept++;

  const { changes, done } = state.study;
  const last = changes.at(-1);
  const continues =
    isInRun && done === changes.length && last?.name === name && last.to === node.id;
  // The engine may have answered since the first key, and its move stays on the board.
  const place = node.isGhost ? undefined : { node: state.node, isLive };
  if (!continues) {
    return change(name, (edit) => edit(["set", inTree(edit, node).id, { comment: text }]), {
      place,
    });
  }
  const typed = text.slice(from, text.length - kept);
  const removed = old.length - kept - from;
  return change(name, (edit) => edit(["type", node.id, from, removed, typed]), {
    continues,
    place,
  });
}

/** @param {string} game */
export const setRule = (game) =>
  change("the choice of rule", (edit) => (edit(["rule", game]), anchorOf(state.node)));
