// Says what game is on show, under which rule, and how it stands.

import { button, element, onChosen, say, select, showChoice } from "./dom.js";
import { setRule } from "./edits.js";
import { reread } from "./files.js";
import { isEngineThinking } from "./play.js";
import { due, state } from "./state.js";
import { act, onRedraw } from "./updates.js";
import { GAMES, gameOf, gameTitle, outcomeText, players, sentence } from "./words.js";

function status() {
  const { study, view } = state;
  if (study.isSettingUp) return "Setting up: choose cells to add or remove stones";
  if (view.fault) return sentence(`Not shown: ${view.fault}`);
  const latest = view.moves.length ? `Move ${view.moves.length}: ${view.moves.at(-1)}. ` : "";
  const thinker = isEngineThinking() && view.turn && (due() ? "The engine" : view.sides[view.turn]);
  if (thinker) return `${latest}${thinker} is thinking…`;
  return latest + (due() ? `Opening by ${view.protocol?.title}` : standing());
}

/** Who is to move, or how the game ended. Of a game that ended off the board, only what its file says. */
export function standing() {
  const { study, tree, node, view } = state;
  const { turn, left, result, reason, sides } = view;
  const { ending, error } = study.base;
  const recorded = node === tree.recordedEnd && !view.fault && !error && study.base.recorded;
  if (turn && recorded) return `${outcomeText(recorded, sides)} ${ending ?? "(recorded)"}`;
  if (turn) return `${sides[turn]} to move${left > 1 ? `, ${left} stones` : ""}`;
  const isFoul = result !== "Draw" && reason !== "line";
  const foul = isFoul ? ` by a foul: ${reason?.replace("-", " ")}` : "";
  const differs = recorded && recorded !== result;
  const dissent = differs ? `. The file says: ${outcomeText(recorded, sides)}` : "";
  return outcomeText(result, sides) + foul + dissent;
}

function drawStatus() {
  const { doc, number, study, tree, view } = state;
  const { tags, ambiguity, error, file } = study.base;
  const place =
    doc.games > 1 ? `${file} (${number + 1} of ${doc.games.toLocaleString("en")})` : file;
  say("status", status());
  say("title", gameTitle(view.game));
  say("opening", [view.protocol?.title, view.opening].filter(Boolean).join(" · "));
  say("about", [players(tags), tags.event, tags.date, place].filter(Boolean).join(" · "));

  const { rule, isFive } = gameOf(view.game);
  element("rules").hidden = !isFive;
  showChoice("rule", rule);
  say("board-size", `${view.rows.length}×${view.rows[0].length}`);
  element("assumption").hidden = !tree.assumed;
  const guess = `The file states no rule, so ${gameTitle(view.game)} is assumed.`;
  const stakes = ambiguity
    ?.replace(/^.*?the result is/, "It matters: the result is")
    .replace(/:[\dx]+/g, "");
  say("assumed", stakes ? `${guess} ${sentence(stakes)}` : guess);
  say("invalid", error && tree.game === study.base.game ? sentence(`Invalid: ${error}`) : "");
}

/**
 * Where files state no rule, the choice holds for all their games.
 * @param {string} game
 */
async function chooseRule(game) {
  const { doc, tree } = state;
  if (doc.games > 1 && (tree.assumed || doc.archive?.reading.game)) await reread({ game });
  if (state.tree.assumed || state.tree.game !== game) await setRule(game);
}

export function wireStatus() {
  onRedraw(drawStatus);
  const fives = GAMES.filter(({ isFive }) => isFive);
  select("rule").append(...fives.map(({ rule, title }) => new Option(title, rule)));
  onChosen("rule", (rule) =>
    act(() => chooseRule(`${rule}:${gameOf(state.view.game).size}`).finally(drawStatus)),
  );
  button("confirm").onclick = () => act(() => chooseRule(state.view.game));
}
