"""The studies of images: permeability, of one sample or of many, and a look at a file.

Each function hands its arguments to the study's table in the library, which says what they set.
"""

import ctypes as c
import os
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from voxflow import _arguments as given
from voxflow import _library
from voxflow._call import Call, calling
from voxflow._context import Progress
from voxflow._errors import InputError
from voxflow._library import library
from voxflow._results import Batch, Permeability, take_batch, take_permeability


def permeability(
    image: given.Image,
    pore: given.Pore | None = None,
    voxel_size: given.VoxelSize | None = None,
    *,
    axis: str = "all",
    crop: Sequence[tuple[int, int]] | None = None,
    porosity: float | None = None,
    denoise: bool = False,
    cylinder: given.Cylinder | None = None,
    outside: given.Values | None = None,
    trim: bool = False,
    resample: float | None = None,
    uncertainty: bool = False,
    tensor: bool = False,
    reynolds: Sequence[float] | None = None,
    density: float | None = None,
    micro: given.Micro | None = None,
    depth: given.Length | None = None,
    ends: Literal["mirror", "periodic"] = "mirror",
    sides: Literal["wall", "slip", "periodic"] = "wall",
    tol: float = 1e-3,
    max_steps: int | None = None,
    refine: int = 1,
    extrapolate: bool = False,
    solver: Literal["accelerated", "plain"] = "accelerated",
    settle_field: bool = False,
    lattice_viscosity: float | None = None,
    precision: Literal["f32", "f64"] | None = None,
    fields: bool = True,
    viscosity: float | str | None = None,
    gradient: float | str | None = None,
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
) -> Permeability:
    """Solves steady Stokes flow through an image, as `voxflow perm` does.

    Args:
        image: An array indexed [z, y, x] or [y, x], or the path of a file or a folder of slices.
            An array of h5py, Zarr, Dask or xarray, or a memory map, is read a slab at a time.
        pore: Required. The stored values that are pore: 0, True, [1, 2], range(90), or a list of
            inclusive pairs such as [(0.0, 0.4)]. For a grey scan, "dark" or "bright".
        voxel_size: In metres, or a text such as "5.345um", or three of them in x, y, z order. By
            default, the header's.
        axis: "x", "y", "z", several such as "xz", or "all". x is an array's last axis.
        crop: ((x0, x1), (y0, y1), (z0, z1)), half-open.
        porosity: The threshold of dark or bright pores gives this; by default it is Otsu's.
        denoise: Whether to smooth a grey scan's noise, keeping its edges.
        cylinder: The axis of a round plug that fills the image, or (axis, c1, c2, radius).
        outside: Stored values that are no part of the sample.
        trim: Whether to cut off open layers at the faces.
        resample: Makes the grid so many times finer, or coarser if below 1, for the same surface.
        uncertainty: Whether to give a low and a high k too, with their causes.
        tensor: Whether to give the whole tensor too, with its principal values and axes.
        reynolds: At each of these, the flow is solved with inertia too, for `forchheimer`.
        density: That fluid's, in kg/m³; by default 1000.
        micro: A permeability by stored value, for phases of unresolved pores, such as
            {1: "10mD"}, or {"60:119": "0.01voxel2,0.3"} with a porosity.
        depth: That of a 2D micromodel, in metres or as a text. By default it is infinite.
        ends: What lies beyond the two faces that the flow crosses.
        sides: What the other four faces are.
        tol: The relative solver error of k to stop at.
        max_steps: The step limit for each axis; by default 1,000,000.
        refine: Splits each voxel, as a box, into this many cells along each axis.
        extrapolate: Whether to give the limit for an object made of boxes too.
        solver: Either gives the same k.
        settle_field: Whether to hold the velocity field to `tol` too, as `fields` and `out` do.
        lattice_viscosity: It affects the time taken and not k. By default, it adapts.
        precision: By default, "f32" where that can reach `tol`.
        fields: Whether to return velocity and pressure, which take 16 bytes a voxel for each axis.
            With False, `out` gets no field files either.
        viscosity: Of the fields' fluid, in Pa·s or as a text such as "1cP"; by default 1e-3.
        gradient: That of the pressure, in Pa/m or as a text such as "2.5kPa/m"; by default 1e3.
        out: A folder for the report, the pictures and the fields.
        checkpoint: A file to save progress in, at intervals and when the run is stopped.
        checkpoint_every: That interval, in seconds; by default 600.
        resume: A checkpoint of this case to go on from.
        size: A raw file's (nx, ny, nz).
        dtype: A raw file's NumPy type, such as ">u2".
        offset: The bytes of a raw file's header.
        dataset: The volume to read, in an archive or a file that holds several.
        backend: "auto", or a back end that `voxflow devices` lists.
        device: Which of the back end's devices to use; by default, the fastest.
        tune: Whether to tune the launch settings, and keep them in the user's cache.
        threads: The CPU threads; by default, one for each core.
        progress: True or False, or a function that gets each line. By default it shows in a
            terminal or a notebook.

    Raises:
        VoxflowError: As one of its subclasses. A NotConvergedError carries the estimate so far.
    """
    with calling("perm", locals()) as call, call.opened(image) as voxels:
        return call.solve(
            take_permeability, library.vf_perm, voxels, call.options["vf_perm_options"]
        )


