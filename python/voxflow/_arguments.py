"""Turns what a Python user passes into what the library takes."""

import ctypes as c
import json
import math
import numbers
import operator
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from voxflow import _library
from voxflow._context import Context
from voxflow._errors import InputError
from voxflow._library import Kind, library

FilePath = str | os.PathLike[str]
Image = FilePath | ArrayLike
Values = float | range | Sequence[float | range | tuple[float, float]]
Pore = Values | Literal["dark", "bright"]
Phases = Mapping[Any, float]
Micro = Mapping[Any, str]
Length = float | str
VoxelSize = Length | Sequence[Length]
Cylinder = str | tuple[str, float, float, float]
Device = int | Literal["host"] | None


def path_of(path: FilePath | None) -> bytes | None:
    if path is None:
        return None
    if not isinstance(path, str | bytes | os.PathLike):
        raise InputError(f"{reprlib.repr(path)} is not a path; give a str or a pathlib.Path")
    if b"\0" in os.fsencode(path):
        raise InputError(f"{path!r} has a NUL in it")
    return os.fsencode(path)


def paths_of(name: str, paths: Iterable[FilePath]) -> list[FilePath]:
    """One path would otherwise be taken for a list of its letters."""
    if isinstance(paths, str | bytes | np.ndarray) or not isinstance(paths, Iterable):
        raise _refusal(name, paths, "give a list of paths")
    listed = list(paths)
    for path in listed:
        if not isinstance(path, str | bytes | os.PathLike):
            raise InputError(f"{name} has {reprlib.repr(path)}; give a list of paths")
    return listed


def _refusal(name: str, value: object, advice: str) -> InputError:
    return InputError(f"{name} is {reprlib.repr(value)}; {advice}")


def choice(name: str, value: str | bool | None, known: Sequence[str | None]) -> int:
    if isinstance(value, bool | np.bool_) and set(known) == {"on", "off"}:
        return known.index("on" if value else "off")
    if not isinstance(value, str | None) or value not in known:
        raise _refusal(name, value, f"choose from {', '.join(map(repr, known))}")
    return known.index(value)


def flag(name: str, value: bool | None) -> bool:
    """Python would take any text for true, even "no"."""
    if not isinstance(value, numbers.Integral | np.bool_ | None):
        raise _refusal(name, value, "give True or False")
    return bool(value)


def _float_or_nan(value: Any) -> float:
    """Texts and truth values are not taken for numbers, although float() would convert them."""
    if not isinstance(value, str | bytes | bool | np.bool_):
        with suppress(TypeError, ValueError, OverflowError):
            return float(value)
    return math.nan


def number(name: str, value: float) -> float:
    if not math.isfinite(_float_or_nan(value)):
        raise _refusal(name, value, "give a number")
    return float(value)


def positive(name: str, value: float | None, advice: str = "give a number above 0") -> float:
    """The library reads 0 as its default, so that must not come from the user."""
    if value is not None and not 0 < _float_or_nan(value) < math.inf:
        raise _refusal(name, value, advice)
    return 0 if value is None else float(value)


def _is_whole(value: object, least: int, most: int = 2**53) -> bool:
    return least <= _float_or_nan(value) <= most and _float_or_nan(value).is_integer()


def whole(name: str, value: float | None, least: int = 1, most: int = 2**53) -> int:
    if value is not None and not _is_whole(value, least, most):
        limits = f"from {least} to {most}" if most < 2**53 else f"of {least} or more"
        raise _refusal(name, value, f"give a whole number {limits}")
    return 0 if value is None else int(value)


def counts(name: str, values: Sequence[int] | None) -> c.Array[c.c_int64]:
    if values is None:
        return (c.c_int64 * 0)()
    is_list = isinstance(values, list | tuple | range | np.ndarray) and operator.length_hint(values)
    if not is_list or not all(_is_whole(value, 1) for value in values):
        raise _refusal(name, values, "give a list of whole numbers, such as [50, 100, 200]")
    return (c.c_int64 * len(values))(*map(int, values))


# For each kind that may be a text with a unit: the library's parser, the SI unit and an example.
_QUANTITIES: dict[Kind, tuple[Callable[..., int], str, str]] = {
    Kind.LENGTH: (library.vf_length_parse, "metres", "1.2m"),
    Kind.SPEED: (library.vf_speed_parse, "m/s", "30km/h"),
    Kind.VISCOSITY: (library.vf_viscosity_parse, "Pa·s", "1cP"),
    Kind.KINEMATIC_VISCOSITY: (library.vf_kinematic_viscosity_parse, "m²/s", "1cSt"),
    Kind.GRADIENT: (library.vf_gradient_parse, "Pa/m", "2.5kPa/m"),
    Kind.TENSION: (library.vf_tension_parse, "N/m", "30mN/m"),
}


