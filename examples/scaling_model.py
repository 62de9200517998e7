#!/usr/bin/env python3
"""A model of the time step on many GPUs, from the parts that one GPU measures.

    mpirun -n 1 voxflow bench --halo --json | examples/scaling_model.py

Each GPU gets a cube of the sample and has neighbours on all six faces. The interior's time
follows the cube's volume, and the rest its surface. Copies and messages overlap the interior.
"""

import argparse
import json
import sys
from collections.abc import Mapping

NEIGHBOURS = 18


def step_seconds(
    parts: Mapping[str, float], halo_bytes: float, scale: float, network: argparse.Namespace
) -> float:
    """For a cube whose side is `scale` times the one that was measured."""
    surface = scale**2
    messages = NEIGHBOURS * network.latency * 1e-6 + surface * halo_bytes / (network.gbs * 1e9)
    overlapped = max(scale**3 * parts["interior"], surface * parts["copies"] + float(messages))
    return surface * (parts["boundary"] + parts["packing"]) + overlapped + parts["launch"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=2048, help="of the sample, in voxels")
    parser.add_argument("--gbs", type=float, default=25, help="network GB/s for each GPU")
    parser.add_argument("--latency", type=float, default=2, help="microseconds for each message")
    arguments = parser.parse_args()
    measured = json.load(sys.stdin)["results"][0]
    if not measured["halo"] or measured["ranks"] != 1:
        parser.error("give it the JSON of `voxflow bench --halo` on one rank")
    halo = measured["halo"]

    print(f"A model, from {measured['backend']} on {measured['device']}")
    print("| GPUs | Side for each | ms a step | Efficiency |\n|---|---|---|---|")
    for gpus in (4, 16, 64, 256, 1024):
        side = arguments.side / gpus ** (1 / 3)
        scale = side / measured["size"][0]
        seconds = step_seconds(halo["seconds"], halo["bytes"], scale, arguments)
        ideal = scale**3 * measured["cells"] / (halo["plain_mflups"] * 1e6)
        print(f"| {gpus:,} | {side:,.0f} | {seconds * 1e3:.3g} | {ideal / seconds:.2f} |")


if __name__ == "__main__":
    main()
