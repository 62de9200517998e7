"""Names the options in the library's messages as Python's callers spell them.

The library writes the command's flags, so "use --ends mirror" becomes "use `ends="mirror"`".
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from voxflow._library import Kind
from voxflow._options import Option

_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"


def _quoted(text: str) -> str:
    return f'"{text}"'


def _sides(text: str) -> str:
    return f"({', '.join(text.lower().split('x')) if text[0].isdigit() else 'nx, ny, nz'})"


def _range(text: str) -> str:
    return f"[({text.replace(':', ', ')})]" if ":" in text else _quoted(text)


def _phase(text: str) -> str:
    values, _, coefficient = text.partition("=")
    key, value = (
        part if re.fullmatch(_NUMBER, part) else _quoted(part) for part in (values, coefficient)
    )
    return f"{{{key}: {value}}}"


_Value = tuple[str, Callable[[str], str]]
_QUANTITY: _Value = (_NUMBER + r"[a-zµ][\w/]*", _quoted)

# For each kind, this is the pattern of a value that may follow the flag, and how Python writes it.
_VALUES: dict[Kind, _Value] = {
    Kind.VOXEL_TYPE: (r"(?:u?int|float)\d+", _quoted),
    Kind.AXES: (r"[xyz]+", _quoted),
    Kind.SIZE: (r"\d+x\d+x\d+|NXxNYxNZ", _sides),
    Kind.VALUE_LIST: (f"{_NUMBER}:{_NUMBER}|dark|bright", _range),
    Kind.CYLINDER: (f"[xyz](?::{_NUMBER},{_NUMBER},{_NUMBER})?", _quoted),
    Kind.PHASE_LIST: (rf"[-\d.,:]+={_NUMBER}\w*", _phase),
    Kind.VOXEL_SIDES: _QUANTITY,
    Kind.TENSION: _QUANTITY,
    **dict.fromkeys((Kind.NUMBER, Kind.POSITIVE, Kind.COUNT, Kind.WHOLE), (_NUMBER, str)),
    **dict.fromkeys(
        (Kind.LENGTH, Kind.SPEED, Kind.VISCOSITY, Kind.KINEMATIC_VISCOSITY, Kind.GRADIENT),
        _QUANTITY,
    ),
}
_NO_VALUE: _Value = ("(?!)", str)

# These set the context and not a study, so no table has them.
_CONTEXT_FLAGS: dict[str, tuple[str, _Value]] = {
    "--backend": ("backend", ("cpu", _quoted)),
    "--device": ("device", ("host", _quoted)),
    "--threads": ("threads", _NO_VALUE),
}


def _path(text: str) -> str:
    return "..." if text in ("FILE", "DIR") else _quoted(text)


def _value_of(row: Option, checkpoints: Iterable[str]) -> _Value:
    if row.kind == Kind.PATH:  # A run that stops early advises to resume from its checkpoint.
        return "|".join(["FILE", "DIR", *map(re.escape, checkpoints)]), _path
    if row.kind in (Kind.CHOICE, Kind.PRECISION):
        return "|".join(row.words), _quoted
    return _VALUES.get(row.kind, _NO_VALUE)


def _texts_in(arguments: Iterable[object]) -> Iterator[str]:
    for argument in arguments:
        items = argument if isinstance(argument, list | tuple) else [argument]
        for item in items:
            if isinstance(item, str | bytes | os.PathLike):
                yield os.fsdecode(item)


class Spelling:
    def __init__(self, rows: Iterable[Option], arguments: Mapping[str, object]) -> None:
        self._flags = dict(_CONTEXT_FLAGS)
        for row in rows:
            if row.flag:
                keyword = f"{row.keyword}=False" if row.is_negated else row.keyword
                self._flags[row.flag] = (
                    keyword,
                    _value_of(row, _texts_in([arguments.get("checkpoint")])),
                )
        # A file's name stays as it is, even if it looks like a flag.
        names = sorted({text for text in _texts_in(arguments.values()) if "--" in text}, key=len)
        flags = (
            rf"(?<![^ (]){flag}(?![\w-])(?: (?:{pattern})(?!\.?\w))?"
            for flag, (_, (pattern, _)) in self._flags.items()
        )
        kept = "|".join(map(re.escape, reversed(names))) or "(?!)"
        self._pattern = re.compile(f"(?P<kept>{kept})|{'|'.join(flags)}")

    def _respell(self, match: re.Match[str]) -> str:
        if match["kept"]:
            return match[0]
        flag, _, value = match[0].partition(" ")
        keyword, (_, write) = self._flags[flag]
        return f"`{keyword}={write(value)}`" if value else f"`{keyword}`"

    def __call__(self, message: str) -> str:
        return self._pattern.sub(self._respell, message)
