// Names and numbers as the page writes them.

/** @import { Outcome, Side } from "./types.js" */

const [STONES, DISCS] = [
  { A: "Black", B: "White" },
  { A: "Red", B: "Yellow" },
];

/** Each game's name in a spec, its title, its usual size, and its aim in a few words. */
export const GAMES = [
  { rule: "freestyle", title: "Gomoku", size: "15", aim: "Five or more", isFive: true },
  { rule: "standard", title: "Standard Gomoku", size: "15", aim: "Exactly five", isFive: true },
  { rule: "renju", title: "Renju", size: "15", aim: "Five, with fouls", isFive: true },
  { rule: "connect4", title: "Connect Four", size: "6x7", aim: "Discs fall", sides: DISCS },
  { rule: "connect6", title: "Connect6", size: "19", aim: "Two stones a turn" },
  { rule: "tictactoe", title: "Tic-tac-toe", size: "3", aim: "Three", sides: { A: "X", B: "O" } },
  { rule: "caro", title: "Caro", size: "15", aim: "Five, not shut in", isFive: true },
  { rule: "caro-overline", title: "Caro overline", size: "15", aim: "Six wins too", isFive: true },
  { rule: "", title: "Other", size: "7,7,5", aim: "Any k in a row" },
];

/** The opening protocols, by their names. */
export const PROTOCOLS = {
  "": "Free",
  pro: "Pro",
  "long-pro": "Long Pro",
  swap: "Swap",
  swap2: "Swap2",
  rif: "RIF",
  yamaguchi: "Yamaguchi",
  soosyrv8: "Soosyrv-8",
  taraguchi10: "Taraguchi-10",
};

/** The engine's whole levels, from 1. The halves between them have no names. */
export const LEVELS = ["Beginner", "Casual", "Club", "Strong", "Full"];

/** @param {string} spec Such as `renju:15` or `7,7,5`. */
export function gameOf(spec) {
  const [rule, size] = spec.includes(":") ? spec.split(":") : ["", spec];
  const usual = { title: rule, isFive: false, sides: size.includes("+") ? DISCS : STONES };
  return { ...usual, ...GAMES.find((game) => game.rule === rule), rule, size };
}

/** @param {string} spec */
export function gameTitle(spec) {
  const { rule, title, size } = gameOf(spec);
  if (rule) return `${title}, ${size.includes("x") ? size.replace("x", "×") : `${size}×${size}`}`;
  const [rows, cols, k, perTurn] = size.match(/\d+/g) ?? [];
  const extra = size.includes("+") ? ", with gravity" : perTurn ? `, ${perTurn} a turn` : "";
  return `${k} in a row, ${rows}×${cols}${extra}`;
}

/** @param {{black?: string | null, white?: string | null}} tags */
export const players = ({ black, white }) =>
  black || white ? `${black ?? "?"} – ${white ?? "?"}` : "";

/**
 * @param {Outcome} outcome
 * @param {Record<Side, string>} sides
 */
export function outcomeText(outcome, sides) {
  if (outcome === "Pending") return "Unfinished";
  return outcome === "Draw" ? "Draw" : `${sides[outcome]} wins`;
}

/**
 * @param {Side} side
 * @returns {Side}
 */
export const other = (side) => (side === "A" ? "B" : "A");

/**
 * A rounded estimate must not look like a proof.
 * @param {number} chance
 */
export const percent = (chance) => Math.min(99, Math.max(1, Math.round(100 * chance)));

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * The Rust code quotes as for a terminal.
 * @param {string} text
 */
export const quoted = (text) => text.replace(/`([^`]*)`/g, "“$1”");

/**
 * Makes a sentence of a message. The name of a cell or a file keeps its case.
 * @param {string} text
 */
export function sentence(text) {
  const started = quoted(text).replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return /[.?…]$/.test(started) ? started : `${started}.`;
}

/** @param {{name: string}[]} files */
export const filesName = ([{ name }, ...others]) =>
  others.length ? `${name} and ${others.length} more` : name;
