// The choice of a game, a side and a level. On a first visit it stands in the tab Play, beside the board, which shows
// the choice and can be played on at once. Later it is a dialog.

import { ask } from "./api.js";
import { focusBoard, revealBoard } from "./board.js";
import { docOf, emptyBase } from "./document.js";
import { button, dialog, element, input, make, say, select } from "./dom.js";
import { explain } from "./messages.js";
import { remember, settings } from "./settings.js";
import { onShow, showGame, state } from "./state.js";
import { act } from "./updates.js";
import { GAMES, LEVELS, PROTOCOLS, gameOf } from "./words.js";

const SIZE = /^\d+(x\d+)?$/i;
/** @type {Record<string, number>} What wins, in the games that are not won by five. */
const LINE_LENGTHS = { tictactoe: 3, connect4: 4, connect6: 6 };

const card = dialog("new-game");
const form = /** @type {HTMLFormElement} */ (element("new-form"));
const isOffered = () => card.open && !card.matches(":modal");

/** @param {string} name */
const choice = (name) => /** @type {RadioNodeList} */ (form.elements.namedItem(name));

/**
 * @param {string} name
 * @param {string} value
 * @param {(Node | string)[]} label
 */
function option(name, value, ...label) {
  const radio = make("input", { type: "radio", name, value });
  return make("label", {}, radio, ...label);
}

function spec() {
  const [rule, size] = [choice("rule").value, input("size").value.replaceAll(" ", "")];
  return rule ? `${rule}:${size.replace("×", "x")}` : size;
}

const protocol = () => (gameOf(spec()).isFive && select("protocol").value) || undefined;

/** `you` lists the sides that people play. */
function levels() {
  const [you, level] = [choice("you").value, Number(choice("level").value)];
  return { A: you.includes("A") ? 0 : level, B: you.includes("B") ? 0 : level };
}

/** Such a board can be played on, but is seldom meant. */
function sizeWarning() {
  const { rule, size, isFive } = gameOf(spec());
  const length = isFive ? 5 : (LINE_LENGTHS[rule] ?? 0);
  const isTooSmall = SIZE.test(size) && size.split(/x/i).every((side) => Number(side) < length);
  return isTooSmall ? `Nobody can win: ${length} in a row do not fit on this board.` : "";
}

function drawForm() {
  const { rule, sides, isFive } = gameOf(spec());
  say("size-label", rule ? "Size" : "Rows,cols,k");
  element("protocols").hidden = !isFive;
  // Under a protocol, the colours may be settled only later.
  say("you-A", protocol() ? "First" : sides.A);
  say("you-B", protocol() ? "Second" : sides.B);
  say("you-first", protocol() ? "You open" : "Moves first");
  say("you-second", protocol() ? "You answer" : "Second");
  say("new-fault", sizeWarning());
  element("levels").toggleAttribute("disabled", choice("you").value === "AB");
}

/** @param {string} game */
function fillForm(game) {
  const { rule, size } = gameOf(game);
  const { A, B } = settings.levels;
  choice("rule").value = rule;
  input("size").value = size;
  select("protocol").value = state.tree.protocol ?? "";
  choice("you").value = (A ? "" : "A") + (B ? "" : "B") || "none";
  choice("level").value = String(Math.floor(A || B || 2));
  drawForm();
}

/**
 * Shows the game that the form describes. False if there is no such game.
 * @param {boolean} isLive
 */
async function begin(isLive) {
  try {
    const { rule, size } = gameOf(spec());
    if (rule && !SIZE.test(size)) throw new Error(`A size is 15 or 15x20, not “${size}”.`);
    const view = await ask("position", { game: spec(), moves: "", protocol: protocol() });
    if (protocol() && !view.protocol) throw new Error("This opening needs at least 9×9.");
    remember({ game: view.game, levels: levels() });
    const base = { ...emptyBase(view.game), protocol: protocol() };
    await showGame(docOf(base, { levels: levels() }), 0, () => ({ isLive }));
    return true;
  } catch (error) {
    say("new-fault", explain(error));
    return false;
  }
}

async function start() {
  if (!card.open || !(await begin(true))) return;
  card.close();
  focusBoard();
  revealBoard();
}

export function offerNewGame() {
  fillForm(settings.game);
  // Unlike `show()`, this leaves the focus and the scroll alone.
  card.open = true;
}

export function askForNewGame() {
  card.close();
  fillForm(state.view.game);
  card.showModal();
  button("start").focus();
}

export function wireNewGame() {
  const tiles = GAMES.map(({ rule, title, aim }) =>
    option("rule", rule, make("b", {}, title), make("small", {}, aim)),
  );
  element("new-rules").append(...tiles);
  const protocols = Object.entries(PROTOCOLS).map(([name, title]) => new Option(title, name));
  select("protocol").append(...protocols);
  element("new-levels").append(
    ...LEVELS.map((name, index) => option("level", `${index + 1}`, name)),
  );

  form.oninput = ({ target }) => {
    const chosen = GAMES.find(({ rule }) => rule === choice("rule").value);
    if (target instanceof HTMLInputElement && target.name === "rule") {
      input("size").value = chosen?.size ?? "";
    }
    drawForm();
  };
  form.onchange = () => act(() => isOffered() && begin(false));
  form.onsubmit = (event) => {
    event.preventDefault();
    act(start);
  };
  button("cancel").onclick = () => card.close();
  button("new").onclick = button("again").onclick = () => act(askForNewGame);
  onShow(() => {
    if (!isOffered() || (state.doc.isBlank && !location.hash)) return;
    card.close();
    // On a phone the board now moves up, to where the choices were.
    act(revealBoard);
  });
}
