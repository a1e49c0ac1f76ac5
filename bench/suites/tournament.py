"""standings of a million games beside an independent fit, and what match costs a move."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from bench import inputs
from bench.compare import Job, command
from bench.measure import Bench, BenchError, Run
from bench.report import Row, skip

GAMES = 1_000_000
MOST_SECONDS = 2
# A club, the most players whose margins are exact, and a server.
PLAYERS = [30, 1000, 20_000]
# The fit in Python takes too long for more.
MOST_FITTED = 1000
PLAYED = re.compile(rb"PB\[(\w+)\]PW\[(\w+)\]RE\[(.)")
BLACK_POINTS = {b"B": 1.0, b"0": 0.5, b"W": 0.0}
MATCH_GAMES = 200
# An engine that takes no time: it plays down its own columns, three stones in each, so never wins.
BOT = """sh -c 'n=0; while read -r line; do case $line in
    ABOUT) echo name=bot;; START*) echo OK;; END) exit;;
    BEGIN|DONE|TURN*) echo $((n / 3 * 2 + $0)),$((n % 3 + n / 3 % 2 * 5)); n=$((n + 1));;
    esac; done' """
STONES = 40


def archive(random: Random, count: int, players: int) -> Iterator[str]:
    """Games of Gomoku as SGF, each resigned or agreed drawn after 20 to 40 stones."""
    # Black has the even rows and White the odd ones, and every fifth column is empty.
    columns = [col for col in "abcdefghijklmno" if col not in "ejo"]
    cells = [[col + row for col in columns for row in rows] for rows in ("acegikmo", "bdfhjln")]
    lines = []
    for _ in range(1000):
        turns = zip(*(random.sample(own, 20) for own in cells), strict=True)
        moves = [f";B[{black}];W[{white}]" for black, white in turns]
        lines.append("".join(moves[: random.randint(10, 20)]))

    elo = [random.gauss(0, 200) for _ in range(players)]
    for _ in range(count):
        black, white = random.sample(range(players), 2)
        wins = random.random() < 1 / (1 + 10 ** ((elo[white] - elo[black]) / 400))
        result = "0" if random.random() < 0.1 else "B+R" if wins else "W+R"
        yield f"(;GM[4]RU[standard]PB[p{black}]PW[p{white}]RE[{result}]{random.choice(lines)})\n"


def fitted(path: Path) -> dict[str, float]:
    """The most likely ratings, by Newman's iteration, where all are one group."""
    taken: dict[bytes, dict[bytes, float]] = {}
    for (black, white, result), games in Counter(PLAYED.findall(path.read_bytes())).items():
        scored = BLACK_POINTS[result]
        for player, opponent, points in [(black, white, scored), (white, black, 1 - scored)]:
            own = taken.setdefault(player, {})
            own[opponent] = own.get(opponent, 0) + games * points

    odds, change = dict.fromkeys(taken, 1.0), 1.0
    while change > 1e-5:
        change = 0
        for player, own in taken.items():
            mine = odds[player]
            won = sum(points * odds[other] / (mine + odds[other]) for other, points in own.items())
            lost = sum(taken[other][player] / (mine + odds[other]) for other in own)
            odds[player] = won / lost
            change = max(change, abs(math.log(odds[player] / mine)))
    mean = sum(map(math.log10, odds.values())) / len(odds)
    return {player.decode(): 400 * (math.log10(it) - mean) for player, it in odds.items()}


def largest_difference(ours: Run, path: Path) -> float:
    elo = fitted(path)
    differences = [abs(row["elo"] - elo[row["player"]]) for row in map(json.loads, ours.lines())]
    if len(differences) != len(elo) or max(differences) > 1:
        raise BenchError(f"the ratings differ from the independent fit by {max(differences)} Elo")
    return float(max(differences))


def run(bench: Bench) -> Iterator[Row]:
    count = bench.sized(GAMES)
    for players in PLAYERS:
        path = inputs.cached(archive, count, max(2, bench.sized(players)))
        ours = bench.inarow("standings", "--json", str(path))
        name = f"standings, {count:,} games of {max(2, bench.sized(players)):,} players"
        if players <= MOST_FITTED:
            name += f", within {largest_difference(ours, path):.2f} Elo"
        yield Row(name, ours, f"< {MOST_SECONDS} s", ours.seconds < MOST_SECONDS)

    games = bench.sized(MATCH_GAMES)
    options = ["--game", "renju", "--games", str(games), "--draw-after", str(STONES)]
    played = bench.inarow("match", BOT + "0", BOT + "1", *options, "--names", "one,other")
    if sum(b"termination:length" in line for line in played.lines()) != games:
        raise BenchError("the games of the bots were not played to their end")
    each = 1000 * played.seconds / (games * STONES)
    yield Row(f"match, with its bots: {each:.3f} ms a move", played, "< 1 ms", each < 1)


def jobs(earlier: Bench) -> Iterator[Job]:
    if not any(b"standings" in line for line in earlier.inarow("--help", once=True).lines()):
        skip("standings", "the earlier build lacks it")
        return
    count = earlier.sized(GAMES)
    path = inputs.cached(archive, count, PLAYERS[0])
    yield command(f"standings, {count:,} games", "standings", str(path))
