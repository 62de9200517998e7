"""Lattice Boltzmann flow through 3D images and around meshes.

>>> voxflow.core("berea.tif", pore=0, voxel_size="5.345um", out="berea").axes["x"]
>>> result = voxflow.permeability("berea.tif", pore=0, voxel_size=5.345e-6)
>>> result.axes["x"].k_mD, result.axes["x"].velocity.shape
>>> voxflow.rev("berea.tif", pore=0, cubes=[50, 100, 200]).sizes
>>> voxflow.conduct("electrode.tif", phases={0: 1, 170: 0.2}).axes["x"].effective
>>> voxflow.run("cavity.yaml").history["kinetic_energy"]
>>> voxflow.tunnel("wing.stl", re=300, aoa=8).cl
"""

from voxflow import _library
from voxflow._conduction import conduct, conduct_batch, conduct_rev
from voxflow._core import core, drain, pores
from voxflow._core_results import CoreAnalysis, Drainage, Pores
from voxflow._disperse import Dispersion, disperse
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
from voxflow._flood import Flood, flood
from voxflow._flows import run, tunnel
from voxflow._results import Axis, Batch, Conduction, ConductionAxis, Flow, Permeability, Sample
from voxflow._studies import batch, info, permeability, rev
from voxflow._sweep import Sweep, sweep, tunnel_sweep

__version__: str = _library.library.vf_version().decode()

__all__ = [
    "Axis",
    "Batch",
    "Conduction",
    "ConductionAxis",
    "CoreAnalysis",
    "DeviceError",
    "DiskError",
    "Dispersion",
    "DivergedError",
    "Drainage",
    "Flood",
    "Flow",
    "InputError",
    "NotConvergedError",
    "OutOfMemoryError",
    "Permeability",
    "Pores",
    "Sample",
    "Sweep",
    "VoxflowError",
    "VoxflowWarning",
    "batch",
    "conduct",
    "conduct_batch",
    "conduct_rev",
    "core",
    "disperse",
    "drain",
    "flood",
    "info",
    "permeability",
    "pores",
    "rev",
    "run",
    "sweep",
    "tunnel",
    "tunnel_sweep",
]
