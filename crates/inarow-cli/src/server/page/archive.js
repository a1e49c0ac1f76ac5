// Requests about a document's files. The Rust code holds their games for a while, and gets the files
// again if it has forgotten them.

import { Gone, ask } from "./api.js";
import { newStudy } from "./document.js";
import { filesName } from "./words.js";

/** @import { Archive, Doc, Files, Reading } from "./document.js" */
/** @import { Parameters } from "./types.js" */

const MOST_MIB = 64;
const MOST_PROOF_MIB = 400;

/** @type {WeakMap<Archive, Promise<Archive>>} The latest time that its files were sent again. */
const resent = new WeakMap();

/**
 * A proof that is too large is compressed, to about a sixth.
 * @param {File} file
 */
async function fitted(file) {
  const isLarge = file.size > MOST_MIB * 2 ** 20 && file.size < MOST_PROOF_MIB * 2 ** 20;
  if (!isLarge || !(await file.slice(0, 20).text()).startsWith("inarow-proof")) return file;
  const packed = new Response(file.stream().pipeThrough(new CompressionStream("gzip")));
  return new File([await packed.blob()], file.name);
}

/**
 * A copy of the files, as they may change on the disk.
 * @param {File[]} files
 * @returns {Promise<Files>}
 */
export async function bundle(files) {
  if (files.length === 1 && !files[0].size) throw new Error(`The file ${files[0].name} is empty.`);
  files = await Promise.all(files.map(fitted));
  const list = JSON.stringify(files.map(({ name, size }) => ({ name, size })));
  const body = new Blob([list, "\n", ...files]);
  if (body.size > MOST_MIB * 2 ** 20) throw new Error(`The page opens up to ${MOST_MIB} MiB.`);
  return { name: filesName(files), bytes: await body.arrayBuffer() };
}

/**
 * @param {Files} files
 * @param {Reading} reading
 * @returns {Promise<Archive>}
 */
export async function readFiles({ bytes }, reading) {
  // Pasted text is decoded already, whatever it says of itself.
  const encoding = reading.pasted ? "utf-8" : reading.encoding;
  return { ...(await ask("open", new Blob([bytes]), { ...reading, encoding })), reading };
}

/**
 * @template {"study" | "games" | "explore" | "sgf" | "proof"} Name
 * @param {Pick<Doc, "files" | "archive">} doc
 * @param {Name} name
 * @param {object} subject
 * @param {Parameters} [parameters]
 * @param {AbortSignal} [signal]
 */
export async function askArchive({ files, archive }, name, subject, parameters, signal) {
  if (!files || !archive) throw new Error("No file is open.");
  /** @param {Archive} known */
  const request = ({ id }) => ask(name, subject, { ...parameters, archive: id }, signal);
  const sending = resent.get(archive);
  try {
    return await request((await sending?.catch(() => {})) ?? archive);
  } catch (error) {
    if (!(error instanceof Gone)) throw error;
    // Requests that fail together send the files once.
    if (resent.get(archive) === sending) resent.set(archive, readFiles(files, archive.reading));
    return request((await resent.get(archive)) ?? archive);
  }
}

/**
 * A game of the document, with the user's changes.
 * @param {Doc} doc
 * @param {number} number
 */
export const studyOf = async (doc, number) =>
  doc.studies.get(number) ?? newStudy(await askArchive(doc, "study", {}, { number }));
