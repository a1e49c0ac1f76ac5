import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { allowTime, cell, paste, press, sees, skip, start } from "./harness.js";

const session = skip ? undefined : await start();
after(() => session?.stop());

const check = (name, fragment, use, options) =>
  test(name, { skip }, () => session.visit(fragment, use, options));

check("two people play to the end, and take a move back", "game=tictactoe", async (page) => {
  for (const name of ["a1", "b1", "b2", "c1", "c3"]) await cell(page, name).click();
  await sees(page, "#status", "X wins");
  assert.equal(await page.getByRole("gridcell", { name: "winning line" }).count(), 3);
  await press(page, "Undo");
  await sees(page, "#counter", "4 / 4");
});

check("the engine answers, and wins against careless play", "game=tictactoe", async (page) => {
  await allowTime(page);
  await page.locator("#player-B").selectOption("5");
  for (let ply = 2; !(await page.textContent("#status")).includes("wins"); ply += 2) {
    await page.locator(".empty").first().click();
    await sees(page, "#counter", `${ply} / ${ply}`);
  }
  await sees(page, "#status", "O wins");
});

check("a game of any size is played by keyboard", "game=renju", async (page) => {
  await page.locator("#rule").selectOption("Other");
  await sees(page, ".label", /^7$/);
  await page.waitForURL(/7,7,5/);
  await page.locator("#size").fill("5,6,4,2,1");
  await press(page, "New game");
  await page.waitForURL(/5,6,4,2,1/);
  await cell(page, "a1").focus();
  for (const key of ["ArrowUp", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await sees(page, "#status", "Move 1: b2. White to move, 2 stones");
  assert.equal(await cell(page, "b2").getAttribute("aria-label"), "b2, Black, move 1");
});

check("a disc falls down the column that is clicked", "game=tictactoe", async (page) => {
  await page.locator("#rule").selectOption("Connect Four");
  await sees(page, "#status", "Red to move");
  assert.equal(await page.locator("#pass").isVisible(), false);
  for (const name of ["d6", "d1", "e3", "e3", "f6", "f6", "g2"]) await cell(page, name).click();
  await sees(page, "#status", "Move 7: g1. Red wins");
  assert.equal(await cell(page, "d2").getAttribute("aria-label"), "d2, Yellow, move 2");
});

check("a file is opened, a game picked from it and saved", "game=tictactoe", async (page) => {
  await page.locator("#file").setInputFiles("examples/renju.sgf");
  await sees(page, "#about", "Ann – Bo");
  await page.getByLabel("Games in the file").selectOption({ index: 1 });
  await sees(page, "#counter", "11 / 11");
  for (const [label, content] of [
    ["Save SGF", /PB\[Bo\].*B\[if\]/s],
    ["Save SVG", /<svg/],
  ]) {
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, label)]);
    assert.match(await readFile(await download.path(), "utf8"), content);
  }
});

check("a long file is listed in parts and searched", "game=tictactoe", async (page) => {
  const game = (_, index) => JSON.stringify({ black: `p${index}`, white: "q", moves: "b2" });
  await paste(page, Array.from({ length: 250 }, game).join("\n"));
  await press(page, "More games");
  await sees(page, "#about", "p200 – q");
  await page.getByLabel("Find a player").fill("P249");
  await page.keyboard.press("Enter");
  await sees(page, "#about", "p249 – q");
});

check("a forced win is found and stepped through", "game=renju", async (page) => {
  await page.locator("#file").setInputFiles("examples/fours.json");
  await cell(page, "e8").and(page.locator(".A")).waitFor();
  await allowTime(page);
  await press(page, "Find a forced win");
  await sees(page, "#finding", "Black wins by continuous fours");
  await sees(page, "#counter", /^1 \//);
  await press(page, "Next move");
  await sees(page, "#counter", /^2 \//);
  await press(page, "Last position");
  await sees(page, "#status", "Black wins");
  await press(page, "Back to the game");
  await sees(page, "#counter", "0 / 0");
});

check("a setup, its moves and the step survive a reload", "game=renju", async (page) => {
  await press(page, "Set up");
  for (const name of ["f8", "g8", "h9", "h10"]) await cell(page, name).click();
  await page.getByRole("gridcell", { name: "h8, empty, forbidden" }).waitFor();
  await page.locator("#turn").selectOption("B");
  await press(page, "Done");
  for (const name of ["a1", "a2"]) await cell(page, name).click();
  await sees(page, "#counter", "2 / 2");
  await press(page, "Previous move");
  await page.waitForURL(/at=1/);
  await page.reload();
  await sees(page, "#counter", "1 / 2");
  assert.equal(await cell(page, "a1").getAttribute("aria-label"), "a1, White, move 1");
  assert.equal(await page.locator(".cell.A").count(), 4);
});

check(
  "cells show their values, and a review the mistake",
  "game=tictactoe&moves=b2",
  async (page) => {
    await allowTime(page);
    await page.getByLabel("Win, draw or loss").check();
    await page.getByRole("gridcell", { name: "b3, empty, loss" }).click();
    await sees(page, "#counter", "2 / 2");
    await press(page, "Review the game");
    await press(page, "2. b3: O allowed a win");
    await sees(page, "#counter", /^3 \//);
  },
);

check("a player named <script> stays text", "game=renju", async (page) => {
  const [black, white] = ["<script>alert(1)</script>", "<img src=x onerror=alert(2)>"];
  await paste(page, `(;GM[4]SZ[15]RU[renju]PB[${black}]PW[${white}];B[hh])`.repeat(2));
  await sees(page, "#about", `${black} – ${white}`);
  assert.equal(await page.locator("body script, body img").count(), 0);
  await page.reload();
  await sees(page, "#about", `${black} – ${white}`);
});

check("a damaged address leaves a message and a board", "game=renju&moves=h8+h8", async (page) => {
  await sees(page, "#message", "h8");
  await cell(page, "a1").click();
  await sees(page, "#counter", "1 / 1");
});

check(
  "the largest board fits a phone",
  "game=freestyle:32",
  async (page) => {
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  },
  { viewport: { width: 360, height: 740 } },
);
