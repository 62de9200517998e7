"""Checks on a sample that was saved to a file, or is held in some array."""

import warnings

import numpy as np
import pytest
import voxflow


def solve(image, pore=0, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", voxflow.VoxflowWarning)
        return voxflow.permeability(image, pore, backend="cpu", threads=1, **options)


def check_same(image, solid, pore=0, **options):
    """The three permeabilities differ, so they tell the axes apart. Gives the result."""
    found = solve(image, pore, **options)
    expected = solve(solid, crop=options.get("crop"), voxel_size=found.voxel_m)
    assert found.axes.keys() == expected.axes.keys()
    for axis, flow in expected.axes.items():
        assert found.axes[axis].k_voxel2 == flow.k_voxel2
        assert np.array_equal(found.axes[axis].velocity, flow.velocity)
    return found


def refused(image, **options):
    with pytest.raises(voxflow.InputError) as caught:
        solve(image, **options)
    return str(caught.value)


def warnings_of(image, **options):
    return " ".join(solve(image, **options).warnings)
