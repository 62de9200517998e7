"""Writes a periodic random bed of equal spheres, for `voxflow perm --reynolds`.

    python examples/packed_bed.py bed.npy DIAMETER

The diameter is in voxels. The bed is four diameters wide, with 0 for pore and 1 for solid.
"""

import sys

import numpy as np
from numpy.typing import NDArray

WIDTH = 4  # All lengths are in diameters.
POROSITY = 0.4


def nearest(offsets: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(offsets - WIDTH * np.round(offsets / WIDTH))


def place_spheres() -> NDArray[np.float64]:
    """Pushes spheres apart until they barely touch."""
    count = round((1 - POROSITY) * WIDTH**3 * 6 / np.pi)
    centres = np.random.default_rng(1).random((count, 3)) * WIDTH
    for _ in range(5000):
        offsets = nearest(centres[:, None] - centres)
        distances = np.linalg.norm(offsets, axis=2) + np.eye(count)
        centres += 0.3 * (offsets * (np.maximum(1 - distances, 0) / distances)[..., None]).sum(1)
    return centres


def main() -> None:
    diameter = int(sys.argv[2])
    places = (np.arange(WIDTH * diameter, dtype=np.float64) + 0.5) / diameter
    solid = np.zeros((len(places),) * 3, np.uint8)
    for centre in place_spheres():
        z, y, x = (nearest(places - part) ** 2 for part in centre)
        solid |= z[:, None, None] + y[:, None] + x < 0.25
    np.save(sys.argv[1], solid)


if __name__ == "__main__":
    main()
