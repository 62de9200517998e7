"""Images, folders of slices and meshes are read within archives and compression."""

import bz2
import gzip
import io
import lzma
import os
import subprocess
import tarfile
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
import scipy.ndimage
import SimpleITK as sitk
import tifffile
import voxflow
import zstandard
from conftest import Run, perm, refusal
from PIL import Image
from saved import check_same, refused

COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": zstandard.compress,
}
TETRAHEDRON = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def save_hdf5(name, voxels):
    with h5py.File(name, "w") as file:
        file["rock"] = voxels


WRITERS = {
    "a.tif": tifffile.imwrite,
    "a.npy": np.save,
    "a_19x10x7.raw": lambda name, voxels: voxels.tofile(name),
    "a.mha": lambda name, voxels: sitk.WriteImage(sitk.GetImageFromArray(voxels), name, True),
    "a.nrrd": lambda name, voxels: sitk.WriteImage(sitk.GetImageFromArray(voxels), name),
    "a.vtk": lambda name, voxels: sitk.WriteImage(sitk.GetImageFromArray(voxels), name),
    "a.h5": save_hdf5,
    "a.mat": lambda name, voxels: scipy.io.savemat(name, {"A": voxels.T}, do_compression=True),
}


def saved(name, voxels):
    WRITERS[name](name, voxels)
    data = Path(name).read_bytes()
    os.remove(name)
    return data


def picture(layer, kind="PNG"):
    file = io.BytesIO()
    Image.fromarray(layer).save(file, kind)
    return file.getvalue()


def pack(name, members):
    """A member that is a text is a symbolic link to there."""
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, data in members.items():
                entry = zipfile.ZipInfo(path)
                entry.external_attr = (0o120777 if isinstance(data, str) else 0o100644) << 16
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
        return name
    plain = io.BytesIO()
    with tarfile.open(fileobj=plain, mode="w") as archive:
        for path, data in members.items():
            entry = tarfile.TarInfo(path)
            if isinstance(data, str):
                entry.type, entry.linkname, data = tarfile.SYMTYPE, data, b""
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    compress = COMPRESSORS.get(name.replace(".tgz", ".gz").rpartition(".")[2], bytes)
    Path(name).write_bytes(compress(plain.getvalue()))
    return name


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("name", WRITERS)
def test_every_format_is_read_within_every_compression(name, suffix, solid):
    Path(f"{name}.{suffix}").write_bytes(COMPRESSORS[suffix](saved(name, solid)))
    check_same(f"{name}.{suffix}", solid)


@pytest.mark.parametrize("archive", ["a.zip", "a.tar", "a.tgz", "a.tar.xz", "a.tar.zst"])
@pytest.mark.parametrize("name", WRITERS)
def test_the_one_volume_of_an_archive_is_found_and_nothing_is_written(name, archive, solid):
    members = {
        "README.txt": b"A rock",
        f"./Größe 1/{name}": saved(name, solid),
        f"__MACOSX/._{name}": b"fork",
        "preview.png": picture(solid[0]),
    }
    check_same(pack(archive, members), solid)
    storage = perm(archive, "--pore", 0, "--axis", "x").json["storage"]
    assert storage["dataset"].startswith(f"Größe 1/{name}")
    assert os.listdir() == [archive]


def test_packing_is_found_by_its_first_bytes_and_may_be_nested(solid):
    np.savez_compressed("a.npz", im=solid, voxel=5e-6, axis=np.arange(19), view=solid[0])
    check_same("a.npz", solid)
    check_same("a.npz", solid[0], dataset="view")
    os.rename(pack("a.tar.bz2", {"a.npz": Path("a.npz").read_bytes()}), "download")
    check_same("download", solid)
    check_same("download", solid[0], dataset="view")
    Path("deep").write_bytes(gzip.compress(gzip.compress(Path("download").read_bytes())))
    assert "packed more than 4 times" in refused("deep")


def test_7_zip_is_read(solid):
    tifffile.imwrite("a.tif", solid)
    subprocess.run(["cmake", "-E", "tar", "cf", "a.7z", "--format=7zip", "a.tif"], check=True)
    check_same("a.7z", solid)


@pytest.mark.parametrize("archive", ["a.zip", "a.tar.gz"])
@pytest.mark.parametrize("folder", ["", "scan/slices/"])
@pytest.mark.parametrize("kind", ["png", "tiff", "bmp"])
def test_slices_are_stacked_by_their_numbers(archive, folder, kind, solid):
    slices = {f"{folder}s{z + 7}.{kind}": picture(solid[z], kind) for z in (3, 0, 6, 1, 5, 2, 4)}
    check_same(pack(archive, {**slices, f"{folder}notes.txt": b"x", "view.png": b"x"}), solid)


def test_a_header_finds_its_data_only_within_the_archive(solid):
    header = "NDims = 3\nDimSize = 19 10 7\nElementType = MET_UCHAR\nElementDataFile = {}\n"
    solid.tofile("outside.raw")
    data = {"data/a.raw": solid.tobytes()}
    check_same(pack("a.zip", {**data, "h/a.mhd": header.format("../data/a.raw").encode()}), solid)
    slices = {f"s{z}.raw": solid[z].tobytes() for z in range(7)}
    check_same(pack("b.tgz", {**slices, "a.mhd": header.format("s%d.raw 0 6 1").encode()}), solid)
    for path in ("../outside.raw", os.path.abspath("outside.raw"), "outside.raw"):
        assert "is not in c.zip" in refused(pack("c.zip", {"a.mhd": header.format(path).encode()}))


