"""Results as Python objects. Their attributes are the keys of the command's JSON."""

import ctypes
import dataclasses
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from voxflow import _tables
from voxflow._library import BatchResult, Handle, library, read_json

Spell = Callable[[str], str]


class JsonAttributes:
    """Any key of `json` that has no typed attribute can be read as an attribute too."""

    # Type checkers do not see this, so that they still find a mistyped attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            try:
                return self.__dict__["json"][name]
            except KeyError:
                raise AttributeError(f"{type(self).__name__} has no attribute {name!r}") from None


@dataclass(frozen=True, eq=False)
class Axis(JsonAttributes):
    """The flow along one axis. A quantity that does not exist is None.

    `tortuosity` is the hydraulic one, and `error_estimate` the relative solver error of k, which
    leaves out the grid and the segmentation. The extrapolated k is for an object made of boxes.
    With `uncertainty`, the low and the high k cover those too.

    `velocity` is indexed [z, y, x, component], with the components in x, y, z order, and `pressure`
    [z, y, x]. With a voxel size they are in m/s and Pa. Outside the flow they are 0 and NaN.
    `json` has all that `voxflow perm --json` prints of this axis.
    """

    k_voxel2: float
    k_m2: float | None
    k_mD: float | None
    k_extrapolated_voxel2: float | None
    k_extrapolated_m2: float | None
    k_extrapolated_mD: float | None
    tortuosity: float | None
    connected_porosity: float
    throat_width_voxels: float | None
    converged: bool
    error_estimate: float
    steps: int
    velocity: NDArray[np.float32] | None
    pressure: NDArray[np.float32] | None
    json: dict[str, Any] = field(default_factory=dict)
    k_low_voxel2: float | None = None
    k_high_voxel2: float | None = None
    k_low_mD: float | None = None
    k_high_mD: float | None = None
    uncertainty: dict[str, float | None] | None = None
    micro_flow_share: float | None = None
    forchheimer: dict[str, Any] | None = None

    def __repr__(self) -> str:
        def permeability(voxel2: float | None, millidarcy: float | None) -> str:
            if voxel2 is None:
                return "unknown"
            return f"{voxel2:.5g} voxel²" if millidarcy is None else f"{millidarcy:.5g} mD"

        parts = [f"k {permeability(self.k_voxel2, self.k_mD)}"]
        if self.k_low_voxel2 is not None:
            low = permeability(self.k_low_voxel2, self.k_low_mD)
            parts.append(f"from {low} to {permeability(self.k_high_voxel2, self.k_high_mD)}")
        if self.k_extrapolated_voxel2 is not None:
            limit = permeability(self.k_extrapolated_voxel2, self.k_extrapolated_mD)
            parts.append(f"extrapolated for boxes {limit}")
        if self.tortuosity is not None:
            parts.append(f"hydraulic tortuosity {self.tortuosity:.3f}")
        parts.append(f"connected porosity {self.connected_porosity:.4f}")
        if self.throat_width_voxels is not None:
            parts.append(f"throat {self.throat_width_voxels:.1f} voxels")
        if self.steps:
            error = f"{100 * self.error_estimate:.2g}%" if self.error_estimate < 1 else "unknown"
            parts.append(f"solver error {error} after {self.steps} steps")
        if not self.converged:
            parts.append("not converged")
        return f"<Axis: {', '.join(parts)}>"