def _parsed(context: Context, name: str, parse: Callable[..., int], text: str) -> float:
    in_si = c.c_double()
    if parse(context.handle, text.encode(), c.byref(in_si)):
        raise InputError(f"{name}: {context.message()}")
    return in_si.value


def quantity(context: Context, name: str, kind: Kind, value: float | str | None) -> float:
    """Returns the value in SI units."""
    parse, unit, example = _QUANTITIES[kind]
    advice = f"give a number above 0 in {unit}, or a text such as '{example}'"
    if not isinstance(value, str):
        return positive(name, value, advice)
    return _parsed(context, name, parse, value)


def _list_item(context: Context, name: str, kind: Kind, item: Any) -> float:
    if kind == Kind.VISCOSITY_LIST and item is not None:
        return quantity(context, name, Kind.VISCOSITY, item)
    if kind == Kind.PRESSURE_LIST and isinstance(item, str):
        return _parsed(context, name, library.vf_pressure_parse, item)
    return number(name, item)


def numbers_of(context: Context, name: str, kind: Kind, values: Any) -> c.Array[c.c_double]:
    if values is None:
        return (c.c_double * 0)()
    if not isinstance(values, list | tuple | range | np.ndarray) or not operator.length_hint(
        values
    ):
        raise _refusal(name, values, "give a list of one item or more")
    return (c.c_double * len(values))(*(_list_item(context, name, kind, item) for item in values))


def voxel_sides(context: Context, name: str, value: Any) -> c.Array[c.c_double]:
    """Three sides are in the order x, y, z, which is the reverse of an array's axes."""
    sides = value.split(",") if isinstance(value, str) and value.count(",") == 2 else value
    if isinstance(sides, str) or not operator.length_hint(sides):
        sides = [sides] * 3
    if not _has_length(sides, 3) or (value is not None and any(side is None for side in sides)):
        raise _refusal(name, value, "give one length such as '5.345um', or three for x, y and z")
    return (c.c_double * 3)(*(quantity(context, name, Kind.LENGTH, side) for side in sides))


def cylinder_of(context: Context, value: Any) -> _library.Cylinder:
    cylinder = _library.Cylinder()
    if value is None:
        return cylinder
    text = value
    if not isinstance(value, str) and _has_length(value, 4):
        text = f"{value[0]}:{','.join(repr(_float_or_nan(item)) for item in value[1:])}"
    if not isinstance(text, str) or library.vf_cylinder_parse(
        context.handle, text.encode(), c.byref(cylinder)
    ):
        advice = "give an axis such as 'z', or with a centre and a radius: ('z', 200, 200, 180)"
        raise _refusal("cylinder", value, advice)
    return cylinder


def axis_bits(axis: str) -> int:
    if isinstance(axis, str) and axis == "all":
        return 0
    if not isinstance(axis, str) or not axis or set(axis) - set("xyz"):
        raise InputError(f"axis is {axis!r}; give 'x', 'y', 'z', several such as 'xz', or 'all'")
    return sum(1 << "xyz".index(letter) for letter in set(axis))


def axis_bit(axis: str | None) -> int:
    return (1 << choice("axis", axis, (None, "x", "y", "z"))) >> 1


def _has_length(items: Any, count: int, kinds: Any = Sequence | np.ndarray) -> bool:
    return isinstance(items, kinds) and operator.length_hint(items) == count


_SHADES = {"dark": (-math.inf, math.nan), "bright": (math.nan, math.inf)}


def _value_range(name: str, item: Any) -> _library.ValueRange:
    if isinstance(item, str) and item in _SHADES:
        return _library.ValueRange(*_SHADES[item])
    if isinstance(item, numbers.Real | np.bool_):
        return _library.ValueRange(float(item), float(item))
    if isinstance(item, range) and item.step == 1 and len(item) > 0:
        return _library.ValueRange(item.start, item.stop - 1)
    if _has_length(item, 2, tuple) and not any(math.isnan(_float_or_nan(end)) for end in item):
        return _library.ValueRange(*map(float, item))
    raise InputError(f"{name} has {item!r}; give values, ranges with step 1, or (low, high) pairs")


def value_ranges(name: str, values: Pore | None) -> c.Array[_library.ValueRange]:
    if isinstance(values, tuple) and len(values) == 2:
        raise InputError(
            f"{name}={values!r} could be two values or a range; "
            f"give {list(values)!r} for the first or {[values]!r} for the second"
        )
    if isinstance(values, np.ndarray) and values.ndim > 1:
        raise InputError(f"{name} is an image; give the mask as the image, and {name}=True")
    is_list = isinstance(values, list | tuple | set | np.ndarray)
    items = [] if values is None else list(values) if is_list else [values]  # type: ignore[arg-type]
    return (_library.ValueRange * len(items))(*(_value_range(name, item) for item in items))


