"""The `inarow` command."""

import signal
import sys

from inarow import _native


def main() -> int:
    # Python's own handler would only run once the command had returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["inarow", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
