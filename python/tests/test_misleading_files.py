"""Files that could pass for another sample than they hold get a refusal or a warning."""

import bz2
import gzip
import io
import itertools
import lzma
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nrrd
import numpy as np
import pytest
import SimpleITK as sitk
import tifffile
from conftest import Run, perm, refusal
from numpy.typing import NDArray
from PIL import Image

Voxels = NDArray[np.uint8]
Saver = Callable[[str, Voxels], object]


def info(*words: object) -> Run:
    run = Run("info", *words, "--json")
    assert run.status == 0, run.err
    return run


def warnings_of(*words: object) -> str:
    run = perm(*words, "--pore", 0, "--axis", "x")
    assert run.status == 0, run.err
    return "\n".join(run.json["warnings"])


# ---- Pages that are not z ----


def save_series(name: str, *arrays: Voxels) -> None:
    with tifffile.TiffWriter(name) as file:
        for array in arrays:
            file.write(array)


def save_frames(name: str, voxels: Voxels) -> None:
    first, *rest = map(Image.fromarray, voxels)
    first.save(name, save_all=True, append_images=rest)


def ome_xml(attributes: str, body: str = "<TiffData/>") -> str:
    pixels = f"<Pixels SizeX='19' SizeY='10' {attributes}>{body}</Pixels>"
    return f"<OME><Image>{pixels}</Image></OME>"


def described(text: str, **options: Any) -> Saver:
    return lambda n, v: tifffile.imwrite(n, v, description=text, metadata=None, **options)


def with_axes(axes: str, axis: int) -> Saver:
    return lambda n, v: tifffile.imwrite(n, np.stack([v, v], axis), metadata={"axes": axes})


def with_kinds(*kinds: str) -> Saver:
    return lambda n, v: nrrd.write(n, v.T, {"kinds": list(kinds)})


REVERSED = "".join(f"<TiffData IFD='{page}' FirstZ='{6 - page}'/>" for page in range(7))
NO_DIRECTION = np.array([[np.nan, np.nan], [1, 0], [0, 1]])
NOT_ONE_STACK: dict[str, tuple[Saver, str]] = {
    "zc.tif": (with_axes("ZCYX", 1), "Z = 7, C = 2"),
    "tz.tif": (with_axes("TZYX", 0), "T = 2, Z = 7"),
    "tz.ome.tif": (with_axes("TZYX", 0), "T = 2, Z = 7"),
    "unnamed.tif": (lambda n, v: tifffile.imwrite(n, np.stack([v, v])), "unnamed = 2, unnamed = 7"),
    "time.tif": (lambda n, v: tifffile.imwrite(n, v, metadata={"axes": "TYX"}), "T = 7"),
    "composite.tif": (described("ImageJ=1\nimages=7\nchannels=7\nmode=composite\n"), "C = 7"),
    "series.tif": (lambda n, v: save_series(n, v, v), "7 of its 14 pages"),
    "later.tif": (lambda n, v: save_series(n, v[0], v), "1 of its 8 pages"),
    "series.ome.tif": (lambda n, v: save_series(n, v, v), "2 OME images"),
    "joined.tif": (described("ImageJ=1\nimages=5\nslices=5\n"), "5 of its 7 pages"),
    "half.tif": (described(ome_xml("SizeZ='14'")), "7 of the slices along the axis Z = 14"),
    "binary.tif": (described("<OME><BinaryOnly/></OME>"), "one file of an OME set"),
    "reversed.tif": (described(ome_xml("SizeZ='7'", REVERSED)), "not in the order"),
    "damaged.tif": (described("<OME><Image Name=>"), "OME-XML is damaged"),
    "frames.png": (save_frames, "animated PNG of 7 frames"),
    "list.nrrd": (with_kinds("list", "domain", "domain"), "axis 1 is not space"),
    "time.nrrd": (with_kinds("space", "space", "time"), "axis 3 is not space"),
    "none.nrrd": (
        lambda n, v: nrrd.write(n, v.T, {"space dimension": 2, "space directions": NO_DIRECTION}),
        "19 (not space) x 10 x 7",
    ),
    "colour.tif": (lambda n, v: tifffile.imwrite(n, np.stack([v, v, 1 - v], -1)), "in colour"),
    "planes.tif": (
        lambda n, v: tifffile.imwrite(n, v[:3], photometric="rgb", planarconfig="separate"),
        "in colour",
    ),
    "colour.bmp": (lambda n, v: Image.fromarray(np.moveaxis(v[:3], 0, -1)).save(n), "in colour"),
}


