// Opening, pasting and saving records.

import { ask } from "./api.js";
import { button, element, input, make, say, select, textArea } from "./dom.js";
import { act, show, state, usesMarks } from "./state.js";

/** @import { Entry } from "./api.js" */

/** @type {{file: Blob, game?: string, games: Entry[], next: number | null, notices: string[]}} */
let opened = { file: new Blob(), games: [], next: null, notices: [] };

/** @param {Blob} file */
async function open(file) {
  // The game on the board fills in what the record leaves out, unless the record cannot be that game.
  const source = { file, game: /** @type {string | undefined} */ (state.view.record.game) };
  let page = await ask("open", file, { game: source.game });
  const unaided = await ask("open", file, {});
  const valid = (/** @type {Entry[]} */ games) => games.filter(({ record }) => record).length;
  // PSQ and SGF files that state no rule are Gomoku, whichever board happens to be up.
  const gomoku = usesMarks() && unaided.games.some(({ assumed }) => assumed);
  if (gomoku || valid(unaided.games) > valid(page.games))
    [page, source.game] = [unaided, undefined];
  if (!page.games.length) throw new Error("No game was found in it.");
  opened = { ...source, ...page };
  input("find").value = "";
  element("picker").hidden = page.games.length < 2 && page.next === null;
  await list(0);
}

/** @param {number} from The number in the file to go on from; 0 starts the list afresh. */
async function turnPage(from) {
  const page = await ask("open", opened.file, {
    game: opened.game,
    from,
    find: input("find").value,
  });
  if (!page.games.length) throw new Error("No player has that name.");
  const kept = from ? opened.games : [];
  opened = { ...opened, games: [...kept, ...page.games], next: page.next, notices: page.notices };
  await list(kept.length);
}

/** @param {Entry} entry */
function title({ index, record }) {
  if (!record) return `${index + 1}. Invalid`;
  const players =
    record.black || record.white ? `${record.black ?? "?"} – ${record.white ?? "?"}, ` : "";
  return `${index + 1}. ${players}${record.game}, ${record.moves.length} moves`;
}

/** @param {number} chosen */
function list(chosen) {
  select("games").replaceChildren(...opened.games.map((entry) => new Option(title(entry))));
  select("games").selectedIndex = chosen;
  button("more").hidden = opened.next === null;
  return pick();
}

async function pick() {
  const { index, record, assumed, error } = opened.games[select("games").selectedIndex];
  if (!record) throw new Error(`Game ${index + 1}: ${error}`);
  await show(record, undefined, { levels: { A: 0, B: 0 }, mainLine: null, settingUp: false });
  const notices = [...opened.notices];
  if (assumed) notices.push("The file states no rule, so it is shown as freestyle.");
  if (notices.length) say("message", notices.join(" "));
}

/** @param {"sgf" | "svg"} format */
async function save(format) {
  const { text } = await ask(format, state.view.record, { at: state.view.at });
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: `game.${format}` }).click();
  // The browser reads the address some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function wireFiles() {
  button("open").onclick = () => input("file").click();
  input("file").onchange = () => {
    const file = input("file").files?.[0];
    if (file) act(() => open(file));
    // Otherwise the same file could not be chosen twice.
    input("file").value = "";
  };
  element("paste").onsubmit = (event) => {
    event.preventDefault();
    act(() => open(new Blob([textArea("text").value])));
  };
  select("games").onchange = () => act(pick);
  input("find").onchange = () => act(() => turnPage(0));
  button("more").onclick = () => act(() => opened.next !== null && turnPage(opened.next));
  button("sgf").onclick = () => act(() => save("sgf"));
  button("svg").onclick = () => act(() => save("svg"));
}
