"""Turns what a Python user passes into what the library takes."""

import ctypes as c
import math
import numbers
import operator
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike

from voxflow import _library
from voxflow._context import Context
from voxflow._errors import InputError
from voxflow._library import library

FilePath = str | os.PathLike[str]
Image = FilePath | ArrayLike
Pore = float | range | Sequence[float | range | tuple[float, float]]


def path_of(path: FilePath | None) -> bytes | None:
    if path is not None and b"\0" in os.fsencode(path):
        raise InputError(f"{path!r} has a NUL in it")
    return None if path is None else os.fsencode(path)


def choice(name: str, value: str | None, known: Sequence[str | None]) -> int:
    if value not in known:
        raise InputError(f"{name} is {value!r}; choose from {', '.join(map(repr, known))}")
    return known.index(value)


def positive(name: str, value: float | None) -> float:
    """The library reads 0 as its default, so that must not come from the user."""
    if value is not None and not (value > 0 and math.isfinite(value)):
        raise InputError(f"{name} is {value!r}; give a number above 0")
    return 0 if value is None else value


def whole(name: str, value: float | None, least: int = 1, most: int = 2**53) -> int:
    if value is not None and not (least <= value <= most and value == int(value)):
        raise InputError(f"{name} is {value!r}; give a whole number from {least} to {most}")
    return 0 if value is None else int(value)


def length(context: Context, value: float | str | None) -> float:
    if not isinstance(value, str):
        return positive("voxel_size", value)
    metres = c.c_double()
    context.check(library.vf_length_parse(context.handle, value.encode(), c.byref(metres)))
    return metres.value


def axis_bits(axis: str) -> int:
    if axis == "all":
        return 0
    if not isinstance(axis, str) or not axis or set(axis) - set("xyz"):
        raise InputError(f"axis is {axis!r}; give 'x', 'y', 'z', several such as 'xz', or 'all'")
    return sum(1 << "xyz".index(letter) for letter in set(axis))


def _value_range(item: object) -> _library.ValueRange:
    if isinstance(item, numbers.Real | np.bool_):
        return _library.ValueRange(float(item), float(item))
    if isinstance(item, range) and item.step == 1 and len(item) > 0:
        return _library.ValueRange(item.start, item.stop - 1)
    if isinstance(item, tuple) and len(item) == 2:
        return _library.ValueRange(*map(float, item))
    raise InputError(f"pore has {item!r}; give values, ranges with step 1, or (low, high) pairs")


def pore_ranges(pore: Pore | None) -> c.Array[_library.ValueRange]:
    if isinstance(pore, tuple) and len(pore) == 2:
        raise InputError(
            f"pore={pore!r} could be two values or a range; "
            f"give {list(pore)!r} for the first or {[pore]!r} for the second"
        )
    is_list = isinstance(pore, list | tuple | set | np.ndarray)
    items = [] if pore is None else list(pore) if is_list else [pore]  # type: ignore[arg-type]
    return (_library.ValueRange * len(items))(*map(_value_range, items))


def crop_of(crop: Sequence[tuple[int, int]] | None) -> _library.Crop:
    if crop is None:
        return _library.Crop()
    if len(crop) != 3 or any(len(ends) != 2 or not 0 <= ends[0] < ends[1] < 2**53 for ends in crop):
        raise InputError(f"crop is {crop!r}; give ((x0, x1), (y0, y1), (z0, z1)), none empty")
    return _library.Crop(
        *(_library.Int3(*map(operator.index, ends)) for ends in zip(*crop, strict=True))
    )


def raw_options(size: Sequence[int] | None, dtype: str | None, offset: int) -> _library.OpenOptions:
    if size is not None and len(size) != 3:
        raise InputError(f"size is {size!r}; give (nx, ny, nz)")
    stored = None if dtype is None else np.dtype(dtype)
    return _library.OpenOptions(
        struct_size=c.sizeof(_library.OpenOptions),
        size=_library.Int3(*(whole("size", side) for side in size or ())),
        type=None if stored is None else stored.name.encode(),
        big_endian=stored is not None and stored.byteorder == ">",
        offset=whole("offset", offset, least=0),
    )


def _voxels_of(image: ArrayLike) -> np.ndarray[tuple[int, ...], np.dtype[np.generic]]:
    array = np.asarray(image)
    if array.ndim not in (2, 3):
        raise InputError(f"the array has {array.ndim} axes; give one of [z, y, x] or [y, x]")
    if array.dtype == np.bool_:
        array = array.view(np.uint8)
    code = "f4" if array.dtype.str[1:] == "f2" else array.dtype.str[1:]
    if code not in _library.VOXEL_TYPES:
        raise InputError(f"the array is of {array.dtype}; give bools, integers or floats")
    return np.require(array, code, ["C_CONTIGUOUS", "ALIGNED"])


@contextmanager
def opened(context: Context, image: Image, raw: _library.OpenOptions) -> Iterator[_library.Handle]:
    handle = _library.Handle()
    try:
        if isinstance(image, str | os.PathLike):
            status = context.run(
                library.vf_image_open, path_of(image), c.byref(raw), c.byref(handle)
            )
        elif any(raw.size) or raw.type or raw.offset:
            raise InputError("size, dtype and offset are for raw files, not for arrays")
        else:
            voxels = _voxels_of(image)  # it must live as long as the handle
            kind = _library.VOXEL_TYPES.index(voxels.dtype.str[1:])
            size = _library.Int3(*(*reversed(voxels.shape), 1)[:3])
            status = library.vf_image_wrap(
                context.handle, voxels.ctypes.data, kind, size, c.byref(handle)
            )
        context.check(status)
        yield handle
    finally:
        library.vf_image_free(handle)


def choose_device(
    context: Context, backend: str, device: int | str | None, threads: int | None
) -> None:
    if isinstance(device, str):
        choice("device", device, ("host",))
        index = _library.DEVICE_HOST
    else:
        index = _library.DEVICE_DEFAULT if device is None else whole("device", device, 0, 999)
    context.check(library.vf_context_set_backend(context.handle, backend.encode(), index))
    context.check(
        library.vf_context_set_threads(context.handle, whole("threads", threads, 1, 1024))
    )