def _phase_values(name: str, key: Any) -> str:
    if isinstance(key, str):
        return key
    if isinstance(key, tuple):
        raise InputError(
            f"{name} has the key {key!r}, which could be values or a range; "
            "give a text such as '1,2' for the first or '0:89' for the second"
        )
    values = _value_range(name, key)
    ends = dict.fromkeys(f"{end!r}".removesuffix(".0") for end in (values.low, values.high))
    return ":".join(ends)


def phases_of(name: str, phases: Mapping[Any, Any] | None) -> c.Array[c.c_char_p]:
    """Gives the texts that the command would take, such as "0:89=0.5"."""
    if not isinstance(phases, Mapping | None):
        raise _refusal(name, phases, "give a dictionary by stored value, such as {1: 0.5}")
    texts = [
        f"{_phase_values(name, key)}={value if isinstance(value, str) else number(name, value)}"
        for key, value in (phases or {}).items()
    ]
    if any("\0" in text for text in texts):
        raise InputError(f"{name} has a NUL in it")
    return (c.c_char_p * len(texts))(*map(str.encode, texts))


def _is_span(ends: Any) -> bool:
    return _has_length(ends, 2) and _is_whole(ends[0], 0) and _is_whole(ends[1], ends[0] + 1)


def crop_of(crop: Sequence[tuple[int, int]] | None) -> _library.Crop:
    if crop is None:
        return _library.Crop()
    if not _has_length(crop, 3) or not all(map(_is_span, crop)):
        raise _refusal("crop", crop, "give ((x0, x1), (y0, y1), (z0, z1)), none empty")
    return _library.Crop(*(_library.Int3(*map(int, ends)) for ends in zip(*crop, strict=True)))


def size_of(name: str, size: Sequence[int] | None) -> c.Array[c.c_int64]:
    if size is not None and not _has_length(size, 3):
        raise _refusal(name, size, "give (nx, ny, nz)")
    return _library.Int3(*(whole(name, side) for side in (() if size is None else size)))


def _stored_type(dtype: str) -> np.dtype[Any]:
    try:
        return np.dtype(dtype)
    except (TypeError, ValueError):
        raise _refusal("dtype", dtype, "give a NumPy type such as 'uint8' or '>u2'") from None


def type_name(dtype: str | None) -> bytes | None:
    return None if dtype is None else _stored_type(dtype).name.encode()


def is_big_endian(dtype: str | None) -> bool:
    return dtype is not None and _stored_type(dtype).byteorder == ">"


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise InputError(f"a case cannot hold {value!r}")


def as_yaml(value: object) -> bytes:
    return json.dumps(value, default=_plain, ensure_ascii=False).encode()


def settings_of(settings: Mapping[str, Any] | None) -> c.Array[c.c_char_p]:
    if not isinstance(settings, Mapping | None):
        raise InputError(f"settings is {settings!r}; give a dictionary such as {{'time.end': 2}}")
    texts = [key.encode() + b"=" + as_yaml(value) for key, value in (settings or {}).items()]
    return (c.c_char_p * len(texts))(*texts)


def check_axis_count(count: int) -> None:
    if count not in (2, 3):
        raise InputError(f"the array has {count} axes; give one of [z, y, x] or [y, x]")


def voxel_type_of(dtype: np.dtype[Any]) -> np.dtype[Any]:
    code = {"b1": "u1", "f2": "f4"}.get(dtype.str[1:], dtype.str[1:])
    if code not in _library.VOXEL_TYPES:
        raise InputError(f"the array is of {dtype}; give bools, integers or floats")
    return np.dtype(code)


def voxels_of(image: ArrayLike) -> np.ndarray[tuple[int, ...], np.dtype[np.generic]]:
    array = np.asarray(image)
    check_axis_count(array.ndim)
    if array.dtype == np.bool_:
        array = array.view(np.uint8)
    return np.require(array, voxel_type_of(array.dtype), ["C_CONTIGUOUS", "ALIGNED"])


def choose_device(context: Context, backend: str, device: Device) -> None:
    if not isinstance(backend, str):
        raise _refusal("backend", backend, "give a name such as 'auto', 'cuda' or 'cpu'")
    if isinstance(device, str):
        choice("device", device, ("host",))
        index = _library.DEVICE_HOST
    else:
        index = _library.DEVICE_DEFAULT if device is None else whole("device", device, 0, 999)
    context.check(library.vf_context_set_backend(context.handle, backend.encode(), index))
