"""Amira and VTK volumes, and MetaImage or NRRD with a file for each slice."""

import bz2
import gzip
import itertools
import zlib
from pathlib import Path

import nrrd
import numpy as np
import pytest
import SimpleITK as sitk
from conftest import Run, perm
from saved import check_same, refused, solve, warnings_of
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkIOLegacy import vtkStructuredPointsWriter
from vtkmodules.vtkIOXML import vtkXMLImageDataWriter


def grid_of(voxels, of_cells=False, **others):
    grid = vtkImageData()
    grid.SetExtent(*(end for side in voxels.shape[::-1] for end in (3, side + 2 + of_cells)))
    grid.SetSpacing(0.005, 0.005, 0.005)
    data = grid.GetCellData() if of_cells else grid.GetPointData()
    for name, values in {**others, "rock": voxels}.items():
        array = numpy_to_vtk(values.reshape(voxels.size, -1), deep=True)
        array.SetName(name)
        array.GetRange(-1)  # This leaves metadata in the file.
        data.AddArray(array)
    data.SetActiveScalars("rock")
    return grid


def write(writer, name, grid, *settings):
    writer.SetFileName(name)
    writer.SetInputData(grid)
    for setting in settings:
        getattr(writer, f"Set{setting}")()
    assert writer.Write()
    return name


@pytest.mark.parametrize("mode", ["ASCII", "Binary"])
@pytest.mark.parametrize("of_cells", [False, True])
@pytest.mark.parametrize("dtype", ["u1", "i1", "i2", "u8", "f4", "f8"])
def test_legacy_vtk(mode, of_cells, dtype, solid):
    grid = grid_of(solid.astype(dtype) * 3, of_cells, flow=np.ones((*solid.shape, 3)))
    name = write(vtkStructuredPointsWriter(), "a.vtk", grid, f"FileTypeTo{mode}")
    assert check_same(name, 1 - solid, pore=3).voxel_m == 5e-6
    assert "Spacing is 0.005 with no unit" in warnings_of(name)


@pytest.mark.parametrize("mode", ["Ascii", "Binary", "Appended", "raw"])
@pytest.mark.parametrize("compressor", ["None", "ZLib", "LZMA"])
@pytest.mark.parametrize(("header", "order"), [("32", "Little"), ("64", "Big")])
def test_vti(mode, compressor, header, order, solid):
    writer = vtkXMLImageDataWriter()
    writer.SetEncodeAppendedData(mode != "raw")
    writer.SetBlockSize(512)
    grid = grid_of(solid.astype("i2") * 3, header == "64", flow=np.ones((*solid.shape, 3)))
    settings = (
        f"DataModeTo{mode.replace('raw', 'Appended')}",
        f"CompressorTypeTo{compressor}",
        f"HeaderTypeToUInt{header}",
        f"ByteOrderTo{order}Endian",
    )
    assert check_same(write(writer, "a.vti", grid, *settings), 1 - solid, pore=3).voxel_m == 5e-6


@pytest.mark.parametrize(
    ("writer", "name"), [(vtkStructuredPointsWriter, "a.vtk"), (vtkXMLImageDataWriter, "a.vti")]
)
def test_vtks_arrays_are_listed_and_a_short_file_is_refused(writer, name, solid):
    write(writer(), name, grid_of(1 - solid, labels=solid, flow=np.ones((*solid.shape, 3))))
    assert all(part in refused(name) for part in ("rock (", "labels (", "choose one"))
    check_same(name, solid, dataset="labels")
    assert "3 components" in refused(name, dataset="flow")
    write(writer(), name, grid_of(solid))
    Path(name).write_bytes(Path(name).read_bytes()[:-150])
    assert name in refused(name)


def test_vtk_files_that_are_no_single_image_are_named(solid):
    write(vtkXMLImageDataWriter(), "a.vti", grid_of(solid), "CompressorTypeToLZ4")
    assert "save it with ZLib" in refused("a.vti")
    Path("a.vtk").write_text("# vtk DataFile Version 3.0\n\nASCII\nDATASET POLYDATA\n")
    assert "'POLYDATA' in place of STRUCTURED_POINTS" in refused("a.vtk")
    Path("a.vtk").write_bytes(Path("a.vtk").read_bytes().replace(b"\n", b"\r"))
    assert "carriage returns alone" in refused("a.vtk")


def test_voxflows_own_fields_are_read(solid):
    solve(solid, axis="x", out="o")
    assert "phase (UInt8 on the cells)" in refused("o/flow_x.vti")
    check_same("o/flow_x.vti", solid, pore=[1, 2], dataset="phase")
    before = Path("o/flow_x.vti").read_bytes()
    for words in (["perm"], ["conduct"], ["pores"], ["drain"], ["rev"], ["core", "--voxel", "1um"]):
        run = Run(*words, "o/flow_x.vti/phase", "--pore", 1, "--out", "o")
        assert "is the image, and this run could replace it" in run.err
    assert Path("o/flow_x.vti").read_bytes() == before


def runs(data):
    """Lone bytes are copied, and others repeated."""
    groups = ((byte, len(list(run))) for byte, run in itertools.groupby(data))
    return b"".join(bytes([count if count > 1 else 0x81, byte]) for byte, count in groups)