@dataclass(frozen=True, eq=False)
class Permeability(JsonAttributes):
    """`size` is (nx, ny, nz), and `json` has everything that `voxflow perm --json` prints."""

    size: tuple[int, int, int]
    porosity: float
    voxel_m: float | None
    axes: dict[str, Axis]
    tensor_voxel2: NDArray[np.float64] | None
    warnings: tuple[str, ...]
    backend: str
    device: str
    json: dict[str, Any] = field(repr=False)
    principal_voxel2: NDArray[np.float64] | None = None
    principal_axes: NDArray[np.float64] | None = None

    def table(self) -> list[_tables.Row]:
        """Returns a row for each axis, which `pandas.DataFrame` takes."""
        return _tables.rows_of_axes(self.json)

    def _repr_html_(self) -> str:
        advice = (
            f"Along {name}: "
            + f"The largest part is the {axis['uncertainty_dominant']}. " * (axis["k_voxel2"] > 0)
            + axis["uncertainty_advice"]
            for name, axis in self.json["axes"].items()
            if "uncertainty" in axis
        )
        values = self.json["principal_mD"] or self.json["principal_voxel2"] or ()
        principal = [
            dict(zip("kxyz", (value, *direction), strict=True))
            for value, direction in zip(values, self.json["principal_axes"] or (), strict=True)
            if value is not None
        ]
        heading = f"Principal k ({'mD' if self.voxel_m else 'voxel²'})"
        headings = {"k": heading, "x": "x", "y": "y", "z": "z"}
        return (
            _tables.html_of_rows(self.table())
            + (_tables.html_of_rows(principal, headings) if principal else "")
            + _tables.html_of_texts([self.json["sample"]["description"], *advice])
            + _tables.html_of_warnings(self.warnings)
        )


@dataclass(frozen=True, eq=False)
class ConductionAxis(JsonAttributes):
    """The conduction along one axis. A quantity that does not exist is None.

    `effective` has the unit of the phases' conductivities. The two factors exist for one phase.
    `error_estimate` is the relative solver error, which leaves out the grid and the segmentation.

    `potential` falls from 1 to 0 along the sample, and is NaN where no current passes. `flux` is
    what that drives, with lengths in metres if there is a voxel size. They are indexed as an Axis's
    fields are. `json` has all that `voxflow conduct --json` prints of this axis.
    """

    effective: float
    formation_factor: float | None
    tortuosity_factor: float | None
    connected_porosity: float
    converged: bool
    error_estimate: float
    iterations: int
    flux: NDArray[np.float32] | None = field(repr=False)
    potential: NDArray[np.float32] | None = field(repr=False)
    json: dict[str, Any] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Conduction(JsonAttributes):
    """`porosity` is the share of the sample that conducts, and `size` is (nx, ny, nz).

    With periodic ends and sides, `tensor[i, j]` is the flux along i that a gradient along j drives.
    `json` has everything that `voxflow conduct --json` prints.
    """

    size: tuple[int, int, int]
    porosity: float
    axes: dict[str, ConductionAxis]
    tensor: NDArray[np.float64] | None
    warnings: tuple[str, ...]
    backend: str
    device: str
    json: dict[str, Any] = field(repr=False)

    def table(self) -> list[_tables.Row]:
        """Returns a row for each axis, which `pandas.DataFrame` takes."""
        return _tables.rows_of_axes(self.json)

    def _repr_html_(self) -> str:
        return (
            _tables.html_of_rows(self.table())
            + _tables.html_of_texts([self.json["sample"]["description"]])
            + _tables.html_of_warnings(self.warnings)
        )


@dataclass(frozen=True, eq=False)
class Sample:
    """One image of a batch, or one sub-cube, whose side is then `cube`.

    `problem` says what went wrong, if anything did. `result` is None if the sample was refused, and
    has the estimate so far if it did not converge. In a study of conduction, `conduction` takes
    its place.
    """

    image: str
    cube: int | None
    crop: tuple[tuple[int, int], ...] | None
    status: str
    problem: str | None
    result: Permeability | None
    conduction: Conduction | None = None


