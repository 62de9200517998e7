"""Results as Python objects. Their attributes are the keys of the command's JSON."""

import ctypes
import dataclasses
import weakref
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voxflow._library import Handle, library, read_json


@dataclass(frozen=True, eq=False)
class Axis:
    """The flow along one axis. A quantity that does not exist is None.

    `velocity` is indexed [z, y, x, component], with the components in x, y, z order, and `pressure`
    [z, y, x]. With a voxel size they are in m/s and Pa. Outside the flow they are 0 and NaN.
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
    velocity: NDArray[np.float32] | None = field(repr=False)
    pressure: NDArray[np.float32] | None = field(repr=False)


@dataclass(frozen=True, eq=False)
class Permeability:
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


class _Owner:
    """Frees the library's result once no array views it."""

    def __init__(self, handle: Handle) -> None:
        self.handle = handle
        weakref.finalize(self, library.vf_perm_result_free, handle).atexit = False

    def view(self, axis: int, shape: tuple[int, ...]) -> NDArray[np.float32] | None:
        address = library.vf_perm_result_field(self.handle, axis, len(shape) == 4)
        if address is None:
            return None
        values: Any = (ctypes.c_float * int(np.prod(shape))).from_address(address)
        values.owner = self
        return np.frombuffer(values, np.float32).reshape(shape)


def take_permeability(handle: Handle) -> Permeability:
    owner = _Owner(handle)
    document = read_json(library.vf_perm_result_json, handle)
    shape = tuple(reversed(document["fields"]["size"])) if document["fields"] else (0, 0, 0)
    axes = {}
    for name, numbers in document["axes"].items():
        values = {key.name: numbers.get(key.name) for key in dataclasses.fields(Axis)}
        values["velocity"] = owner.view("xyz".index(name), (*shape, 3))
        values["pressure"] = owner.view("xyz".index(name), shape)
        axes[name] = Axis(**values)
    tensor = document["tensor_voxel2"]
    return Permeability(
        size=tuple(document["size"]),
        porosity=document["porosity"],
        voxel_m=document["voxel_m"],
        axes=axes,
        tensor_voxel2=None if tensor is None else np.array(tensor, dtype=np.float64),
        warnings=tuple(document["warnings"]),
        backend=document["backend"],
        device=document["device"],
        json=document,
    )
