"""Plain Python programs that do the same jobs as `inarow`, from stdin to stdout."""