@dataclass(frozen=True, eq=False)
class Batch(JsonAttributes):
    """Many samples. `json` has everything that `voxflow rev --json`, or a batch, prints.

    In a study of sub-cubes, `sizes` has the means and the scatter for each side, and `verdict` the
    representative one, as the JSON does. `warnings` has each kind of the cubes' warnings once.
    """

    samples: tuple[Sample, ...] = field(repr=False)
    failed: int
    sizes: tuple[dict[str, Any], ...]
    warnings: tuple[str, ...]
    json: dict[str, Any] = field(repr=False)
    verdict: dict[str, Any] | None = None

    def table(self) -> list[_tables.Row]:
        """Returns a row for each sample and axis, which `pandas.DataFrame` takes."""
        return [row for entry in self.json["results"] for row in _tables.rows_of_axes(entry)]

    def _repr_html_(self) -> str:
        of_images = (
            f"{sample.image}: {warning}"
            for sample in self.samples
            if (solved := sample.result or sample.conduction)
            for warning in solved.warnings
        )
        return (
            _tables.html_of_texts([self.verdict["text"]] if self.verdict else [])
            + _tables.html_of_rows(_tables.rows_of_sizes(self.sizes) or self.table())
            + _tables.html_of_warnings(self.warnings if self.sizes else of_images)
        )


@dataclass(frozen=True, eq=False)
class Flow(JsonAttributes):
    """A general flow, in SI units. `json` has everything that `voxflow run --json` prints.

    `history` has an array for each series, such as "time" or "wing.fx", and `series` their
    statistics. The last `velocity` and `pressure` are indexed as an Axis's are, with one slice in a
    flat case, and so is the `temperature` of a case with heat. `cd` and `cl` come from a tunnel,
    and `caveat` says why if they are unvalidated. Totals such as `pressure_drop` are attributes.
    """

    outcome: str
    size: tuple[int, int, int]
    time: float
    steps: int
    reynolds: float
    cd: float | None
    cl: float | None
    warnings: tuple[str, ...]
    series: dict[str, dict[str, Any]] = field(repr=False)
    history: dict[str, NDArray[np.float64]] = field(repr=False)
    profiles: dict[str, dict[str, NDArray[np.float64]]] = field(repr=False)
    velocity: NDArray[np.float32] | None = field(repr=False)
    pressure: NDArray[np.float32] | None = field(repr=False)
    json: dict[str, Any] = field(repr=False)
    caveat: str | None = None
    temperature: NDArray[np.float32] | None = field(default=None, repr=False)

    def table(self) -> dict[str, NDArray[np.float64]]:
        """Returns the history's columns, which `pandas.DataFrame` takes."""
        return self.history

    def _repr_html_(self) -> str:
        rows = [{"series": name, **_tables.scalars(one)} for name, one in self.series.items()]
        summary = f"The run ended as {self.outcome} at {self.time:.4g} s. Values are in SI units."
        return (
            _tables.html_of_texts([summary, self.caveat])
            + _tables.html_of_rows(rows, {key: key for row in rows for key in row})
            + _tables.html_of_warnings(self.warnings)
        )


class Owner:
    """Frees the library's result once no array views it."""

    def __init__(self, handle: Handle, free: Callable[[Handle], None]) -> None:
        weakref.finalize(self, free, handle).atexit = False

    def view(self, address: int | None, shape: tuple[int, ...], kind: Any = ctypes.c_float) -> Any:
        if address is None:
            return None
        values = (kind * int(np.prod(shape))).from_address(address)
        values.owner = self
        return np.frombuffer(values, kind).reshape(shape)


def take_flow(handle: Handle, spell: Spell) -> Flow:
    owner = Owner(handle, library.vf_run_result_free)
    document = read_json(library.vf_run_result_json, handle)
    shape, series = tuple(reversed(document["size"])), document["series"]
    rows = owner.view(
        library.vf_run_result_history(handle), (document["rows"], len(series)), ctypes.c_double
    )
    return Flow(
        outcome=document["outcome"],
        size=tuple(document["size"]),
        time=document["time"],
        steps=document["steps"],
        reynolds=document["reynolds"],
        cd=document.get("cd"),
        cl=document.get("cl"),
        caveat=document.get("caveat"),
        warnings=tuple(map(spell, document["warnings"])),
        series=series,
        history={name: rows[:, column] for column, name in enumerate(series)},
        profiles={
            name: {key: np.array(values, dtype=np.float64) for key, values in columns.items()}
            for name, columns in document["profiles"].items()
        },
        velocity=owner.view(library.vf_run_result_field(handle, True), (*shape, 3)),
        pressure=owner.view(library.vf_run_result_field(handle, False), shape),
        temperature=owner.view(library.vf_run_result_temperature(handle), shape),
        json=document,
    )


