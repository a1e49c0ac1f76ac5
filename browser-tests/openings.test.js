// Opening protocols: between people, against the engine, and when a game is kept.

import assert from "node:assert/strict";
import { check, elsewhere } from "./harness.js";
import { address, analyse, choose, hears, newGame, paste, play, press } from "./steps.js";
import { reload, save, sees, settled, shows, tab } from "./steps.js";

const choices = async (page) =>
  new URLSearchParams((await address(page)).split("#")[1]).get("choices");

check("a first visit offers an opening only for five in a row", "", async (page) => {
  const list = page.getByLabel("Opening", { exact: true });
  await choose(page, { rule: "renju", you: "AB" });
  await list.selectOption("pro");
  await sees(page, "#you-A", "First");
  await choose(page, { rule: "connect4" });
  assert.equal(await list.isVisible(), false);
  await press(page, "Start");
  assert.doesNotMatch(await address(page), /protocol/);
});

check("two people play Soosyrv-8, and the game keeps their choices", "game=renju", async (page) => {
  await press(page, "New game");
  await page.getByLabel("Opening", { exact: true }).selectOption("soosyrv8");
  await choose(page, { you: "AB" });
  await press(page, "Start");
  await hears(page, "a1, empty, not allowed now");
  await play(page, "a1");
  await shows(page, "#message", "Soosyrv-8 wants a stone in the centre, h8, not a1.");
  await play(page, "h8 h9 h10");
  await press(page, "Swap to Black");
  await shows(page, "#due", /^The second player swapped to Black. The opener: place move 4/);
  await play(page, "h7");
  await press(page, "2");
  await press(page, "Keep Black");
  await play(page, "g8 i8");
  await shows(page, "#message", /i8 mirrors g8/);
  await play(page, "i9");
  await reload(page);
  await hears(page, "g8, empty, offered");
  await play(page, "a1");
  await shows(page, "#message", /one of the offers g8 i9/);
  await play(page, "i9 a1");
  await shows(page, "#status", "Move 6: a1. Black to move");
  assert.match(`${await save(page)}`, /\[choices:swap 2 keep g8 i9\]\[protocol:soosyrv8\]/);

  await elsewhere(await address(page), async (other) => {
    for (let undone = 0; undone < 3; undone++) await press(other, "Undo");
    await shows(other, "#due", /offer 1 more for move 5/);
    assert.equal(await choices(other), "swap 2 keep g8");
  });
});

const SWAP2 = "game=standard&protocol=swap2";

check("the engine takes the better colour, and plays it", `${SWAP2}&levels=0,1`, async (page) => {
  await play(page, "h8 a1 i9");
  await sees(page, "#due", "The engine swapped to Black.");
  await shows(page, "#line-up", "You play White, and the engine plays Black.");
  await play(page, "o1");
  await sees(page, "#status", /Move 5: .* White to move/);
  await press(page, "Undo");
  await shows(page, "#counter", "3 / 3");
  await press(page, "Undo");
  await shows(page, "#counter", "0 / 0");
});

check(
  "the engine opens, and chooses after two more stones",
  `${SWAP2}&levels=1,0`,
  async (page) => {
    await press(page, "Add two stones");
    await play(page, "a1 o15");
    await sees(page, "#due", /The engine (kept Black|swapped to White)/);
    assert.match(await choices(page), /^add (keep|swap)$/);
  },
);

check("a number of offers is named from a list", "game=renju&protocol=yamaguchi", async (page) => {
  await play(page, "h8 h9 i9");
  await page.getByLabel("The number of offers").selectOption("12");
  await press(page, "Name it");
  await shows(page, "#due", /Black is to offer 12 fifth moves/);
  await newGame(page);
  await shows(page, "#opening", "Yamaguchi");
});

check("a review finds no fault in the stones of an opening", "game=tictactoe", async (page) => {
  const game = { game: "tictactoe", moves: "b2 b3 a1 c3 a3 c1 a2" };
  await paste(page, JSON.stringify({ ...game, protocol: "swap", choices: "keep" }));
  await analyse(page);
  await press(page, "Review the game");
  await sees(page, "#verdict", "O chose that side, which is proven to lose");
  await settled(page);
  assert.equal(await page.locator("#mistakes li").count(), 0);
});

check("an opened game loses its choices when its opening no longer has them", "", async (page) => {
  const game = { protocol: "rif", moves: "h8 h9 i9 g7 i8", choices: "swap i8 j10" };
  await paste(page, JSON.stringify(game));
  await press(page, "Previous move");
  await play(page, "a1");
  assert.match(`${await save(page)}`, /TAG\[protocol:rif\]\[choices:swap i8 j10\];/);
  await tab(page, "Edit");
  await press(page, "Promote variation");
  assert.match(`${await save(page)}`, /TAG\[protocol:rif\];/);
});
