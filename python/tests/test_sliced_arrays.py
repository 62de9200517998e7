"""Any array that can be sliced is read a slab at a time."""

import dask.array as da
import h5py
import numpy as np
import pytest
import voxflow
import xarray as xr
import zarr
from saved import check_same, refused, solve, warnings_of


def mapped(voxels):
    np.save("a.npy", np.asfortranarray(voxels))
    return np.load("a.npy", mmap_mode="r")


def in_hdf5(voxels):
    return h5py.File("a.h5", "w").create_dataset("a", data=voxels, compression="lzf")


ARRAYS = {
    "h5py": in_hdf5,
    "zarr": lambda voxels: zarr.array(voxels, chunks=(4,) * voxels.ndim),
    "dask": lambda voxels: da.from_array(voxels, chunks=4) > 0,
    "xarray": lambda voxels: xr.DataArray(voxels).chunk(3),
    "memory map": mapped,
}


@pytest.mark.parametrize("kind", ARRAYS)
@pytest.mark.parametrize("dtype", ["?", ">u2", "f2"])
def test_it_gives_what_its_values_give(kind, dtype, solid):
    array = ARRAYS[kind](solid.astype(dtype))
    check_same(array, solid)
    check_same(array, solid, crop=[(2, 17), (1, 9), (2, 7)])


def test_a_picture_can_be_sliced(solid):
    check_same(ARRAYS["zarr"](solid[3]), solid[3])
    assert "has 4 axes" in refused(ARRAYS["zarr"](solid[None]))
    assert "of complex128" in refused(ARRAYS["zarr"](solid * 1j))


class Watched:
    """It makes its voxels as they are asked for: ducts along x."""

    dtype = np.dtype("u1")

    def __init__(self, shape, chunks):
        self.shape, self.chunks, self.boxes = shape, chunks, []

    def __getitem__(self, index):
        z, y, x = np.ogrid[index]
        self.boxes.append(index)
        if z.max() == 666:
            raise OSError("the server is gone")
        return np.broadcast_to((z % 8 == 0) | (y % 8 == 0), (z.size, y.size, x.size))


def test_only_the_crop_is_asked_for():
    array = Watched((5000, 5000, 5000), (10, 64, 64))
    solve(array, crop=[(8, 24), (16, 40), (32, 64)], axis="x")
    assert {(z.start, z.stop, y.stop, x.stop) for z, y, x in array.boxes[1:]} == {(32, 64, 40, 24)}
    assert "the server is gone" in refused(array, crop=[(0, 8), (0, 8), (660, 667)])


@pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
def test_slabs_are_whole_layers_of_chunks():
    array = Watched((150, 500, 500), (50, 64, 64))
    assert voxflow.info(array, pore=1)["size"] == [500, 500, 150]
    assert {(z.start, z.stop) for z, _, _ in array.boxes[1:]} == {(0, 50), (50, 100), (100, 150)}


def test_axes_that_are_named_in_another_order_give_a_warning(solid):
    assert "transpose it" in warnings_of(xr.DataArray(solid, dims=["x", "y", "z"]))
    assert "transpose it" in warnings_of(zarr.array(solid, dimension_names=["x", "y", "slice"]))
    assert "transpose it" not in warnings_of(xr.DataArray(solid, dims=["z", "y", "x"]))
