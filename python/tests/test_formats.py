"""One sample, saved by each format's usual writer, gives one result."""

import gzip
from pathlib import Path

import nrrd
import numpy as np
import pytest
import SimpleITK as sitk
import tifffile
from conftest import Run, perm, refusal
from PIL import Image


def answer(run):
    assert run.status == 0, run.err
    return (
        run.json["size"],
        run.json["porosity"],
        [a["k_voxel2"] for a in run.json["axes"].values()],
    )


@pytest.fixture(scope="module")
def expected(solid, tmp_path_factory):
    path = tmp_path_factory.mktemp("raw") / "a.raw"
    solid.tofile(path)
    return answer(perm(path, "--size", "19x10x7", "--pore", 0))


def save_itk(name, voxels, compress=False, spacing=(1, 1, 1)):
    image = sitk.GetImageFromArray(voxels)
    image.SetSpacing(spacing)
    sitk.WriteImage(image, name, compress)


def save_slices(name, voxels, suffix, convert=lambda picture: picture, numbers=None):
    Path(name).mkdir()
    for z, layer in enumerate(voxels):
        convert(Image.fromarray(layer)).save(f"{name}/s{numbers[z] if numbers else z + 7}{suffix}")


def save_npy_gz(name, voxels):
    with gzip.open(name, "wb") as file:
        np.save(file, voxels)


def save_pages(name, voxels):
    first, *rest = map(Image.fromarray, voxels)
    first.save(name, save_all=True, append_images=rest, compression="tiff_lzw", dpi=(300, 300))


def save_bytes(name, data):
    Path(name).write_bytes(data)


def save_after_thumbnail(name: str, voxels: np.ndarray) -> None:
    with tifffile.TiffWriter(name) as file:
        file.write(voxels[0, ::2, ::2], subfiletype=1, metadata=None)
        file.write(voxels, metadata=None)


def save_top_down_bmps(name: str, voxels: np.ndarray) -> None:
    save_slices(name, voxels[:, ::-1], ".bmp")
    for path in Path(name).iterdir():
        data = path.read_bytes()
        path.write_bytes(data[:22] + (-10).to_bytes(4, "little", signed=True) + data[26:])


def save_named_mhd(name: str, voxels: np.ndarray) -> None:
    save_itk(name, voxels)
    with open(name.replace(".mhd", ".raw"), "ab") as file:
        file.write(b"\n")


