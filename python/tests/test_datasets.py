"""HDF5, NeXus, NetCDF-4 and MATLAB files, as their usual writers save them."""

import json
import os
from pathlib import Path

import h5py
import hdf5storage
import numpy as np
import pytest
import scipy.io
import xarray as xr
from conftest import needs_mpi, perm
from saved import check_same, refused, solve, warnings_of

CROP = [(2, 17), (1, 9), (2, 7)]


def save(voxels, name="a.h5", **options):
    with h5py.File(name, "w") as file:
        file.create_dataset("scan/rock", data=voxels, **options)
        file["angles"] = np.arange(5.0)
        file["title"] = "A rock"
        file["flat_field"] = np.ones((10, 19))
    return name


@pytest.mark.parametrize("dtype", ["u1", "?", ">i2", "u8", "f2", ">f4", "f8"])
def test_the_one_volume_needs_no_name(dtype, solid):
    check_same(save(solid.astype(dtype)), solid)


@pytest.mark.parametrize("chunks", [None, (2, 4, 8), (7, 10, 1)])
def test_a_crop_is_read_from_any_layout(chunks, solid):
    filters = {"compression": "gzip", "shuffle": True, "fletcher32": True} if chunks else {}
    check_same(save(solid, chunks=chunks, **filters), solid, crop=CROP)
    assert (
        solve("a.h5", crop=CROP, resample=2).porosity
        == solve(solid, crop=CROP, resample=2).porosity
    )


def test_axes_of_length_one_are_dropped_and_others_refused(solid):
    check_same(save(solid[None, ..., None]), solid)
    check_same(save(solid[3]), solid[3], dataset="rock")
    assert "is 19x10x7x2; save one volume" in refused(save(np.stack([solid, solid])))


def test_several_volumes_are_listed_and_chosen_by_name(solid):
    with h5py.File(save(solid), "a") as file:
        file["scan/grey"] = solid * 0.5 + 1
    message = refused("a.h5")
    assert "scan/grey (19x10x7 of float64), scan/rock (19x10x7 of uint8)" in message
    assert "`dataset`" in message
    for dataset in ("/scan/rock", "scan/rock", "rock"):
        check_same("a.h5", solid, dataset=dataset)
    assert perm("a.h5/scan/rock", "--pore", 0).json["storage"]["dataset"] == "scan/rock"
    assert solve("a.h5", dataset="/scan/rock").image == "a.h5/scan/rock"
    assert "not an array of real numbers" in refused("a.h5", dataset="title")
    assert "save one volume" in refused("a.h5", dataset="angles")


def test_the_names_that_nexus_gives_one_dataset_count_once(solid):
    with h5py.File("a.nxs", "w") as file:
        file["entry/instrument/detector/data"] = solid
        file["entry/data/data"] = file["entry/instrument/detector/data"]
        file["entry/soft"] = h5py.SoftLink("/entry/data/data")
        file["entry/loop"] = file["entry"]
    for dataset in (None, "entry/soft", "entry/instrument/detector/data"):
        check_same("a.nxs", solid, dataset=dataset)


def test_no_other_file_is_opened(solid):
    """Opening the pipe would never end."""
    os.mkfifo("other")
    layout = h5py.VirtualLayout(solid.shape, "u1")
    layout[:] = h5py.VirtualSource("other", "rock", solid.shape)
    with h5py.File("a.h5", "w") as file:
        file["link"] = h5py.ExternalLink("other", "/rock")
        file["soft"] = h5py.SoftLink("/link")
        file.create_virtual_dataset("virtual", layout)
        file.create_dataset("stored", solid.shape, "u1", external=[("other", 0, solid.size)])
    assert "link (a link to another file" in refused("a.h5")
    for dataset in ("link", "soft", "virtual", "stored"):
        assert "not followed" in refused("a.h5", dataset=dataset)


@pytest.mark.parametrize("dims", ["zyx", "xyz", "yxz", "zxy"])
def test_axes_that_are_called_x_y_and_z_are_those(dims, solid):
    rock = xr.DataArray(solid, dims=list("zyx")).transpose(*dims)
    rock.to_netcdf("a.nc", engine="netcdf4")
    check_same("a.nc", solid, crop=CROP)
    with h5py.File(save(rock.values), "a") as file:
        for axis, name in zip(file["scan/rock"].dims, dims.upper(), strict=True):
            axis.label = name
    check_same("a.h5", solid)


def test_what_a_dataset_says_of_itself_is_used_or_told(solid):
    with h5py.File(save(solid), "a") as file:
        file["scan/rock"].attrs.update(element_size_um=[6, 4, 2], scale_factor=0.5)
    assert perm("a.h5", "--pore", 0).json["voxel_sides_m"] == [2e-6, 4e-6, 6e-6]
    assert "stored ones, which other programs show times 0.5 plus 0" in warnings_of("a.h5")


def test_what_cannot_be_read_says_what_to_do(solid):
    assert "open it with h5py" in refused(save(solid, compression="lzf"))
    xr.DataArray(solid.astype("i1")).to_netcdf("a.nc", format="NETCDF3_64BIT")
    assert "nccopy -k nc4" in refused("a.nc")
    scipy.io.savemat("a.mat", {"A": solid[0]}, format="4")
    assert "save it with -v7" in refused("a.mat")
    scipy.io.savemat("a.mat", {"s": {"A": solid}, "c": solid * 1j})
    assert "a struct, whose fields are read only with -v7.3" in refused("a.mat")
    assert "not a full array of real numbers" in refused("a.mat", dataset="c")


