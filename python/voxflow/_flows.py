"""General flows: case files and the wind tunnel."""

import ctypes
from collections.abc import Mapping
from typing import Any, Literal

from voxflow import _arguments as given
from voxflow._call import Call, calling
from voxflow._context import Progress
from voxflow._library import RunInput, TunnelInput, library
from voxflow._results import Flow, take_flow

Precision = Literal["f32", "f64", "f16"] | None


def name_case(call: Call, case: given.FilePath | Mapping[str, Any]) -> object:
    """Returns the options of a run, with its case."""
    source = RunInput.from_buffer(call.options["vf_run_options"])
    if isinstance(case, Mapping):
        source.case_text = given.as_yaml(case)
    else:
        source.case_path = given.path_of(case)
    return ctypes.byref(source)


def name_mesh(call: Call, mesh: given.FilePath) -> object:
    """Returns the options of a tunnel, with its mesh."""
    source = TunnelInput.from_buffer(call.options["vf_tunnel_options"])
    source.mesh_path = given.path_of(mesh)
    return ctypes.byref(source)


def run(
    case: given.FilePath | Mapping[str, Any],
    settings: Mapping[str, Any] | None = None,
    *,
    out: given.FilePath | None = None,
    preview: bool = False,
    fields: bool = True,
    precision: Precision = None,
    checkpoint: given.FilePath | None = None,
    checkpoint_every: float | None = None,
    resume: given.FilePath | None = None,
    backend: str = "auto",
    device: given.Device = None,
    tune: bool = True,
    threads: int | None = None,
    progress: Progress = None,
) -> Flow:
    """Solves a case, as `voxflow run` does.

    Args:
        case: The path of a case file, or a dictionary with its keys.
        settings: Changes to it, as in {"domain.cells": 256}. None removes a key.
        out: A folder for the report, the history, the pictures and the case's fields.
        preview: Whether to voxelise, draw and report without solving.
        fields: Whether to return the last velocity, pressure and temperature, at 4 bytes a value.
        precision: By default the case's, or "f32". "f16" is faster and less exact.

    The arguments from `checkpoint` on are as for `permeability`.

    Raises:
        VoxflowError: As one of its subclasses. A DivergedError carries the history so far.
    """
    with calling("run", locals()) as call:
        return call.solve(take_flow, library.vf_run, name_case(call, case))


def tunnel(
    mesh: given.FilePath,
    re: float | None = None,
    *,
    speed: float | str | None = None,
    length: float | str | None = None,
    reference_length: float | None = None,
    viscosity: float | str | None = None,
    density: float | None = None,
    cells: int | None = None,
    aoa: float = 0,
    yaw: float = 0,
    up: Literal["z", "y"] = "z",
    ground: Literal["none", "fixed", "moving"] = "none",
    clearance: float = 0,
    area: float | None = None,
    flow_throughs: float | None = None,
    settings: Mapping[str, Any] | None = None,
    out: given.FilePath | None = None,
    preview: bool = False,
    fields: bool = False,
    precision: Precision = None,
    checkpoint: given.FilePath | None = None,
    checkpoint_every: float | None = None,
    resume: given.FilePath | None = None,
    backend: str = "auto",
    device: given.Device = None,
    tune: bool = True,
    threads: int | None = None,
    progress: Progress = None,
) -> Flow:
    """Finds the drag and lift of an STL or OBJ mesh, as `voxflow tunnel` does.

    Give `re`, or `speed` and `length`. The flow is along +x. The result has `cd` and `cl`, and a
    `caveat` if they are unvalidated.

    Args:
        mesh: The path of the mesh.
        re: The Reynolds number, which refers to `reference_length`.
        speed: The wind's, in m/s or as a text such as "30km/h".
        length: The body's extent along x, in metres or as a text such as "120mm".
        reference_length: In the mesh's units; by default, its extent along x.
        viscosity: Kinematic, in m²/s or as a text such as "1cSt"; by default, air's.
        density: In kg/m³; by default, air's.
        cells: Along the reference length; by default, as many as suit the device.
        aoa: The angle of attack in degrees, nose up.
        yaw: In degrees, anticlockwise from above.
        up: The direction of lift.
        ground: A floor under the body.
        clearance: The gap above the floor, in the mesh's units.
        area: The reference area, in the mesh's units; by default, the frontal area.
        flow_throughs: How long to run, unless the flow is steady sooner; by default 4.

    The arguments from `settings` on are as for `run`.
    """
    with calling("tunnel", locals()) as call:
        options = name_mesh(call, mesh)
        return call.solve(take_flow, library.vf_tunnel, options, call.options["vf_run_options"])