# The name, how to save 0 and 1 under it, and the words after the name. Pore is 0 unless they say.
WRITERS = [
    ("a_19x10x7.raw", lambda n, v: v.tofile(n), ""),
    ("a_19_10_7_uint16.raw", lambda n, v: (v.astype("<u2") + 300).tofile(n), "--pore 300"),
    (
        "b.raw",
        lambda n, v: (v + 300.0).astype(">u2").tofile(n),
        "--size 19x10x7 --type u16 --endian big --pore 300",
    ),
    (
        "c.bin",
        lambda n, v: save_bytes(n, b"x" * 33 + (v + 0.1).astype(">f4").tobytes()),
        "--size 19x10x7 --type float32 --endian big --offset 33 --pore 0.1",
    ),
    ("a_19x10x7.raw.gz", lambda n, v: save_bytes(n, gzip.compress(v.tobytes())), ""),
    (
        "members.gz",
        lambda n, v: save_bytes(n, b"".join(gzip.compress(z.tobytes()) for z in v)),
        "--size 19x10x7",
    ),
    ("imagej.tif", lambda n, v: tifffile.imwrite(n, v, imagej=True), ""),
    ("big.tif", lambda n, v: tifffile.imwrite(n, v.astype(">u2"), bigtiff=True), ""),
    ("bits.tif", lambda n, v: tifffile.imwrite(n, v.astype(bool)), ""),
    ("white.tif", lambda n, v: tifffile.imwrite(n, v, photometric="miniswhite"), ""),
    ("long.tif", lambda n, v: tifffile.imwrite(n, v.astype(int)), ""),
    (
        "tiles.tif",
        lambda n, v: tifffile.imwrite(n, v.astype("f4"), tile=(16, 16), compression="zlib"),
        "",
    ),
    ("one_header.tif", lambda n, v: tifffile.imwrite(n, v, imagej=True, truncate=True), ""),
    ("a.ome.tif", lambda n, v: tifffile.imwrite(n, v, metadata={"axes": "ZYX"}), ""),
    ("pillow.tif", save_pages, ""),
    ("itk.tif", save_itk, ""),
    ("thumbnail.tif", save_after_thumbnail, ""),
    ("reduced.tif", lambda n, v: tifffile.imwrite(n, v, subfiletype=1, metadata=None), ""),
    ("rgb.tif", lambda n, v: tifffile.imwrite(n, np.stack([v * 255] * 3, -1)), ""),
    (
        "rgba.ome.tif",
        lambda n, v: tifffile.imwrite(
            n, np.stack([v, v, v, 1 - v], -1).astype("u2"), photometric="rgb", tile=(16, 16)
        ),
        "",
    ),
    (
        "planes.tif",
        lambda n, v: tifffile.imwrite(
            n, np.stack([v] * 3, 1), photometric="rgb", planarconfig="separate", rowsperstrip=4
        ),
        "",
    ),
    ("one_channel.tif", lambda n, v: tifffile.imwrite(n, v[None, ..., None]), ""),
    ("bmps", lambda n, v: save_slices(n, v, ".bmp"), ""),
    ("bit_bmps", lambda n, v: save_slices(n, v.astype(bool), ".BMP"), ""),
    ("rgb_bmps", lambda n, v: save_slices(n, v * 255, ".bmp", lambda p: p.convert("RGB")), ""),
    ("rgba_bmps", lambda n, v: save_slices(n, v * 255, ".bmp", lambda p: p.convert("RGBA")), ""),
    ("top_down_bmps", save_top_down_bmps, ""),
    ("tiffs", lambda n, v: save_slices(n, v, ".TIF"), ""),
    ("pngs", lambda n, v: save_slices(n, v, ".png"), ""),
    ("bit_pngs", lambda n, v: save_slices(n, v.astype(bool), ".png"), ""),
    ("wide_pngs", lambda n, v: save_slices(n, v.astype("u2") + 300, ".png"), "--pore 300"),
    ("rgb_pngs", lambda n, v: save_slices(n, v * 255, ".png", lambda p: p.convert("RGBA")), ""),
    ("palette_pngs", lambda n, v: save_slices(n, v, ".png", lambda p: p.convert("P")), ""),
    ("bool.npy", lambda n, v: np.save(n, v == 0), "--pore 1"),
    ("int.npy", lambda n, v: np.save(n, v.astype(int) - 5), "--pore=-5"),
    ("fortran.npy", lambda n, v: np.save(n, np.asfortranarray((v + 2).astype(">f8"))), "--pore 2"),
    ("a.npy.gz", lambda n, v: save_npy_gz(n, np.asfortranarray(v)), ""),
    ("zyxc.npy", lambda n, v: np.save(n, v[..., None]), ""),
    ("tzcyx.npy", lambda n, v: np.save(n, np.asfortranarray(v[None, :, None])), ""),
    ("a.mhd", save_itk, ""),
    ("Core #3.mhd", save_named_mhd, ""),
    ("Core #3.nhdr", save_itk, ""),
    ("z.mhd", lambda n, v: save_itk(n, v.astype("i2"), True), ""),
    ("a.mha", lambda n, v: save_itk(n, v.astype("f4")), ""),
    ("z.mha", lambda n, v: save_itk(n, v, True), ""),
    ("itk.nrrd", lambda n, v: save_itk(n, v.astype("u8"), True), ""),
    ("itk.nhdr", save_itk, ""),
    ("a.nrrd", lambda n, v: nrrd.write(n, v, index_order="C"), ""),
    (
        "b.nrrd",
        lambda n, v: nrrd.write(n, (v + 1).astype(">i4").T, {"encoding": "raw"}),
        "--pore 1",
    ),
    ("a.nhdr", lambda n, v: nrrd.write(n, v, index_order="C"), ""),
]


@pytest.mark.parametrize(("name", "save", "words"), WRITERS, ids=[row[0] for row in WRITERS])
def test_every_writer_gives_the_same_result(name, save, words, solid, expected):
    save(name, solid)
    run = perm(name, *words.split(), *([] if "--pore" in words else ["--pore", 0]))
    assert answer(run) == expected
    assert run.json["voxel_m"] is None


