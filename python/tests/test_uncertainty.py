"""The range of k. These are a quick part of the count in smooth_shapes.py."""

import os

import media
import numpy as np
import pytest
import smooth_shapes as shapes
import voxflow
from conftest import PROGRAM

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
needs_data = pytest.mark.skipif("VOXFLOW_DATA" not in os.environ, reason="needs VOXFLOW_DATA")
OPTIONS = {"axis": "x", "uncertainty": True, "fields": False, "backend": "cpu", "threads": 1}


def flow(image, pore=0, **options):
    return voxflow.permeability(image, pore, **OPTIONS | options).json["axes"]["x"]


def test_the_range_holds_the_smooth_k_in_nine_scans_of_ten():
    names = [f"{kind}-11" for kind in shapes.KINDS]
    rows = [row for name in names for row in shapes.judge_scans(PROGRAM, name, sizes=[48])]
    assert np.mean([row["holds"] for row in rows if "refused" not in row]) >= 0.9


@needs_data
def test_a_sharp_scan_with_wide_throats_has_a_narrow_range():
    for row in shapes.judge_scans(PROGRAM, "smooth_fibres", [64, 48], ["mask", "grey"]):
        assert row["throat"] >= 5
        assert 0.75 <= row["low"] <= row["smooth"] <= row["high"] <= 1.25


@needs_data
@pytest.mark.parametrize("voxels", [96, 64])
def test_resampled_grey_values_give_the_spheres_k(voxels):
    share = shapes.solid_shares(shapes.shape("smooth_spheres", shapes.FINE), voxels)
    smooth = shapes.smooth_k("smooth_spheres") * (voxels / shapes.SIDE) ** 2
    image = np.rint(255 * share).astype(np.uint8)
    for pore in (["0:127"], ["dark", "--porosity", str(1 - share.mean())]):
        x = shapes.solve(PROGRAM, image, "--resample", "2", "--pore", *pore)
        assert x["k_voxel2"] == pytest.approx(smooth, rel=0.05)


@pytest.mark.parametrize("name", ["mat-11", "spheres-11"])
def test_the_sides_part_holds_the_k_of_a_wider_sample(name):
    wider, low, high = shapes.compare_with_wider(PROGRAM, name, voxels=40)
    assert low <= wider <= high


def test_the_parts_make_up_the_range_and_leave_k_alone():
    image = media.mask((32, 32, 32))
    x = flow(image, voxel_size=2e-6)
    assert x["k_voxel2"] == flow(image, uncertainty=False)["k_voxel2"]
    factors = x["uncertainty_factors"]
    assert list(x["uncertainty"]) == list(factors) == ["solver", "grid", "threshold", "sides"]
    assert x["uncertainty_dominant"] == max(factors, key=lambda p: factors[p][1] / factors[p][0])
    *independent, sides = np.log(list(factors.values()))
    ends = np.exp(sides + np.linalg.norm(independent, axis=0) * [-1, 1])
    assert [x["k_low_voxel2"], x["k_high_voxel2"]] == pytest.approx(x["k_voxel2"] * ends)
    assert x["k_low_m2"] == pytest.approx(4e-12 * x["k_low_voxel2"])


def test_a_periodic_cell_has_no_sides():
    cell = np.pad(media.mask((12, 12, 12)), (0, 12), "symmetric")
    assert flow(cell, ends="periodic", sides="periodic")["uncertainty"]["sides"] == 0


def test_sides_cost_a_pipe_nothing_and_a_slit_their_friction():
    z, y, _ = np.indices((32, 32, 8)) - 15.5
    assert flow(np.hypot(y, z) > 10)["uncertainty"]["sides"] < 0.01
    slit = flow(abs(y) > 4)
    assert slit["k_voxel2"] * slit["uncertainty_factors"]["sides"][1] == pytest.approx(
        flow(abs(y) > 4, sides="slip")["k_voxel2"], rel=0.01
    )


def test_an_empty_duct_has_a_range_and_a_lone_grain_has_no_high_end():
    empty = np.zeros((16, 16, 16), np.uint8)
    for x in (flow(empty), flow(empty, cylinder="x")):
        assert 1.1 < x["k_high_voxel2"] / x["k_low_voxel2"] < 1.25
    empty[2:6, 2:6, 2:6] = 1
    assert flow(empty)["k_high_voxel2"] is None


def test_a_path_that_only_a_wider_threshold_opens_sets_the_high_end():
    scan = np.linspace(185, 195, 12**3).astype(np.float32).reshape(12, 12, 12)
    scan[3:9, 3:9] -= 120
    scan[3:9, 3:9, 6] = 133
    x = flow(scan, [(0, 130)])
    assert (x["k_voxel2"], x["k_low_voxel2"]) == (0, 0)
    assert x["k_high_voxel2"] == pytest.approx(flow(scan, [(0, 140)])["k_voxel2"], rel=0.01)


@needs_data
def test_the_two_scans_of_bentheimer_overlap():
    folder = os.path.join(os.environ["VOXFLOW_DATA"], "images")
    options = OPTIONS | {"axis": "y", "threads": None}
    fine, coarse = (
        voxflow.permeability(f"{folder}/bentheimer_{n}um.tif", "dark", f"{n}um", **options).axes[
            "y"
        ]
        for n in (2, 6)
    )
    assert max(fine.k_low_mD, coarse.k_low_mD) < min(fine.k_high_mD, coarse.k_high_mD)
