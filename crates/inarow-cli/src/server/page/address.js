// The game in the address, after the `#`. It holds the main line, and the whole tree if that is
// small. It also names the document in this browser, which has everything.

import { Unreachable, ask } from "./api.js";
import { docOf, emptyBase } from "./document.js";
import { settings } from "./settings.js";
import { isRecord, state } from "./state.js";
import { anchorOf, endOf, forksTo, hasNotes, pathTo, plyOf, positionsTo } from "./tree.js";

/** @import { Change } from "./document.js" */
/** @import { Edit, Tree } from "./tree.js" */
/** @import { Base, Side, Step, View } from "./types.js" */

const NAMES = ["black", "white"];
/** `tree` is this version and a list of nodes, or `large`. */
const TREE_VERSION = "1.";
const MOST_TREE_NODES = 200;
const MOST_TREE_CHARACTERS = 6000;

/** @param {Tree} tree */
function mainFields(tree) {
  const { game, setup, moves, protocol, choices } = tree.lineTo(endOf(tree.root));
  const { a = [], b = [], turn, left } = setup ?? {};
  return { game, a: a.join(" "), b: b.join(" "), turn, left, moves, protocol, choices };
}

/** @param {Tree} tree */
function writeTree(tree) {
  const path = pathTo(endOf(tree.root));
  const isPlain = path.every((it) => it.children.length < 2 && !hasNotes(it));
  if (isPlain) return undefined;
  const nodes = tree.flatten();
  if (nodes.length > MOST_TREE_NODES || nodes.slice(1).some(({ node }) => node.setup || node.fault))
    return "large";
  const rows = nodes.map(({ parent, node }) => {
    const { move = "", mover = "", comment, marks, labels, choices } = node;
    const notes = hasNotes(node) || choices ? [{ comment, marks, labels, choices }] : [];
    return [parent, move, mover, ...notes];
  });
  const bytes = new TextEncoder().encode(JSON.stringify(rows));
  if (bytes.length > (MOST_TREE_CHARACTERS * 3) / 4) return "large";
  const text = btoa(String.fromCharCode(...bytes));
  return TREE_VERSION + text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {string} text
 * @returns {Base["nodes"]}
 */
function readTree(text) {
  if (!text.startsWith(TREE_VERSION)) throw new Error();
  const binary = atob(text.slice(TREE_VERSION.length).replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (byte) => byte.charCodeAt(0));
  /** @type {[number, string, Side, Record<string, any>?][]} */
  const rows = JSON.parse(new TextDecoder().decode(bytes));
  const texts = (signs = {}) =>
    Object.fromEntries(Object.entries(signs).map(([name, sign]) => [name, String(sign)]));
  return rows.map(([parent, move, mover, notes = {}], index) => {
    const { comment = "", marks, labels, choices } = notes;
    if (!Number.isInteger(parent) || parent < 0 || parent >= Math.max(index, 1)) throw new Error();
    const played = move && index ? { move: String(move), mover } : {};
    return {
      parent,
      ...played,
      ...(choices && { choices: String(choices) }),
      comment: String(comment),
      marks: texts(marks),
      labels: texts(labels),
    };
  });
}

export function address() {
  const { doc, number, study, tree } = state;
  const node = anchorOf(state.node);
  const { tags, recorded } = study.base;
  const [fork] = forksTo(node);
  const shown = fork?.parent ?? node;
  const written = writeTree(tree);
  const fields = {
    ...mainFields(tree),
    ...Object.fromEntries(NAMES.map((key) => [key, tags[key]])),
    at: shown === endOf(tree.root) ? undefined : String(plyOf(shown)),
    levels: (study.levels.A || study.levels.B) && `${study.levels.A},${study.levels.B}`,
    recorded: endOf(tree.root) === tree.recordedEnd && recorded,
    assumed: tree.assumed && "1",
    study: !doc.isBlank && doc.id,
    number,
    node: fork && tree.flatten().findIndex((listed) => listed.node === node),
    tree: written,
  };
  const given = Object.entries(fields).flatMap(([key, it]) => (it ? [[key, String(it)]] : []));
  return `#${new URLSearchParams(given)}`.replace(/%3A|%2C/g, decodeURIComponent);
}

/**
 * Whether the address still has the main line of `tree`. Either may have been changed since.
 * @param {URLSearchParams} fields
 * @param {Tree} tree
 */
export const describes = (fields, tree) =>
  Object.entries(mainFields(tree)).every(([key, it]) => `${it ?? ""}` === (fields.get(key) ?? ""));

/**
 * @param {URLSearchParams} fields
 * @param {Tree} tree
 * @param {boolean} isWhole Whether the tree has all that the address's had.
 */
export function nodeNamed(fields, tree, isWhole) {
  const inVariation = isWhole && fields.has("node") && tree.flatten()[Number(fields.get("node"))];
  if (inVariation) return inVariation.node;
  const end = endOf(tree.root);
  return (fields.has("at") && positionsTo(end)[Number(fields.get("at"))]) || end;
}

/**
 * A new document with as much of an address as can be read, and what is wrong with the rest.
 * @param {URLSearchParams} fields
 */
export async function readAddress(fields) {
  /** @type {string[]} */
  const faults = [];
  const { view, setup } = await readLine(fields, faults);
  const recorded = /** @type {const} */ (["A", "B", "Draw"]).find(
    (outcome) => outcome === fields.get("recorded"),
  );
  const given = NAMES.flatMap((key) => (fields.get(key) ? [[key, fields.get(key)]] : []));
  /** @type {Base} */
  const base = {
    ...emptyBase(view.game),
    assumed: fields.has("assumed"),
    tags: Object.fromEntries(given),
    recorded: faults.length ? undefined : recorded,
  };
  if (view.protocol && !isRecord(base)) base.protocol = fields.get("protocol") ?? "";

  const written = fields.get("tree");
  let isWhole = false;
  try {
    if (written) [base.nodes, isWhole] = [readTree(written), true];
  } catch {
    const cause = written === "large" ? "kept only in the browser that made it" : "cut off";
    faults.push(`its variations and comments are ${cause}`);
  }
  base.nodes[0] = { ...base.nodes[0], parent: 0, setup };

  // The moves of one's own game can be undone.
  const played = view.moves.map((move, index) => ({ move, mover: view.movers[index] }));
  const changes = isWhole || isRecord(base) ? [] : changesOf(view);
  if (!isWhole && isRecord(base))
    base.nodes.push(...played.map((it, parent) => ({ parent, ...it })));

  const levels = /^([0-5]|[1-4]\.5),([0-5]|[1-4]\.5)$/.exec(fields.get("levels") ?? "");
  const [, A = 0, B = 0] = levels?.map(Number) ?? [];
  return { doc: docOf(base, { changes, levels: { A, B } }), isWhole, faults };
}

/**
 * The moves and the choices that have led to a view, as if they had been made on the page.
 * @param {View} view
 * @returns {Change[]}
 */
function changesOf({ moves, movers, protocol }) {
  /** @type {Step[]} */
  const steps = protocol?.steps ?? moves.map((move, index) => ({ move, person: movers[index] }));
  let to = 0;
  return steps.map(({ person: side, move, choices, told }) => {
    const from = move ? to++ : to;
    const name = move ? `move ${to}, ${move}` : `the choice (${told})`;
    /** @type {Edit} */
    const edit = move ? ["add", from, 0, { move, mover: movers[from] }] : ["set", to, { choices }];
    return { name, edits: [edit], from, to, side };
  });
}

/**
 * The legal moves of an address, or failing that its empty board, or any.
 * @param {URLSearchParams} fields
 * @param {string[]} faults
 */
async function readLine(fields, faults) {
  const game = fields.get("game") ?? "freestyle";
  const [a, b] = ["a", "b"].map((key) => fields.get(key)?.match(/\S+/g) ?? []);
  const turn = fields.get("turn");
  const left = fields.has("left") ? Number(fields.get("left")) : null;
  const setup = a.length || b.length || turn ? { a, b, turn, left } : undefined;
  const [protocol, choices] = ["protocol", "choices"].map((key) => fields.get(key) ?? undefined);
  const lines = [
    { game, setup, moves: fields.get("moves") ?? "", protocol, choices },
    { game, moves: "" },
  ];
  for (const line of lines) {
    try {
      const view = await ask("position", line);
      if (view.fault) faults.push(view.fault);
      else if (line.protocol && !view.protocol) faults.push("its opening protocol does not fit");
      return { view, setup: line.setup };
    } catch (error) {
      if (error instanceof Unreachable) throw error;
      if (!faults.length && error instanceof Error) faults.push(error.message);
    }
  }
  return { view: await ask("position", { game: settings.game, moves: "" }), setup: undefined };
}
