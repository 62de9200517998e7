"""MRC volumes, by mrcfile. The header says which axes the columns, rows and sections run along."""

from pathlib import Path

import mrcfile
import numpy as np

from voxflow._errors import InputError
from voxflow._formats.common import refuse_dataset, spatial_axes
from voxflow._slabs import Volume


def open_volume(path: Path, dataset: str | None) -> Volume:
    """The memory map outlives the file's object, which would close it."""
    refuse_dataset(dataset)
    with mrcfile.open(path, header_only=True) as file:
        if type(file) is not mrcfile.mrcfile.MrcFile:
            raise InputError("is MRC that is compressed; unpack it first")
        header, sides = file.header, file.voxel_size
    shape = mrcfile.utils.data_shape_from_header(header)
    offset = header.nbytes + int(header.nsymbt)
    array = np.memmap(path, mrcfile.utils.data_dtype_from_header(header), "r", offset, shape)
    order = (int(header.maps), int(header.mapr), int(header.mapc))
    names = ["xyz"[axis - 1] for axis in order] if sorted(order) == [1, 2, 3] else None
    volume = Volume(array, spatial_axes(shape, names if len(shape) == 3 else None))
    spacing = [float(str(side)) for side in (sides.x, sides.y, sides.z)]
    if any(side not in (0, 1) for side in spacing):  # Writers leave either where it is unknown.
        volume.spacing, volume.unit, volume.spacing_source = spacing, "angstrom", "the cell's size"
    return volume
