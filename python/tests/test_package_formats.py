"""Zarr, OME-Zarr, DICOM, NIfTI and MRC, which their own packages read for voxflow."""

import os
import shutil
import sys
from pathlib import Path

import mrcfile
import nibabel
import numpy as np
import pydicom
import pytest
import SimpleITK as sitk
import voxflow
import xarray as xr
import zarr
from conftest import perm, refusal
from saved import check_same, refused, solve, warnings_of

SIDES = [2e-6, 3e-6, 4e-6]


def sides_of(name):
    return voxflow.info(name)["voxel_sides_m"]


def save_ome(name, voxels, sides, version=3):
    group = zarr.open_group(name, mode="w", zarr_format=version)
    group.create_array("0", data=voxels[None, None])
    group.create_array("1", data=voxels[None, None, ::2, ::2, ::2])
    levels = [
        {"path": str(level), "coordinateTransformations": [{"type": "scale", "scale": scale}]}
        for level in range(2)
        for scale in [[1, 1, *(1e6 * side * (level + 1) for side in sides[::-1])]]
    ]
    axes = [{"name": "t"}, {"name": "c"}, *({"name": a, "unit": "micrometer"} for a in "zyx")]
    description = {"multiscales": [{"axes": axes, "datasets": levels}]}
    group.attrs.update({"ome": description} if version == 3 else description)


def save_itk(name, voxels, sides):
    image = sitk.GetImageFromArray(voxels.astype("u2"))
    image.SetSpacing([1e3 * side for side in sides])
    sitk.WriteImage(image, name)


def save_mrc(name, voxels, sides):
    mrcfile.write(name, voxels.astype("i1"), True, tuple(1e10 * side for side in sides))


def save_series(name, voxels, sides, number=1):
    """The files have no suffix, and neither their names nor their numbers are in order."""
    os.makedirs(name, exist_ok=True)
    for z, layer in enumerate(voxels):
        file = pydicom.Dataset()
        file.SOPClassUID = pydicom.uid.CTImageStorage
        file.set_pixel_data(layer.astype("i2"), "MONOCHROME2", 16)
        file.SeriesInstanceUID, file.SeriesNumber, file.InstanceNumber = f"1.2.{number}", number, -z
        file.ImageOrientationPatient = [0, 1, 0, 0, 0, 1]
        file.ImagePositionPatient = [f"{1e3 * sides[2] * z - 1:.4f}", 0, 0]
        file.PixelSpacing = [f"{1e3 * sides[1]:g}", f"{1e3 * sides[0]:g}"]
        file.RescaleSlope, file.RescaleIntercept = 1, -1024
        file.save_as(f"{name}/IM{number}{3 * z % 7}", enforce_file_format=True)


WRITERS = {
    "a.ome.zarr": save_ome,
    "b.ome.zarr": lambda name, voxels, sides: save_ome(name, voxels, sides, 2),
    "a.nii": save_itk,
    "a.nii.gz": save_itk,
    "frames.dcm": save_itk,
    "a.mrc": save_mrc,
    "series": save_series,
}


@pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
@pytest.mark.parametrize("name", WRITERS)
def test_the_command_and_the_package_read_it_with_its_voxel_size(name, solid):
    WRITERS[name](name, solid, SIDES)
    assert sides_of(name) == pytest.approx(SIDES, rel=1e-6)
    found = check_same(name, solid, voxel_size=1e-6)
    by_command = perm(name, "--pore", 0, "--voxel", "1um", "--axis", "y").json
    assert by_command["axes"]["y"]["k_voxel2"] == pytest.approx(found.axes["y"].k_voxel2, rel=2e-3)


@pytest.mark.parametrize("version", [2, 3])
def test_zarrs_named_axes_and_several_arrays(version, solid):
    rock = xr.DataArray(solid, dims=list("zyx"), coords={"x": np.arange(19)}).transpose(*"xzy")
    rock.to_dataset(name="rock").to_zarr("a.zarr", zarr_format=version, consolidated=False)
    check_same("a.zarr", solid)
    zarr.open_group("a.zarr").create_array("grey", data=solid * 2)
    assert "grey (19x10x7 of uint8), rock" in refusal("a.zarr", "--pore", 0)
    check_same("a.zarr", solid, dataset="rock")
    check_same("a.zarr/grey", solid)


