"""Zarr arrays and groups, and OME-Zarr images at their finest level."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import zarr

from voxflow._formats.common import choose, refuse_dataset, sides_text, spatial_axes
from voxflow._slabs import Volume


def _levels(name: str, group: Any) -> dict[str, tuple[Any, Any]]:
    """Gives the OME description of each level of a group's images, and of its image."""
    images = group.attrs.get("ome", group.attrs).get("multiscales", [])
    return {
        f"{name}/{level['path']}".strip("/"): (level, image)
        for image in images
        for level in image["datasets"]
    }


def _scale(part: Mapping[str, Any]) -> Any:
    steps = part.get("coordinateTransformations", [])
    return np.prod([step["scale"] for step in steps if step["type"] == "scale"], axis=0)


def _ome_volume(array: Any, level: Mapping[str, Any], image: Mapping[str, Any]) -> Volume:
    """Versions before 0.4 have no scale, and those before 0.3 always have five axes."""
    axes = [
        {"name": axis} if isinstance(axis, str) else axis for axis in image.get("axes", "tczyx")
    ]
    volume = Volume(array, spatial_axes(array.shape, [axis["name"] for axis in axes]))
    scale = np.broadcast_to(_scale(level) * _scale(image), len(axes))
    units = {axes[axis].get("unit") for axis in volume.axes}
    volume.spacing = [scale[axis] for axis in reversed(volume.axes)]
    volume.unit = units.pop() if len(units) == 1 else " and ".join(sorted(map(str, units)))
    volume.spacing_source = "OME's scale"
    return volume


def _plain_volume(array: Any) -> Volume:
    """Xarray names the axes in an attribute, and ANU's CT laboratory gives the voxel size."""
    names = getattr(array.metadata, "dimension_names", None)
    volume = Volume(array, spatial_axes(array.shape, names or array.attrs.get("_ARRAY_DIMENSIONS")))
    laboratory = array.attrs.get("mango", {})
    if "voxel_size_xyz" in laboratory:
        volume.spacing, volume.unit = laboratory["voxel_size_xyz"], laboratory.get("voxel_unit")
        volume.spacing_source = "voxel_size_xyz"
    return volume


def _survey(folder: Path, volume: Volume) -> None:
    """Zarr leaves out a chunk that holds only the fill value, but so does a copy that was cut."""
    sizes = [
        os.path.getsize(os.path.join(within, name))
        for within, _, names in os.walk(folder)
        for name in names
        if name[0] == "c" or name[0].isdigit()
    ]
    array = volume.array
    pieces = zip(array.shape, array.shards or array.chunks, strict=True)
    expected = math.prod(-(-side // piece) for side, piece in pieces)
    volume.stored_bytes = max(sum(sizes), 1)
    if len(sizes) < expected:
        volume.warning = (
            f"only {len(sizes):,} of the array's {expected:,} chunks are stored; the voxels of the "
            f"others have its fill value, {array.fill_value}"
        )


def _choose(root: Any, wanted: str | None) -> tuple[str, Volume]:
    """The levels of an image are one choice, unless one is named."""
    nodes = {"": root, **dict(root.members(max_depth=None))}
    arrays = {name: node for name, node in sorted(nodes.items()) if isinstance(node, zarr.Array)}
    levels: dict[str, tuple[Any, Any]] = {}
    for name in nodes.keys() - arrays.keys():
        levels |= _levels(name, nodes[name])
    coarser = {name for name, (level, image) in levels.items() if level != image["datasets"][0]}
    long = {
        name: sum(side > 1 for side in arrays[name].shape) for name in arrays if name not in coarser
    }
    likely = [name for name in long if long[name] > 2] or [name for name in long if long[name] == 2]
    found = {name: f"{sides_text(array.shape)} of {array.dtype}" for name, array in arrays.items()}
    name = choose(found, likely, wanted)
    array = arrays[name]
    return name, _ome_volume(array, *levels[name]) if name in levels else _plain_volume(array)


def open_volume(path: Path, dataset: str | None) -> Volume:
    """A level of an OME image has its scale in the group above it."""
    above = path.resolve().parent
    if not dataset and ((above / "zarr.json").exists() or (above / ".zgroup").exists()):
        name = path.resolve().name
        if name in _levels("", zarr.open_group(above, mode="r")):
            path, dataset = above, name
    root = zarr.open(path, mode="r")
    if isinstance(root, zarr.Array):
        refuse_dataset(dataset)
        name, volume = "", _plain_volume(root)
    else:
        name, volume = _choose(root, dataset)
    volume.dataset = name
    _survey(path / name, volume)
    return volume
