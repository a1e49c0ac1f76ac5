// Does one job of `suites/interfaces.py` from Node. That file has the protocol.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import * as baseline from "../baselines/plain.js";

const job = JSON.parse(process.argv[2]);
const lines = job.path.endsWith(".jsonl") ? readFileSync(job.path, "utf8").trim().split("\n") : [];
const inputs = lines.map((line) => JSON.parse(line));

function play(game, moves) {
  for (const move of moves) {
    game.legalMoves();
    game.play(move);
  }
  return game.result;
}

async function ours() {
  const inarow = await import(pathToFileURL(process.argv[3]));
  const { Engine, Game, analyse, finish, judge, judgeAll, solve, verify } = inarow;
  const { game: spec, path, effort } = job;
  const inTurn = (search) => async () => {
    const answers = [];
    for (const { moves } of inputs) answers.push(await search(new Game(spec, moves)));
    return answers;
  };
  return {
    judge: () => inputs.map(({ moves }) => judge(moves)),
    finish: () =>
      inputs.map(({ board }) => (finish(board, spec, { stones: effort }) ? "YES" : "NO")),
    play: () => inputs.map(({ moves }) => play(new Game(spec), moves)),
    solve: inTurn(async (game) => (await solve(game, { distance: true })).score),
    analyse: inTurn(async (game) => (await analyse(game, { nodes: effort })).nodes),
    engine: inTurn(async (game) =>
      game.name(await new Engine({ seed: 0 }).choose(game, { nodes: effort })),
    ),
    verify: async () => [(await verify(readFileSync(path))).value],
    read: () => judgeAll(readFileSync(path), spec),
  };
}

function plain() {
  const { Game, finish, judge } = baseline;
  const [side, k] = job.game === "tictactoe" ? [3, 3] : [15, 5];
  return {
    judge: () => inputs.map(({ moves }) => judge(moves)),
    finish: () => inputs.map(({ board }) => (finish(board) ? "YES" : "NO")),
    play: () => inputs.map(({ moves }) => play(new Game(side, k), moves)),
  };
}

const work = (job.side === "plain" ? plain() : await ours())[job.feature];
let [seconds, answers] = [Infinity, []];
for (let round = 0; round < job.rounds; round++) {
  // Of all threads: the workers' and the compiler's too.
  const start = process.cpuUsage();
  answers = await work();
  const { user, system } = process.cpuUsage(start);
  seconds = Math.min(seconds, (user + system) / 1e6);
}
console.log(JSON.stringify({ seconds, answers }));
