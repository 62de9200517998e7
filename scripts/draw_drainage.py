#!/usr/bin/env python3
"""Draws Berea's drainage beside that of a pore-network model, for docs/validation.md."""

import argparse
import csv
import json
from pathlib import Path

import matplotlib.pyplot as plt

# Each panel has its label, and for each curve our key, the network's column and a scale.
PANELS = {
    "capillary pressure, kPa": [("pc_Pa", "Pc_Pa", 1e-3)],
    "relative permeability": [("krw", "krw", 1.0), ("krn", "kro", 1.0)],
    "resistivity index": [("resistivity_index", "resistivity_index", 1.0)],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder of real samples")
    parser.add_argument("result", type=Path, metavar="JSON", help="from drain --relperm")
    parser.add_argument("picture", type=Path, metavar="PNG")
    arguments = parser.parse_args()
    with open(arguments.data / "reference" / "berea_network_drainage.csv") as file:
        network = list(csv.DictReader(file))
    states = json.loads(arguments.result.read_text())["drainage"]
    figure, panels = plt.subplots(1, 3, figsize=(11, 3.6), layout="constrained")
    for panel, (label, curves) in zip(panels, PANELS.items(), strict=True):
        for key, column, scale in curves:
            theirs = [(float(row["Sw"]), scale * float(row[column])) for row in network]
            ours = [(state["sw"], scale * state[key]) for state in states if state[key] is not None]
            panel.plot(*zip(*theirs, strict=True), color="grey", label="pore network")
            panel.plot(*zip(*ours, strict=True), "o-", color="#0072b2", ms=3, label="voxflow")
        panel.set(xlabel="wetting saturation", ylabel=label, xlim=(0, 1))
    panels[0].set_ylim(0, 15)
    panels[0].legend()
    panels[2].set_ylim(0, 10)
    figure.savefig(arguments.picture, dpi=100)


if __name__ == "__main__":
    main()
