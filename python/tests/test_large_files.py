"""Files past 4 GB. They need VOXFLOW_LARGE=1, 12 GB of memory and as much disk."""

import os

import numpy as np
import pytest
import tifffile
from conftest import perm
from test_output import read_vtk

pytestmark = pytest.mark.skipif(not os.environ.get("VOXFLOW_LARGE"), reason="needs VOXFLOW_LARGE")


def test_an_imagej_stack_past_4_gb_is_read_to_its_last_slice():
    stack = tifffile.memmap("a.tif", shape=(1060, 2048, 2048), dtype="u1", imagej=True)
    stack[-20:, 30:50] = 1
    stack.flush()
    with tifffile.TiffFile("a.tif") as file:
        assert len(file.pages) == 1
    result = perm("a.tif", "--pore", 1, "--axis", "x", "--crop", ":64,:64,:").json
    assert result["axes"]["x"]["k_voxel2"] == pytest.approx(14.0912 * 400 / (64 * 1060), rel=1e-3)


def test_vtk_reads_an_array_past_4_gb():
    """A duct that climbs through the last slices, so that its flow has all three components."""
    voxels = np.lib.format.open_memmap("a.npy", "w+", np.uint8, (730, 720, 700))
    for x in range(700):
        voxels[714 + x // 100 : 722 + x // 100, x // 50 : 8 + x // 50, x] = 1
    voxels.flush()
    result = perm("a.npy", "--pore", 1, "--axis", "x", "--voxel", "2um", "--out", "o").json
    _, velocity, _, _ = read_vtk("o/flow_x.vti")
    assert velocity[:714].nbytes > 2**32
    flux = velocity[714:].sum(axis=(0, 1, 2), dtype=float) / voxels.size
    assert flux[0] * 1e-3 / 1e3 == pytest.approx(result["axes"]["x"]["k_m2"], rel=2e-3, abs=0)
    assert flux[1:] / flux[0] == pytest.approx([13 / 700, 6 / 700], rel=0.05)
    assert np.array_equal(np.load("o/velocity_x.npy", mmap_mode="r")[714:], velocity[714:])