@pytest.mark.parametrize("name", NOT_ONE_STACK)
def test_what_is_not_one_stack_along_z_is_refused(name: str, solid: Voxels) -> None:
    save, message = NOT_ONE_STACK[name]
    save(name, solid)
    assert message in refusal(name, "--pore", 0)


def test_pages_that_a_writer_calls_channels_by_default_get_a_warning(solid: Voxels) -> None:
    tifffile.imwrite("a.tif", solid, imagej=True)
    assert "calls the pages channels (C = 7)" in warnings_of("a.tif")
    tifffile.imwrite("a.tif", solid, imagej=True, metadata={"axes": "ZYX"})
    assert "calls the pages" not in warnings_of("a.tif")


def test_slices_that_were_written_one_by_one_are_a_stack(solid: Voxels) -> None:
    save_series("a.tif", *solid)
    assert info("a.tif").json["size"] == [19, 10, 7]


# ---- Spacings ----


def save_ome_set(voxels: Voxels, depth: float, order: range = range(7)) -> None:
    Path("set").mkdir(exist_ok=True)
    body = "".join(
        f"<TiffData FirstZ='{z}' IFD='0'><UUID FileName='s{number}.tif'/></TiffData>"
        for z, number in enumerate(order)
    )
    sizes = f"SizeZ='7' PhysicalSizeX='2' PhysicalSizeY='2' PhysicalSizeZ='{depth}'"
    for z, layer in enumerate(voxels):
        described(ome_xml(sizes, body))(f"set/s{z}.tif", layer)


def test_an_ome_set_is_read_as_one_file_would_be(solid: Voxels) -> None:
    save_ome_set(solid, 10)
    assert info("set").json["voxel_sides_m"] == [2e-6, 2e-6, 10e-6]
    assert "give the folder" in refusal("set/s3.tif", "--pore", 0)
    save_ome_set(solid, 2, range(6, -1, -1))
    assert "slice 0 by its name but 6 by its OME-XML" in refusal("set", "--pore", 0)
    save_ome_set(solid, 2)
    assert info("set").json["voxel_m"] == 2e-6
    os.remove("set/s6.tif")
    assert "6 slices of an OME set of 7" in warnings_of("set")


def test_imagej_slices_keep_their_spacing(solid: Voxels) -> None:
    def save(more: str, last_side: float = 2) -> None:
        for z, side in enumerate([2] * 6 + [last_side]):
            saver = described(f"ImageJ=1\nunit=um\n{more}", resolution=(1 / side, 1 / side))
            saver(f"a/s{z}.tif", solid[z])

    Path("a").mkdir()
    save("spacing=10\n")
    assert info("a").json["voxel_sides_m"] == [2e-6, 2e-6, 10e-6]
    save("")
    assert info("a").json["voxel_source"].endswith("with z taken to equal x")
    save("", last_side=3)
    assert "a/s6.tif has pixels of 3 µm" in refusal("a", "--pore", 0)


SIDES = "SizeZ='7' PhysicalSizeX='1' PhysicalSizeY='1' PhysicalSizeZ='4' "
IN_PIXELS = " ".join(f"PhysicalSize{axis}Unit='pixel'" for axis in "XYZ")
NO_CUBES: dict[str, tuple[Saver, str]] = {
    "imagej.tif": (described("ImageJ=1\nimages=7\nspacing=4\n"), "1 x 1 x 4"),
    "pixels.tif": (described(ome_xml(SIDES + IN_PIXELS)), "1 x 1 x 4"),
    "unit.tif": (described(ome_xml(SIDES + "PhysicalSizeZUnit='ly'")), "'4 ly'"),
    "tags.tif": (lambda n, v: tifffile.imwrite(n, v, resolution=(200, 100)), "1 x 2"),
    "tags.png": (lambda n, v: Image.fromarray(v[0]).save(n, dpi=(254, 127)), "1 x 2"),
    "tags.bmp": (lambda n, v: Image.fromarray(v[0]).save(n, dpi=(254, 127)), "1 x 2"),
    "nan.nrrd": (lambda n, v: nrrd.write(n, v.T, {"spacings": [np.nan, 1, 4]}), "nan x 1 x 4"),
}


