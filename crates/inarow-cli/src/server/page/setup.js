// Setting up a position, stone by stone.

import { button, element, select } from "./dom.js";
import { act, emptyRecord, onChange, show, sideName, state, update } from "./state.js";

/** @param {string} name */
export function toggleStone(name) {
  const { record } = state.view;
  const key = select("brush").value === "A" ? "a" : "b";
  const without = (/** @type {string[]} */ stones) => stones.filter((stone) => stone !== name);
  const edited = {
    ...record,
    a: without(record.a),
    b: without(record.b),
    turn: select("turn").value,
  };
  if (!record[key].includes(name)) edited[key].push(name);
  return show(edited);
}

async function begin() {
  const { record, rows, turn, left } = state.view;
  const stones = (/** @type {string} */ side) =>
    rows
      .flat()
      .filter(({ stone }) => stone === side)
      .map(({ name }) => name);
  const position = {
    ...emptyRecord(record.game),
    a: stones("A"),
    b: stones("B"),
    turn: turn ?? "A",
    left: turn ? left : undefined,
  };
  await show(position, 0, { settingUp: true, mainLine: null });
  select("brush").focus();
}

export function wireSetup() {
  const finish = () => update({ settingUp: false });
  button("setup").onclick = () => act(state.settingUp ? finish : begin);
  button("done").onclick = () => {
    button("setup").focus();
    act(finish);
  };
  button("clear").onclick = () => act(() => show(emptyRecord(state.view.record.game)));
  select("turn").onchange = () => {
    const turn = select("turn").value;
    act(() => show({ ...state.view.record, turn, left: undefined }));
  };
  onChange(() => {
    element("tools").hidden = !state.settingUp;
    button("setup").ariaPressed = String(state.settingUp);
    for (const option of element("tools").querySelectorAll("option")) {
      option.text = sideName(option.value === "A" ? "A" : "B");
    }
    select("turn").value = state.view.record.turn ?? "A";
  });
}