def batch(
    images: Iterable[given.FilePath],
    pore: given.Pore | None = None,
    voxel_size: given.VoxelSize | None = None,
    *,
    axis: str = "all",
    crop: Sequence[tuple[int, int]] | None = None,
    porosity: float | None = None,
    denoise: bool = False,
    cylinder: given.Cylinder | None = None,
    outside: given.Values | None = None,
    trim: bool = False,
    resample: float | None = None,
    uncertainty: bool = False,
    tensor: bool = False,
    reynolds: Sequence[float] | None = None,
    density: float | None = None,
    micro: given.Micro | None = None,
    depth: given.Length | None = None,
    ends: Literal["mirror", "periodic"] = "mirror",
    sides: Literal["wall", "slip", "periodic"] = "wall",
    tol: float = 1e-3,
    max_steps: int | None = None,
    refine: int = 1,
    extrapolate: bool = False,
    solver: Literal["accelerated", "plain"] = "accelerated",
    settle_field: bool = False,
    lattice_viscosity: float | None = None,
    precision: Literal["f32", "f64"] | None = None,
    fields: bool = False,
    viscosity: float | str | None = None,
    gradient: float | str | None = None,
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
    """Solves several files with the same options, as `voxflow perm` does when given several.

    It starts the device once, and goes on after an image that fails.

    Args:
        images: The paths of the files, or of folders of slices.
        fields: Whether to return every image's velocity and pressure, and to write them in `out`.
            It is off by default, since all of them would be held in memory at once.
        out: A folder for a table, a plot and a report, with a folder for each image.

    The other arguments are as for `permeability`.

    Raises:
        VoxflowError: That of the gravest failure, once every image has been tried. Its `result`
            is the whole Batch.
    """
    images = given.paths_of("images", images)
    with calling("batch", locals()) as call:
        paths = (c.c_char_p * len(images))(*map(given.path_of, images))
        structs = call.options["vf_open_options"], call.options["vf_perm_options"]
        return call.solve(take_batch, library.vf_perm_batch, paths, len(paths), *structs)


def rev(
    image: given.Image,
    pore: given.Pore | None = None,
    voxel_size: given.VoxelSize | None = None,
    *,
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
    micro: given.Micro | None = None,
    depth: given.Length | None = None,
    ends: Literal["mirror", "periodic"] = "mirror",
    sides: Literal["wall", "slip", "periodic"] = "wall",
    tol: float = 1e-3,
    max_steps: int | None = None,
    refine: int = 1,
    extrapolate: bool = False,
    solver: Literal["accelerated", "plain"] = "accelerated",
    settle_field: bool = False,
    lattice_viscosity: float | None = None,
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
    """Solves sub-cubes of growing size, as `voxflow rev` does.

    The result's `verdict` says from which size on the sample is representative.

    Args:
        cubes: Their sides, in voxels; by default seven, from an eighth of the sample to all of it.
        count: How many cubes of each size to solve, if they fit without overlap; by default 8.
        scatter: The most that counts as representative; by default 0.1.
        out: A folder for a table, a plot and a report.

    The other arguments are as for `permeability`.

    Raises:
        VoxflowError: That of the gravest failure, once every cube has been tried. Its `result` is
            the whole Batch.
    """
    with calling("rev", locals()) as call, call.opened(image) as voxels:
        structs = call.options["vf_perm_options"], call.options["vf_rev_options"]
        return call.solve(take_batch, library.vf_perm_rev, voxels, *structs)


def _mesh_info(call: Call, path: given.FilePath, out: given.FilePath | None) -> dict[str, Any]:
    context, handle = call.context, _library.Handle()
    try:
        paths = given.path_of(path), given.path_of(out)
        context.check(context.run(library.vf_mesh_info, *paths, c.byref(handle)))
        return _library.read_json(library.vf_mesh_info_result_json, handle)
    finally:
        library.vf_mesh_info_result_free(handle)


def _image_info(call: Call, image: given.Image) -> dict[str, Any]:
    context, handle = call.context, _library.Handle()
    try:
        with call.opened(image) as voxels:
            options = call.options["vf_info_options"]
            context.check(context.run(library.vf_info, voxels, options, c.byref(handle)))
        return _library.read_json(library.vf_info_result_json, handle)
    finally:
        library.vf_info_result_free(handle)


def info(
    image: given.Image,
    pore: given.Pore | None = None,
    *,
    voxel_size: given.VoxelSize | None = None,
    crop: Sequence[tuple[int, int]] | None = None,
    porosity: float | None = None,
    denoise: bool = False,
    cylinder: given.Cylinder | None = None,
    outside: given.Values | None = None,
    trim: bool = False,
    resample: float | None = None,
    out: given.FilePath | None = None,
    size: Sequence[int] | None = None,
    dtype: str | None = None,
    offset: int = 0,
    dataset: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> dict[str, Any]:
    """Returns what `voxflow info --json` prints of an image or a mesh.

    The arguments are as for `permeability`.
    """
    with calling("info", locals()) as call:
        if isinstance(image, str | os.PathLike) and library.vf_path_is_mesh(given.path_of(image)):
            if not all(map(call.options.is_blank, ("vf_sample_options", "vf_open_options"))):
                raise InputError("every option but `out` is for images, not meshes")
            document = _mesh_info(call, image, out)
        else:
            document = _image_info(call, image)
        call.context.issue_warnings()
        return document