@pytest.mark.parametrize("name", ["slit.png", "slit.tif", "slit.npy", "slit.mha"])
def test_a_picture_is_a_2d_sample(name):
    slit = np.ones((16, 8), np.uint8)
    slit[3:13] = 0
    if name.endswith(".npy"):
        np.save(name, slit)
    elif name.endswith(".mha"):
        save_itk(name, slit, spacing=(1, 1))
    else:
        Image.fromarray(slit).save(name, dpi=(300, 300))
    result = perm(name, "--pore", 0).json
    assert result["axes"]["x"]["k_voxel2"] == pytest.approx(5.234375, rel=1e-3)
    assert (result["size"], result["voxel_m"]) == ([8, 16, 1], None)


def save_imagej(name, voxels, side, spacing, unit):
    metadata = {"axes": "ZYX", "spacing": spacing, "unit": unit}
    tifffile.imwrite(name, voxels, imagej=True, resolution=(1 / side, 1 / side), metadata=metadata)


def save_ome(name, voxels, z):
    sizes = {"PhysicalSizeX": 5.345, "PhysicalSizeY": 5.345, "PhysicalSizeZ": z}
    tifffile.imwrite(name, voxels, metadata={"axes": "ZYX", **sizes})


def save_ome_in_angstroms(name: str, voxels: np.ndarray, z: float) -> None:
    metadata: dict[str, object] = {"axes": "ZYX"}
    for axis, side in zip("XYZ", [53450, 53450, z * 1e4], strict=True):
        metadata |= {f"PhysicalSize{axis}": side, f"PhysicalSize{axis}Unit": "Å"}
    tifffile.imwrite(name, voxels, metadata=metadata)


SPACED = [
    ("b.ome.tif", save_ome_in_angstroms, "OME"),
    ("c.tif", lambda n, v, z: save_imagej(n, v, 53450, z * 1e4, "\\u00C5"), "ImageJ"),
    ("a.tif", lambda n, v, z: save_imagej(n, v, 5.345, z, "micron"), "ImageJ"),
    ("b.tif", lambda n, v, z: save_imagej(n, v, 5345, z * 1e3, "nm"), "ImageJ"),
    ("a.ome.tif", save_ome, "OME"),
    (
        "a.mha",
        lambda n, v, z: save_itk(n, v, spacing=(0.005345, 0.005345, z / 1e3)),
        "ElementSpacing, taken as mm",
    ),
    (
        "a.nrrd",
        lambda n, v, z: save_itk(n, v, spacing=(0.005345, 0.005345, z / 1e3)),
        "space directions, taken as mm",
    ),
    (
        "b.nrrd",
        lambda n, v, z: nrrd.write(n, v.T, {"spacings": [5.345, 5.345, z], "units": ["um"] * 3}),
        "spacings",
    ),
]


@pytest.mark.parametrize(("name", "save", "source"), SPACED, ids=[row[0] for row in SPACED])
def test_a_header_gives_the_sides_of_a_voxel(name, save, source, solid):
    save(name, solid, 5.345)
    assert perm(name, "--pore", 0).json["voxel_m"] == 5.345e-6
    assert f"of 5.345 µm (from {source}" in Run("perm", name, "--pore", 0, "--backend", "cpu").out
    save(name, solid, 8)
    run = perm(name, "--pore", 0)
    assert "5.345 x 5.345 x 8 µm are not cubes" in run.err
    for found in (run.json, Run("info", name, "--json").json):
        assert found["voxel_m"] == 5.345e-6
        assert found["voxel_sides_m"] == pytest.approx([5.345e-6, 5.345e-6, 8e-6])
    assert "--voxel overrides" in perm(name, "--pore", 0, "--voxel", "1mm").json["warnings"][0]


def test_a_printers_resolution_is_no_voxel_size(solid):
    save_imagej("inch.tif", solid, 0.01, 0.01, "inch")
    tifffile.imwrite("cm.tif", solid, resolution=(118, 118), resolutionunit="CENTIMETER")
    for name in ("inch.tif", "cm.tif"):
        assert Run("info", name, "--json").json["voxel_m"] is None


