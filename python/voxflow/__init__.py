"""Lattice Boltzmann flow through 3D images and around meshes.

>>> result = voxflow.permeability("berea.tif", pore=0, voxel_size=5.345e-6)
>>> result.axes["x"].k_mD, result.axes["x"].velocity.shape
>>> voxflow.run("cavity.yaml").history["kinetic_energy"]
>>> voxflow.tunnel("wing.stl", re=300, aoa=8).cl
"""

from voxflow import _library
from voxflow._errors import (
    DeviceError,
    DiskError,
    DivergedError,
    InputError,
    NotConvergedError,
    OutOfMemoryError,
    VoxflowError,
    VoxflowWarning,
)
from voxflow._flows import run, tunnel
from voxflow._results import Axis, Flow, Permeability
from voxflow._studies import info, permeability

__version__: str = _library.library.vf_version().decode()

__all__ = [
    "Axis",
    "DeviceError",
    "DiskError",
    "DivergedError",
    "Flow",
    "InputError",
    "NotConvergedError",
    "OutOfMemoryError",
    "Permeability",
    "VoxflowError",
    "VoxflowWarning",
    "info",
    "permeability",
    "run",
    "tunnel",
]
