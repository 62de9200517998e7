"""NIfTI volumes, by NiBabel. The first index is the fastest, and is x."""

from pathlib import Path
from typing import Any

import nibabel
from nibabel.arrayproxy import ArrayProxy

from voxflow._formats.common import refuse_dataset, scaling_warning, spatial_axes
from voxflow._slabs import Volume


def open_volume(path: Path, dataset: str | None) -> Volume:
    refuse_dataset(dataset)
    image: Any = nibabel.load(path)
    scaled, unit = image.dataobj, image.header.get_xyzt_units()[0]
    # With no slope and intercept, it gives the stored values.
    stored = ArrayProxy(path, (scaled.shape, scaled.dtype, scaled.offset), keep_file_open=True)
    return Volume(
        stored,
        spatial_axes(scaled.shape, "xyztccc"[: len(scaled.shape)]),
        [float(str(side)) for side in image.header["pixdim"][1:4]],
        None if unit == "unknown" else unit,
        "pixdim",
        warning=scaling_warning(scaled.slope, scaled.inter),
        stored_bytes=path.stat().st_size,
    )
