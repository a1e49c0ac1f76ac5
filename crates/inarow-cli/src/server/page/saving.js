// Saving a document or one of its games as SGF, and the position as SVG.

import { ask } from "./api.js";
import { askArchive } from "./archive.js";
import { treeOf } from "./document.js";
import { button, make } from "./dom.js";
import { tell } from "./messages.js";
import { state } from "./state.js";
import { standing } from "./status.js";
import { endOf, forksTo } from "./tree.js";
import { act, onRedraw } from "./updates.js";
import { counted, players } from "./words.js";

/** @import { Study } from "./document.js" */
/** @import { Replies } from "./types.js" */

/**
 * @param {BlobPart} content
 * @param {string} name
 */
function download(content, name) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  // The browser reads the address some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string | undefined} path */
const stemOf = (path) => path?.match(/([^/]+?)\.\w+(\.gz)?$/)?.[1];

function gameName() {
  const { doc, number, study } = state;
  const stem = stemOf(study.base.file);
  return doc.games > 1 ? `${stem ?? "games"}-game-${number + 1}` : (stem ?? "game");
}

/**
 * The game as it is now, with what the Rust code needs of it as it was opened.
 * @param {Study} study
 */
function edited(study) {
  const tree = treeOf(study);
  const { sgf, tags, recorded, damaged, nodes: opened } = study.base;
  const nodes = tree.flatten().map(({ parent, node }) => {
    const { id, move, mover, comment, marks, labels } = node;
    return { origin: id < opened.length ? id : null, parent, move, mover, comment, marks, labels };
  });
  const { game, assumed, root } = tree;
  const { protocol, choices } = tree.lineTo(endOf(root));
  const hasOtherEnd = endOf(root) !== tree.recordedEnd;
  return {
    game,
    assumed,
    sgf,
    tags: protocol ? { ...tags, protocol, choices } : tags,
    recorded,
    damaged,
    hasOtherEnd,
    setup: root.setup ?? {},
    nodes,
  };
}

/**
 * A file that lacks anything gets a name of its own, lest it replace the one that was opened.
 * @param {Replies["sgf"]} reply
 * @param {string} stem
 */
function offer({ bytes, damaged }, stem, isCut = false) {
  const content = new Uint8Array(bytes.length).map((_, at) => bytes.charCodeAt(at));
  download(content, `${stem}${damaged || isCut ? "-readable" : ""}.sgf`);
  if (damaged) tell(`Of ${counted(damaged, "damaged game")}, all that could be read is saved.`);
}

const chosenEncoding = () => ({ encoding: state.doc.archive?.reading.encoding });

async function saveGame() {
  offer(await ask("sgf", { 0: edited(state.study) }, chosenEncoding()), gameName());
}

async function saveDocument() {
  const { doc } = state;
  if (doc.games < 2) return saveGame();
  const changed = [...doc.studies].filter(([, study]) => study.done > 0);
  const games = Object.fromEntries(changed.map(([number, study]) => [number, edited(study)]));
  const stem = stemOf(doc.files?.name) ?? "games";
  offer(await askArchive(doc, "sgf", games, chosenEncoding()), stem, doc.archive?.isCut);
}

async function saveSvg() {
  const { study, node, line, view } = state;
  const title = node.isGhost || forksTo(node).length ? null : players(study.base.tags) || null;
  const { marks, labels } = view.fault ? {} : node;
  const { text } = await ask("svg", { line, marks, labels, title, status: standing() });
  download(text, `${gameName()}.svg`);
}

export function wireSaving() {
  button("sgf").onclick = () => act(saveDocument);
  button("sgf-game").onclick = () => act(saveGame);
  button("svg").onclick = () => act(saveSvg);
  onRedraw(() => (button("sgf-game").hidden = state.doc.games < 2));
}
