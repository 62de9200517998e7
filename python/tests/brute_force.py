"""The definitions of docs/pores.md and docs/drainage.md, one state at a time, for small images."""

import itertools

import numpy as np


def _squares(points, others):
    return ((points[:, None, :] - others[None, :, :]) ** 2).sum(axis=2)


def distances(pores):
    found = np.zeros(pores.shape, int)
    found[pores] = _squares(np.argwhere(pores), np.argwhere(~pores)).min(axis=1)
    return found


def covered(pores, centres, radius2):
    found = np.zeros_like(pores)
    found[pores] = (_squares(np.argwhere(pores), np.argwhere(centres)) < radius2).any(axis=1)
    return found


def face(shape, axis, end):
    """`axis` is that of the array, and `end` 0 or -1."""
    layer = np.zeros(shape, bool)
    layer[(slice(None),) * axis + (end,)] = True
    return layer


def all_faces(shape):
    ends = itertools.product((axis for axis in range(3) if shape[axis] > 1), (0, -1))
    return np.any([face(shape, axis, end) for axis, end in ends], axis=0)


def joined(within, sources):
    reached = within & sources
    while True:
        wide = np.pad(reached, 1)
        beside = [np.roll(wide, step, axis) for axis in range(3) for step in (-1, 1)]
        grown = reached | within & np.any(beside, axis=0)[1:-1, 1:-1, 1:-1]
        if (grown == reached).all():
            return reached
        reached = grown


def thickness(pores):
    d2 = distances(pores)
    return np.max([r2 * covered(pores, d2 >= r2, r2) for r2 in np.unique(d2[pores])], axis=0)


def drainage(pores, inlet, outlet=None):
    """Yields each squared radius with the non-wetting fluid. With an outlet, fluid is trapped."""
    d2, invaded = distances(pores), np.zeros_like(pores)
    for r2 in np.unique(d2[pores])[::-1]:
        free = pores if outlet is None else joined(pores & ~invaded, outlet)
        invaded = invaded | free & covered(pores, joined(d2 >= r2, inlet), r2)
        yield r2, invaded


def imbibition(pores, drained, outlet, inlet=None):
    """Goes on from the end of a drainage. With an inlet, fluid is trapped."""
    radii, sizes, held = np.unique(distances(pores)[pores]), thickness(pores), drained
    for r2 in [*radii, radii[-1] + 1]:
        free = held if inlet is None else joined(held, inlet)
        held = held & ~(free & joined(pores & (~drained | (sizes < r2)), outlet))
        yield r2, held


def euler(pores, by_corners):
    wide, total = np.pad(pores, 1), 0
    for doubled in itertools.product((False, True), repeat=3):
        blocks = wide
        for axis in np.flatnonzero(doubled):
            pair = [blocks, np.roll(blocks, 1, axis)]
            blocks = np.any(pair, axis=0) if by_corners else np.all(pair, axis=0)
        total += (-1) ** (sum(doubled) + by_corners) * int(blocks.sum())
    return total
