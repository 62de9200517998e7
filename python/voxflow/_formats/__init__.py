"""Opens the formats that other packages read. Each module here is imported when it is needed."""

import ctypes as c
import importlib
import os
import warnings
from pathlib import Path

from voxflow._errors import InputError
from voxflow._slabs import reader_of, report


def open_for_library(
    path: bytes, kind: bytes, dataset: bytes | None, reader: int, problem: int
) -> int:
    """Does the work of a vf_opener."""
    name, title = os.fsdecode(path), kind.decode()
    try:
        module = importlib.import_module(f"{__name__}.{title.lower()}")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about the packages' own interfaces.
            made = reader_of(module.open_volume(Path(name), dataset and os.fsdecode(dataset)))
    except ModuleNotFoundError as error:
        advice = "install it with `pip install 'voxflow[formats]'`"
        return report(f"{name} is {title}, which needs the package {error.name}; {advice}", problem)
    except InputError as error:
        return report(f"{name} {error}", problem)
    except BaseException as error:  # Nothing can be raised through the library.
        return report(f"cannot read {name} as {title}: {error}", problem)
    c.memmove(reader, c.byref(made), c.sizeof(made))
    return 0
