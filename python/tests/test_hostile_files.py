"""Files that claim more than they hold, or hold more than they claim, are refused when opened."""

import gzip
import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from conftest import refusal

HUGE = 900_000


def bomb(window_bits, mebibytes=2000):
    """One deflated piece of zeros, repeated; the stream has no end, which is never reached."""
    packer = zlib.compressobj(9, zlib.DEFLATED, window_bits)
    first, again = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    return first + again * mebibytes


def npy(shape):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "|u1", "fortran_order": False, "shape": shape}
    )
    return header.getvalue()


def png(side, data):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")
    )


def tiff(side):
    file = io.BytesIO()
    tifffile.imwrite(file, np.zeros((8, 8), np.uint8), compression="zlib", metadata=None)
    file.seek(0)
    with tifffile.TiffFile(file, mode="r+b") as stack:
        for tag in ("ImageWidth", "ImageLength", "RowsPerStrip"):
            stack.pages[0].tags[tag].overwrite(side, dtype="I")
    return file.getvalue()


def mha(side, more=""):
    text = f"NDims = 3\nDimSize = {side} {side} {side}\nElementType = MET_UCHAR\n{more}"
    return (text + "ElementDataFile = LOCAL\n").encode()


def nrrd(side):
    text = f"NRRD0004\ntype: uchar\ndimension: 3\nsizes: {side} {side} {side}\nencoding: gz\n\n"
    return text.encode()


FILES = {
    "absurd.npy": (lambda: npy((HUGE,) * 3) + b"x", "no memory holds"),
    "large.npy": (lambda: npy((9000,) * 3) + b"x", "has 1 for them"),
    "absurd.mha": (lambda: mha(2**40) + b"x", "no memory holds"),
    "negative.mha": (lambda: mha(-4) + b"x", "at least 1"),
    "large.nrrd": (lambda: nrrd(9000) + gzip.compress(b"x"), "inflates to less"),
    "large.png": (lambda: png(HUGE, zlib.compress(b"x")), "too short"),
    "large.tif": (lambda: tiff(HUGE), "too short"),
    "bomb.nrrd": (lambda: nrrd(20) + bomb(31), "inflates to more"),
    "bomb.mha": (lambda: mha(20, "CompressedData = True\n") + bomb(15), "inflates to more"),
    "bomb.npy.gz": (lambda: gzip.compress(npy((4, 4, 4))) + bomb(31), "inflates to more"),
    "bomb.png": (lambda: png(20, bomb(15)), "inflates past its size"),
    "bomb_20x20x20.raw.gz": (lambda: bomb(31), "needs --size"),
}


@pytest.mark.parametrize("name", FILES)
def test_it_is_refused(name):
    make, message = FILES[name]
    Path(name).write_bytes(make())
    assert message in refusal(name, "--pore", 0)


def test_damage_past_a_crop_is_found():
    """The stream is long enough not to be checked until it is read."""
    data = bytearray(gzip.compress(bytes(400 * 400 * 300), 1))
    data[-6] ^= 1
    Path("a.raw.gz").write_bytes(data)
    assert "damaged" in refusal(
        "a.raw.gz", "--size", "400x400x300", "--pore", 0, "--crop", ":4,:4,:4"
    )
