"""Lends the library an array that can be sliced, a slab at a time."""

import ctypes as c
import itertools
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from voxflow import _arguments as given
from voxflow import _library
from voxflow._errors import InputError


@dataclass
class Volume:
    """An array with what its file says of it; include/voxflow/reader.h describes the fields."""

    array: Any
    axes: Sequence[int]  # These are the array's axes along z, y and x, or along y and x.
    spacing: Sequence[float] = (0, 0, 0)
    unit: str | None = None
    spacing_source: str | None = None
    dataset: str | None = None
    warning: str | None = None
    stored_bytes: int = 0

    def read(self, begin: Sequence[int], end: Sequence[int]) -> np.ndarray[Any, Any]:
        """Gives a box, whose ends are in the order x, y, z, as an array of [z, y, x]."""
        index: list[int | slice] = [0] * len(self.array.shape)
        for axis, low, high in zip(reversed(self.axes), begin, end, strict=False):
            index[axis] = slice(low, high)
        order = [sorted(self.axes).index(axis) for axis in self.axes]
        return np.asarray(self.array[tuple(index)]).transpose(order)

    def chunk_depth(self) -> int:
        """Dask lists every chunk along an axis, and the others give one length."""
        chunks = getattr(self.array, "chunks", None)
        if len(self.axes) < 3 or not isinstance(chunks, tuple):
            return 0
        return int(np.max(chunks[self.axes[0]]))


def is_read_by_slabs(image: object) -> bool:
    if isinstance(image, np.ndarray | np.generic):
        return isinstance(image, np.memmap)
    return all(hasattr(image, name) for name in ("shape", "dtype", "__getitem__"))


def _axis_names(array: Any) -> list[str]:
    """Xarray and h5py have `dims`, netCDF4 has `dimensions`, and Zarr has them in its metadata."""
    axes = getattr(array, "dims", None) or getattr(array, "dimensions", None)
    axes = axes or getattr(getattr(array, "metadata", None), "dimension_names", None) or ()
    return [str(getattr(axis, "label", axis)).lower() for axis in axes]


def volume_of(array: Any) -> Volume:
    """An array is [z, y, x] whatever its axes are called."""
    given.check_axis_count(len(array.shape))
    names = _axis_names(array)
    expected = list("zyx"[-len(array.shape) :])
    volume = Volume(array, range(len(array.shape)))
    if len({"x", "y", "z"} & set(names)) > 1 and any(
        name != place and name in expected for name, place in zip(names, expected, strict=False)
    ):
        volume.warning = (
            f"the array's axes are called {', '.join(names)}, but are taken as "
            f"{', '.join(expected)}; transpose it to that order"
        )
    return volume


def report(text: str, problem: int) -> int:
    """Writes into a callback's `problem`, and gives the status to return."""
    data = text.encode(errors="replace")[: _library.PROBLEM_SIZE - 1] + b"\0"
    c.memmove(problem, data, len(data))
    return _library.BAD_INPUT


# The library knows each open volume by its number. The reader keeps its texts alive.
_open: dict[int, tuple[Volume, np.dtype[Any], _library.ImageReader]] = {}
_numbers = itertools.count(1)


def _read(number: int, box: Any, voxels: int, problem: int) -> int:
    volume, dtype, _ = _open[number]
    begin, end = list(box.contents.begin), list(box.contents.end)
    shape = tuple(np.subtract(end, begin)[len(volume.axes) - 1 :: -1])
    room = (c.c_char * (int(np.prod(shape)) * dtype.itemsize)).from_address(voxels)
    try:
        slab = volume.read(begin, end)
        if slab.shape != shape:
            raise InputError("a slice of it does not have the shape that was asked for")
        np.copyto(np.frombuffer(memoryview(room), dtype).reshape(shape), slab, casting="safe")
    except BaseException as error:  # Nothing can be raised through the library.
        return report(str(error) or type(error).__name__, problem)
    return 0


def _close(number: int) -> None:
    del _open[number]


_CALLBACKS = _library.BoxReader(_read), _library.Closer(_close)


def reader_of(volume: Volume) -> _library.ImageReader:
    """The volume stays open until the library closes the reader."""
    dtype = given.voxel_type_of(volume.read((0, 0, 0), (1, 1, 1)).dtype)
    sides = [volume.array.shape[axis] for axis in reversed(volume.axes)]
    number = next(_numbers)
    texts = (volume.unit, volume.spacing_source, volume.dataset, volume.warning)
    reader = _library.ImageReader(
        c.sizeof(_library.ImageReader),
        _library.Int3(*(*sides, 1)[:3]),
        _library.VOXEL_TYPES.index(dtype.str[1:]),
        *_CALLBACKS,
        number,
        volume.chunk_depth(),
        volume.stored_bytes,
        (c.c_double * 3)(*volume.spacing),
        *(os.fsencode(text) if text else None for text in texts),
    )
    _open[number] = volume, dtype, reader
    return reader
