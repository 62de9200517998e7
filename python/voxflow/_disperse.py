"""A solute in a sample's steady flow."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from voxflow import _arguments as given
from voxflow import _tables
from voxflow._call import calling
from voxflow._context import Progress
from voxflow._core_results import members_of
from voxflow._library import Handle, library, read_json
from voxflow._results import JsonAttributes, Spell
from voxflow._tables import Row


@dataclass(frozen=True, eq=False)
class Dispersion(JsonAttributes):
    """`points` has a dictionary for each Péclet number, with its `breakthrough` curve.

    `json` has everything that `voxflow disperse --json` prints.
    """

    porosity: float
    length_voxels: float
    warnings: tuple[str, ...]
    points: list[Row] = field(repr=False)
    json: dict[str, Any] = field(repr=False)

    def table(self) -> list[Row]:
        """Returns a row for each point, without its curve, which `pandas.DataFrame` takes."""
        return [_tables.scalars(point) for point in self.points]

    def _repr_html_(self) -> str:
        rows = self.table()
        keys = {key: key for row in rows for key in row if row[key] is not None}
        return _tables.html_of_rows(rows, keys) + _tables.html_of_warnings(self.warnings)


def _take_dispersion(handle: Handle, spell: Spell) -> Dispersion:
    try:
        document = read_json(library.vf_disperse_result_json, handle)
    finally:
        library.vf_disperse_result_free(handle)
    return Dispersion(**members_of(Dispersion, document, spell))


def disperse(
    image: given.Image,
    pore: given.Pore | None = None,
    voxel_size: given.VoxelSize | None = None,
    *,
    peclet: Sequence[float] | None = None,
    length: given.Length | None = None,
    diffusivity: float | str | None = None,
    pore_volumes: float | None = None,
    axis: Literal["x", "y", "z"] | None = None,
    sides: Literal["wall", "slip", "periodic"] = "wall",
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
    out: given.FilePath | None = None,
    checkpoint: given.FilePath | None = None,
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
) -> Dispersion:
    """Finds dispersion coefficients and breakthrough curves, as `voxflow disperse` does.

    Args:
        peclet: The Péclet numbers; by default 0.1, 0.3, 1 and 3.
        length: What they refer to, in metres or as a text; by default, the width of a slit with
            the same permeability and porosity.
        diffusivity: The molecular one, in m²/s or as a text; by default 1e-9.
        pore_volumes: The length of each breakthrough curve, up to 10; by default 3.
        tol: The bound on the relative error that a coefficient's solve leaves; by default 0.01.
        max_steps: The step limit for each solve; by default 2,000,000.
        checkpoint: A file that keeps each finished Péclet number.

    The other arguments are as for `permeability`.

    Raises:
        VoxflowError: As one of its subclasses. Its `result` has the points so far.
    """
    with calling("disperse", locals()) as call, call.opened(image) as voxels:
        options = call.options["vf_disperse_options"]
        return call.solve(_take_dispersion, library.vf_disperse, voxels, options)
