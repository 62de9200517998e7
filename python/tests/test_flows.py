"""General flows from Python, and their files in the programs that read them."""

import math
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import numpy as np
import pytest
import voxflow
from conftest import Run
from PIL import Image
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLImageDataReader

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
CPU = {"backend": "cpu", "threads": 1}
VORTEX = {
    "domain": {"size": np.array([2, 2]) * math.pi, "origin": [-1, 0], "cells": 32},
    "fluid": {"viscosity": 0.1, "density": 2},
    "faces": {"x": "periodic", "y": "periodic"},
    "initial": {
        "velocity": ["sin(x)*cos(y)", "-cos(x)*sin(y)"],
        "pressure": "(cos(2*x) + cos(2*y)) / 2",
    },
    "solver": {"lattice_speed": 0.01 * 32 / (2 * math.pi)},
    "reference": {"speed": 1},
    "time": {"end": 2, "average_from": 1, "sample": 0.02},
    "output": {"fields": 1, "frames": 0.5, "mean_field": True},
}
CUBE = """v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1
f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"""


def read_vtk(path):
    reader = vtkXMLImageDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    grid = reader.GetOutput()
    return grid, vtk_to_numpy(grid.GetCellData().GetArray("velocity")).reshape(32, 32, 3)


def test_a_vortex_and_its_files_decay_as_they_should():
    flow = voxflow.run(VORTEX, out="out", **CPU)
    centres = (np.arange(32) + 0.5) * math.pi / 16
    y, x = np.meshgrid(centres, centres - 1, indexing="ij")
    shape = np.sin(x) * np.cos(y)
    assert (flow.outcome, flow.steps, flow.size) == ("ended", 200, (32, 32, 1))
    assert flow.velocity[0, ..., 0] == pytest.approx(shape * math.exp(-0.4), abs=0.01)
    pressure = (np.cos(2 * x) + np.cos(2 * y)) / 2 * math.exp(-0.8)
    assert flow.pressure[0] == pytest.approx(pressure, abs=0.05)
    energy = 0.25 * np.exp(-0.4 * flow.history["time"])
    assert flow.history["kinetic_energy"] == pytest.approx(energy, rel=0.02)
    table = np.genfromtxt("out/history.csv", delimiter=",", names=True)
    assert table["top_speed"] == pytest.approx(flow.history["top_speed"], rel=1e-9)

    series = list(ElementTree.parse("out/flow.pvd").iter("DataSet"))
    assert [float(item.get("timestep")) for item in series] == [0, 1, 2]
    for time, item in enumerate(series):
        grid, velocity = read_vtk(Path("out") / item.get("file"))
        assert grid.GetBounds()[:2] == pytest.approx((-1, 2 * math.pi - 1))
        assert velocity[..., 0] == pytest.approx(shape * math.exp(-0.2 * time), abs=0.01)
    mean = shape * (math.exp(-0.2) - math.exp(-0.4)) / 0.2
    assert read_vtk("out/mean.vti")[1][..., 0] == pytest.approx(mean, abs=0.01)

    assert len(list(Path("out/frames").iterdir())) == 10
    picture = Image.open("out/frames/vorticity_00000.png")
    across = (1 + math.pi / 2) / (2 * math.pi) * picture.width
    red, _, blue = picture.getpixel((int(across), picture.width * 3 // 4))
    assert red > 2 * blue  # anticlockwise, at (π/2, π/2)
    again = Run("run", "out/case.yaml", "--json", "--backend", "cpu").json
    assert again["series"] == flow.series


def test_errors_carry_their_cause_and_what_was_found():
    with pytest.raises(voxflow.InputError, match="is a length"):
        voxflow.run(VORTEX, {"time.end": "2 m"}, **CPU)
    wild = {"solver.collision": "bgk", "fluid.viscosity": 1e-9, "solver.lattice_speed": 0.4}
    with pytest.raises(voxflow.DivergedError) as caught:
        voxflow.run(VORTEX, {**wild, "time.end": 1000}, **CPU)
    assert caught.value.result.history["kinetic_energy"][0] == pytest.approx(0.25, rel=1e-5)


def test_the_tunnel_agrees_with_the_command_on_every_option():
    Path("cube.obj").write_text(CUBE)
    assert voxflow.info("cube.obj")["volume"] == pytest.approx(1)
    words = "--speed 2m/s --length 3m --viscosity 0.1m2/s --density 4 --cells 4 --aoa 5 --yaw 6 "
    words += "--up y --ground fixed --clearance 0.7 --area 8 --flow-throughs 0.1 --precision f16"
    words += " --reference-length 0.8"
    expected = Run("tunnel", "cube.obj", "--json", "--backend", "cpu", *words.split()).json
    with pytest.warns(voxflow.VoxflowWarning, match="outside the validated range"):
        flow = voxflow.tunnel(
            "cube.obj",
            speed="2m/s",
            length=3,
            reference_length=0.8,
            viscosity=0.1,
            density=4,
            cells=4,
            aoa=5,
            yaw=6,
            up="y",
            ground="fixed",
            clearance=0.7,
            area=8,
            flow_throughs=0.1,
            precision="f16",
            **CPU,
        )
    assert (flow.cd, flow.cl, flow.json["case"]) == (
        expected["cd"],
        expected["cl"],
        expected["case"],
    )
    assert flow.cd > 0
    assert flow.reynolds == pytest.approx(2 * 0.8 * 3 / 0.1)
    assert "unvalidated at so low a Reynolds number" in flow.caveat
