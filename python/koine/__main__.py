"""The `koine` command, which is also `python -m koine`."""

import os
import signal
import sys


def main() -> None:
    """Becomes the command that the package carries, with the drivers of this environment."""
    command = os.path.join(os.path.dirname(__file__), "_root", "bin", "koine")
    # Python ignores these, and the command and its children would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(command, [command, *sys.argv[1:]])


if __name__ == "__main__":
    main()