@pytest.mark.parametrize("name", NO_CUBES)
def test_a_spacing_that_gives_no_size_is_not_dropped(name: str, solid: Voxels) -> None:
    save, message = NO_CUBES[name]
    save(name, solid)
    assert message in refusal(name, "--pore", 0)


def save_metaimage(voxels: Voxels, more: str = "", data: str = "a.raw", sides: str = "") -> None:
    voxels.tofile(data)
    sides = sides or " ".join(map(str, voxels.shape[::-1]))
    header = f"NDims = 3\nDimSize = {sides}\nElementType = MET_UCHAR\n{more}"
    Path("a.mhd").write_text(f"{header}ElementDataFile = {data}\n", encoding="utf-8")


LIKELY_UNITS = [
    ("5", "the likely unit is µm: if so, give --voxel 5um", "95 x 50 x 35 mm"),
    ("5e-6", "the likely unit is metres: if so, give --voxel 5e-06m", "95 x 50 x 35 nm"),
    ("5000", "the likely unit is nm: if so, give --voxel 5000nm", "95 x 50 x 35 m\n"),
    ("0.005", "0.095 mm long in x; if that is wrong, give --voxel", "95 x 50 x 35 µm"),
]


@pytest.mark.parametrize(("side", "advice", "size"), LIKELY_UNITS)
def test_a_spacing_without_a_unit_gets_the_likely_one(
    side: str, advice: str, size: str, solid: Voxels
) -> None:
    save_metaimage(solid, f"ElementSize = {side} {side} {side}\n")
    run = Run("info", "a.mhd")
    assert advice in run.err
    assert f"sample size {size}" in run.out
    assert advice in warnings_of("a.mhd")


def test_a_case_repeats_what_is_doubtful_about_its_image() -> None:
    def preview(spacing: str, keys: str = "") -> Run:
        save_metaimage(grains(24, 28, 32), f"ElementSpacing = {spacing}\n", sides="24 28 32")
        Path("a.yaml").write_text(
            "fluid: {viscosity: 1e-6}\nreference: {speed: 1e-6}\ntime: {end: 1}\n"
            f"bodies: [{{image: {{file: a.mhd, pore: 0{keys}}}}}]\n"
        )
        return Run("run", "a.yaml", "--preview", "--backend", "cpu")

    warned = preview("5 5 5").err
    assert "looks scrambled" in warned
    assert "the likely unit is µm" in warned
    assert "are not cubes" in preview("5 5 9").err
    assert "`voxel` overrides the header" in preview("5 5 9", ", voxel: 5 um").err


@pytest.mark.parametrize("key", ["ElementSpacing\u00a0", "\u200bElementSpacing", "element_spacing"])
def test_no_stray_character_hides_a_key(key: str, solid: Voxels) -> None:
    save_metaimage(solid, f"{key}= 5 5 5 um\n")
    assert info("a.mhd").json["voxel_m"] == 5e-6


def test_a_data_files_name_is_not_taken_for_a_list(solid: Voxels) -> None:
    solid.tofile("LISTED 50%dry #2.raw")
    Path("a.nhdr").write_text(
        "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 19 10 7\nencoding: raw\n"
        "data file: LISTED 50%dry #2.raw # the voxels\nspacings: 5 5 5\nunits: um um um\n"
    )
    assert info("a.nhdr").json["voxel_m"] == 5e-6


def test_stray_bytes_get_a_warning_unless_a_side_could_be_longer(solid: Voxels) -> None:
    save_metaimage(solid)
    Path("a.raw").write_bytes(solid.tobytes() + bytes(69))
    assert "longer than its voxels by 69 bytes" in warnings_of("a.mhd")
    Path("a.raw").write_bytes(solid.tobytes() + bytes(70))
    assert "a.raw has 1,400" in refusal("a.mhd", "--pore", 0)


# ---- Encodings ----


def with_palette(layer: Voxels, *greys: int) -> Image.Image:
    picture = Image.fromarray(layer).convert("P")
    picture.putpalette([grey for grey in greys for _ in "rgb"])
    return picture


