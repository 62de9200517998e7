"""Lattice Boltzmann flow through 3D images.

>>> result = voxflow.permeability("berea.tif", pore=0, voxel_size=5.345e-6)
>>> result.axes["x"].k_mD, result.axes["x"].velocity.shape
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
from voxflow._results import Axis, Permeability
from voxflow._studies import info, permeability

__version__: str = _library.library.vf_version().decode()

__all__ = [
    "Axis",
    "DeviceError",
    "DiskError",
    "DivergedError",
    "InputError",
    "NotConvergedError",
    "OutOfMemoryError",
    "Permeability",
    "VoxflowError",
    "VoxflowWarning",
    "info",
    "permeability",
]
