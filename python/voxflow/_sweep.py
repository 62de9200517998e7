"""Sweeps: one setting of a case or a tunnel, at several values."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from voxflow import _arguments as given
from voxflow import _tables
from voxflow._call import calling
from voxflow._errors import InputError
from voxflow._flows import name_case, name_mesh, run, tunnel
from voxflow._library import Handle, library, read_json
from voxflow._results import Spell
from voxflow._tables import Row


@dataclass(frozen=True, eq=False)
class Sweep:
    """`runs` has each run's JSON, and `json` everything that `--vary` with `--json` prints."""

    vary: str
    warnings: tuple[str, ...]
    runs: list[dict[str, Any]] = field(repr=False)
    json: dict[str, Any] = field(repr=False)

    def table(self) -> list[Row]:
        """Returns a row of means for each value, which `pandas.DataFrame` takes."""
        return list(self.json["table"])

    def _repr_html_(self) -> str:
        keys = {key: key for row in self.table() for key in row}
        return _tables.html_of_rows(self.table(), keys) + _tables.html_of_warnings(self.warnings)


def _take_sweep(handle: Handle, spell: Spell) -> Sweep:
    try:
        document = read_json(library.vf_sweep_result_json, handle)
    finally:
        library.vf_sweep_result_free(handle)
    warnings = tuple(map(spell, document["warnings"]))
    return Sweep(document["vary"], warnings, document["runs"], document)


def _arguments_of(single: Callable[..., Any], source: Any, options: Any) -> dict[str, Any]:
    bound = inspect.signature(single).bind(source, **options)
    bound.apply_defaults()
    return {**bound.arguments, "fields": False}


def _vary(key: str, values: Sequence[Any]) -> bytes:
    if isinstance(values, str) or len(values) == 0:
        raise InputError(f"values is {values!r}; give a list such as [1e-6, 2e-6]")
    plain = [
        value.encode() if isinstance(value, str) else given.as_yaml(value).strip()
        for value in values
    ]
    return key.encode() + b"=" + b",".join(plain)


def sweep(
    case: given.FilePath | Mapping[str, Any], vary: str, values: Sequence[Any], **options: Any
) -> Sweep:
    """Runs a case for each value of one setting, as `voxflow run --vary` does.

    Args:
        case: The path of a case file, or a dictionary with its keys.
        vary: The setting's key, such as "fluid.viscosity".
        values: Its values.
        **options: Those of `run`, but for the fields, the preview and checkpoints.

    Raises:
        VoxflowError: As one of its subclasses. Its `result` has the runs so far.
    """
    with calling("run", _arguments_of(run, case, options)) as call:
        arguments = (_vary(vary, values), None, name_case(call, case))
        return call.solve(_take_sweep, library.vf_sweep, *arguments)


def tunnel_sweep(mesh: given.FilePath, vary: str, values: Sequence[Any], **options: Any) -> Sweep:
    """Runs a tunnel for each value of "aoa", "yaw", "re", "cells" or a setting of its case.

    The options are those of `tunnel`, and the rest is as for `sweep`.
    """
    with calling("tunnel", _arguments_of(tunnel, mesh, options)) as call:
        arguments = (_vary(vary, values), name_mesh(call, mesh), call.options["vf_run_options"])
        return call.solve(_take_sweep, library.vf_sweep, *arguments)