def test_one_length_has_many_spellings(solid):
    np.save("a.npy", solid)
    for text in (
        "5.345um",
        "5.345 µm",
        "5.345\u00a0\u03bcm",
        "5.345e-6m",
        "0.005345 MM",
        "5345 nanometres",
    ):
        assert (
            perm("a.npy", "--pore", 0, "--axis", "z", "--voxel", text).json["voxel_m"] == 5.345e-6
        )
    assert "no unit" in refusal("a.npy", "--pore", 0, "--voxel", "5.345")
    assert "comma" in refusal("a.npy", "--pore", 0, "--voxel", "5,345um")


HEADERS = {
    "a.mhd": "NDims = 3\nDimSize = 19 10 7\nElementType = MET_USHORT\nElementByteOrderMSB = True\n"
    "ElementSpacing = 0.005345 0.005345 0.005345\nElementDataFile = 1#2.raw\n",
    "a.nhdr": "NRRD0004\ndimension: 3\nsizes: 19 10 7\ntype: ushort\nendian: big\nencoding: raw\n"
    "spacings: 0.005345 0.005345 0.005345\ndata file: 1#2.raw\n",
}
TYPINGS = [
    lambda text: text.replace("\n", "\r\n"),
    lambda text: "\ufeff" + text.rstrip(),
    lambda text: text.upper().replace(".RAW", ".raw"),
    lambda text: text.replace("\n", "  # as measured\n\n# really\n"),
    lambda text: text.replace(" ", " \t "),
    lambda text: text.replace(" ", "\u00a0"),
    lambda text: text + "Operator: A. N. Other\n",
    lambda text: text.replace("0.005345", "5.345 µm"),
]


@pytest.mark.parametrize("name", HEADERS)
def test_headers_as_people_type_them(name, solid, expected):
    (solid.astype("u2") + 300).astype(">u2").tofile("1#2.raw")
    for typing in TYPINGS:
        save_bytes(name, typing(HEADERS[name]).encode())
        run = perm(name, "--pore", 300)
        assert (answer(run), run.json["voxel_m"]) == (expected, 5.345e-6)
    for old, new, message in [
        ("0.005345", "0,005345", "'0,005345 0,005345 0,005345', which is not a length"),
        ("19 10 7", "19,10,7", "3 whole numbers"),
        ("19 10 7", "19 10 6", "take 2,280 bytes, but 1#2.raw has 2,660"),
        ("1#2", "gone", "cannot open gone.raw"),
        ("\n", "\nby hand\n", "line 2: 'by hand'"),
    ]:
        save_bytes(name, HEADERS[name].replace(old, new).encode())
        assert message in refusal(name, "--pore", 300)


def test_slices_are_in_natural_order_with_gaps_and_strays_named(solid, expected):
    save_slices("a", solid, ".png", numbers=[1, 2, 10, 11, 12, 14, 15])
    Image.fromarray(solid[0, :5]).save("a/overview.png")
    save_bytes("a/._s1.png", b"junk")
    save_bytes("a/notes.txt", b"junk")
    run = perm("a", "--pore", 0)
    assert answer(run) == expected
    assert "missing are 3 to 9, 13" in run.json["warnings"][0]
    assert "overview.png, ._s1.png, notes.txt" in run.err
    Image.fromarray(solid[0, :5]).save("a/s16.png")
    assert "a/s16.png is 19x5x1" in refusal("a", "--pore", 0)
    Image.fromarray(solid[0]).save("a/s01.png")
    assert "same slice number" in refusal("a", "--pore", 0)


def test_what_is_not_one_grey_volume_is_refused(solid):
    Image.fromarray(np.stack([solid[0], solid[1], solid[2]], -1)).save("colour.png")
    np.save("four.npy", np.stack([solid, solid]))
    np.save("complex.npy", solid.astype(complex))
    sitk.WriteImage(sitk.GetImageFromArray(solid, isVector=True), "vector.mha")
    tifffile.imwrite("a.tif", solid)
    for name, message in [
        ("colour.png", "in colour"),
        ("four.npy", "4 axes, of the shape (2, 7, 10, 19)"),
        ("complex.npy", "'<c16'"),
        ("vector.mha", "ElementNumberOfChannels"),
    ]:
        assert message in refusal(name, "--pore", 0)
    assert "are for raw files" in refusal("a.tif", "--pore", 0, "--type", "uint16")
