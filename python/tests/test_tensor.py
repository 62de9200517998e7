"""The tensor of a sample that is not periodic, against that of the cell that it was cut from."""

import numpy as np
import pytest
import voxflow

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
CPU = {"fields": False, "backend": "cpu", "threads": 1}
SIDE = 20
Z, Y, X = (np.indices((SIDE,) * 3) + 0.5) / SIDE


def fibres():
    """Three rods run along (1, 1, 1)."""
    solid = np.zeros((SIDE,) * 3, bool)
    for start in np.random.default_rng(2).random((3, 3)):
        for along in np.linspace(0, 1, 60):
            offsets = [
                (at - c - along + 0.5) % 1 - 0.5 for at, c in zip((X, Y, Z), start, strict=True)
            ]
            solid |= sum(offset**2 for offset in offsets) < 0.13**2
    return solid


def layers():
    """Tight and open layers alternate along (1, 1, 0)."""
    bumps = sum(np.cos(6 * np.pi * at) for at in (X, Y, Z))
    return bumps > np.where((X + Y) % 1 < 0.5, -0.2, 1.2)


def cropped(cell):
    return np.tile(cell, (4, 4, 4))[3:70, 5:76, 7:80]


@pytest.mark.parametrize("make", [fibres, layers])
def test_a_crop_has_the_principal_values_and_directions_of_its_cell(make):
    cell = voxflow.permeability(make(), False, ends="periodic", sides="periodic", **CPU)
    crop = voxflow.permeability(cropped(make()), False, 2e-6, tensor=True, **CPU)
    assert (cell.tensor_method, crop.tensor_method) == ("periodic", "interior means")
    assert crop.principal_voxel2 == pytest.approx(cell.principal_voxel2, rel=0.05)
    assert (np.diff(crop.principal_voxel2) <= 0).all()
    cosines = abs(np.sum(np.multiply(crop.principal_axes, cell.principal_axes), axis=1))
    assert cosines.min() > np.cos(np.radians(2))
    axes = np.array(crop.principal_axes)
    assert axes.T @ np.diag(crop.principal_m2) @ axes / 4e-12 == pytest.approx(
        np.array(crop.tensor_voxel2), abs=1e-9
    )


def test_a_periodic_run_keeps_its_tensor():
    options = {"ends": "periodic", "sides": "periodic", **CPU}
    plain, asked = (voxflow.permeability(layers(), False, tensor=t, **options) for t in (0, 1))
    assert np.array_equal(plain.tensor_voxel2, asked.tensor_voxel2)
    assert voxflow.permeability(layers(), False, **CPU).json["tensor_voxel2"] is None


def test_layers_that_do_not_communicate_are_warned_of():
    tilted = voxflow.permeability(cropped((X + 2 * Y) % 1 < 0.5), False, tensor=True, **CPU)
    assert any("tilted layers" in warning for warning in tilted.warnings)
    slits = np.tile(Y < 0.5, (1, 8, 1))
    level = voxflow.permeability(slits, False, tensor=True, sides="slip", **CPU)
    assert not any("tilted layers" in warning for warning in level.warnings)
    assert level.principal_axes[2] == pytest.approx([0, 1, 0], abs=1e-6)
    assert level.principal_voxel2 == pytest.approx([4.1875, 4.1875, 0], rel=0.01, abs=1e-9)


def test_a_plug_or_a_single_axis_has_no_tensor():
    with pytest.raises(voxflow.InputError, match="must be a box"):
        voxflow.permeability(layers(), False, tensor=True, cylinder="z", **CPU)
    with pytest.raises(voxflow.InputError, match="`axis`"):
        voxflow.permeability(layers(), False, tensor=True, axis="x", **CPU)
