"""The `voxflow` command: the program that the package carries runs in this process.

It is a package of its own so that the command does not wait for NumPy to load.
"""

import ctypes as c
import os
import signal
import sys

# This is vf_opener.
Opener = c.CFUNCTYPE(c.c_int, c.c_char_p, c.c_char_p, c.c_char_p, c.c_void_p, c.c_void_p)


def _open(path: bytes, kind: bytes, dataset: bytes | None, reader: int, problem: int) -> int:
    """Opens the formats that other packages read."""
    from voxflow._formats import open_for_library

    return open_for_library(path, kind, dataset, reader, problem)


opener = Opener(_open)


def main() -> None:
    packages = os.path.dirname(os.path.dirname(__file__))
    program = c.CDLL(os.path.join(packages, "voxflow", "lib", "voxflow-command.so"))
    # Python takes these two over, and the program expects them as a shell leaves them.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    words = [b"voxflow", *map(os.fsencode, sys.argv[1:])]
    sys.exit(program.vf_command_main(len(words), (c.c_char_p * (len(words) + 1))(*words), opener))
