// Starts the server and a headless Chromium, and opens pages on it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export async function start() {
  const executablePath = execFileSync("sh", ["-c", 'command -v "${CHROMIUM:-chromium}"'], {
    encoding: "utf8",
  }).trim();
  const program = process.env.INAROW ?? `${process.env.CARGO_TARGET_DIR ?? "target"}/debug/inarow`;
  const server = spawn(program, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => server.kill());
  const [address] = await once(createInterface(server.stdout), "line");
  const browser = await chromium
    .launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] })
    .catch((error) => {
      server.kill();
      throw error;
    });

  /** Runs `use` on a new page, which must throw nothing, open no dialog and ask no other host. */
  async function visit(fragment, use, options = {}) {
    const page = await browser.newPage(options);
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

export async function paste(page, text) {
  await page.getByLabel("Paste").fill(text);
  await press(page, "Load");
}
