// Starts the server and a headless Chromium, and opens pages on it.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const playwright = await import("playwright-core").catch((error) => {
  if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
});
const executablePath = spawnSync("sh", ["-c", 'command -v "${CHROMIUM:-chromium}"'], {
  encoding: "utf8",
}).stdout.trim();

/** Why the tests cannot run here, or `false`. */
export const skip = (!playwright && "needs `npm ci`") || (!executablePath && "needs chromium");

/** Milliseconds after which a wait is taken to hang. */
const HANG = 120_000;

export async function start() {
  const program = process.env.INAROW ?? `${process.env.CARGO_TARGET_DIR ?? "target"}/debug/inarow`;
  const server = spawn(program, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => server.kill());
  const [address] = await once(createInterface(server.stdout), "line");
  const browser = await playwright.chromium
    .launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] })
    .catch((error) => {
      server.kill();
      throw error;
    });

  /** Runs `use` on a new page, which must throw nothing, open no dialog and ask no other host. */
  async function visit(fragment, use, options = {}) {
    const page = await browser.newPage(options);
    page.setDefaultTimeout(HANG);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on(
      "request",
      (request) => request.url().includes(address.slice(0, -1)) || faults.push(request.url()),
    );
    try {
      await page.goto(`${address}#${fragment}`);
      await page.getByRole("gridcell").first().waitFor();
      await use(page);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  }

  async function stop() {
    server.kill();
    await browser.close();
  }
  return { visit, stop };
}

export const cell = (page, name) => page.locator(`[data-cell="${name}"]`);
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const sees = (page, selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor();

/** The tests' searches end by themselves, and the page's time limit should not come first. */
export const allowTime = (page) => page.locator("#time").selectOption("30");

export async function paste(page, text) {
  await page.getByLabel("Paste").fill(text);
  await press(page, "Load");
}
