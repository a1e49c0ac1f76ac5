"""What needs an interpreter of its own: its exit, a fork, a lack of memory, and the programs."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[2]
HANG = 300


def output(*command, stdin=""):
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=HANG)
    assert done.returncode == 0, done.stderr
    return done.stdout


def python(code):
    return output(sys.executable, "-c", f"import inarow, os, threading\n{code}")


@pytest.mark.parametrize(
    "call",
    [
        "inarow.solve('9,9,5', stop=lambda: sum(range(10**6)) < 0)",
        "inarow.Engine().choose('connect6', nodes=1000)",
        "batch.step(batch.random_actions())",
    ],
)
def test_python_exits_while_daemon_threads_work(call):
    code = f"""
import time
started = threading.Barrier(4)
def work():
    batch = inarow.Batch("renju", 100)
    started.wait()
    while True:
        {call}
class Lingering:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)  # The threads come back to an interpreter that is shutting down.
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
started.wait()
time.lingering = Lingering()
print("done")
"""
    assert python(code) == "done\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_started_read_goes_on_in_a_forked_child(tmp_path):
    # Far more than is read ahead.
    (tmp_path / "a.txt").write_text(("b2 a1" + " " * 1000 + "\n") * 5000)
    code = f"""
records = inarow.read({str(tmp_path)!r})
next(records)
if os.fork():
    os.wait()
print(next(records).index, sum(1 for _ in records), flush=True)
"""
    assert python(code) == "1 4998\n" * 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
def test_a_batch_that_is_too_large_raises():
    code = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
for size in (19_000_000, 10**12, 10**30):
    try:
        inarow.Batch("freestyle", size)
    except MemoryError:
        print("raised")
batch = inarow.Batch("tictactoe", 2**26, threads=1)
held = []
try:
    while True:
        held.append(batch.random_actions() if len(held) > 1 else bytearray(1 << 30))
except MemoryError:
    print("raised")
"""
    assert python(code) == "raised\n" * 4


@pytest.mark.parametrize("name", ["inarow", "pbrain-inarow"])
def test_the_commands_start_without_python(name):
    program = shutil.which(name, path=sysconfig.get_path("scripts"))
    assert not Path(program).read_bytes().startswith(b"#!")


def test_the_engine_program_is_installed():
    program = Path(sys.executable).with_name("pbrain-inarow")
    assert output(program, stdin="START 15\n").split() == ["OK"]


def test_the_connect_four_example_learns(tmp_path):
    plot = tmp_path / "plot.svg"
    lines = output(sys.executable, ROOT / "examples/train_connect4.py", "1", plot).splitlines()
    first, last = (float(line.split()[2][:-1]) for line in (lines[0], lines[-1]))
    assert last > first + 5
    assert "<polyline" in plot.read_text()


@pytest.mark.parametrize(("rows", "columns", "inarow"), [(6, 7, 4), (4, 5, 3), (9, 8, 5)])
def test_the_kaggle_agent_takes_a_win_and_blocks_one(rows, columns, inarow):
    # Kaggle runs the file, and calls the last function that it defines.
    names = {}
    exec((ROOT / "examples/connectx_agent.py").read_text(encoding="utf-8"), names)
    agent = [value for value in names.values() if callable(value)][-1]
    configuration = SimpleNamespace(rows=rows, columns=columns, inarow=inarow, actTimeout=0)
    board = [0] * (rows * columns)
    for height in range(1, inarow):
        board[(rows - height) * columns + 1] = 1
        board[(rows - height) * columns + 3] = 2
    assert agent(SimpleNamespace(board=board), configuration) == 1
    board[(rows - inarow + 1) * columns + 3] = 0
    assert agent(SimpleNamespace(board=board), configuration) == 1
