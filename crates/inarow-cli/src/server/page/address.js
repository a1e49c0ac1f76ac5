// The position in the address, after the `#`.

import { emptyRecord, show, state } from "./state.js";

const LISTS = /** @type {const} */ (["a", "b", "moves"]);
const TEXTS = /** @type {const} */ (["turn", "black", "white"]);

export function writeAddress() {
  const { record, at } = state.view;
  const fields = new URLSearchParams({ game: record.game });
  for (const key of LISTS) if (record[key].length) fields.set(key, record[key].join(" "));
  for (const key of TEXTS) if (record[key]) fields.set(key, record[key]);
  if (record.left) fields.set("left", String(record.left));
  if (at < record.moves.length) fields.set("at", String(at));
  if (state.levels.A || state.levels.B) fields.set("levels", `${state.levels.A},${state.levels.B}`);
  history.replaceState(null, "", `#${fields}`.replace(/%3A|%2C/g, decodeURIComponent));
}

export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1) || "levels=0,2");
  const record = emptyRecord(fields.get("game") ?? "freestyle");
  for (const key of LISTS) record[key] = fields.get(key)?.match(/\S+/g) ?? [];
  for (const key of TEXTS) record[key] = fields.get(key) ?? undefined;
  const number = (/** @type {string} */ key) =>
    fields.has(key) ? Number(fields.get(key)) : undefined;
  record.left = number("left");
  const [, A = 0, B = 0] =
    fields
      .get("levels")
      ?.match(/^([0-5]),([0-5])$/)
      ?.map(Number) ?? [];
  return show(record, number("at"), { levels: { A, B }, mainLine: null, settingUp: false });
}
