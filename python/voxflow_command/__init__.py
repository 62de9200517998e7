"""The `voxflow` command: the program that the package carries takes this process's place.

It is a package of its own so that the command does not wait for NumPy to load.
"""

import os
import signal
import sys


def main() -> None:
    packages = os.path.dirname(os.path.dirname(__file__))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that would be inherited
    os.execv(os.path.join(packages, "voxflow", "bin", "voxflow"), ["voxflow", *sys.argv[1:]])
