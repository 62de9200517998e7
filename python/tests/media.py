"""Small generated media, indexed [z, y, x]."""

import numpy as np


def waves(size, seed=0, wavelength=14.0, spacing=(1, 1, 1)):
    """A smooth random field of unit variance. `spacing` holds a voxel's sides along x, y and z."""
    random = np.random.default_rng(seed)
    z, y, x = (
        (index + 0.5) * side
        for index, side in zip(np.indices(size[::-1], sparse=True), spacing[::-1], strict=True)
    )
    field = 0
    for _ in range(30):
        k = random.normal(size=3)
        k *= 2 * np.pi / wavelength / np.linalg.norm(k)
        field = field + np.cos(k[0] * x + k[1] * y + k[2] * z + random.uniform(0, 2 * np.pi))
    return field / np.sqrt(15)


def mask(size, seed=0, **options):
    """Pores are 0, and fill about 38% of it."""
    return (waves(size, seed, **options) > -0.3).astype(np.uint8)


def grey(size, seed=0, noise=0.0, **options):
    """This is that mask as a scan with dark pores. The noise is a share of the contrast."""
    share = np.clip(0.5 + 3 * (waves(size, seed, **options) + 0.3), 0, 1)
    share += noise * np.random.default_rng(seed).normal(size=share.shape)
    return np.rint(70 + 120 * share).clip(0, 255).astype(np.uint8)


def plug(inside, surroundings, centre, radius):
    """Returns a round plug along z."""
    _, y, x = np.indices(inside.shape) + 0.5
    return np.where(np.hypot(x - centre[0], y - centre[1]) <= radius, inside, surroundings)


def random_pores(seed):
    """True is pore. These range from noise to wide pores, and from 2D to rows of several words."""
    random = np.random.default_rng(seed)
    size = [(13, 11, 9), (66, 4, 3), (3, 17, 16), (40, 31, 1), (130, 9, 1), (64, 1, 12)][seed % 6]
    field = waves(size, seed, wavelength=random.choice([2.5, 8, 16, 30]))
    return field < np.quantile(field, random.uniform(0.3, 0.93))


def tubes(radii, length):
    """Round tubes along x lie side by side. True is pore."""
    z = np.arange(2 * max(radii) + 3)[:, None] - max(radii) - 1
    section = np.hstack([np.hypot(z, np.arange(-r - 1, r + 2)) < r for r in radii])
    return np.repeat(section[:, :, None], length, axis=2)
