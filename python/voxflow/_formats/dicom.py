"""A DICOM series in a folder, or the frames of one file, by pydicom."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pydicom
from pydicom.misc import is_dicom
from pydicom.pixels import pixel_array

from voxflow._errors import InputError
from voxflow._formats.common import choose, scaling_warning
from voxflow._slabs import Volume

# Positions are written with few digits, so they are even if within this share of a step of a line.
# One missing slice puts some a third of a step off it, or more.
EVEN_WITHIN = 0.25
# A file of several frames keeps these in groups, for all frames or for each.
GROUPS = {
    "ImagePositionPatient": "PlanePositionSequence",
    "ImageOrientationPatient": "PlaneOrientationSequence",
    "PixelSpacing": "PixelMeasuresSequence",
    "SpacingBetweenSlices": "PixelMeasuresSequence",
    "SliceThickness": "PixelMeasuresSequence",
    "RescaleSlope": "PixelValueTransformationSequence",
    "RescaleIntercept": "PixelValueTransformationSequence",
}


class Frame:
    def __init__(self, path: Path, header: Any, index: int) -> None:
        self.path, self.header, self.index = path, header, index

    def get(self, keyword: str) -> Any:
        own = self.header.get("PerFrameFunctionalGroupsSequence", [])[self.index : self.index + 1]
        for group in (*own, *self.header.get("SharedFunctionalGroupsSequence", [])):
            for item in group.get(GROUPS.get(keyword, ""), []):
                if keyword in item:
                    return item.get(keyword)
        return self.header.get(keyword)


class Stack:
    """Frames that can be sliced as an array of [z, y, x]."""

    def __init__(self, frames: Sequence[Frame]) -> None:
        self.frames = frames
        self.shape = (len(frames), frames[0].get("Rows"), frames[0].get("Columns"))

    def __getitem__(self, index: tuple[slice, ...]) -> np.ndarray[Any, Any]:
        frames = self.frames[index[0]]
        return np.stack([pixel_array(f.path, index=f.index)[index[1:]].copy() for f in frames])


def _series_in(path: Path) -> dict[str, list[Frame]]:
    """A series is called by its number, unless another has that too."""
    series: dict[tuple[str, str], list[Frame]] = defaultdict(list)
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        is_named = file == path or file.suffix.lower() == ".dcm"
        if file.is_file() and not file.name.startswith(".") and (is_named or is_dicom(file)):
            header = pydicom.dcmread(file, stop_before_pixels=True)
            if "Rows" in header:
                key = str(header.get("SeriesNumber") or ""), header.get("SeriesInstanceUID", "")
                frames = range(min(int(header.get("NumberOfFrames") or 1), file.stat().st_size))
                series[key] += [Frame(file, header, index) for index in frames]
            elif is_named:
                raise InputError(f"has a DICOM file without pixels: {file.name}")
    numbers = [number for number, _ in series]
    return {
        number if number and numbers.count(number) == 1 else uid or "unnamed": frames
        for (number, uid), frames in series.items()
    }


def _check_alike(frames: Sequence[Frame]) -> None:
    first = frames[0]
    for keyword in (
        "Rows",
        "Columns",
        "BitsAllocated",
        "PixelRepresentation",
        "PixelSpacing",
        "RescaleSlope",
        "RescaleIntercept",
        "PhotometricInterpretation",
    ):
        for frame in frames:
            if frame.get(keyword) != first.get(keyword):
                raise InputError(
                    f"has slices that differ: {keyword} is {first.get(keyword)} in "
                    f"{first.path.name} and {frame.get(keyword)} in {frame.path.name}"
                )
    if first.get("SamplesPerPixel") != 1:
        raise InputError("is in colour; save it with one grey channel")


def _stated_step(frame: Frame) -> float:
    return abs(float(frame.get("SpacingBetweenSlices") or frame.get("SliceThickness") or 0))


def _sort(frames: list[Frame]) -> tuple[float | None, bool]:
    """Orders them along the slices' normal, or else by their numbers. Gives the distance between
    them if the positions tell it, and whether the steps are even."""
    positions = [frame.get("ImagePositionPatient") for frame in frames]
    directions = np.array(frames[0].get("ImageOrientationPatient") or (1, 0, 0, 0, 1, 0), float)
    has_positions = all(positions) and any(position != positions[0] for position in positions)
    if has_positions:
        places = np.array(positions, float) @ np.cross(directions[:3], directions[3:])
    else:
        places = np.array([int(f.get("InstanceNumber") or 0) + f.index for f in frames])
    order = np.argsort(places, kind="stable")
    frames[:] = [frames[i] for i in order]
    steps = np.diff(places[order])
    if len(steps) == 0:
        return None, True
    if steps.min() == 0:
        a, b = (frame.path.name for frame in frames[int(steps.argmin()) :][:2])
        raise InputError(f"has {a} and {b} in the same place; keep one volume in the series")
    places = places[order]
    step, room = steps.mean(), EVEN_WITHIN * steps.mean()
    is_even = bool(np.abs(places - np.linspace(places[0], places[-1], len(places))).max() <= room)
    stated = _stated_step(frames[0])
    if stated and abs(stated - step) * len(steps) <= room:
        step = stated
    return float(f"{step if is_even else np.median(steps):.9g}") if has_positions else None, is_even


def open_volume(path: Path, dataset: str | None) -> Volume:
    series = _series_in(path)
    found = {name: f"{len(frames)} slices" for name, frames in series.items()}
    stacks = [name for name in series if len(series[name]) > 1]
    name = choose(found, stacks or list(series), dataset)
    frames = series[name]
    _check_alike(frames)
    step, is_even = _sort(frames)
    first = frames[0]
    volume = Volume(Stack(frames), range(3), dataset=name)
    warnings = [
        None if is_even else "the slices' places have a gap, and they are stacked without one",
        scaling_warning(first.get("RescaleSlope") or 1, first.get("RescaleIntercept") or 0),
        "the pixels were compressed with loss"
        if first.get("LossyImageCompression") == "01"
        else None,
    ]
    volume.warning = ". Also, ".join(filter(None, warnings))
    if first.get("PixelSpacing"):
        down, across = first.get("PixelSpacing")
        depth = step or _stated_step(first)
        volume.spacing, volume.unit = (across, down, depth or across), "mm"
        volume.spacing_source = "PixelSpacing" if depth else "PixelSpacing, with z taken to equal x"
    return volume
