"""The studies of a core laboratory: pore sizes, capillary pressure, and the whole analysis."""

from collections.abc import Sequence
from typing import Literal

from voxflow import _arguments as given
from voxflow._call import calling
from voxflow._context import Progress
from voxflow._core_results import (
    CoreAnalysis,
    Drainage,
    Pores,
    take_core,
    take_drainage,
    take_pores,
)
from voxflow._library import library


def pores(
    image: given.Image,
    pore: given.Pore | None = None,
    voxel_size: given.VoxelSize | None = None,
    *,
    crop: Sequence[tuple[int, int]] | None = None,
    porosity: float | None = None,
    denoise: bool = False,
    cylinder: given.Cylinder | None = None,
    outside: given.Values | None = None,
    trim: bool = False,
    resample: float | None = None,
    fields: bool = True,
    out: given.FilePath | None = None,
    size: Sequence[int] | None = None,
    dtype: str | None = None,
    offset: int = 0,
    dataset: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Pores:
    """Measures an image's porosity, surface, connectivity and pore sizes, as `voxflow pores` does.

    Args:
        fields: Whether to return each voxel's pore radius, which takes 4 bytes a voxel.

    The other arguments are as for `permeability`.
    """
    with calling("pores", locals()) as call, call.opened(image) as voxels:
        return call.solve(take_pores, library.vf_pores, voxels, call.options["vf_pores_options"])


def drain(
    image: given.Image,
    pore: given.Pore | None = None,
    voxel_size: given.VoxelSize | None = None,
    *,
    axis: Literal["x", "y", "z"] | None = None,
    tension: float | str = "30mN/m",
    angle: float = 0,
    trapping: bool | Literal["on", "off"] = True,
    relperm: bool = False,
    crop: Sequence[tuple[int, int]] | None = None,
    porosity: float | None = None,
    denoise: bool = False,
    cylinder: given.Cylinder | None = None,
    outside: given.Values | None = None,
    trim: bool = False,
    resample: float | None = None,
    fields: bool = True,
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
) -> Drainage:
    """Drains an image and lets it imbibe again, as `voxflow drain` does.

    Args:
        axis: The non-wetting fluid enters at the low face of this axis: by default x, or a
            cylinder's own.
        tension: The interfacial tension in N/m, or as a text with its unit.
        angle: The contact angle through the wetting fluid, in degrees.
        trapping: Whether a fluid that has lost its path to its reservoir stays where it is.
        relperm: Whether to solve up to ten states for kr and the resistivity index.
        fields: Whether to return the maps of the fluids, which take 8 bytes a voxel.

    The other arguments are as for `permeability`.
    """
    with calling("drain", locals()) as call, call.opened(image) as voxels:
        return call.solve(take_drainage, library.vf_drain, voxels, call.options["vf_drain_options"])


def core(
    image: given.Image,
    pore: given.Pore | None = None,
    voxel_size: given.VoxelSize | None = None,
    *,
    out: given.FilePath,
    axis: Literal["x", "y", "z"] | None = None,
    tension: float | str = "30mN/m",
    angle: float = 0,
    trapping: bool | Literal["on", "off"] = True,
    crop: Sequence[tuple[int, int]] | None = None,
    porosity: float | None = None,
    denoise: bool = False,
    cylinder: given.Cylinder | None = None,
    outside: given.Values | None = None,
    trim: bool = False,
    resample: float | None = None,
    size: Sequence[int] | None = None,
    dtype: str | None = None,
    offset: int = 0,
    dataset: str | None = None,
    backend: str = "auto",
    device: given.Device = None,
    tune: bool = True,
    threads: int | None = None,
    progress: Progress = None,
) -> CoreAnalysis:
    """Takes a scan to one report, as `voxflow core` does. It needs a voxel size.

    Args:
        out: The folder for report.html. Parts that it already holds are not done again.

    The other arguments are as for `drain`.
    """
    with calling("core", locals()) as call, call.opened(image) as voxels:
        return call.solve(take_core, library.vf_core, voxels, call.options["vf_core_options"])
