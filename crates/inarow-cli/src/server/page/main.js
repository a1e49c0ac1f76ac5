// Connects the controls for playing, and starts the page.

import { readAddress, writeAddress } from "./address.js";
import { wireAnalysis } from "./analysis.js";
import { drawBoard, onChoose } from "./board.js";
import { button, element, input, select } from "./dom.js";
import { wireFiles } from "./files.js";
import { SIDES, chosenGame, drawGame, drawPanel } from "./panel.js";
import { toggleStone, wireSetup } from "./setup.js";
import {
  act,
  emptyRecord,
  engineLevel,
  onChange,
  play,
  show,
  state,
  undo,
  update,
} from "./state.js";

const PLAYERS = [
  "Person",
  "Engine 1: beginner",
  "Engine 2: casual",
  "Engine 3: club",
  "Engine 4: strong",
  "Engine 5: full",
];

/** @param {string} move */
function playByHand(move) {
  return state.view.turn && !engineLevel() && play(move);
}

/**
 * Under gravity, any cell stands for its column.
 * @param {string} name
 * @param {number} col
 */
function choose(name, col) {
  const { landings, rows } = state.view;
  const target = landings ? landings[col] : name;
  if (!state.settingUp) return target && playByHand(target);
  const isTaken = rows.some((points) => points[col].name === name && points[col].stone);
  return toggleStone(isTaken ? name : (target ?? name));
}

/** @param {number} by */
function step(by) {
  act(() => {
    const { record, at } = state.view;
    const target = Math.max(0, Math.min(at + by, record.moves.length));
    return target !== at && show(record, target);
  });
}

function newGame() {
  act(() => show(emptyRecord(chosenGame()), 0, { mainLine: null, settingUp: false }));
}

onChange(drawBoard);
onChange(drawPanel);
wireAnalysis();
wireFiles();
wireSetup();
onChange(writeAddress);

onChoose((name, col) => act(() => choose(name, col)));
button("first").onclick = () => step(-Infinity);
button("previous").onclick = () => step(-1);
button("next").onclick = () => step(1);
button("last").onclick = () => step(Infinity);
button("undo").onclick = () => act(undo);
button("pass").onclick = () => act(() => playByHand("pass"));
input("numbers").onchange = drawBoard;
element("board").addEventListener("keydown", (event) => {
  if (event.key !== "PageUp" && event.key !== "PageDown") return;
  event.preventDefault();
  step(event.key === "PageUp" ? -1 : 1);
});
element("new").onsubmit = (event) => {
  event.preventDefault();
  newGame();
};
select("rule").onchange = () => {
  drawGame(select("rule").value);
  // A game under way is not thrown away by a look at the list.
  if (!state.view.rows.flat().some(({ stone }) => stone) && !state.view.record.moves.length)
    newGame();
};
for (const side of SIDES) {
  const player = select(`player-${side}`);
  player.append(...PLAYERS.map((name, level) => new Option(name, String(level))));
  player.onchange = () => {
    const level = Number(player.value);
    act(() => update({ levels: { ...state.levels, [side]: level } }));
  };
}
addEventListener("hashchange", () => act(readAddress));

act(async () => {
  try {
    await readAddress();
  } catch (error) {
    // A damaged address still leaves a board to play on.
    await show(state.view.record);
    throw error;
  }
});
