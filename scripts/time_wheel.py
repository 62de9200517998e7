#!/usr/bin/env python3
"""Times an installed wheel beside a source build on Berea in its zip archive, as a command
and as a Python program. Run it with the Python that has the wheel. CI does not run it."""

import argparse
import json
import statistics
import sys
import time
from pathlib import Path

from compare_programs import find_program
from time_samples import run

RUNS = 5
PYTHON = """import json, sys, voxflow
result = voxflow.permeability(sys.argv[1], 0, backend=sys.argv[2], fields=False)
print(json.dumps(result.json))"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path, help="berea.zip")
    parser.add_argument("source", type=find_program, metavar="PROGRAM", help="the source build")
    parser.add_argument("--backend", default="cuda", help="default: cuda")
    arguments = parser.parse_args()
    image, backend = str(arguments.image.resolve()), arguments.backend
    words = ["perm", image, "--pore", "0", "--backend", backend, "--json", "--quiet"]
    commands = {
        "source build": [arguments.source, *words],
        "wheel, command": [str(Path(sys.executable).parent / "voxflow"), *words],
        "wheel, Python": [sys.executable, "-W", "ignore", "-c", PYTHON, image, backend],
    }
    seconds: dict[str, list[tuple[float, ...]]] = {name: [] for name in commands}
    for _ in range(RUNS):
        for name, command in commands.items():
            start = time.perf_counter()
            result = json.loads(run(command, Path.cwd()))
            stages, k = result["seconds"], result["axes"]["x"]["k_voxel2"]
            seconds[name].append((time.perf_counter() - start, stages["total"], stages["solve"], k))
    print(f"{result['device']}\n| Program | Process, s | Study, s | Solve, s | k along x |")
    print("|---" * 5 + "|")
    for name, rows in seconds.items():
        medians = (f"{statistics.median(column):.5g}" for column in zip(*rows, strict=True))
        print("|", " | ".join([name, *medians]), "|")


if __name__ == "__main__":
    main()