def amira(kind, *fields, size="19 10 7", more=""):
    """A field is its declaration, its codec and its data."""
    header = (
        f"# {kind} 2.1\n\ndefine Lattice {size}\n\nParameters {{\n    Materials {{\n        "
        f"Pore {{ Id 1 }}\n    }}\n    {more}\n    BoundingBox 1 91 0 45 -15 15,\n"
        '    CoordType "uniform"\n}}\n\n'
    )
    sections = b"# Data section follows"
    for number, (name, codec, data) in enumerate(fields, 1):
        header += f"Lattice {{ {name} }} @{number}" + (
            f"({codec},{len(data)})\n" if codec else "\n"
        )
        sections += f"\n@{number}\n".encode() + data
    Path("a.am").write_bytes(header.encode() + sections + b"\n")
    return "a.am"


LITTLE = "AmiraMesh BINARY-LITTLE-ENDIAN"
AMIRA = {
    "plain": lambda v: (LITTLE, ("byte Labels", "", v.tobytes())),
    "big": lambda v: ("AmiraMesh 3D BINARY", ("ushort Data", "", v.astype(">u2").tobytes())),
    "runs": lambda v: (LITTLE, ("byte Labels", "HxByteRLE", runs(v.tobytes()))),
    "zip": lambda v: (
        "Avizo BINARY-LITTLE-ENDIAN",
        ("float[3] Flow", "", b"\n@2\n" * 3 * v.size),
        ("float Data", "HxZip", zlib.compress(v.astype("<f4").tobytes())),
    ),
    "text": lambda v: (
        "AmiraMesh 3D ASCII",
        ("int Data", "", " \n".join(map(str, v.flat)).encode()),
    ),
}


@pytest.mark.parametrize("kind", AMIRA)
def test_amira(kind, solid):
    name = amira(*AMIRA[kind](solid * 3), more='Units { Coordinates "µm" }')
    assert check_same(name, 1 - solid, pore=3).voxel_m == 5e-6
    for size in ("19 10 6", "19 10 8"):
        assert name in refused(amira(*AMIRA[kind](solid), size=size))


def test_amira_that_is_no_uniform_lattice_is_refused(solid):
    assert "resample it" in refused(amira(*AMIRA["plain"](solid), more='CoordType "stacked"'))
    Path("a.am").write_text("# AmiraMesh 3D ASCII 2.0\ndefine VERTEX 2\n")
    assert "defines no Lattice" in refused("a.am")


MHD = "NDims = 3\nDimSize = 19 10 7\nElementType = MET_USHORT\nElementByteOrderMSB = True\n"
NHDR = "NRRD0004\ntype: ushort\ndimension: 3\nsizes: 19 10 7\nendian: big\n"
NAMES = "".join(f"s{z:03}.raw\n" for z in range(14, 0, -2))
SERIES = {
    "pattern.mhd": (f"{MHD}ElementDataFile = s%03d.raw 14 2 -2\n", bytes),
    "list.mhd": (f"{MHD}ElementDataFile = LIST 2D\n{NAMES}".replace("\n", "\r\n"), bytes),
    "skip.mhd": (f"{MHD}HeaderSize = -1\nElementDataFile = LIST\n{NAMES}", lambda d: b"head" + d),
    "pattern.nhdr": (f"{NHDR}encoding: gzip\ndata file: s%03d.raw 14 2 -2 2\n", gzip.compress),
    "list.nhdr": (f"{NHDR}encoding: bzip2\ndata file: LIST\n{NAMES}", bz2.compress),
}


@pytest.mark.parametrize("name", SERIES)
def test_a_file_for_each_slice(name, solid):
    header, code = SERIES[name]
    Path(name).write_text(header)
    for file, layer in zip(NAMES.split(), solid * 3, strict=True):
        Path(file).write_bytes(code(layer.astype(">u2").tobytes()))
    if name in ("list.mhd", "pattern.nhdr"):
        assert np.array_equal(sitk.GetArrayFromImage(sitk.ReadImage(name)), solid * 3)
    check_same(name, 1 - solid, pore=3)
    Path("s004.raw").write_bytes(code(b"short"))
    assert "s004.raw" in refused(name)
    Path("s004.raw").unlink()
    assert "s004.raw, which is not there" in refused(name)


def test_too_few_files_are_refused(solid):
    for z in range(6):
        solid[z].astype("u2").tofile(f"s{z + 1}.raw")
    Path("a.mhd").write_text(f"{MHD}ElementDataFile = s%d.raw 1 6 1\n")
    assert "6 data files for 7 slices" in refused("a.mhd")


@pytest.mark.parametrize("encoding", ["bzip2", "ascii"])
def test_nrrds_other_encodings(encoding, solid):
    nrrd.write("a.nrrd", solid.T.astype("i2"), {"encoding": encoding})
    check_same("a.nrrd", solid)


def test_numbers_that_do_not_fit_their_type_are_named():
    start = "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 2\nencoding: text\n\n"
    for numbers, message in {
        "0 1 256 0": "'256' as its number 3",
        "0 0,5 1 0": "'0,5' as its number 2",
        "0 1 1    ": "ends after 3 of its 4 numbers",
        "0 1 1 0 1": "more than the 4 numbers",
    }.items():
        Path("a.nrrd").write_text(start + numbers)
        assert message in perm("a.nrrd", "--pore", 0).err
