// What is on show: a node of one game of a document. Nothing but `show` changes that.

import { ask } from "./api.js";
import { studyOf } from "./archive.js";
import { docOf, emptyBase, keyOf, newStudy, treeOf } from "./document.js";
import { element } from "./dom.js";
import { prune, save } from "./storage.js";
import { anchorOf, endOf, nextOf, pathTo, plyOf } from "./tree.js";
import { complain, tell } from "./messages.js";
import { act, redraw } from "./updates.js";
import { counted, gameTitle, players } from "./words.js";

/** @import { Doc, Entry, Study } from "./document.js" */
/** @import { Tree, TreeNode } from "./tree.js" */
/** @import { Base, Line, View } from "./types.js" */

/**
 * @typedef {{doc: Doc, number: number, study: Study, tree: Tree, node: TreeNode, tip: TreeNode,
 *   isLive: boolean}} Place
 *   `tip` ends the line of the tree that the user is on. The engine plays only while `isLive`.
 * @typedef {Place & {line: Line, key: string, view: View}} State
 *   `line` leads to the node, and `key` differs between any two positions, or ways to them.
 */

const nothing = newStudy(emptyBase(""));

/** @type {Readonly<State>} It has no view until the page has started, and nothing runs till then. */
export const state = /** @type {any} */ ({ doc: docOf(nothing.base), study: nothing });

/** @type {(() => void)[]} */
const watchers = [];

/** @param {() => void} watch Called whenever the state has changed, before it is drawn. */
export const onShow = (watch) => watchers.push(watch);

/**
 * An action that is meant for the position on show. It is dropped if one before it leaves that.
 * @param {() => unknown} action
 */
export function actHere(action) {
  const { node } = state;
  act(() => node === state.node && action());
}

/** The side that can move now. */
export const mover = () => (state.view.fault || state.study.isSettingUp ? null : state.view.turn);

/** Who decides now, by the side held at the start. */
export const person = () => mover() && (state.view.protocol?.person ?? mover());

/** What the opening asks for now. A line that is only looked at asks for nothing. */
export const due = () => (mover() && !state.node.isGhost && state.view.protocol?.due) || null;

/** The nodes of the line on show, from the root to its end. */
export const shownPath = () => pathTo(state.node.isGhost ? endOf(state.node) : state.tip);

/** The node after the one on show. */
export function nextShown() {
  const path = shownPath();
  return path[path.indexOf(state.node) + 1] ?? nextOf(state.node);
}

/**
 * Somebody else's game, which a move at its end must not lengthen.
 * @param {Base} base
 */
export const isRecord = ({ tags, recorded }) => Boolean(players(tags) || recorded);

/**
 * @param {Doc} doc
 * @param {Base} base
 * @param {Tree} tree
 */
export function titleOf(doc, base, tree) {
  if (doc.games > 1) return `${doc.files?.name} · ${counted(doc.games, "game")}`;
  const length = base.nodes[0].setup ? "from a setup" : counted(plyOf(endOf(tree.root)), "move");
  return [players(base.tags) || base.file, gameTitle(tree.game), length]
    .filter(Boolean)
    .join(" · ");
}

/**
 * Goes to another place, after adding `entries` to its document. If the position cannot be had,
 * nothing changes. What has been shown is stored.
 * @param {Partial<Place>} target
 * @param {{entries?: Entry[], mustBeLegal?: boolean}} [options]
 */
export async function show(target, { entries = [], mustBeLegal } = {}) {
  const { doc, number, study, tree, node, tip, isLive } = { ...state, ...target };
  const broken = pathTo(node).find(({ fault }) => fault);
  const line = tree.lineTo(broken ? (broken.parent ?? tree.root) : node);
  const key = JSON.stringify([keyOf(line), line.movers, broken?.fault]);
  const view = key === state.key ? state.view : await ask("position", line);
  view.fault ??= broken?.fault ?? null;
  if (mustBeLegal && view.fault) throw new Error(view.fault);

  const isFirst = entries.some((entry) => entry[1] === number) && !doc.studies.has(number);
  doc.append(isFirst ? [["base", number, study.base], ...entries] : entries);
  const mayBeNew = entries.length > 0 || doc !== state.doc || doc.isChanged;
  const remark = mayBeNew ? await store(doc, () => titleOf(doc, study.base, tree)) : undefined;

  const anchor = anchorOf(node);
  const isOnLine = tip && tree.find(tip.id) === tip && pathTo(tip).includes(anchor);
  const place = { doc, number, study: doc.studies.get(number) ?? study, tree, node, isLive };
  Object.assign(state, place, { tip: endOf(isOnLine ? tip : anchor), line, key, view });
  tell("");
  watchers.forEach((watch) => watch());
  // It matters more than what a watcher has told.
  remark?.();
  redraw();
}

/**
 * Returns what the user must be told, if anything.
 * @param {Doc} doc
 * @param {() => string} title
 */
async function store(doc, title) {
  const { id, stored } = doc;
  if (stored === doc.log.length || doc.isBlank) return;
  try {
    await save(doc, title());
    if (!stored) await prune();
  } catch {
    if (!doc.isChanged) return;
    return () => complain("This browser cannot keep your changes. Use Save SGF, under Files.");
  }
  if (doc.id === id) return;
  // The next key would erase a message.
  return () => (element("forked").hidden = false);
}

/**
 * @param {TreeNode} node
 * @param {Partial<Place>} [more]
 */
export const goTo = (node, more) => show({ node, isLive: false, ...more });

/**
 * Shows a game of a document, by default at its end.
 * @param {Doc} doc
 * @param {number} number
 * @param {(tree: Tree, study: Study) => Partial<Place>} [choose]
 */
export async function showGame(doc, number, choose) {
  const study = await studyOf(doc, number);
  const tree = treeOf(study);
  const chosen = choose?.(tree, study);
  const node = chosen?.node ?? endOf(tree.root);
  await show({ doc, number, study, tree, isLive: false, ...chosen, node });
}

/**
 * Adds to the document what is no change of its tree.
 * @param {Entry} entry
 */
export const note = (entry, isLive = state.isLive) => show({ isLive }, { entries: [entry] });
