"""Results as tables: rows for pandas, and HTML for a notebook."""

import html
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Row = dict[str, Any]

# A notebook shows these columns, under these headings, where any row has a value.
_HEADINGS = {
    "image": "Image",
    "cube": "Side (voxels)",
    "count": "Cubes",
    "axis": "Axis",
    "porosity": "Porosity",
    "k_mD": "k (mD)",
    "k_low_mD": "low (mD)",
    "k_high_mD": "high (mD)",
    "k_geometric_mD": "k, geometric mean (mD)",
    "k_voxel2": "k (voxel²)",
    "k_low_voxel2": "low (voxel²)",
    "k_high_voxel2": "high (voxel²)",
    "k_geometric_voxel2": "k, geometric mean (voxel²)",
    "k_scatter": "Scatter of k",
    "effective": "Effective conductivity",
    "effective_geometric": "Effective conductivity, geometric mean",
    "effective_scatter": "Scatter",
    "formation_factor": "Formation factor",
    "cementation_exponent": "Cementation exponent",
    "tortuosity_factor": "Tortuosity factor",
    "sealed": "Sealed cubes",
    "uncertainty_dominant": "Largest uncertainty",
    "tortuosity": "Hydraulic tortuosity",
    "micro_flow_share": "Share of flow in micro-pores",
    "throat_width_voxels": "Throat (voxels)",
    "error_estimate": "Solver error",
    "converged": "Converged",
    "problem": "Problem",
}
_SHARES = ("error_estimate", "k_scatter", "effective_scatter")


def scalars(record: Mapping[str, Any]) -> Row:
    """A nested object's numbers get its key in front of theirs, and lists are left out."""
    row = {}
    for key, value in record.items():
        if isinstance(value, Mapping):
            row.update({f"{key}_{inner}": item for inner, item in scalars(value).items()})
        elif not isinstance(value, list):
            row[key] = value
    return row


def rows_of_axes(document: Mapping[str, Any]) -> list[Row]:
    """`document` is the JSON of a study of one image, or of one entry of a batch."""
    shared = {key: document.get(key) for key in ("image", "porosity", "voxel_m")}
    shared |= {key: document[key] for key in ("cube", "problem") if key in document}
    for axis, (first, end) in zip("xyz", document.get("crop") or (), strict=False):
        shared |= {f"{axis}0": first, f"n{axis}": end - first}
    axes = document.get("axes", {})
    return [{**shared, "axis": name, **scalars(axis)} for name, axis in axes.items()] or [shared]


def rows_of_sizes(sizes: Iterable[Mapping[str, Any]]) -> list[Row]:
    return [
        {
            "cube": size["cube"],
            "count": size["count"],
            "porosity": size["porosity"]["mean"],
            "axis": name,
            **scalars(axis),
        }
        for size in sizes
        for name, axis in size["axes"].items()
    ]


def _cell(key: str, value: object) -> str:
    if isinstance(value, float):
        return f"{100 * value:.2g}%" if key in _SHARES and value < 1 else f"{value:.4g}"
    return "–" if value is None else html.escape(str(value))


def html_of_rows(rows: Sequence[Row], headings: Mapping[str, str] | None = None) -> str:
    shown = {
        key: heading
        for key, heading in (headings or _HEADINGS).items()
        if any(row.get(key) is not None for row in rows)
    }
    lines = ["".join(f"<th>{html.escape(heading)}</th>" for heading in shown.values())]
    lines += ["".join(f"<td>{_cell(key, row.get(key))}</td>" for key in shown) for row in rows]
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def html_of_texts(texts: Iterable[str | None], prefix: str = "") -> str:
    return "".join(f"<p>{prefix}{html.escape(text)}</p>" for text in texts if text)


def html_of_warnings(warnings: Iterable[str]) -> str:
    return html_of_texts(warnings, "<b>Warning:</b> ")
