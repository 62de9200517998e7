"""The studies of conduction, of one sample or of many."""

import ctypes as c
from collections.abc import Iterable, Sequence
from typing import Literal

from voxflow import _arguments as given
from voxflow._call import calling
from voxflow._context import Progress
from voxflow._library import library
from voxflow._results import Batch, Conduction, take_batch, take_conduction


def conduct(
    image: given.Image,
    pore: given.Pore | None = None,
    voxel_size: given.VoxelSize | None = None,
    *,
    phases: given.Phases | None = None,
    axis: str = "all",
    crop: Sequence[tuple[int, int]] | None = None,
    porosity: float | None = None,
    denoise: bool = False,
    cylinder: given.Cylinder | None = None,
    outside: given.Values | None = None,
    trim: bool = False,
    resample: float | None = None,
    ends: Literal["mirror", "periodic"] = "mirror",
    sides: Literal["wall", "slip", "periodic"] = "wall",
    tol: float = 1e-4,
    max_iterations: int | None = None,
    precision: Literal["f32", "f64"] | None = None,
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
) -> Conduction:
    """Solves steady conduction or diffusion through an image, as `voxflow conduct` does.

    Args:
        pore: The stored values that conduct, with a conductivity of 1.
        phases: In place of `pore`, a conductivity by stored value, such as {0: 1, 85: 0.01}. A key
            may be a range, or a text such as "1,2" or "0:89". Other values insulate.
        ends: With "mirror", the potential is fixed on the two faces that the current crosses.
        sides: "wall" and "slip" are both sealed.
        tol: The relative solver error of the effective conductivity to stop at.
        max_iterations: The limit for each axis; by default 1,000.
        precision: By default, "f32" where that can reach `tol` and hold the contrast.
        fields: Whether to return flux and potential, which take 16 bytes a voxel for each axis and
            about twice the iterations. With False, `out` gets no field files either.

    The other arguments are as for `permeability`.

    Raises:
        VoxflowError: As one of its subclasses. A NotConvergedError carries the estimate so far.
    """
    with calling("conduct", locals()) as call, call.opened(image) as voxels:
        options = call.options["vf_conduct_options"]
        return call.solve(take_conduction, library.vf_conduct, voxels, options)


def conduct_batch(
    images: Iterable[given.FilePath],
    pore: given.Pore | None = None,
    voxel_size: given.VoxelSize | None = None,
    *,
    phases: given.Phases | None = None,
    axis: str = "all",
    crop: Sequence[tuple[int, int]] | None = None,
    porosity: float | None = None,
    denoise: bool = False,
    cylinder: given.Cylinder | None = None,
    outside: given.Values | None = None,
    trim: bool = False,
    resample: float | None = None,
    ends: Literal["mirror", "periodic"] = "mirror",
    sides: Literal["wall", "slip", "periodic"] = "wall",
    tol: float = 1e-4,
    max_iterations: int | None = None,
    precision: Literal["f32", "f64"] | None = None,
    fields: bool = False,
    out: given.FilePath | None = None,
    size: Sequence[int] | None = None,
    dtype: str | None = None,
    offset: int = 0,
    dataset: str | None = None,
    backend: str = "auto",
    device: given.Device = None,
    tune: bool = True,
    threads: int | None = None,
    progress: Progress = None,
) -> Batch:
    """Does for conduction what `batch` does. Each sample's result is its `conduction`."""
    images = given.paths_of("images", images)
    with calling("conduct_batch", locals()) as call:
        paths = (c.c_char_p * len(images))(*map(given.path_of, images))
        structs = call.options["vf_open_options"], call.options["vf_conduct_options"]
        return call.solve(take_batch, library.vf_conduct_batch, paths, len(images), *structs)


def conduct_rev(
    image: given.Image,
    pore: given.Pore | None = None,
    voxel_size: given.VoxelSize | None = None,
    *,
    phases: given.Phases | None = None,
    cubes: Sequence[int] | None = None,
    count: int | None = None,
    scatter: float | None = None,
    axis: str = "all",
    crop: Sequence[tuple[int, int]] | None = None,
    porosity: float | None = None,
    denoise: bool = False,
    cylinder: given.Cylinder | None = None,
    outside: given.Values | None = None,
    trim: bool = False,
    resample: float | None = None,
    ends: Literal["mirror", "periodic"] = "mirror",
    sides: Literal["wall", "slip", "periodic"] = "wall",
    tol: float = 1e-4,
    max_iterations: int | None = None,
    precision: Literal["f32", "f64"] | None = None,
    out: given.FilePath | None = None,
    size: Sequence[int] | None = None,
    dtype: str | None = None,
    offset: int = 0,
    dataset: str | None = None,
    backend: str = "auto",
    device: given.Device = None,
    tune: bool = True,
    threads: int | None = None,
    progress: Progress = None,
) -> Batch:
    """Does for conduction what `rev` does, as `voxflow rev --conduct`."""
    with calling("conduct_rev", locals()) as call, call.opened(image) as voxels:
        structs = call.options["vf_conduct_options"], call.options["vf_rev_options"]
        return call.solve(take_batch, library.vf_conduct_rev, voxels, *structs)