@pytest.mark.parametrize("suffix", [".png", ".tif", ".bmp"])
def test_slices_whose_values_mean_different_things_are_refused(suffix: str, solid: Voxels) -> None:
    def save(*pictures: Image.Image) -> None:
        for z, picture in enumerate(pictures):
            picture.save(f"a/s{z}{suffix}")

    Path("a").mkdir()
    grey = Image.fromarray(solid[1] * 255)
    save(Image.fromarray(solid[0] > 0), grey)
    assert f"s0{suffix} is 1-bit grey and s1{suffix} is 8-bit grey" in refusal("a", "--pore", 0)
    save(with_palette(solid[0], 9, 200), with_palette(solid[1], 200, 9))
    assert f"s0{suffix} and s1{suffix} have different palettes" in refusal("a", "--pore", 0)
    save(grey, grey.convert("P"), grey.convert("RGB"))
    assert [value["low"] for value in info("a").json["values"]] == [0, 255]


def test_pages_whose_values_mean_different_things_are_refused(solid: Voxels) -> None:
    for layer, photometric in zip(solid, ["minisblack", "miniswhite"], strict=False):
        tifffile.imwrite("a.tif", layer, photometric=photometric, append=True)
    assert "page 2 is 8-bit grey with 0 as white" in refusal("a.tif", "--pore", 0)


def test_lossy_compression_is_named(solid: Voxels) -> None:
    Path("a").mkdir()
    for z, mode in enumerate(["L", "RGB"]):
        Image.fromarray(solid[z] * 255).convert(mode).save(f"a/s{z}.tif", compression="jpeg")
    for name in ("a/s0.tif", "a/s1.tif", "a"):
        assert "compressed by JPEG" in info(name).err
    Image.fromarray(solid[0] * 255).save("a/s0.tif")
    assert "s1.tif is 8-bit grey, compressed by JPEG" in refusal("a", "--pore", 0)


# ---- The sides of a raw file ----


def grains(*shape: int, seed: int = 1) -> Voxels:
    """Smoothed noise, cut so that half of it is solid."""
    field = np.random.default_rng(seed).random([side + 12 for side in shape])
    for axis in [0, 1, 2] * 3:
        field = sum(np.roll(field, shift, axis) for shift in range(-2, 3))
    field = field[6:-6, 6:-6, 6:-6]
    return (field > np.median(field)).astype(np.uint8)


def size_of(sides: tuple[int, ...]) -> str:
    return "x".join(map(str, sides))


@pytest.mark.parametrize("size", [(32, 28, 24), (24, 24, 48), (48, 24, 24), (90, 70, 1)])
def test_every_wrong_order_of_the_sides_gets_a_warning(size: tuple[int, ...]) -> None:
    grains(*size[::-1]).tofile("a.raw")
    for order in set(itertools.permutations(size)):
        is_scrambled = [side for side in order if side > 1] != [side for side in size if side > 1]
        warned = info("a.raw", "--size", size_of(order)).err
        assert f"far more alike as {size_of(size)}." in warned if is_scrambled else not warned


def test_the_order_is_checked_wherever_the_size_comes_from() -> None:
    voxels = grains(24, 28, 32)
    save_metaimage(voxels, data="a_24x28x32.raw", sides="24 28 32")
    wide = (voxels.astype("u2") * 300).astype(">u2").tobytes()
    Path("b_24x28x32_u16.gz").write_bytes(gzip.compress(wide))
    assert "alike as 32x28x24" in warnings_of("a_24x28x32.raw")
    assert "alike as 32x28x24" in info("a.mhd").err
    assert "alike as 32x28x24" in info("b_24x28x32_u16.gz", "--endian", "big").err


def test_ducts_layers_tiles_and_noise_are_not_called_scrambled() -> None:
    cell = grains(20, 20, 20)
    samples = [np.tile(cell, counts) for counts in [(1, 1, 2), (1, 2, 1), (2, 1, 1), (1, 2, 3)]]
    samples += [np.repeat(grains(20, 20, 20).take([0], axis), 60, axis) for axis in range(3)]
    samples += [np.random.default_rng(2).integers(0, 2, (9, 20, 31), np.uint8)]
    for voxels in samples:
        voxels.tofile("a.raw")
        assert not info("a.raw", "--size", size_of(voxels.shape[::-1])).err


