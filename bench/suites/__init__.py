"""One module per suite, found by its file name.

To add a suite, add a module with a one-line docstring, which `--help` shows, and a function
`run(bench: Bench) -> Iterator[Row]`. Raise `BenchError` when an output is wrong.
"""
