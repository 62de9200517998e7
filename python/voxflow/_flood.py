"""Two fluids in motion."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from voxflow import _arguments as given
from voxflow import _tables
from voxflow._call import calling
from voxflow._context import Progress
from voxflow._core_results import members_of
from voxflow._library import Handle, library, read_json
from voxflow._results import JsonAttributes, Owner, Spell
from voxflow._tables import Row


@dataclass(frozen=True, eq=False)
class Flood(JsonAttributes):
    """`points` lists the curve as dictionaries, with None for what the protocol does not give.

    `non_wetting` is that fluid's share of each cell at the last point, with NaN for the solid.
    `json` has everything that `voxflow flood --json` prints.
    """

    protocol: str
    porosity: float
    warnings: tuple[str, ...]
    points: list[Row] = field(repr=False)
    non_wetting: NDArray[np.float32] | None = field(repr=False)
    json: dict[str, Any] = field(repr=False)

    def table(self) -> list[Row]:
        """Returns a row for each point, which `pandas.DataFrame` takes."""
        return self.points

    def _repr_html_(self) -> str:
        keys = {key: key for row in self.points for key in row if row[key] is not None}
        return _tables.html_of_rows(self.points, keys) + _tables.html_of_warnings(self.warnings)


def _take_flood(handle: Handle, spell: Spell) -> Flood:
    owner = Owner(handle, library.vf_flood_result_free)
    document = read_json(library.vf_flood_result_json, handle)
    shape = tuple(reversed(document["sample"]["grid"]))
    shares = owner.view(library.vf_flood_result_field(handle), shape)
    return Flood(non_wetting=shares, **members_of(Flood, document, spell))


def flood(
    image: given.Image,
    pore: given.Pore | None = None,
    voxel_size: given.VoxelSize | None = None,
    *,
    protocol: Literal["capillary", "steady", "displace"] = "capillary",
    axis: Literal["x", "y", "z"] | None = None,
    sides: Literal["wall", "periodic"] = "wall",
    tension: float | str | None = None,
    angle: float = 0,
    angles: given.Phases | None = None,
    viscosities: Sequence[float | str] | None = None,
    pressures: Sequence[float | str] | None = None,
    saturations: Sequence[float] | None = None,
    ca: float | None = None,
    inject: Literal["wetting", "non-wetting"] = "wetting",
    pore_volumes: float | None = None,
    tol: float | None = None,
    max_steps: int | None = None,
    precision: Literal["f32", "f64"] | None = None,
    crop: Sequence[tuple[int, int]] | None = None,
    porosity: float | None = None,
    denoise: bool = False,
    cylinder: given.Cylinder | None = None,
    outside: given.Values | None = None,
    trim: bool = False,
    resample: float | None = None,
    fields: bool = True,
    out: given.FilePath | None = None,
    checkpoint: given.FilePath | None = None,
    checkpoint_every: float | None = None,
    resume: given.FilePath | None = None,
    size: Sequence[int] | None = None,
    dtype: str | None = None,
    offset: int = 0,
    dataset: str | None = None,
    backend: str = "auto",
    device: given.Device = None,
    tune: bool = True,
    threads: int | None = None,
    progress: Progress = None,
) -> Flood:
    """Moves two fluids through an image, as `voxflow flood` does. It needs a voxel size.

    Args:
        protocol: "capillary" for Pc, "steady" for kr, or "displace" for a flood at a rate.
        angle: The contact angle through the wetting fluid, from 0 to 180 degrees.
        angles: Other angles by the solid's stored value, such as {2: 140}.
        viscosities: Of the wetting fluid and the other, in Pa·s or as texts; by default 1e-3 each.
        pressures: Those that the capillary protocol holds in turn, in Pa or as texts.
        saturations: Of the wetting fluid: the steady points, or the one a displacement starts from.
        ca: The capillary number; by default 1e-4.
        inject: The fluid that a displacement injects.
        pore_volumes: How many it injects; by default 2.
        tol: How far a point must settle, in kr or in saturation; by default 0.02.
        max_steps: The step limit for each point; by default 2,000,000.
        fields: Whether to return the last state, which takes 4 bytes a voxel.

    The other arguments are as for `drain` and `permeability`.

    Raises:
        VoxflowError: As one of its subclasses. Its `result` has the points so far.
    """
    with calling("flood", locals()) as call, call.opened(image) as voxels:
        return call.solve(_take_flood, library.vf_flood, voxels, call.options["vf_flood_options"])
