"""solve --threats on Renju problems; beside quintet with --quintet."""

import csv
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bench import SHARED, inputs
from bench.compare import Job, command, quick_records
from bench.measure import Bench, BenchError, Run
from bench.report import Row, skip, speedup

CASES = SHARED / "cases"
TIME_LIMIT = 5
# Recording a proof slows the search, and is not what is timed.
PROOF_TIME_LIMIT = 60
ORDINARY_SECONDS = 200e-6
# For `--against`, which leaves out the problems that take longer.
QUICK_SECONDS = 0.05
VCT_SOLVED, VCT_PROBLEMS = 180, 199
QUINTET_MODES = {"vcf": ["vcf", "255", "0"], "vct": ["vct_dfpns", "255", "3"]}
UNITS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1.0}


@dataclass(frozen=True)
class Problem:
    name: str
    kind: str
    turn: str
    a: str
    b: str
    value: str

    def record(self) -> str:
        return json.dumps({"game": "renju", "turn": self.turn, "a": self.a, "b": self.b})


@dataclass(frozen=True)
class Answer:
    """A verdict, and the search time that the program reported."""

    value: str
    seconds: float


Answers = dict[Problem, Answer]


def read(bench: Bench, kind: str) -> list[Problem]:
    with (CASES / f"{kind}.tsv").open(encoding="utf-8", newline="") as file:
        rows = bench.sample(list(csv.DictReader(file, delimiter="\t")))
    return [Problem(row["id"], kind, row["turn"], row["a"], row["b"], row["value"]) for row in rows]


def solve(bench: Bench, problems: Sequence[Problem], *options: str, limit: int = TIME_LIMIT) -> Run:
    """Give all of `problems` to one process."""
    arguments = ["--json", "--threats", problems[0].kind, "--threads", "1", "--time", str(limit)]
    with inputs.temporary(problem.record() for problem in problems) as path:
        return bench.inarow("solve", *arguments, *options, stdin=path, once=True)


def ours(bench: Bench, groups: Sequence[Sequence[Problem]], runs: int) -> tuple[Answers, Run]:
    """Each problem's fastest answer, with a process per group, and the run with the most memory."""
    answers: Answers = {}
    largest = None
    for group in [*groups] * runs:
        done = solve(bench, group)
        largest = max(largest or done, done, key=lambda run: run.peak_mib)
        for problem, found in zip(group, map(json.loads, done.lines()), strict=True):
            answer = Answer(found["value"], found["seconds"])
            # A book's VCT may need a quiet move, so a miss there only counts as unsolved.
            if problem.kind == "vcf" and answer.value != problem.value:
                raise BenchError(f"{problem.name}: expected {problem.value}, got {answer.value}")
            answers[problem] = min(answers.get(problem, answer), answer, key=lambda a: a.seconds)
    if largest is None:
        raise BenchError("there are no problems to solve")
    return answers, largest


def ask_quintet(program: str, problem: Problem) -> Answer:
    board = "/".join(",".join(stones.upper().split()) for stones in (problem.a, problem.b))
    command = [program, *QUINTET_MODES[problem.kind], "o" if problem.turn == "A" else "x", board]
    try:
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", timeout=TIME_LIMIT, check=False
        )
    except subprocess.TimeoutExpired:
        return Answer("unknown", TIME_LIMIT)
    elapsed = re.search(r"^Elapsed: ([\d.]+)([nµm]?s)$", done.stdout, re.MULTILINE)
    if done.returncode != 0 or not elapsed:
        raise BenchError(f"quintet failed on {problem.name}: {done.stderr.strip()}")
    value = "win" if "\nMoves:" in done.stdout else "none"
    return Answer(value, float(elapsed[1]) * UNITS[elapsed[2]])


