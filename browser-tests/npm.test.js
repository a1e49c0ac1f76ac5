// The npm package, installed from its tarball in a folder outside the checkout.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import {
  browserIsMissing,
  program,
  site,
  siteIsMissing,
  startBrowser,
  startStaticHost,
} from "./hosts.js";

/** The folder that `scripts/npm` has written. */
const packed = process.env.PACKED;
const skip = siteIsMissing || (!packed && "needs `scripts/npm DIR`, and PACKED=DIR");

const project = mkdtempSync(join(tmpdir(), "inarow-npm-"));
after(() => rmSync(project, { recursive: true }));

const run = (command, ...args) => execFileSync(command, args, { cwd: project, encoding: "utf8" });

function write(name, content) {
  writeFileSync(join(project, name), content);
  return join(project, name);
}

function install() {
  write("package.json", '{"type": "module"}');
  run("npm", "install", "--offline", "--no-audit", resolve(packed, readdirSync(packed)[0]));
  return import(pathToFileURL(write("all.js", 'export * from "inarow";')));
}

const inarow = site && !skip ? await install() : {};
const { Engine, Game, IllegalMove, InarowError, analyse, finish, judge, judgeAll, solve, verify } =
  inarow;
const check = (name, use, lacking) => site && test(name, { skip: skip || lacking }, use);

/** The manual's example, in which each line that ends in a value asserts it. */
function example(from) {
  const code = readFileSync("docs/javascript.md", "utf8").match(/```js\n(.*?)```/s)[1];
  const same =
    "const same = (a, b) => { if (`${a}` !== `${b}`) throw new Error(`${a}, not ${b}`); };";
  const asserted = code.replace(/^(.*); \/\/ (.*)$/gm, "same($1, $2);");
  assert.equal(asserted.match(/^same/gm).length, 7);
  // No result may depend on the clock.
  return `${same}\n${asserted.replace('"inarow"', `"${from}"`).replace("time: 0.1", "nodes: 9999")}`;
}

check("the manual's example holds in Node, and the process then ends", () => {
  run(process.execPath, "--input-type=module", "--eval", example("inarow"));
});

check(
  "the manual's example holds in a browser",
  async () => {
    write("index.html", "<!doctype html><title>Example</title>");
    write("example.js", example("./node_modules/inarow/browser.js"));
    const [host, browser] = [await startStaticHost(project), await startBrowser()];
    try {
      const page = await browser.newPage();
      await page.goto(host.address);
      await page.evaluate(() => import("./example.js").then(() => {}));
    } finally {
      host.stop();
      await browser.close();
    }
  },
  browserIsMissing,
);

check("its types accept right use and refuse wrong", () => {
  const source = `import { Game, solve, type Cell, type Solution } from "inarow";
    const found: Solution = await solve(new Game("renju", ["h8", [6, 8]]), { threats: "vct" });
    export const cell: Cell | null = found.move;
    // @ts-expect-error
    await solve("renju", { threats: "all" });
    // @ts-expect-error
    export const turn: number = new Game().turn;`;
  const options = ["--strict", "--noEmit", "--target", "es2022", "--module", "nodenext"];
  run(resolve("node_modules/.bin/tsc"), write("use.ts", source), ...options);
});

check("judgeAll agrees with the command, on text and on packed bytes", () => {
  for (const name of ["games.jsonl", "damaged.txt", "playok.txt", "renju.sgf", "diagrams.txt"]) {
    const path = `examples/${name}`;
    const lines = execFileSync("sh", ["-c", '"$0" judge "$1" 2>/dev/null || :', program, path]);
    const expected = `${lines}`.trim().split("\n");
    assert.deepEqual(judgeAll(readFileSync(path, "utf8")), expected);
    assert.deepEqual(judgeAll(gzipSync(readFileSync(path))), expected);
  }
  assert.deepEqual(judgeAll(""), []);
});

check("cells as numbers give what JSON gives", () => {
  const attempt = (call) => {
    try {
      return call();
    } catch (error) {
      return error.reason;
    }
  };
  const odd = [[3, 0], [0, 4], [-1, 0], [0.5, 1], [0, 0, 0], ["0", 0], [2 ** 32, 0], null, "pass"];
  let seed = 1;
  const pick = (items) => items[(seed = (seed * 48271) % (2 ** 31 - 1)) % items.length];
  for (let round = 0; round < 500; round++) {
    const [quick, general, moves] = [new Game("tictactoe"), new Game("tictactoe", []), []];
    for (let refusal; !refusal;) {
      const legal = quick.legalMoves();
      const move = pick([pick(odd), [1, 1], ...legal, ...legal]);
      moves.push(move);
      refusal = attempt(() => quick.play(move));
      assert.equal(
        refusal,
        attempt(() => general.play({ toJSON: () => move })),
      );
      assert.equal(
        attempt(() => judge(moves)),
        attempt(() => judge(moves, "tictactoe")),
      );
      assert.deepEqual(quick.toJSON(), general.toJSON());
    }
  }
});

