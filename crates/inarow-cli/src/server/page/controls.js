// The tabs, and the controls that are only settings.

import { element, input, select } from "./dom.js";
import { puzzleList } from "./puzzle-list.js";
import { remember, settings } from "./settings.js";
import { state } from "./state.js";
import { act, onRedraw, redraw } from "./updates.js";

const tabs = () => [...element("tabs").querySelectorAll("button")];

/** @param {Parameters<typeof remember>[0]} changes */
function choose(changes) {
  act(() => {
    remember(changes);
    redraw();
  });
}

/** Only a document of several games can be explored, and puzzles come only when they are asked for. */
export function shownTab() {
  if (settings.tab === "puzzles" && !puzzleList()) return "analyse";
  if (settings.tab === "proof" && !state.doc.archive?.proof) return "play";
  return settings.tab === "games" && state.doc.games < 2 ? "files" : settings.tab;
}

function drawTabs() {
  element("tab-games").hidden = state.doc.games < 2;
  element("tab-proof").hidden = !state.doc.archive?.proof;
  element("tab-puzzles").hidden = !puzzleList();
  for (const tab of tabs()) {
    const isShown = tab.value === shownTab();
    Object.assign(tab, { ariaSelected: String(isShown), tabIndex: isShown ? 0 : -1 });
    element(`${tab.value}-panel`).hidden = !isShown;
  }
}

export function wireControls() {
  onRedraw(drawTabs);
  for (const tab of tabs()) {
    tab.onclick = () => choose({ tab: tab.value });
    // After a click, the arrow keys step through the moves and not through the tabs.
    tab.onmousedown = (event) => event.preventDefault();
    tab.onkeydown = (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const shown = tabs().filter(({ hidden }) => !hidden);
      const next = by && shown.at((shown.indexOf(tab) + by) % shown.length);
      if (!next) return;
      event.preventDefault();
      next.focus();
      next.click();
    };
  }
  for (const id of /** @type {const} */ (["numbers", "values", "live"])) {
    input(id).checked = settings[id];
    input(id).onchange = () => choose({ [id]: input(id).checked });
  }
  for (const [id, key] of /** @type {const} */ ([
    ["time", "time"],
    ["line-count", "lines"],
  ])) {
    select(id).value = settings[key];
    select(id).onchange = () => choose({ [key]: select(id).value });
  }
}
