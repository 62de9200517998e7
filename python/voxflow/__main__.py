"""`python -m voxflow` is the command."""

from voxflow_command import main

main()
