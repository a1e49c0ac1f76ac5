"""Memory on long streams and many live games; time on a huge board."""

import json
from collections.abc import Callable, Iterable, Iterator

from bench import inputs
from bench.compare import Job, command
from bench.measure import Bench, BenchError, Run
from bench.report import Row, growth, memory

SIDE = 1_000_000
# A game, its side, and the most stones with which no random play has ended it, by a line or a foul.
LIVE_GAMES = [("tictactoe", 3, 4), ("renju", 15, 8)]
SHAPES = [("scattered", inputs.scattered), ("two rows", inputs.two_rows)]
JUDGE_LONG_GAME = ["judge", "--json", "--game", f"tictactoe:{SIDE}"]


def stream(bench: Bench) -> Row:
    count, repeats = bench.sized(1_000_000), 10
    path = inputs.cached(inputs.games, count)
    ours = bench.inarow("judge", stdin=[path] * repeats, once=True)
    expected = b"".join(bench.inarow("judge", stdin=path, once=True).lines())
    ours.output.seek(0)
    if expected.count(b"\n") != count or ours.output.read() != expected * repeats:
        raise BenchError("judge lost or reordered results in a long stream")
    return memory(f"judge, {count * repeats:,} games piped", ours, 64)


def live_games(bench: Bench, game: str, side: int, stones: int) -> Row:
    count = bench.sized(1_000_000)
    path = inputs.cached(inputs.openings, count, side, stones)
    ours = bench.inarow("track", "--game", game, stdin=path, once=True)
    last_round = (json.loads(line) for line in ours.lines() if b'"stones":%d' % stones in line)
    if sum(reply.get("result") == "Pending" for reply in last_round) != count:
        raise BenchError(f"track did not keep all {count:,} {game} games alive")
    return memory(f"track, {count:,} {game}, {stones} stones", ours, 200)


def long_game(bench: Bench, shape: Callable[..., Iterable[str]], moves: int) -> Run:
    path = inputs.cached(shape, moves, SIDE)
    ours = bench.inarow(*JUDGE_LONG_GAME, stdin=path)
    verdicts = [(record["result"], record["stones"]) for record in map(json.loads, ours.lines())]
    if verdicts != [("Pending", moves)]:
        raise BenchError(f"{path.name}: expected Pending with {moves} stones, got {verdicts}")
    return ours


def half_full(bench: Bench, side: int) -> Run:
    """`finish` on an empty board, with half of its cells as the stones."""
    stones = side * side // 2
    with inputs.temporary(["." * side] * side) as path:
        options = ["--game", f"{side},{side},{side // 2}", "--stones", str(stones)]
        ours = bench.inarow("finish", *options, stdin=path)
    if sum(line.count(b"O") for line in ours.lines()) != stones:
        raise BenchError(f"finish did not place {stones:,} stones")
    return ours


def run(bench: Bench) -> Iterator[Row]:
    yield stream(bench)
    for game, side, stones in LIVE_GAMES:
        yield live_games(bench, game, side, stones)
    tenth = bench.sized(200_000)
    for name, shape in SHAPES:
        large, small = (long_game(bench, shape, moves) for moves in (10 * tenth, tenth))
        yield growth(f"{10 * tenth:,} moves vs a tenth, {name}", large, small, 25)
    side = bench.sized(2000)
    large, small = half_full(bench, 3 * side), half_full(bench, side)
    yield growth(f"finish, half of {9 * side * side:,} cells vs a ninth", large, small, 12)


def jobs(earlier: Bench) -> Iterator[Job]:
    """The same work on smaller inputs, which can be run often enough."""
    games = earlier.sized(1_000_000)
    path = inputs.cached(inputs.games, games)
    yield command(f"judge, {3 * games:,} games piped", "judge", stdin=[path] * 3)

    live = earlier.sized(100_000)
    for game, side, stones in LIVE_GAMES:
        path = inputs.cached(inputs.openings, live, side, stones)
        name = f"track, {live:,} {game}, {stones} stones"
        yield command(name, "track", "--game", game, stdin=path)

    moves = earlier.sized(500_000)
    for name, shape in SHAPES:
        path = inputs.cached(shape, moves, SIDE)
        yield command(f"{moves:,} moves, {name}", *JUDGE_LONG_GAME, stdin=path)