def test_a_crop_of_a_vast_dataset_reads_only_its_part(solid):
    """A read of the whole, 27 TB, is refused."""
    with h5py.File("a.h5", "w") as file:
        rock = file.create_dataset("rock", (30000,) * 3, "u1", chunks=(8, 16, 16), fillvalue=7)
        rock[20000:20007, 100:110, 900:919] = solid
    crop = [(900, 919), (100, 110), (20000, 20007)]
    found = solve("a.h5", crop=crop)
    assert found.axes["y"].k_voxel2 == solve(solid).axes["y"].k_voxel2
    assert "only 2 of the dataset's 13,183,593,750 chunks were written" in " ".join(found.warnings)
    assert "value 7 is not in the crop; the crop of a.h5 holds 0" in refused(
        "a.h5", pore=7, crop=crop
    )
    assert "choose a part with `crop`" in refused("a.h5", pore=None)


def test_a_value_that_is_only_outside_the_crop_of_a_small_dataset_is_allowed(solid):
    voxels = solid.copy()
    voxels[0, 0, 0] = 2
    check_same(save(voxels), solid, pore=[0, 2], crop=CROP)


@needs_mpi
def test_ranks_read_their_parts(solid):
    words = (save(solid, chunks=(2, 5, 5)), "--pore", 0, "--axis", "z")
    shared = perm(*words, launcher=("mpirun", "-n", "2")).json
    assert shared["axes"]["z"]["k_voxel2"] == pytest.approx(
        perm(*words).json["axes"]["z"]["k_voxel2"], rel=1e-3
    )


MATLAB = {
    "5": lambda values: scipy.io.savemat("a.mat", values),
    "7": lambda values: scipy.io.savemat("a.mat", values, do_compression=True),
    "7.3": lambda values: hdf5storage.savemat("a.mat", values, store_python_metadata=False),
}


@pytest.mark.parametrize("version", MATLAB)
@pytest.mark.parametrize("dtype", ["u1", "?", "f8", "i2"])
def test_matlabs_first_index_is_x(version, dtype, solid):
    MATLAB[version]({"A": solid.T.astype(dtype), "dx": 5.0, "name": "rock"})
    check_same("a.mat", solid)
    check_same("a.mat", solid, crop=CROP, dataset="A")
    assert "MATLAB's first index is taken as x" in perm("a.mat", "--pore", 0).err


@pytest.mark.parametrize("version", MATLAB)
def test_a_matlab_file_that_is_cut_short_is_refused(version, solid):
    MATLAB[version]({"A": solid.T})
    Path("a.mat").write_bytes(Path("a.mat").read_bytes()[:-40])
    assert "a.mat" in refused("a.mat")


def test_a_wrong_checksum_is_refused(solid):
    MATLAB["7"]({"A": solid.T})
    data = Path("a.mat").read_bytes()
    Path("a.mat").write_bytes(data[:-1] + bytes([data[-1] ^ 1]))
    assert "damaged" in refused("a.mat")


def test_a_picture_is_not_taken_in_place_of_a_volume_that_cannot_be_read(solid):
    with h5py.File("a.nxs", "w") as file:
        file["data"] = h5py.ExternalLink("other.h5", "/rock")
        file["mask"] = solid[0]
    scipy.io.savemat("a.mat", {"data": {"rock": solid}, "mask": np.eye(3)})
    for name in ("a.nxs", "a.mat"):
        assert all(part in refused(name) for part in ("data (", "mask (", "choose one"))


def test_a_dataset_of_the_newest_format_is_read_or_named_and_hides_no_other(solid):
    with h5py.File("a.h5", "w", libver="latest") as file:
        file["#rock"] = solid
        file.create_dataset("packed", data=solid, compression="gzip")
    check_same("a.h5", solid, dataset="#rock")
    assert "packed (" in refused("a.h5")


def test_other_ways_to_name_the_axes(solid):
    xr.DataArray(solid.T, dims=["x", "y", "slice"]).to_netcdf("a.nc", engine="netcdf4")
    check_same("a.nc", solid)
    xr.DataArray(solid, dims=["time", "y", "x"]).to_netcdf("a.nc", engine="netcdf4")
    assert "an axis of time or channels" in refused("a.nc")
    with h5py.File(save(solid.T), "a") as file:
        file["scan"].attrs["axes"] = ["x", "y", "z"]
        file["scan/rock"].attrs["element_size_um"] = [2, 4, 6]
    check_same("a.h5", solid, voxel_size=1e-6)
    assert perm("a.h5", "--pore", 0).json["voxel_sides_m"] == [2e-6, 4e-6, 6e-6]
    with h5py.File(save(solid.T[..., None]), "a") as file:
        tags = {"axes": [{"key": key, "resolution": 0} for key in "xyzc"]}
        file["scan/rock"].attrs["axistags"] = json.dumps(tags, indent=2)
    check_same("a.h5", solid)
