"""Run `launch.py FD COMMAND...`, and write the command's CPU seconds and peak RSS to FD.

A child's peak RSS starts at that of the process it was forked from. Forking from this bare
interpreter keeps that floor at a few MiB, however much the benchmark itself holds.
"""

import os
import sys


def main() -> int:
    report, command = int(sys.argv[1]), sys.argv[2:]
    os.set_inheritable(report, False)
    child = os.fork()
    if child == 0:
        os.execvp(command[0], command)
    _, status, usage = os.wait4(child, 0)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    os.write(report, f"{usage.ru_utime + usage.ru_stime} {peak_bytes}".encode())
    code = os.waitstatus_to_exitcode(status)
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main())
