"""The results of `pores`, `drain` and `core`. Their attributes are the keys of the JSON."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voxflow import _tables
from voxflow._errors import InputError
from voxflow._library import Handle, library, read_json
from voxflow._results import JsonAttributes, Owner, Spell
from voxflow._tables import Row


@dataclass(frozen=True, eq=False)
class Pores(JsonAttributes):
    """The shape of a pore space. Lengths are in the image's voxels unless named otherwise.

    `sizes` has the share of the pores at each radius, and each of `axes` a critical radius and a
    profile of the porosity. `radius` is indexed [z, y, x], and is NaN in the solid. `json` has
    everything that `voxflow pores --json` prints.
    """

    porosity: float
    connected_porosity: float
    isolated_porosity: float
    surface_voxel2: float
    euler: int
    median_radius_voxels: float
    warnings: tuple[str, ...]
    sizes: list[Row] = field(repr=False)
    contacts: list[Row] = field(repr=False)
    axes: dict[str, Row] = field(repr=False)
    radius: NDArray[np.float32] | None = field(repr=False)
    json: dict[str, Any] = field(repr=False)

    def table(self) -> list[Row]:
        """Returns a row for each pore radius, which `pandas.DataFrame` takes."""
        return self.sizes

    def _repr_html_(self) -> str:
        headings = {
            "porosity": "Porosity",
            "connected_porosity": "Connected porosity",
            "surface_voxel2": "Surface (voxel²)",
            "euler": "Euler number",
            "median_radius_voxels": "Median radius (voxels)",
        }
        return _tables.html_of_rows([self.json], headings) + _tables.html_of_warnings(self.warnings)


@dataclass(frozen=True, eq=False)
class Drainage(JsonAttributes):
    """`drainage`, `imbibition` and `mercury` list their states in order, as dictionaries.

    What was not computed is None, and a state's `doubts` name what makes it unreliable. With
    trapping, both residual saturations are upper estimates. `json` has everything that `voxflow
    drain --json` prints.
    """

    porosity: float
    critical_radius_voxels: float
    residual_wetting: float | None
    residual_non_wetting: float | None
    warnings: tuple[str, ...]
    drainage: list[Row] = field(repr=False)
    imbibition: list[Row] = field(repr=False)
    mercury: list[Row] = field(repr=False)
    maps: dict[str, NDArray[np.float32]] = field(repr=False)
    json: dict[str, Any] = field(repr=False)

    def fluids(self, state: Row) -> NDArray[np.uint8]:
        """Labels the voxels in a state: 0 for solid, 1 for wetting and 2 for non-wetting fluid.

        `state` must be a member of `drainage` or of `imbibition`.
        """
        for process, radii in self.maps.items():
            if any(state is member for member in self.json[process]):
                is_invaded = radii >= np.float32(state["radius2"])
                return np.add(~np.isnan(radii), is_invaded, dtype=np.uint8)
        raise InputError("give a state of `drainage` or `imbibition`, from a run with fields=True")

    def table(self) -> list[Row]:
        """Returns a row for each state of the two fluids, which `pandas.DataFrame` takes."""
        return [
            {"process": process, **state, "doubts": " ".join(state["doubts"])}
            for process in ("drainage", "imbibition")
            for state in self.json[process]
        ]

    def _repr_html_(self) -> str:
        rows = self.table()
        shown = [row for row in rows if row["krw"] is not None] or [
            row
            for row, last in zip(rows[1:], rows, strict=False)
            if abs(row["sw"] - last["sw"]) > 0.02
        ]
        headings = {
            "process": "Process",
            "sw": "Sw",
            "radius2": "Radius² (voxel²)",
            "pc_Pa": "Pc (Pa)",
            "krw": "krw",
            "krn": "krn",
            "resistivity_index": "Resistivity index",
            "doubts": "Doubts",
        }
        return _tables.html_of_rows(shown, headings) + _tables.html_of_warnings(self.warnings)


@dataclass(frozen=True, eq=False)
class CoreAnalysis(JsonAttributes):
    """The main figures of a core analysis. `parts` has the whole JSON of each study in it.

    `json` has everything that `voxflow core --json` prints.
    """

    porosity: float
    axes: dict[str, Row]
    residual_wetting: float | None
    residual_non_wetting: float | None
    warnings: tuple[str, ...]
    parts: dict[str, dict[str, Any]] = field(repr=False)
    json: dict[str, Any] = field(repr=False)

    def table(self) -> list[Row]:
        """Returns a row for each axis, which `pandas.DataFrame` takes."""
        return _tables.rows_of_axes(self.json)

    def _repr_html_(self) -> str:
        return _tables.html_of_rows(self.table()) + _tables.html_of_warnings(self.warnings)


def members_of(kind: Any, document: dict[str, Any], spell: Spell) -> dict[str, Any]:
    names = (member.name for member in dataclasses.fields(kind))
    found = {name: document[name] for name in names if name in document}
    return found | {"warnings": tuple(map(spell, document["warnings"])), "json": document}


def take_pores(handle: Handle, spell: Spell) -> Pores:
    owner = Owner(handle, library.vf_pores_result_free)
    document = read_json(library.vf_pores_result_json, handle)
    shape = tuple(reversed(document["sample"]["grid"]))
    radius = owner.view(library.vf_pores_result_field(handle), shape)
    return Pores(radius=radius, **members_of(Pores, document, spell))


def take_drainage(handle: Handle, spell: Spell) -> Drainage:
    owner = Owner(handle, library.vf_drain_result_free)
    document = read_json(library.vf_drain_result_json, handle)
    shape = tuple(reversed(document["sample"]["grid"]))
    maps = {
        process: owner.view(address, shape)
        for process in ("drainage", "imbibition")
        if (address := library.vf_drain_result_field(handle, process == "imbibition"))
    }
    return Drainage(maps=maps, **members_of(Drainage, document, spell))


def take_core(handle: Handle, spell: Spell) -> CoreAnalysis:
    try:
        document = read_json(library.vf_core_result_json, handle)
    finally:
        library.vf_core_result_free(handle)
    return CoreAnalysis(**members_of(CoreAnalysis, document, spell))
