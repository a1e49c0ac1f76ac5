// Draws all that surrounds the board: the status, the choices and the list of moves.

import { button, element, input, make, say, select } from "./dom.js";
import { act, engineLevel, show, sideName, state } from "./state.js";

export const SIDES = /** @type {const} */ (["A", "B"]);
let drawnGame = "";
let drawnMoves = "";

export function drawPanel() {
  const { view, levels, mainLine, settingUp } = state;
  const { record, at } = view;
  const latest = at > 0 ? `Move ${at}: ${record.moves[at - 1]}. ` : "";
  say("status", settingUp ? "Setting up: choose cells to add or remove stones" : latest + status());
  say("counter", `${at} / ${record.moves.length}`);
  const players =
    (record.black || record.white) && `${record.black ?? "?"} – ${record.white ?? "?"}`;
  say("about", [players, record.event, record.date].filter(Boolean).join("\n"));
  for (const side of SIDES) {
    say(`name-${side}`, sideName(side));
    select(`player-${side}`).value = String(levels[side]);
  }
  // Not `disabled`, which would take the focus from someone who steps to the end by keyboard.
  for (const id of ["first", "previous", "undo"]) button(id).ariaDisabled = String(at === 0);
  for (const id of ["next", "last"]) button(id).ariaDisabled = String(at === record.moves.length);
  button("pass").disabled = button("win").disabled = !view.turn || settingUp;
  button("pass").hidden = Boolean(view.landings);
  button("review").disabled = !(mainLine ?? view).record.moves.length;
  input("values").disabled = !view.small;
  element("variation").hidden = !mainLine;
  if (record.game !== drawnGame) drawGame((drawnGame = record.game));
  drawMoves();
}

function status() {
  const { turn, left, result, reason } = state.view;
  if (turn) {
    const stones = left > 1 ? `, ${left} stones` : "";
    return `${sideName(turn)} ${engineLevel() ? "is thinking…" : `to move${stones}`}`;
  }
  if (result !== "A" && result !== "B") return "Draw";
  return `${sideName(result)} wins${reason === "line" ? "" : ` by a foul: ${reason?.replace("-", " ")}`}`;
}

/** @param {string} game Such as `renju:15` or `7,7,5`. */
export function drawGame(game) {
  const [rule, size] = game.includes(":") ? game.split(":") : ["", game];
  const { options } = select("rule");
  options.selectedIndex = [...options].findIndex(({ value }) => value.startsWith(`${rule}:`));
  input("size").value = size;
  say("size-label", rule ? "Size" : "Rows,cols,k");
}

export function chosenGame() {
  const [rule] = select("rule").value.split(":");
  const size = input("size").value.replaceAll(" ", "").replace("×", "x");
  return rule ? `${rule}:${size}` : size;
}

function drawMoves() {
  const { record, movers, at } = state.view;
  const list = element("moves");
  const moves = String([record.moves, movers]);
  if (moves !== drawnMoves) {
    drawnMoves = moves;
    list.replaceChildren(
      ...record.moves.map((move, index) => {
        const onclick = () => act(() => show(state.view.record, index + 1));
        return make(
          "li",
          {},
          make("button", { className: movers[index] ?? "", onclick }, `${index + 1}. ${move}`),
        );
      }),
    );
  }
  list.querySelectorAll("button").forEach((item, index) => {
    item.ariaCurrent = String(index + 1 === at);
    if (index + 1 === at) list.scrollTop = item.offsetTop - list.clientHeight / 2;
  });
}
