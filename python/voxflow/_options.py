"""Fills the library's structs of options from keyword arguments, by a study's table."""

import ctypes as c
import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from voxflow import _arguments as given
from voxflow import _library
from voxflow._context import Context
from voxflow._library import Kind, library


@dataclass(frozen=True)
class Option:
    """A row of a study's table; include/voxflow/options.h describes the fields."""

    flag: str | None
    keyword: str
    words: tuple[str, ...]
    kind: Kind
    is_negated: bool
    owner: str
    owner_size: int
    offset: int
    size: int
    count_offset: int


@cache
def table(study: str) -> tuple[Option, ...]:
    pointers = (library.vf_option_at(study.encode(), index) for index in itertools.count())
    rows = (pointer.contents for pointer in itertools.takewhile(bool, pointers))
    return tuple(
        Option(
            flag=row.flag.decode() if row.flag else None,
            keyword=row.keyword.decode(),
            words=tuple((row.value_name or b"").decode().split("|")),
            kind=Kind(row.kind),
            is_negated=bool(row.marks & _library.NEGATED),
            owner=row.owner.decode(),
            owner_size=row.owner_size,
            offset=row.offset,
            size=row.size,
            count_offset=row.count_offset,
        )
        for row in rows
    )


def _numbers(context: Context, row: Option, value: Any) -> c.Array[c.c_double]:
    return given.numbers_of(context, row.keyword, row.kind, value)


def _quantity(context: Context, row: Option, value: Any) -> c.c_double:
    return c.c_double(given.quantity(context, row.keyword, row.kind, value))


# For each kind of option, this checks an argument and gives its field, or its list, as C data.
_CONVERTERS: dict[Kind, Callable[[Context, Option, Any], Any]] = {
    Kind.SWITCH: lambda _, row, value: c.c_bool(given.flag(row.keyword, value) != row.is_negated),
    Kind.PATH: lambda _, row, value: c.c_char_p(given.path_of(value)),
    Kind.CHOICE: lambda _, row, value: c.c_int(given.choice(row.keyword, value, row.words)),
    Kind.PRECISION: lambda _, row, value: c.c_int(
        given.choice(row.keyword, value, (None, *row.words))
    ),
    Kind.AXES: lambda _, row, value: c.c_uint(
        given.axis_bits(value) if "all" in row.words else given.axis_bit(value)
    ),
    Kind.VOXEL_TYPE: lambda _, row, value: c.c_char_p(given.type_name(value)),
    Kind.BYTE_ORDER: lambda _, row, value: c.c_bool(given.is_big_endian(value)),
    Kind.NUMBER: lambda _, row, value: c.c_double(given.number(row.keyword, value)),
    Kind.POSITIVE: lambda _, row, value: c.c_double(given.positive(row.keyword, value)),
    Kind.LENGTH: _quantity,
    Kind.SPEED: _quantity,
    Kind.VISCOSITY: _quantity,
    Kind.KINEMATIC_VISCOSITY: _quantity,
    Kind.GRADIENT: _quantity,
    Kind.TENSION: _quantity,
    Kind.COUNT: lambda _, row, value: c.c_int64(given.whole(row.keyword, value)),
    Kind.WHOLE: lambda _, row, value: c.c_int64(given.whole(row.keyword, value, least=0)),
    Kind.SIZE: lambda _, row, value: given.size_of(row.keyword, value),
    Kind.CROP: lambda _, row, value: given.crop_of(value),
    Kind.VALUE_LIST: lambda _, row, value: given.value_ranges(row.keyword, value),
    Kind.COUNT_LIST: lambda _, row, value: given.counts(row.keyword, value),
    Kind.NUMBER_LIST: _numbers,
    Kind.PRESSURE_LIST: _numbers,
    Kind.VISCOSITY_LIST: _numbers,
    Kind.SETTING_LIST: lambda _, row, value: given.settings_of(value),
    Kind.PHASE_LIST: lambda _, row, value: given.phases_of(row.keyword, value),
    Kind.VOXEL_SIDES: lambda context, row, value: given.voxel_sides(context, row.keyword, value),
    Kind.CYLINDER: lambda context, row, value: given.cylinder_of(context, value),
}


class Options:
    """A study's structs, by their C names. They point into memory that this object keeps alive."""

    def __init__(self, context: Context, study: str, arguments: Mapping[str, Any]) -> None:
        self._structs: dict[str, c.Array[c.c_char]] = {}
        self._kept: list[object] = []
        for row in table(study):
            if row.owner not in self._structs:
                self._structs[row.owner] = c.create_string_buffer(row.owner_size)
                self._write(row.owner, 0, c.c_size_t(row.owner_size))
            if row.kind == Kind.STRUCT:
                field: Any = c.c_void_p(c.addressof(self._structs[row.words[0]]))
            else:
                field = _CONVERTERS[row.kind](context, row, arguments[row.keyword])
            self._kept.append(field)
            if row.count_offset:
                self._write(row.owner, row.count_offset, c.c_size_t(len(field)))
                field = c.c_void_p(c.addressof(field) if len(field) else None)
            if c.sizeof(field) != row.size:
                raise TypeError(f"the library's field for {row.keyword} is not a {row.kind.name}")
            self._write(row.owner, row.offset, field)

    def _write(self, owner: str, offset: int, field: Any) -> None:
        c.memmove(c.addressof(self._structs[owner]) + offset, c.byref(field), c.sizeof(field))

    def __getitem__(self, owner: str) -> c.Array[c.c_char]:
        return self._structs[owner]

    def is_blank(self, owner: str) -> bool:
        """Whether every option in that struct is at its default."""
        return not any(self._structs[owner].raw[c.sizeof(c.c_size_t) :])
