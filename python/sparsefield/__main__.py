"""The `sparsefield` command, which is the Rust program inside the native module."""

import signal
import sys

from . import _native


def main() -> int:
    # The program handles Ctrl-C itself. A signal that the caller ignores stays ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.program(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
