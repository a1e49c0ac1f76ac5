// Opening and pasting records, and the rule and the encoding that they are read with.

import { Unreachable } from "./api.js";
import { askArchive, bundle, readFiles, studyOf } from "./archive.js";
import { revealBoard } from "./board.js";
import { Doc, treeOf } from "./document.js";
import { button, element, input, onChosen, say, showChoice, textArea } from "./dom.js";
import { tell } from "./messages.js";
import { remember } from "./settings.js";
import { isRecord, note, onShow, show, showGame, state } from "./state.js";
import { anchorOf, endOf, positionsTo } from "./tree.js";
import { act, onRedraw, redraw } from "./updates.js";
import { LEVELS, quoted } from "./words.js";

/** @import { Archive, Entry, Files, Reading, Study } from "./document.js" */
/** @import { Tree } from "./tree.js" */
/** @import { Base, Proof } from "./types.js" */

/** @type {{files: Files, reading: Reading, beside: Doc} | undefined} Another reading may open them. */
let refused;

/**
 * A library is read from its start, and a game from its result.
 * @param {Tree} tree
 * @param {Study} study
 */
export function entrance(tree, { base }) {
  const isLibrary = !isRecord(base) && tree.nodes.some(({ children }) => children.length > 1);
  return isLibrary ? { node: positionsTo(endOf(tree.root))[0] } : {};
}

/**
 * @param {Files} files
 * @param {Archive} archive
 */
async function showNew(files, archive, number = 0) {
  const doc = new Doc([
    ["files", files],
    ["archive", archive],
  ]);
  // Pasted text is nowhere else.
  doc.isChanged = Boolean(archive.reading.pasted);
  if (archive.games > 1) remember({ tab: "games" });
  if (archive.proof) remember({ tab: "proof" });
  await showGame(doc, number, entrance);
  if (archive.proof) await seat(archive.proof);
  revealBoard();
}

/**
 * The proof takes the engine's place, as the second player if it can play both.
 * @param {Proof} proof
 */
function seat({ sides }) {
  const levels = { A: 0, B: 0, [sides.at(-1) ?? "B"]: LEVELS.length };
  return note(["levels", 0, levels], true);
}

/** @param {Archive | undefined} archive */
const noticesOf = (archive) => quoted(archive?.notices.join(" ") ?? "");

/** The tab Files has them once this message has gone. @param {Archive} archive */
function tellNotices(archive) {
  if (archive.notices.length) tell(noticesOf(archive));
  redraw();
}

/**
 * @param {Files} files
 * @param {Reading} reading
 */
async function open(files, reading) {
  tell("Opening…");
  try {
    const archive = await readFiles(files, reading);
    await showNew(files, archive);
    tellNotices(archive);
  } catch (error) {
    if (error instanceof Unreachable) throw error;
    refused = { files, reading, beside: state.doc };
    remember({ tab: "files" });
    redraw();
    throw error;
  }
}

/**
 * @param {File[]} files
 * @param {boolean} [pasted]
 */
function openFiles(files, pasted) {
  if (!files.length) return;
  // The browser may forget the files once this event is over.
  const bundled = bundle(files);
  // Its failure is told in its turn.
  bundled.catch(() => {});
  act(async () => {
    // A large proof is being compressed.
    tell("Opening…");
    await open(await bundled, { board: state.view.game, pasted });
  });
}

/** @param {Base} base */
const shapeOf = ({ nodes }) => JSON.stringify(nodes.map((it) => [it.parent, it.move, it.mover]));

/**
 * The document's games under another reading. None if the user's changes do not fit those.
 * @param {Doc} doc
 * @param {Archive} archive
 */
async function rebased({ files, studies, games }, archive) {
  if (studies.size && archive.games !== games) return undefined;
  /** @type {Entry[]} */
  const entries = [["archive", archive]];
  for (const [number, study] of studies) {
    const base = await askArchive({ files, archive }, "study", {}, { number });
    if (study.changes.length && shapeOf(base) !== shapeOf(study.base)) return undefined;
    entries.push(["base", number, base]);
  }
  return entries;
}

/**
 * Reads the files on show anew. If that fails, they stay as they are.
 * @param {Partial<Reading>} changes
 */
export async function reread(changes) {
  const { doc, node } = state;
  if (!doc.files || !doc.archive) return;
  const archive = await readFiles(doc.files, { ...doc.archive.reading, ...changes });
  const number = Math.min(state.number, archive.games - 1);
  const entries = await rebased(doc, archive);
  if (!entries) {
    await showNew(doc.files, archive, number);
    return tell("Your changes do not fit this reading. They are kept under Files.");
  }

  const study = await studyOf(new Doc([...doc.log, ...entries]), number);
  const tree = treeOf(study);
  const same = tree.find(anchorOf(node).id) ?? tree.root;
  await show({ number, study, tree, node: same, isLive: false }, { entries });
  tellNotices(archive);
}

/** @param {Partial<Reading>} changes */
function chooseReading(changes) {
  act(() => (refused ? open(refused.files, { ...refused.reading, ...changes }) : reread(changes)));
}

/** @type {Reading | undefined} The one that the fields were filled from. */
let drawnReading;

function drawFiles() {
  const { doc, view } = state;
  const reading = (refused ?? doc.archive)?.reading;
  element("reading").hidden = !reading;
  say("read-files", refused ? `${refused.files.name} did not open` : (doc.files?.name ?? ""));
  button("dismiss").hidden = !refused;
  const notices = refused ? "" : noticesOf(doc.archive);
  say("notices", notices === element("message").textContent ? "" : notices);
  element("encodings").hidden = Boolean(reading?.pasted);
  showChoice("encoding", reading?.encoding ?? "");
  if (reading !== drawnReading) input("read-as").value = reading?.game ?? "";
  drawnReading = reading;
  const stones = view.rows.length > 9 ? "h8 i9 j10" : "b2 a1";
  textArea("text").placeholder = view.landings ? "4453" : stones;
}

export function wireFiles() {
  onRedraw(drawFiles);
  onShow(() => (refused = refused?.beside === state.doc ? refused : undefined));
  button("open").onclick = () => input("file").click();
  input("file").onchange = () => {
    openFiles([...(input("file").files ?? [])]);
    // Otherwise the same file could not be chosen twice.
    input("file").value = "";
  };
  element("paste").onsubmit = (event) => {
    event.preventDefault();
    openFiles([new File([textArea("text").value], "Pasted text")], true);
  };
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (hasFiles(event)) event.preventDefault();
    openFiles([...(event.dataTransfer?.files ?? [])]);
  });
  const readAs = input("read-as");
  readAs.onchange = () => chooseReading({ game: readAs.value.trim() || undefined });
  onChosen("encoding", (encoding) => chooseReading({ encoding: encoding || undefined }));
  button("dismiss").onclick = () => act(() => ((refused = undefined), tell(""), redraw()));
}