def test_a_coarser_level_is_read_by_its_name(solid):
    save_ome("a.zarr", solid, [2e-6] * 3)
    assert check_same("a.zarr", solid[::2, ::2, ::2], dataset="1").voxel_m == 4e-6
    assert solve("a.zarr/1").voxel_m == 4e-6


def test_a_crop_of_a_vast_store_reads_only_its_part(solid):
    rock = zarr.create_array("a.zarr", shape=(30000,) * 3, dtype="u1", chunks=(8, 16, 32))
    rock[20000:20007, 100:110, 900:919] = solid
    found = solve("a.zarr", crop=[(900, 919), (100, 110), (20000, 20007)])
    assert found.axes["y"].k_voxel2 == solve(solid).axes["y"].k_voxel2
    assert "only 1 of the array's" in " ".join(found.warnings)
    assert "choose a part with --crop" in refusal("a.zarr")


def test_a_damaged_chunk_is_refused(solid):
    zarr.create_array("a.zarr", data=solid, chunks=(4, 10, 19))
    assert "chunks are stored" not in warnings_of("a.zarr")
    Path("a.zarr/c/1/0/0").write_bytes(b"damaged")
    assert "cannot read a.zarr" in refusal("a.zarr", "--pore", 0)


def test_mrcs_axes_are_those_of_its_header(solid):
    with mrcfile.new("a.mrc", solid.transpose(2, 0, 1).astype("f4")) as file:
        file.header.mapc, file.header.mapr, file.header.maps = 2, 3, 1
    assert check_same("a.mrc", solid).voxel_m is None


def test_values_are_the_stored_ones(solid):
    image = nibabel.Nifti1Image(solid.T, np.eye(4))
    image.header.set_slope_inter(2, 10)
    nibabel.save(image, "a.nii")
    assert "times 2 plus 10" in " ".join(check_same("a.nii", solid).warnings)
    nibabel.save(nibabel.Nifti1Image(np.stack([solid, solid]).T, np.eye(4)), "a.nii")
    assert "save one volume" in refused("a.nii")


def test_dicoms_series_gaps_and_doubles_are_told(solid):
    save_series("scan", solid, [2e-6] * 3)
    save_series("scan", 1 - solid, [2e-6] * 3, number=2)
    assert "1 (7 slices), 2 (7 slices); choose one" in refused("scan")
    assert "plus -1024" in " ".join(check_same("scan", solid, dataset="1").warnings)
    os.remove("scan/IM12")
    assert "have a gap" in warnings_of("scan", dataset="1")
    shutil.copy("scan/IM13", "scan/copy")
    assert "IM13 and copy in the same place" in refused("scan", dataset="1")


def test_a_missing_package_and_an_archive_are_told(solid, monkeypatch):
    save_mrc("a.mrc", solid, SIDES)
    assert "unpack it first" in refused(shutil.make_archive("a", "zip", base_dir="a.mrc"))
    save_ome("a.zarr", solid, SIDES)
    assert "holds Zarr" in refused(shutil.make_archive("b", "zip", base_dir="a.zarr"))
    monkeypatch.delitem(sys.modules, "voxflow._formats.mrc", raising=False)
    monkeypatch.setitem(sys.modules, "mrcfile", None)
    assert "needs the package mrcfile; install it with `pip install 'voxflow[formats]'`" in refused(
        "a.mrc"
    )


def test_dicoms_rounded_positions_give_the_stated_step(solid):
    save_series("scan", solid, [5.3e-6] * 3)
    for path in Path("scan").iterdir():
        file = pydicom.dcmread(path)
        file.ImagePositionPatient[0] = f"{file.ImagePositionPatient[0]:.3f}"
        file.SliceThickness = "0.0053"
        file.save_as(path)
    assert solve("scan").voxel_sides_m == [5.3e-6] * 3
    assert "gap" not in warnings_of("scan")


def test_a_wrong_checksum_of_nifti_is_refused(solid):
    save_itk("a.nii.gz", np.tile(solid, (9, 3, 3)), SIDES)
    data = bytearray(Path("a.nii.gz").read_bytes())
    data[-6] ^= 1
    Path("a.nii.gz").write_bytes(data)
    assert "damaged" in refused("a.nii.gz", crop=[(0, 5)] * 3)
