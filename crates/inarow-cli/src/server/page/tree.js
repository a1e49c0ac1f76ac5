// A game with its variations. The first child of a node continues its line.

/** @import { Base, Fields, Line } from "./types.js" */

/**
 * @typedef {Fields & {id: number, parent: TreeNode | null, children: TreeNode[],
 *   isGhost?: boolean}} TreeNode A ghost is only looked at, and no part of the tree.
 * @typedef {["add", parent: number, place: number, Fields] | ["set", node: number, Fields]
 *   | ["place", node: number, place: number] | ["remove", node: number] | ["rule", game: string]
 *   | ["type", node: number, from: number, removed: number, text: string]
 * } Edit Browsers keep these, so their meaning must not change. `type` alters a comment.
 */

export class Tree {
  /** @type {TreeNode[]} By id, those of the base first. */
  nodes = [];

  /** @param {Base} base */
  constructor({ game, protocol, assumed = false, nodes }) {
    this.game = game;
    this.protocol = protocol;
    this.assumed = assumed;
    for (const { parent, ...fields } of nodes) this.#add(parent, Infinity, fields);
    this.root = this.nodes[0];
    /** The node at which the record's result holds. */
    this.recordedEnd = endOf(this.root);
  }

  /**
   * @param {number} parentId
   * @param {number} place
   * @param {Fields} fields
   */
  #add(parentId, place, fields) {
    const parent = this.nodes[parentId] ?? null;
    const node = { ...fields, id: this.nodes.length, parent, children: [] };
    parent?.children.splice(place, 0, node);
    this.nodes.push(node);
    return node;
  }

  /**
   * Returns the node that was added or changed.
   * @param {Edit} edit
   */
  apply(edit) {
    if (edit[0] === "add") return this.#add(edit[1], edit[2], edit[3]);
    if (edit[0] === "rule") {
      [this.game, this.assumed] = [edit[1], false];
      return this.root;
    }
    const node = this.nodes[edit[1]];
    if (edit[0] === "set") return Object.assign(node, edit[2]);
    if (edit[0] === "type") {
      const [[, , from, removed, text], { comment = "" }] = [edit, node];
      node.comment = comment.slice(0, from) + text + comment.slice(from + removed);
      return node;
    }
    const siblings = node.parent?.children ?? [];
    siblings.splice(siblings.indexOf(node), 1);
    if (edit[0] === "place") siblings.splice(edit[2], 0, node);
    return node;
  }

  /**
   * The node, unless it was removed.
   * @param {number} id
   */
  find(id) {
    const node = this.nodes[id];
    const isListed = (/** @type {TreeNode} */ it) => it.parent?.children.includes(it) ?? true;
    return node && pathTo(node).every(isListed) ? node : undefined;
  }

  /**
   * @param {TreeNode} node
   * @returns {Line}
   */
  lineTo(node) {
    const path = pathTo(node);
    return {
      game: this.game,
      setup: path.findLast(({ setup }) => setup)?.setup,
      moves: path.flatMap(({ move }) => move ?? []).join(" "),
      movers: path.flatMap(({ mover }) => mover ?? []),
      protocol: this.protocol,
      choices: path.findLast(({ choices }) => choices)?.choices,
    };
  }

  /** Every node before its children, with the place of its parent in that list. */
  flatten() {
    const listed = [];
    const waiting = [{ node: this.root, parent: 0 }];
    for (let next; (next = waiting.pop());) {
      const parent = listed.push(next) - 1;
      for (const node of next.node.children.toReversed()) waiting.push({ node, parent });
    }
    return listed;
  }
}

/**
 * From the root to `node`.
 * @param {TreeNode} node
 */
export function pathTo(node) {
  const path = [node];
  while (node.parent) path.push((node = node.parent));
  return path.reverse();
}

/** @param {TreeNode} node */
export const hasNotes = ({ comment, marks, labels }) =>
  Boolean(comment) || Object.keys({ ...marks, ...labels }).length > 0;

/**
 * An empty node ends a line where variations go on, as it does in SGF. It is never shown.
 * @param {TreeNode} node
 */
export const isEndMark = (node) =>
  Boolean(node.parent) &&
  !(node.move || node.setup || node.fault || node.children.length || hasNotes(node));

/** @param {TreeNode} node */
export const branchesOf = (node) => node.children.filter((child) => !isEndMark(child));

/**
 * The next node of the same line.
 * @param {TreeNode} node
 */
export const nextOf = ({ children: [first] }) => (first && !isEndMark(first) ? first : undefined);

/** @param {TreeNode} node */
export function endOf(node) {
  for (let next; (next = nextOf(node));) node = next;
  return node;
}

/**
 * The nodes on the way to `node` that leave their parent's line. The main line has none.
 * @param {TreeNode} node
 */
export const forksTo = (node) =>
  pathTo(node).filter((step) => step.parent && step.parent.children[0] !== step);

/** @param {TreeNode} node */
export const plyOf = (node) => pathTo(node).filter(({ move }) => move).length;

/**
 * The node where `move` is played after `node`, perhaps below some that have only notes.
 * @param {TreeNode} node
 * @param {string} move
 */
export function findMove(node, move) {
  const parents = [node];
  for (const { children } of parents) {
    const found = children.find((child) => child.move === move);
    if (found) return found;
    parents.push(...children.filter((child) => !child.move && !child.setup && !child.fault));
  }
  return undefined;
}

/**
 * The node where the line to `end` starts, and then that of each of its moves.
 * @param {TreeNode} end
 */
export function positionsTo(end) {
  const path = pathTo(end);
  const start = path.findLast((node) => node.setup && !node.move) ?? path[0];
  return [start, ...path.filter(({ move }) => move)];
}

/**
 * A line that goes on from `anchor`, which does not list it. The ids count down from -1.
 * @param {TreeNode} anchor
 * @param {Fields[]} steps
 */
export function ghostsAfter(anchor, steps) {
  /** @type {TreeNode[]} */
  const ghosts = [];
  for (const { move, mover, proven } of steps) {
    const [id, parent] = [-1 - ghosts.length, ghosts.at(-1) ?? anchor];
    const ghost = { move, mover, proven, id, parent, children: [], isGhost: true };
    ghosts.at(-1)?.children.push(ghost);
    ghosts.push(ghost);
  }
  return ghosts;
}

/**
 * The last node on the way to `node` that is no ghost.
 * @param {TreeNode} node
 */
export function anchorOf(node) {
  while (node.isGhost && node.parent) node = node.parent;
  return node;
}
