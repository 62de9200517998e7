#!/usr/bin/env python3
"""Times whole processes on the samples of docs/performance.md, and prints a table of the medians.
Several programs take turns, so that they meet the same load. A first run may compile and tune the
kernels, which the median of three leaves out. It needs 3 GB of temporary disk, and for the largest
sample 25 GB on the device. CI does not run it."""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from compare_programs import find_program

# Each file has the name under which the data's images/ holds it.
SOURCES = {
    "berea.tif": "berea.zip",
    "Fontainbleau.raw": "Fontainbleau.raw.tar.gz",
    "100_fiberform.tif": "100_fiberform.tif",
    "Ketton.raw": "Ketton.raw.tar.gz",
    "Est_3phase250cubed4micron.raw": "Est_3phase250cubed4micron.tar.gz",
}
PACK_SIDES = {"small.raw": "200", "pack.raw": "1000"}
ROWS = {
    "berea": "perm berea.tif --pore 0 --axis x",
    "axes": "perm berea.tif --pore 0",
    "out": "perm berea.tif --pore 0 --axis x --out fields",
    "cpu": "perm berea.tif --pore 0 --axis x --backend cpu",
    "rev": "rev berea.tif --pore 0 --axis x",
    "fontainebleau": "perm Fontainbleau.raw --size 480 --pore 0 --axis x",
    "felt": "perm 100_fiberform.tif --pore 0:89 --refine 4 --axis x",
    "ketton": "perm Ketton.raw --size 512 --pore 255 --refine 2 --axis x",
    "pack": "perm pack.raw --size 1000 --pore 0 --axis x",
    "estaillades": "perm Est_3phase250cubed4micron.raw --size 250 --voxel 4um --pore 0 "
    "--micro 1=10mD --axis x",
    "conduct": "conduct berea.tif --pore 0 --axis x",
    "pores": "pores berea.tif --pore 0",
    "drain": "drain berea.tif --pore 0",
    "relperm": "drain berea.tif --pore 0 --relperm",
    "core": "core berea.tif --pore 0 --voxel 5.345um --out fields",
    "pores-small": "pores small.raw --size 200 --pore 0",
    "drain-small": "drain small.raw --size 200 --pore 0",
    "pores-pack": "pores pack.raw --size 1000 --pore 0",
    "drain-pack": "drain pack.raw --size 1000 --pore 0",
    "core-pack": "core pack.raw --size 1000 --pore 0 --voxel 5um --out fields",
    "conduct-pack": "conduct pack.raw --size 1000 --pore 0 --axis x",
}


def run(command: list[str], folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)} ended with {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def provide(name: str, data: Path, program: str, folder: Path) -> None:
    if (folder / name).exists():
        return
    if name in PACK_SIDES:
        run([program, "generate", "spheres", "--size", PACK_SIDES[name], "-o", name], folder)
        return
    source = SOURCES[name]
    path = data / "images" / source
    if not path.is_file():
        sys.exit(f"{path} is missing; docs/testing.md says where it is from")
    if source == name:
        shutil.copy(path, folder)
    else:
        shutil.unpack_archive(path, folder)


def time_once(command: list[str], folder: Path) -> tuple[float, dict[str, Any]]:
    shutil.rmtree(folder / "fields", ignore_errors=True)
    start = time.perf_counter()
    text = run([*command, "--json", "--quiet"], folder)
    return time.perf_counter() - start, json.loads(text)


def describe(seconds: list[float], result: dict[str, Any]) -> list[str]:
    """Only a single solve has figures of its own, and release 0.1.0 reports no work."""
    cells = [f"{statistics.median(seconds):.2f} ({min(seconds):.2f} to {max(seconds):.2f})"]
    if "cells" not in result.get("axes", {}).get("x", {}):
        return [*cells, "", "", "", "", ""]
    x = result["axes"]["x"]
    most = max(axis["device_bytes"] / axis["cells"] for axis in result["axes"].values())
    return [
        *cells,
        f"{result['seconds']['solve']:.2f}",
        f"{x['work']:.0f}" if "work" in x else str(x.get("iterations", "")),
        f"{most:.0f}",
        f"{x.get('k_voxel2', x.get('effective')):.6g}",
        result["device"],
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder of real samples")
    parser.add_argument("programs", nargs="+", type=find_program, metavar="PROGRAM")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="default: all")
    parser.add_argument("--runs", type=int, choices=range(1, 10), default=3, help="default: 3")
    arguments = parser.parse_args()
    print("| Row | Program | Seconds | In the solve | Work | Bytes a cell | Result, x | Device |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for row in arguments.rows:
            words = ROWS[row].split()
            provide(words[1], arguments.data, arguments.programs[0], folder)
            commands = [[program, *words] for program in arguments.programs]
            rounds = [[time_once(c, folder) for c in commands] for _ in range(arguments.runs)]
            for program, timed in zip(arguments.programs, zip(*rounds, strict=True), strict=True):
                cells = describe([seconds for seconds, _ in timed], timed[-1][1])
                print("|", " | ".join([row, program, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