def _axes(
    kind: Any,
    document: dict[str, Any],
    shape: tuple[int, ...],
    names: tuple[str, str],
    owner: Owner,
    address_of: Callable[[int, bool], int | None],
) -> dict[str, Any]:
    """Makes a `kind` of each axis. `names` are those of its vector field and its scalar field."""
    axes = {}
    for name, numbers in document["axes"].items():
        values = {key.name: numbers.get(key.name) for key in dataclasses.fields(kind)}
        axis = "xyz".index(name)
        values[names[0]] = owner.view(address_of(axis, True), (*shape, 3))
        values[names[1]] = owner.view(address_of(axis, False), shape)
        axes[name] = kind(**{**values, "json": numbers})
    return axes


def _permeability(
    owner: Owner, handle: Handle, document: dict[str, Any], spell: Spell
) -> Permeability:
    shape = tuple(reversed(document["fields"]["size"])) if document["fields"] else (0, 0, 0)
    address_of = partial(library.vf_perm_result_field, handle)
    axes = _axes(Axis, document, shape, ("velocity", "pressure"), owner, address_of)
    arrays = {
        key: None if document[key] is None else np.array(document[key], dtype=np.float64)
        for key in ("tensor_voxel2", "principal_voxel2", "principal_axes")
    }
    return Permeability(
        size=tuple(document["size"]),
        porosity=document["porosity"],
        voxel_m=document["voxel_m"],
        axes=axes,
        warnings=tuple(map(spell, document["warnings"])),
        backend=document["backend"],
        device=document["device"],
        json=document,
        **arrays,
    )


def take_permeability(handle: Handle, spell: Spell) -> Permeability:
    owner = Owner(handle, library.vf_perm_result_free)
    return _permeability(owner, handle, read_json(library.vf_perm_result_json, handle), spell)


def _conduction(owner: Owner, handle: Handle, document: dict[str, Any], spell: Spell) -> Conduction:
    shape = tuple(reversed(document["sample"]["grid"]))
    address_of = partial(library.vf_conduct_result_field, handle)
    axes = _axes(ConductionAxis, document, shape, ("flux", "potential"), owner, address_of)
    return Conduction(
        size=tuple(document["size"]),
        porosity=document["porosity"],
        axes=axes,
        tensor=document["tensor"] and np.array(document["tensor"], dtype=np.float64),
        warnings=tuple(map(spell, document["warnings"])),
        backend=document["backend"],
        device=document["device"],
        json=document,
    )


def take_conduction(handle: Handle, spell: Spell) -> Conduction:
    owner = Owner(handle, library.vf_conduct_result_free)
    return _conduction(owner, handle, read_json(library.vf_conduct_result_json, handle), spell)


def take_batch(handle: Handle, spell: Spell) -> Batch:
    owner = Owner(handle, library.vf_batch_result_free)
    document = read_json(library.vf_batch_result_json, handle)
    entries = ctypes.cast(handle, ctypes.POINTER(BatchResult)).contents.entries
    samples = []
    for index, row in enumerate(document["results"]):
        solved = Handle(entries[index].contents.result)
        conducted = Handle(entries[index].contents.conduction)
        samples.append(
            Sample(
                image=row["image"],
                cube=row.get("cube"),
                crop=tuple(map(tuple, row["crop"])) if "crop" in row else None,
                status=row["status"],
                problem=row["problem"] and spell(row["problem"]),
                result=_permeability(owner, solved, row, spell) if solved else None,
                conduction=_conduction(owner, conducted, row, spell) if conducted else None,
            )
        )
    return Batch(
        samples=tuple(samples),
        failed=document["failed"],
        sizes=tuple(document["sizes"]),
        verdict=document.get("verdict"),
        warnings=tuple(map(spell, document.get("warnings", ()))),
        json=document,
    )
