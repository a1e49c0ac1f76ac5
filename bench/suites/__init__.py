"""One module per suite, found by its file name.

To add a suite, add a module with a one-line docstring, which `--help` shows, and two functions:

- `run(bench: Bench) -> Iterator[Row]` measures, and raises `BenchError` when an output is wrong.
- `jobs(earlier: Bench) -> Iterator[Job]` names the work for `--against`. It may use the earlier
  build to prepare inputs. Each job is run before the next is asked for.
"""
