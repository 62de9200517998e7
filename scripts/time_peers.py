#!/usr/bin/env python3
"""Times other programs beside voxflow on Berea sandstone, and compares their results. Install the
one that you name from PyPI first. CI does not run it."""

import argparse
import importlib
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from compare_programs import find_program
from time_samples import provide, time_once

RUNS = 3


def read_pores(folder: Path) -> Any:
    """Both peers work along an array's first axis, so that is made x."""
    return (importlib.import_module("tifffile").imread(folder / "berea.tif") == 0).T.copy()


def time_taufactor(program: str, folder: Path) -> None:
    command = [program, "conduct", "berea.tif", "--pore", "0", "--axis", "x"]
    ours = [time_once(command, folder) for _ in range(RUNS)]
    pores, taufactor = read_pores(folder), importlib.import_module("taufactor")
    start = time.perf_counter()
    solver = taufactor.Solver(pores.astype("uint8"))
    ready = time.perf_counter()
    solver.solve(verbose=False)
    solve = time.perf_counter() - ready
    whole = statistics.median(seconds for seconds, _ in ours)
    our_solve = statistics.median(result["seconds"]["solve"] for _, result in ours)
    value, their_value = ours[-1][1]["axes"]["x"]["effective"], solver.D_eff.item()
    print(f"TauFactor: {their_value:.6f}, set-up {ready - start:.2f} s, solve {solve:.2f} s")
    print(f"voxflow: {value:.6f}, whole process {whole:.2f} s, solve {our_solve:.4f} s")
    print(f"difference {value / their_value - 1:+.3%}, solve {solve / our_solve:.0f} times faster")


def time_porespy(program: str, folder: Path) -> None:
    """PoreSpy rounds its distances down, so the results are compared at whole radii. It still
    lacks the few voxels that only the spheres between those radii reach."""
    command = [program, "drain", "berea.tif", "--pore", "0", "--crop", "0:200,0:200,0:200"]
    ours = [time_once([*command, "--trapping", "off"], folder) for _ in range(RUNS)]
    states = [state for state in ours[-1][1]["drainage"] if state["sw"] < 1]
    radii = np.sqrt([state["radius2"] for state in states])
    pores, porespy = read_pores(folder)[:200, :200, :200].copy(), importlib.import_module("porespy")
    porespy.settings.tqdm["disable"] = True
    inlets = np.zeros_like(pores)
    inlets[0] = True
    start = time.perf_counter()
    sizes = porespy.filters.porosimetry(pores, inlets=inlets, sizes=radii)
    seconds = time.perf_counter() - start
    differences = [
        abs(np.count_nonzero(sizes >= radius) - state["invaded_cells"])
        for radius, state in zip(radii, states, strict=True)
        if radius.is_integer()
    ]
    whole = statistics.median(seconds for seconds, _ in ours)
    print(f"PoreSpy: {seconds:.1f} s for {len(radii)} radii; voxflow: whole process {whole:.3f} s")
    apart = max(differences) / np.count_nonzero(pores)
    print(f"saturations at most {apart:.3f} apart, and {seconds / whole:.0f} times faster")


PEERS: dict[str, Callable[[str, Path], None]] = {
    "taufactor": time_taufactor,
    "porespy": time_porespy,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder of real samples")
    parser.add_argument("program", type=find_program, metavar="PROGRAM")
    parser.add_argument("peer", choices=PEERS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        provide("berea.tif", arguments.data, arguments.program, Path(scratch))
        PEERS[arguments.peer](arguments.program, Path(scratch))


if __name__ == "__main__":
    main()
