// Draws the board, and turns clicks and keys on it into chosen cells.

import { element, input, make } from "./dom.js";
import { sideName, state, usesMarks } from "./state.js";

/** @import { Point } from "./api.js" */

const board = element("board");
/** @type {HTMLElement[][]} */
let cells = [];
/** @type {(name: string, col: number) => void} */
let choose = () => {};

/** @param {typeof choose} handler */
export function onChoose(handler) {
  choose = handler;
}

export function drawBoard() {
  const { rows } = state.view;
  if (rows.length !== cells.length || rows[0].length !== cells[0].length) build(rows);
  board.classList.toggle("marks", usesMarks());
  board.classList.toggle("rack", Boolean(state.view.landings));
  rows.forEach((points, row) => points.forEach((point, col) => draw(cells[row][col], point)));
}

/**
 * Marks a column, in which a rack then shows where the disc would land.
 * @param {number} aimed
 */
function aimAt(aimed) {
  if (!state.view.landings) return;
  for (const line of cells) {
    line.forEach((cell, col) => cell.toggleAttribute("data-aimed", col === aimed));
  }
}

/** @param {Point[][]} rows */
function build(rows) {
  const label = (/** @type {string} */ text) =>
    make("div", { className: "label", ariaHidden: "true" }, text);
  cells = rows.map((points, row) =>
    points.map(({ name }, col) => {
      const cell = make(
        "div",
        { role: "gridcell", tabIndex: -1 },
        make("span", { ariaHidden: "true" }),
      );
      cell.dataset.cell = name;
      cell.onclick = () => choose(name, col);
      cell.onpointerenter = () => aimAt(col);
      cell.onpointerleave = () => aimAt(-1);
      cell.onkeydown = (event) => press(event, row, col);
      cell.onfocus = () =>
        cells.flat().forEach((other) => (other.tabIndex = other === cell ? 0 : -1));
      return cell;
    }),
  );
  cells[rows.length >> 1][rows[0].length >> 1].tabIndex = 0;
  const letters = rows[0].map(({ name }) => label(name.replace(/\d+/, "")));
  board.replaceChildren(
    ...cells.map((line, row) =>
      make("div", { role: "row" }, label(rows[row][0].name.replace(/\D+/, "")), ...line),
    ),
    make("div", { ariaHidden: "true" }, label(""), ...letters),
  );
  const side = Math.max(rows.length, rows[0].length);
  board.style.setProperty("--side", String(side));
  board.style.setProperty("--margin", String(Math.max(0.3, side / 14)));
}

/**
 * @param {HTMLElement} cell
 * @param {Point} point
 */
function draw(cell, { name, stone, ply, forbidden, winning }) {
  const value = state.values[name];
  const last = ply === state.view.at;
  const join = (/** @type {unknown[]} */ parts, /** @type {string} */ gap) =>
    parts.filter(Boolean).join(gap);
  cell.className = join(
    [
      "cell",
      stone ?? "empty",
      value,
      last && "last",
      forbidden && "forbidden",
      winning && "winning",
      state.view.turn && state.view.landings?.includes(name) && `next-${state.view.turn}`,
    ],
    " ",
  );
  cell.ariaLabel = join(
    [
      name,
      stone ? sideName(stone) : "empty",
      ply && `move ${ply}`,
      value,
      forbidden && "forbidden",
      winning && "winning line",
    ],
    ", ",
  );
  let text = "";
  if (stone && usesMarks()) text = sideName(stone);
  else if (ply && input("numbers").checked) text = String(ply);
  else if (forbidden) text = "×";
  else if (value) text = value === "unknown" ? "?" : value[0].toUpperCase();
  cell.children[0].textContent = text;
}

/**
 * @param {KeyboardEvent} event
 * @param {number} row
 * @param {number} col
 */
function press(event, row, col) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  /** @type {Record<string, [number, number]>} */
  const targets = {
    ArrowUp: [row - 1, col],
    ArrowDown: [row + 1, col],
    ArrowLeft: [row, col - 1],
    ArrowRight: [row, col + 1],
    Home: [row, 0],
    End: [row, cells[row].length - 1],
  };
  const target = targets[event.key];
  if (target) cells[target[0]]?.[target[1]]?.focus();
  else if (event.key === "Enter" || event.key === " ") cells[row][col].click();
  else return;
  event.preventDefault();
}
