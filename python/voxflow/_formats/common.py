"""What the formats share. The text of an InputError here follows the file's name."""

from collections.abc import Mapping, Sequence

from voxflow._errors import InputError

MOST_LISTED = 10
NOT_SPACE = ("t", "time", "c", "channel", "channels")


def choose(found: Mapping[str, str], likely: Sequence[str], wanted: str | None) -> str:
    """`found` describes everything by its name, and `likely` names those that may be the image."""
    listed = [f"{name} ({found[name]})" for name in (found if wanted else likely or found)]
    text = ", ".join(listed[:MOST_LISTED]) or "nothing"
    if len(listed) > MOST_LISTED:
        text += f" and {len(listed) - MOST_LISTED} more"
    if wanted and wanted.strip("/") not in found:
        raise InputError(f"has no '{wanted}'; it holds {text}")
    if not wanted and not likely:
        raise InputError(f"has no volume or picture; it holds {text}")
    if not wanted and len(likely) > 1:
        raise InputError(f"holds {text}; choose one with --dataset")
    return wanted.strip("/") if wanted else likely[0]


def refuse_dataset(wanted: str | None) -> None:
    if wanted:
        raise InputError(f"has no parts to choose from, so there is no '{wanted}' in it")


def sides_text(shape: Sequence[int]) -> str:
    return "x".join(map(str, reversed(shape))) or "one value"


def spatial_axes(shape: Sequence[int], names: Sequence[str | None] | None) -> list[int]:
    """Finds the axes along z, y and x: by their names, or else as a NumPy file has them."""
    letters = [(name or "").lower() for name in names or ()]
    axes = [letters.index(letter) for letter in "zyx" if letter in letters]
    if not {"x", "y"} <= set(letters):
        axes = list(range(len(shape) - (len(shape) > 3 and shape[-1] == 1)))
        while len(axes) > 3 and shape[axes[0]] == 1:
            del axes[0]
    elif len(axes) == 2:  # The slices may have any name but that of time or of channels.
        others = [i for i, letter in enumerate(letters) if letter not in ("x", "y", *NOT_SPACE)]
        axes = [i for i in others if shape[i] > 1][:1] + axes
    is_rest_single = all(side == 1 for axis, side in enumerate(shape) if axis not in axes)
    if len(axes) not in (2, 3) or not is_rest_single:
        raise InputError(f"is {sides_text(shape)}; save one volume or picture with one channel")
    return axes


def scaling_warning(slope: float, intercept: float) -> str | None:
    if (slope, intercept) == (1, 0):
        return None
    return (
        f"the values are the stored ones, which other programs show times {slope:g} "
        f"plus {intercept:g}"
    )