@pytest.mark.parametrize("archive", ["a.zip", "a.tar"])
def test_no_link_is_followed(archive, solid):
    tifffile.imwrite("outside.tif", solid)
    pack(archive, {"a.tif": os.path.abspath("outside.tif")})
    assert "a.tif (a link, which is not followed)" in refused(archive)
    assert "is a link" in refused(archive, dataset="a.tif")
    slices = {f"{z}.png": picture(solid[z]) for z in range(6)}
    assert "6.png is a link" in refused(pack(archive, {**slices, "6.png": "0.png"}))


def test_several_volumes_are_listed_and_chosen_by_name(solid):
    pack("a.zip", {"grey/a.tif": saved("a.tif", 1 - solid), "labels/b.tif": saved("a.tif", solid)})
    message = refusal("a.zip", "--pore", 0)
    assert all(part in message for part in ("grey/a.tif (", "labels/b.tif (", "--dataset"))
    for dataset in ("labels/b.tif", "b.tif"):
        check_same("a.zip", solid, dataset=dataset)
    check_same("a.zip/labels/b.tif", solid)
    assert "no single 'c.tif'; it holds grey/a.tif" in refused("a.zip", dataset="c.tif")
    tifffile.imwrite("a.tif", solid)
    assert "no parts to choose from" in refused("a.tif", dataset="a")
    assert perm("a.zip/b.tif", "--pore", 0).json["image"] == "a.zip/b.tif"


def test_a_headerless_cube_in_an_archive_needs_no_size_if_its_voxels_bear_it_out():
    noise = np.random.default_rng(1).random((64, 64, 64))
    rock = (scipy.ndimage.gaussian_filter(noise, 3) > 0.5).astype(np.uint8)
    assert Run("info", pack("a.tgz", {"a.raw": rock.tobytes()}), "--json").json["size"] == [64] * 3
    flat = rock.reshape(32, 2, 64, 64).transpose(0, 2, 1, 3)
    for voxels in (flat, noise > 0.5, rock[:32, :32, :32].astype("f8")):
        assert "needs --size" in refusal(pack("b.tgz", {"a.raw": voxels.tobytes()}), "--pore", 0)


@pytest.mark.parametrize("archive", ["a.zip", "a.tar.gz", "a.tar.bz2", "a.tar.xz", "a.tar"])
@pytest.mark.parametrize("name", ["a.tif", "a.npy"])
def test_damage_is_refused(archive, name):
    voxels = np.random.default_rng(1).integers(0, 2, (30, 50, 100), np.uint8)
    data = bytearray(Path(pack(archive, {name: saved(name, voxels)})).read_bytes())
    crop = [(0, 4)] * 3
    Path(archive).write_bytes(data[: len(data) // 2])
    assert archive in refused(archive, crop=crop)
    if archive != "a.tar":  # That has no checksum of its files.
        data[len(data) * 3 // 4] ^= 4
        Path(archive).write_bytes(data)
        assert archive in refused(archive, crop=crop)


def test_expansion_past_the_limit_is_refused_by_its_claim():
    entry = tarfile.TarInfo("a.tif")
    entry.size = 2**31
    Path("a.tar.xz").write_bytes(lzma.compress(entry.tobuf() + bytes(10000)))
    assert "the limit for a file of its length" in refused("a.tar.xz")
    Path("a.raw.zst").write_bytes(zstandard.compress(bytes(10000)))
    assert "the limit for a file of its length" in refused("a.raw.zst", size=(2000, 2000, 2000))


def test_expansion_past_the_limit_is_stopped():
    Path("a.raw.zst").write_bytes(zstandard.compress(bytes(1 << 26), 19) * 4)
    assert "it holds 268,435,456 bytes" in refused("a.raw.zst")
    Path("a.raw.bz2").write_bytes(bz2.compress(bytes(40_000_000)) * 100)
    assert "unpacks to more than 1.07 GB" in refused("a.raw.bz2")


def test_a_mesh_is_read_within_an_archive():
    Path("a.obj.gz").write_bytes(gzip.compress(TETRAHEDRON))
    pack("a.zip", {"LICENSE": b"MIT", "parts/a.obj": TETRAHEDRON, "view.png": b"x"})
    pack("two.tgz", {"a.obj": TETRAHEDRON, "b.obj": TETRAHEDRON})
    for path in ("a.obj.gz", "a.zip", "two.tgz/b.obj"):
        assert voxflow.info(path)["volume"] == pytest.approx(1 / 6)
    assert "choose one as in two.tgz/a.obj" in Run("info", "two.tgz").err
    assert Run("tunnel", "a.zip", "--re", 20, "--cells", 8, "--preview", "--out", "o").status == 0
    assert "has no .stl or .obj" in Run("tunnel", pack("b.zip", {"a.tif": b"x"}), "--re", 20).err


def test_no_volume_is_passed_over_for_its_name_or_for_a_header(solid):
    stack = saved("a.tif", solid)
    assert "SliceNoise.tif (" in refused(pack("a.zip", {"SliceNoise.tif": stack, "b.tif": stack}))
    header = b"DimSize = 19 10 7\nElementType = MET_UCHAR\nElementDataFile = mask.raw\n"
    members = {"mask.mhd": header, "mask.raw": solid.tobytes()}
    check_same(pack("b.zip", members), solid)
    assert "rock.raw (" in refused(pack("b.zip", {**members, "rock.raw": solid.tobytes()}))


def test_a_tar_archive_that_is_cut_between_two_slices_is_refused(solid):
    pack("a.tar", {f"{z}.png": picture(solid[z]) for z in range(7)})
    with tarfile.open("a.tar") as archive:
        os.truncate("a.tar", archive.getmembers()[5].offset)
    assert "cut short" in refused("a.tar")
