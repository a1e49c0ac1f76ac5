// Puzzles on the page: finding them, and solving them against its defence.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { check } from "./harness.js";
import { button, hears, open, paste, play, press, reload, save } from "./steps.js";
import { sees, settled, shows, tab } from "./steps.js";

const FOURS = readFileSync("examples/fours.json", "utf8");
const MISSED = "a1 b2 c3 a3 b1";
const MIRRORED = "c1 b2 a3 c3 b1";

async function find(page) {
  await tab(page, "Analyse");
  await press(page, "Find puzzles");
  await sees(page, "#feedback", "Find the only move");
  await settled(page);
}

async function tries(page, moves, feedback) {
  await play(page, moves);
  await shows(page, "#feedback", feedback);
}

check("a first visit shows nothing of puzzles", "", async (page) => {
  await settled(page);
  assert.doesNotMatch(await page.locator("main").innerText(), /puzzle/i);
});

check("the trainer defends, and refutes a wrong move", "", async (page) => {
  await paste(page, FOURS);
  const before = await save(page);
  await find(page);
  await shows(page, "#task", "Black to play and win in 3 moves");
  await tries(page, "a1", /^Not a1\. White answers \w+, and there is no win in 2 moves\.$/);
  await hears(page, "a1, Black");
  await play(page, "o15");
  await shows(page, "#message", /Try again/);

  await press(page, "Try again");
  await tries(page, "h8", "Right. White answers i8. Win in 2 moves.");
  await tries(page, "a1", /^Not a1\./);
  await press(page, "Try again");
  await shows(page, "#feedback", "Win in 2 moves.");
  await hears(page, "i8, White");
  await press(page, "Show the solution");
  await shows(page, "#feedback", /^The solution: h8 i8 /);
  await shows(page, "#puzzle-count", "1 of 1 · 0 solved at first try");
  assert.deepEqual(await save(page), before);
});

check("any move that wins as soon is right", "", async (page) => {
  await paste(page, FOURS);
  await find(page);
  for (const [four, ends] of [
    ["h7", ["h6", "h11"]],
    ["h11", ["h7", "h12"]],
  ]) {
    await press(page, "Try again");
    await tries(page, `h8 ${four}`, /^Right\. .* Win in 1 move\.$/);
    const feedback = await page.locator("#feedback").innerText();
    await tries(
      page,
      ends.find((end) => !feedback.includes(`${end}.`)),
      "Solved!",
    );
  }
  await shows(page, "#puzzle-count", "1 of 1 · 1 solved at first try");
});

check(
  "an archive gives each puzzle once, hides the game, and keeps its place",
  "",
  async (page) => {
    const connect4 = { game: "connect4", moves: "2 2 3 3 7" };
    const games = [{ moves: MISSED }, { moves: "b2 b2" }, { moves: MIRRORED }, connect4];
    await open(page, ["games.jsonl", games.map((game) => JSON.stringify(game)).join("\n")]);
    await find(page);
    await page.locator("#puzzle-search").waitFor({ state: "hidden" });
    await shows(page, "#puzzle-count", /^1 of 2 /);
    assert.ok(await page.locator("#moves").isHidden());
    await tries(page, "b1", "Not b1. O answers c1, and wins.");
    await reload(page);
    await sees(page, "#feedback", "Find the only move");
    await press(page, "Show the solution");
    await shows(
      page,
      "#puzzle-origin",
      "From game 1, move 5. The player missed it, and played b1.",
    );

    await press(page, "Next puzzle");
    await shows(page, "#task", "Red to play and win in 2 moves");
    await shows(page, "#puzzle-search", "This is the last puzzle.");
    assert.equal(await button(page, "Next puzzle").getAttribute("aria-disabled"), "true");
  },
);

check("a turn of two stones is judged whole, in either order", "", async (page) => {
  const [a, b] = ["a8 d8 f8 d5 e5 d4 g3 d1 f1", "b6 e6 f6 b4 e3 h3 c2 a1 g1 h1"];
  await paste(page, JSON.stringify({ game: "connect6:8", a, b, turn: "A" }));
  await find(page);
  await shows(page, "#task", "Black to play and win in 2 turns");
  await tries(page, "b8", /^Find the only move/);
  await tries(page, "d6", /^Right\. White answers \w+ and \w+\. Win in 1 turn\.$/);
});

check("a game with no puzzle says so", "game=renju:15&moves=h8+i9", async (page) => {
  await tab(page, "Analyse");
  await press(page, "Find puzzles");
  await sees(page, "#puzzle-search", "No puzzle was found");
});
