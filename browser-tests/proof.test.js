// A proof as an opponent, with the defences that hold out longest.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { check } from "./harness.js";
import { program } from "./hosts.js";
import { hears, open, play, press, reload, sees, shows, tab } from "./steps.js";

const DRAW = "crates/inarow-cli/tests/proofs/tictactoe-v1.proof";

function proofOf(game, moves) {
  const folder = mkdtempSync(join(tmpdir(), "inarow-"));
  const path = join(folder, "won.proof.gz");
  const args = ["solve", "--game", game, "--moves", moves, "--threads", "1", "--proof", path];
  execFileSync(program, args);
  const content = readFileSync(path);
  rmSync(folder, { recursive: true });
  return ["won.proof.gz", content];
}

check("a proof answers each defence, and names the longest", "", async (page) => {
  await open(page, proofOf("3,4,3", ""));
  await shows(page, "#promise", "Black wins. The proof has been checked.");
  await shows(page, "#about", /won.proof.gz/);
  await sees(page, "#proof-verdict", "Try any defence");
  assert.equal(await page.locator("#proof-defences button").count(), 11);
  await hears(page, /loses within \d moves/);

  await play(page, "b2");
  await hears(page, "b1, Black, move 3");
  await reload(page);
  await page.locator("#proof-defences button", { hasText: "d3" }).waitFor();
  assert.equal(await page.locator("#proof-defences button").first().innerText(), "d3");
  await page.locator("#proof-defences button", { hasText: "a3" }).click();
  await sees(page, "#status", "Black wins");

  await press(page, "First position");
  await sees(page, "#proof-verdict", "Black plays c2, and wins within");
  await play(page, "a1");
  await press(page, "Play a1 for it");
  await sees(page, "#proof-verdict", "the proof plays c2. Step back");
});

check("a draw by stealing is the second player's, and says so", "", async (page) => {
  await open(page, DRAW);
  await shows(page, "#promise", /It plays only O: .* strategy stealing/);
  await play(page, "a1");
  await hears(page, "b2, O, move 2");
});

check("a forged proof does not open", "", async (page) => {
  await open(page, [
    "forged.proof",
    readFileSync(DRAW, "utf8").replace("play c1 47", "play b2 47"),
  ]);
  await shows(page, "#message", /forged.proof .* step \d+ fails/);
  await tab(page, "Files");
  assert.equal(await page.getByRole("tab", { name: "Proof" }).count(), 0);
});