check("a game is played, refused, undone and stored", () => {
  const game = new Game("renju", "g8 a1 i8 a2 h7 a4 h9 a5");
  assert.deepEqual(
    [game.turn, game.left, game.shape, game.forbidden],
    ["A", 1, [15, 15], [[7, 7]]],
  );
  assert.equal(game.legalMoves().length, 225 - 9);
  assert.throws(() => game.play("g8"), { constructor: IllegalMove, reason: "occupied" });
  const copy = game.copy();
  game.play([7, 7]);
  assert.deepEqual([game.result, game.reason, game.turn], ["B", "double-three", null]);
  assert.equal(judge(JSON.parse(JSON.stringify(game))), "B");
  assert.deepEqual([game.undo(), game.toJSON()], [[7, 7], copy.toJSON()]);

  const four = new Game("connect4", "445566");
  four.play("7");
  assert.deepEqual(
    four.line.map((cell) => four.name(cell)),
    ["d1", "e1", "f1", "g1"],
  );
  const set = new Game("tictactoe", ["c1"], { board: ["X..", ".O.", "..."] });
  assert.deepEqual(set.stones("A"), [
    [0, 0],
    [2, 2],
  ]);
  assert.equal(finish(["XXO", "XOX", "XX."]), null);
});

check("bad input is refused by name, and harms nothing", async () => {
  assert.throws(() => new Game("chess"), InarowError);
  assert.throws(() => judge("a1 a1"), { name: "IllegalMove", reason: "occupied" });
  assert.throws(() => judge([], 5), TypeError);
  assert.throws(() => new Game().play(), InarowError);
  assert.throws(() => new Game().undo(), RangeError);
  assert.throws(() => finish(["..."], "tictactoe", { stones: -1 }), RangeError);
  assert.throws(() => new Engine({ level: 6 }), RangeError);
  assert.throws(() => new Engine(3), TypeError);
  assert.throws(() => new Game(15), TypeError);
  assert.throws(() => new Game({ game: "renju", moves: "h8" }, "i9"), TypeError);
  assert.throws(() => new Game("tictactoe", [], { bord: "x" }), /bord/);
  await assert.rejects(solve("freestyle", 0.1), TypeError);
  await assert.rejects(solve({}), TypeError);
  await assert.rejects(solve("tictactoe", { time: NaN }), RangeError);
  await assert.rejects(solve("tictactoe", { time: -1 }), /time/);
  await assert.rejects(solve("tictactoe", { tiem: 1 }), /tiem/);
  await assert.rejects(analyse("freestyle:33"), { reason: "limit" });
  const { proof } = await solve("tictactoe", { proof: true });
  await assert.rejects(verify(proof.slice(0, proof.length / 2)), InarowError);
  assert.equal((await verify(gzipSync(proof))).game.game, new Game().game);
});

check("a solution has the values, distances and limits that were asked for", async () => {
  const found = await solve(new Game("tictactoe", "a1 b1 a2 b2"), { all: true, distance: true });
  assert.deepEqual([found.value, found.distance, found.move], ["win", 1, [0, 0]]);
  assert.deepEqual(found.options[0], { move: [0, 0], value: "win", distance: 1 });
  const { value, stoppedBy } = await solve("9,9,5", { nodes: 1000 });
  assert.deepEqual([value, stoppedBy], ["unknown", "nodes"]);
});

check("a seed repeats the engine's game", async () => {
  async function selfPlay(seed) {
    const [game, engine] = [new Game("connect4"), new Engine({ level: 1, seed })];
    while (game.turn) game.play(await engine.choose(game, { nodes: 1000 }));
    assert.equal(await engine.choose(game), null);
    return game.moves;
  }
  assert.deepEqual(await selfPlay(1), await selfPlay(1));
  assert.notDeepEqual(await selfPlay(1), await selfPlay(99));
});

check("endless searches leave the event loop free, and end when they are aborted", async () => {
  const unwanted = new AbortController();
  await solve("tictactoe");
  const searches = Array.from({ length: 9 }, () => solve("9,9,5", { signal: unwanted.signal }));
  await new Promise(setImmediate);
  unwanted.abort("unwanted");
  for (const { reason } of await Promise.allSettled(searches)) assert.equal(reason, "unwanted");
  assert.equal((await solve("tictactoe")).value, "draw");
});

check("the example's server referees games side by side", async () => {
  copyFileSync("examples/referee-server.mjs", join(project, "server.mjs"));
  const server = spawn(process.execPath, ["server.mjs", "0"], { cwd: project });
  try {
    const [games] = await once(createInterface(server.stdout), "line");
    const post = async (path, body) =>
      (await fetch(games + path, { method: "POST", body: JSON.stringify(body) })).json();
    async function referee() {
      const { id } = await post("", { game: "tictactoe" });
      for (const move of ["a1", "b1", "a2", "b2"]) await post(`/${id}`, { move });
      assert.equal((await post(`/${id}`, { move: "a1" })).reason, "occupied");
      return (await post(`/${id}`, { level: 3 })).result;
    }
    assert.deepEqual(await Promise.all(Array.from({ length: 20 }, referee)), Array(20).fill("A"));
  } finally {
    server.kill();
  }
});
