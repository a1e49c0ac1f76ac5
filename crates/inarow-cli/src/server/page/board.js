// Draws the board: its stones, the node's marks and labels, and the hints of the analysis.

import { element, make } from "./dom.js";
import { settings } from "./settings.js";
import { state } from "./state.js";
import { onRedraw } from "./updates.js";

/** @import { Point } from "./types.js" */

/**
 * @typedef {{cell: string, look: string, text?: string, label?: string}} Hint
 *   `look` is a class, and `label` what a screen reader says.
 */

/** @type {Record<string, string>} */
const GLYPHS = { circle: "○", cross: "✕", square: "□", triangle: "△" };

const board = element("board");
/** @type {HTMLElement[][]} */
export let cells = [];
let builtFor = "";
/** @type {(() => Hint[])[]} */
const hinters = [];

/**
 * The text of a later source covers that of an earlier one.
 * @param {() => Hint[]} source
 */
export const addHints = (source) => hinters.push(source);

let areHintsHidden = () => false;

/** @param {() => boolean} condition */
export const hideHintsWhile = (condition) => (areHintsHidden = condition);

const usesMarks = () => state.view.game.startsWith("tictactoe");

/**
 * @param {unknown[]} parts
 * @param {string} gap
 */
const join = (parts, gap) => parts.filter(Boolean).join(gap);

function drawBoard() {
  const { rows, landings, movers } = state.view;
  const shape = [rows.length, rows[0].length, Boolean(landings)].join();
  if (shape !== builtFor) build(rows, Boolean(landings));
  builtFor = shape;
  board.classList.toggle("marks", usesMarks());
  board.classList.toggle("rack", Boolean(landings));
  board.dataset.turn = state.view.turn ?? "";

  const hints = areHintsHidden() ? [] : hinters.flatMap((source) => source());
  const beforeLastTurn = movers.findLastIndex((side) => side !== movers.at(-1)) + 1;
  rows.forEach((points, row) =>
    points.forEach((point, col) => {
      const own = hints.filter(({ cell }) => cell === point.name);
      draw(cells[row][col], point, own, (point.ply ?? 0) > beforeLastTurn);
    }),
  );
}

/**
 * The dots of a Go board, by which players find their way.
 * @param {number} row
 * @param {number} col
 * @param {number} rows
 * @param {number} cols
 */
function isStar(row, col, rows, cols) {
  const isCentre = 2 * row + 1 === rows && 2 * col + 1 === cols;
  const isNearCorner = [3, rows - 4].includes(row) && [3, cols - 4].includes(col);
  return Math.min(rows, cols) >= 11 && (isCentre || isNearCorner);
}

/**
 * @param {Point[][]} rows
 * @param {boolean} isRack People name its columns by number too.
 */
function build(rows, isRack) {
  const label = (/** @type {string} */ text) =>
    make("div", { className: "label", ariaHidden: "true" }, text);
  const edge = (/** @type {string[]} */ texts) =>
    make("div", { ariaHidden: "true" }, label(""), ...texts.map(label));
  cells = rows.map((points, row) =>
    points.map(({ name }, col) => {
      const parts = [make("span", { ariaHidden: "true" }), make("b", { ariaHidden: "true" })];
      const cell = make("div", { role: "gridcell", tabIndex: -1 }, ...parts);
      Object.assign(cell.dataset, { cell: name, row, col });
      cell.toggleAttribute("data-star", !isRack && isStar(row, col, rows.length, points.length));
      return cell;
    }),
  );
  cells[rows.length >> 1][rows[0].length >> 1].tabIndex = 0;
  board.replaceChildren(
    ...(isRack ? [edge(rows[0].map((_, col) => String(col + 1)))] : []),
    ...cells.map((line, row) =>
      make("div", { role: "row" }, label(rows[row][0].name.replace(/\D+/, "")), ...line),
    ),
    edge(rows[0].map(({ name }) => name.replace(/\d+/, ""))),
  );
  const side = Math.max(rows.length + (isRack ? 0.3 : 0), rows[0].length);
  board.style.setProperty("--side", String(side));
  board.style.setProperty("--margin", String(Math.max(0.3, side / 14)));
}

/**
 * @param {HTMLElement} cell
 * @param {Point} point
 * @param {Hint[]} hints
 * @param {boolean} isLast
 */
function draw(cell, { name, stone, ply, forbidden, winning }, hints, isLast) {
  const { sides, landings, fault } = state.view;
  const { marks, labels } = fault ? {} : state.node;
  const [mark, label] = [marks?.[name], labels?.[name]];
  const hinted = hints.findLast(({ text }) => text);

  const className = join(
    [
      "cell",
      stone ?? "empty",
      isLast && "last",
      forbidden && "forbidden",
      winning && "winning",
      landings?.includes(name) && "landing",
      hinted && `hinted ${hinted.look}`,
      ...hints.map(({ text, look }) => !text && look),
    ],
    " ",
  );
  const spoken = join(
    [
      name,
      stone ? sides[stone] : "empty",
      ply && `move ${ply}`,
      ...hints.map((hint) => hint.label),
      forbidden && "forbidden",
      winning && "winning line",
      mark,
      label && `label ${label}`,
    ],
    ", ",
  );
  const sign = label || GLYPHS[mark ?? ""] || "";
  let text = hinted?.text ?? "";
  if (stone && usesMarks()) text = sides[stone];
  else if (ply && settings.numbers && !sign) text = String(ply);
  else if (forbidden && !text) text = "×";

  const drawn = JSON.stringify([className, spoken, text]);
  if (drawnCells.get(cell) === drawn) return;
  drawnCells.set(cell, drawn);
  Object.assign(cell, { className, ariaLabel: spoken, title: label ?? "" });
  cell.children[0].textContent = text;
  cell.children[1].textContent = sign;
  cell.children[1].className = join(
    [!label && "glyph", sign.length > 2 && "long", text && "aside"],
    " ",
  );
}

/** @type {WeakMap<HTMLElement, string>} */
const drawnCells = new WeakMap();

/** On a phone, the control that changed the position may be a screen below the board and its status. */
export function revealBoard() {
  board.scrollIntoView({ block: "nearest" });
  element("status").scrollIntoView({ block: "nearest" });
}

export function focusBoard() {
  const stop = cells.flat().find(({ tabIndex }) => tabIndex === 0);
  stop?.focus({ preventScroll: true });
}

onRedraw(drawBoard);
