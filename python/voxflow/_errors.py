"""The library's statuses as exceptions."""

from typing import Any


class VoxflowError(Exception):
    """The base of all of voxflow's errors. `result` is what was found before it, if anything."""

    result: Any = None


class InputError(VoxflowError, ValueError):
    """A file or an option cannot be used."""


class NotConvergedError(VoxflowError, RuntimeError):
    """The limit of steps or iterations was reached. `result` has the estimate so far."""


class DivergedError(VoxflowError, RuntimeError):
    """The flow grew without bound."""


class OutOfMemoryError(VoxflowError, MemoryError):
    """The case does not fit the host or the device."""


class DeviceError(VoxflowError, RuntimeError):
    """A back end is missing, or failed."""


class DiskError(VoxflowError, OSError):
    """A file could not be read or written."""


class VoxflowWarning(UserWarning):
    """Something about a result that its user should know."""


# By the values of vf_status.
ERRORS: dict[int, type[VoxflowError]] = {
    1: InputError,
    2: NotConvergedError,
    3: DivergedError,
    5: OutOfMemoryError,
    6: DeviceError,
    7: DiskError,
}
