"""The grid error of conduction through smooth shapes: the figures of docs/conduction.md.

conduction_shapes.py arrays    compares periodic arrays with their series solutions
conduction_shapes.py random    compares masks of random shapes with the limit of finer ones
"""

import csv
import os
import sys
import warnings
from pathlib import Path

import numpy as np
import smooth_shapes
import voxflow

PERFECT = 1e6  # This stands for an inclusion that conducts without limit.


def effective(image, **options):
    return voxflow.conduct(image, axis="x", fields=False, backend="cpu", **options).axes["x"]


def arrays():
    with open(Path(os.environ["VOXFLOW_DATA"]) / "reference/conduction_arrays.csv") as file:
        return list(csv.DictReader(file))


def array_error(row, side):
    """The body lies off the grid's symmetry, and has the voxels nearest to its centre."""
    dimensions = 3 if row["array"] == "sc_spheres" else 2
    offsets = (0.137, 0.291, 0.419)
    places = np.indices((side,) * dimensions, sparse=True)
    squared = sum(
        ((place + offset) % side - side / 2) ** 2
        for place, offset in zip(places, offsets, strict=False)
    )
    body = squared <= np.quantile(squared, float(row["fraction"]))
    phases = {0: 1, 1: min(float(row["inclusion"]), PERFECT)}
    found = effective(body, phases=phases, ends="periodic", sides="periodic").effective
    return found / float(row["effective"]) - 1


def print_arrays():
    for row in arrays():
        errors = (f"{100 * array_error(row, side):+6.2f}%" for side in (16, 32, 64, 128))
        print(*list(row.values())[:3], *errors, flush=True)


def print_random():
    """The error is of first order, so the limit is twice the finest value less the next."""
    for kind in smooth_shapes.KINDS:
        solid = smooth_shapes.shape(f"{kind}-11", smooth_shapes.FINE)
        masks = {
            side: smooth_shapes.scan(smooth_shapes.solid_shares(solid, side), "mask")
            for side in (48, 96, 192)
        }
        limit = 2 * effective(solid, pore=0).effective - effective(masks[192], pore=0).effective
        for side, mask in masks.items():
            finer = [effective(mask, pore=0, resample=2)] if side < 192 else []
            found = [effective(mask, pore=0), *finer]
            faces = sum(np.count_nonzero(np.diff(mask, axis=axis)) for axis in range(3))
            print(
                f"{kind:8}{side:4}  tortuosity factor {found[0].tortuosity_factor:5.2f}",
                f" {faces / np.count_nonzero(mask == 0):.2f} wall faces a voxel ",
                *(f"{100 * (axis.effective / limit - 1):+6.1f}%" for axis in found),
                flush=True,
            )


if __name__ == "__main__":
    warnings.simplefilter("ignore", voxflow.VoxflowWarning)
    {"arrays": print_arrays, "random": print_random}[sys.argv[1]]()