def solved_by_quintet(program: str, problems: Sequence[Problem], runs: int) -> Answers:
    answers = {
        problem: min((ask_quintet(program, problem) for _ in range(runs)), key=lambda a: a.seconds)
        for problem in problems
    }
    return {problem: found for problem, found in answers.items() if found.value == problem.value}


def total(base: Run, answers: Answers, problems: Sequence[Problem]) -> Run:
    """`base`, with the search time of `problems` in place of CPU time."""
    return replace(base, seconds=sum(answers[problem].seconds for problem in problems))


def check_proof(bench: Bench, problem: Problem) -> None:
    with tempfile.TemporaryDirectory() as folder:
        proof = Path(folder) / "proof"
        solve(bench, [problem], "--proof", str(proof), limit=PROOF_TIME_LIMIT)
        if not proof.exists():
            raise BenchError(f"{problem.name}: no proof was written")
        proven = json.loads(next(bench.inarow("verify", "--json", str(proof), once=True).lines()))
    if (proven["value"], proven["turn"]) != ("win", problem.turn):
        raise BenchError(f"{problem.name}: the proof is not of a win for {problem.turn}")


def vcf(bench: Bench) -> Iterator[Row]:
    problems = read(bench, "vcf")
    answers, base = ours(bench, [[problem] for problem in problems], bench.runs)
    yield Row(f"VCF, {len(problems)} verdicts", total(base, answers, problems), "right", True)
    if not bench.quintet:
        return
    peer = solved_by_quintet(bench.quintet, problems, bench.runs)

    def compare(name: str, answers: Answers, base: Run, chosen: Sequence[Problem]) -> Row:
        return speedup(name, total(base, answers, chosen), total(base, peer, chosen), 3)

    if peer:
        yield compare(f"VCF vs quintet, {len(peer)} problems", answers, base, list(peer))
    if ordinary := [problem for problem in peer if peer[problem].seconds < ORDINARY_SECONDS]:
        yield compare(f"  {len(ordinary)} ordinary, a process each", answers, base, ordinary)
        answers, base = ours(bench, [ordinary], bench.runs)
        yield compare(f"  {len(ordinary)} ordinary, ours in one batch", answers, base, ordinary)


def vct(bench: Bench) -> Iterator[Row]:
    problems = read(bench, "vct")
    answers, base = ours(bench, [[problem] for problem in problems], 1)
    won = [problem for problem in problems if answers[problem].value == "win"]
    for problem in won:
        check_proof(bench, problem)
    needed = len(problems) * VCT_SOLVED // VCT_PROBLEMS
    name = f"VCT, {len(won)} of {len(problems)} won and verified"
    yield Row(name, total(base, answers, won), f">= {needed}", len(won) >= needed)
    if not bench.quintet:
        return
    peer = solved_by_quintet(bench.quintet, problems, 1)
    if both := [problem for problem in won if problem in peer]:
        name = f"VCT vs quintet, {len(both)} of its {len(peer)} wins"
        yield speedup(name, total(base, answers, both), total(base, peer, both), 5)


def has_cases() -> bool:
    present = all((CASES / f"{kind}.tsv").is_file() for kind in QUINTET_MODES)
    if not present:
        skip("the threats suite", f"vcf.tsv and vct.tsv are not in {CASES}")
    return present


def run(bench: Bench) -> Iterator[Row]:
    if not has_cases():
        return
    if not bench.quintet:
        skip("quintet", "give --quintet the path of its `solve` example")
    yield from vcf(bench)
    yield from vct(bench)


def jobs(earlier: Bench) -> Iterator[Job]:
    if not has_cases():
        return
    for kind in "vcf", "vct":
        arguments = ["solve", "--json", "--threats", kind]
        records = [problem.record() for problem in read(earlier, kind)]
        if kind == "vct":
            records = quick_records(earlier, arguments, records, QUICK_SECONDS)
        if records:
            with inputs.temporary(records) as path:
                yield command(f"{kind.upper()}, {len(records)} problems", *arguments, stdin=path)