def test_the_suggested_size_is_the_one_that_the_voxels_bear_out() -> None:
    for size in [(32, 28, 24), (16, 64, 32), (100, 100, 1), (120, 45, 1)]:
        voxels = grains(*size[::-1])
        voxels.tofile("a.raw")
        assert f"and {size_of(size)} would fit and makes" in refusal("a.raw", "--pore", 0)
    for kind in ("uint16", "float32", "float64"):
        grains(24, 28, 32).astype(kind).tofile("a.raw")
        assert f"--type {kind}; then 32x28x24 would fit" in refusal("a.raw", "--pore", 0)
    Path("a.raw").write_bytes(bytes(250_000))
    assert "500x500x1" in refusal("a.raw", "--pore", 0)


# ---- Formats that are not read ----


def as_text(voxels: Voxels, **options: Any) -> bytes:
    file = io.BytesIO()
    np.savetxt(file, voxels, **options)
    return file.getvalue()


VTK = b"# vtk DataFile Version 3.0\nrock\nBINARY\n"
UNREAD: dict[str, tuple[Callable[[Voxels], bytes], str]] = {
    "column.dat": (lambda v: as_text(v.ravel(), fmt="%d"), "numbers written as text"),
    "table.raw": (
        lambda v: as_text(v.reshape(-1, 19), delimiter=",", header="rock", newline="\r\n"),
        "numbers written as text",
    ),
    "a.am": (lambda v: b"# AmiraMesh BINARY\n" + v.tobytes(), "Amira"),
    "avizo": (lambda v: b"# Avizo BINARY\n" + v.tobytes(), "Amira"),
    "a.vtk": (lambda v: VTK + v.tobytes(), "VTK volume"),
    "renamed.raw": (lambda v: VTK + v.tobytes(), "VTK volume"),
    "a.mat": (lambda v: bytes(20) + v.tobytes(), "MATLAB"),
    "a.map": (lambda v: bytes(208) + b"MAP " + v.tobytes(), "MRC"),
    "IM0001": (lambda v: bytes(128) + b"DICM" + v.tobytes(), "DICOM"),
    "a.stl.gz": (lambda v: gzip.compress(bytes(84)), "an STL mesh within gzip"),
    "bzipped": (lambda v: bz2.compress(b"GIF89a" + v.tobytes()), "a GIF picture within bzip2"),
    "xzipped.raw": (lambda v: lzma.compress(b"SIMPLE  =" + v.tobytes()), "FITS within xz"),
}


@pytest.mark.parametrize("name", UNREAD)
def test_another_format_is_named_even_with_a_size(name: str, solid: Voxels) -> None:
    make, message = UNREAD[name]
    data = make(solid)
    Path(name).write_bytes(data)
    assert message in refusal(name, "--pore", 0)
    assert message in refusal(name, "--pore", 0, "--size", f"{len(data)}x1x1")


def test_voxels_that_only_look_like_another_format_stay_raw(solid: Voxels) -> None:
    Path("a.vtk").write_bytes(VTK + solid.tobytes())
    (solid + ord("0")).tofile("digits.dat")
    (solid * 40 + ord("\n")).tofile("labels.dat")
    for words in (["a.vtk", "--offset", len(VTK)], ["digits.dat"], ["labels.dat"]):
        values = info(*words, "--size", "19x10x7").json["values"]
        assert values[1]["share"] == pytest.approx(solid.mean())


def test_an_axis_of_length_one_leaves_the_others_their_spacing(solid: Voxels) -> None:
    volume = sitk.GetImageFromArray(solid)
    volume.SetSpacing([0.005] * 3)
    for name in ("a.mha", "a.nrrd"):
        sitk.WriteImage(sitk.JoinSeries([volume]), name)
    header = {"kinds": ["list"] + ["space"] * 3, "spacings": [np.nan, 5, 5, 5]}
    nrrd.write("b.nrrd", solid.T[None], {**header, "units": ["", "um", "um", "um"]})
    for name in ("a.mha", "a.nrrd", "b.nrrd"):
        found = info(name).json
        assert (found["size"], found["voxel_m"]) == ([19, 10, 7], 5e-6)
