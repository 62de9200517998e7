"""Files from data portals and other programs open as they are, with their stated contents."""

import numpy as np
import pytest
from conftest import Run, data_path, needs_data
from saved import solve

pytestmark = needs_data

# Each has its side, a value and its count. Python's own modules counted those of images/.
LABELS = {
    "formats/374_06_00_256.mat": (256, 0, 1_684_755),
    "formats/Sample.mat": (256, 0, 3_542_421),
    "formats/SampleData_2Phase_3d.hdf5": (100, 1, 399_553),
    "formats/test9.am": (284, 0, 284**3),
    "images/Est_3phase250cubed4micron.tar.gz": (250, 1, 9_842_993),
    "images/Fontainbleau.raw.tar.gz": (480, 0, 9_522_251),
    "images/Ketton.raw.tar.gz": (512, 255, 18_246_211),
    "images/berea.zip": (400, 0, 12_572_994),
}
# Each has its size, its lowest and highest values and its voxel size.
GREY = {
    "tomoLoRes_SS.nc": ([30, 20, 10], 0, 5999, 33.743e-6),
    "tomoLoRes.zarr": ([30, 20, 10], 0, 5999, 33.743e-6),
    "generic.ome.zarr": ([30, 20, 10], 0, 5999, 33.743e-6),
    "testscalar.am": ([4, 6, 8], -3, 3, 1e-3 / 7),
    "EMD-3197.map": ([20, 20, 20], -4.13375, 5.57674, 11.4e-10),
}


def info(*names):
    return Run("info", data_path(*names), "--json").json


@pytest.mark.parametrize("name", LABELS)
def test_labels(name):
    side, value, count = LABELS[name]
    found = info(name)
    assert found["size"] == [side] * 3
    shares = {entry["low"]: entry["share"] for entry in found["values"]}
    assert round(shares[value] * side**3) == count


@pytest.mark.parametrize("name", GREY)
def test_grey_values(name):
    size, low, high, voxel = GREY[name]
    found = info("formats", name)
    assert found["size"] == size
    ends = found["values"][0]["low"], found["values"][-1]["high"]
    assert ends == pytest.approx((low, high), rel=1e-5)
    assert found["voxel_m"] == pytest.approx(voxel, rel=1e-5)


def test_the_crop_of_berea_in_numpys_archive_is_that_of_the_zip():
    options = {"axis": "x", "tol": 0.1}
    part = solve(data_path("formats", "berea_100_to_300.npz"), True, crop=[(0, 60)] * 3, **options)
    whole = solve(data_path("images", "berea.zip"), crop=[(100, 160)] * 3, **options)
    assert np.array_equal(part.axes["x"].velocity, whole.axes["x"].velocity)
