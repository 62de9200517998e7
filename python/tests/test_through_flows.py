"""Flow through ducts and bends, flows that change in time, frames that turn, and sweeps."""

import csv
import math
from pathlib import Path

import numpy as np
import pytest
import voxflow
from conftest import Run
from scipy.special import jv
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
CPU = {"backend": "cpu", "threads": 1}
SLIT = {
    "domain": {"size": [3, 1], "cells": 36},
    "fluid": {"viscosity": 0.2, "density": 2},
    "faces": {"x-": {"type": "inlet", "flow_rate": 1}, "x+": "outlet"},
    "time": {"end": 200, "steady": 1e-5},
}


def last(flow, name):
    return flow.history[name][-1]


def friction_times_reynolds(totals, length, density):
    head = density * totals["duct_speed"] ** 2 / 2
    factor = totals["pressure_drop"] / head * totals["hydraulic_diameter"] / length
    return factor * totals["duct_reynolds"]


def test_a_square_duct_has_its_friction_factor():
    flow = voxflow.run({**SLIT, "domain": {"size": [2, 1, 1], "cell": 1 / 24}}, **CPU)
    assert flow.json["hydraulic_diameter"] == pytest.approx(1)
    assert flow.json["flow_rate"] == pytest.approx(1, rel=1e-4)
    assert friction_times_reynolds(flow.json, 2, 2) == pytest.approx(56.91, rel=0.01)


def test_a_round_pipe_has_its_friction_factor():
    tube = {"cylinder": {"centre": [0, 0.55, 0.55], "diameter": 1, "axis": "x"}, "inside": "fluid"}
    domain = {"size": [2, 1.1, 1.1], "cell": 0.05}
    flow = voxflow.run({**SLIT, "domain": domain, "bodies": [tube]}, **CPU)
    assert flow.json["hydraulic_diameter"] == pytest.approx(1, rel=0.01)
    assert friction_times_reynolds(flow.json, 2, 2) == pytest.approx(64, rel=0.02)


def write_bend(path):
    """A quarter of a ring of radius 1.5 about z, with a round section of radius 0.5, capped."""
    turn, around = np.meshgrid(np.linspace(0, math.pi / 2, 17), np.linspace(0, 2 * math.pi, 33))
    radius = 1.5 + np.cos(around) / 2
    p = np.stack([radius * np.cos(turn), radius * np.sin(turn), np.sin(around) / 2], -1).round(6)
    faces = []
    for i in range(32):
        faces += [((1.5, 0, 0), p[i, 0], p[i + 1, 0]), ((0, 1.5, 0), p[i + 1, -1], p[i, -1])]
        for j in range(16):
            faces += [
                (p[i, j], p[i, j + 1], p[i + 1, j + 1]),
                (p[i, j], p[i + 1, j + 1], p[i + 1, j]),
            ]
    loops = ("".join(f"vertex {x} {y} {z}\n" for x, y, z in face) for face in faces)
    facets = "".join(f"facet normal 0 0 0\nouter loop\n{v}endloop\nendfacet\n" for v in loops)
    Path(path).write_text(f"solid bend\n{facets}endsolid bend\n")


def test_a_bend_sets_the_domain_and_balances_mass():
    write_bend("bend.stl")
    case = {
        **SLIT,
        "domain": {"cell": 1 / 16},
        "fluid": {"viscosity": 0.05},
        "faces": {"y-": {"type": "inlet", "flow_rate": 1}, "x-": "outlet"},
        "bodies": [{"mesh": "bend.stl", "inside": "fluid"}],
    }
    flow = voxflow.run(case, **CPU)
    assert flow.size == (33, 33, 18)  # There is a margin where the faces are walls.
    assert abs(flow.json["mass_balance"]) < 0.002
    assert abs(last(flow, "x-.flow_rate")) == pytest.approx(1, rel=0.002)


def test_ports_share_a_flow_and_follow_its_pressure():
    ports = {
        "near": {"plane": "x", "at": 1},
        "far": {"plane": "x", "at": 2},
        "half": {"face": "x+", "from": [0, 0], "to": [0, 0.5]},
    }
    flow = voxflow.run({**SLIT, "ports": ports}, **CPU)
    assert last(flow, "near.flow_rate") == pytest.approx(1, rel=1e-3)
    assert abs(last(flow, "half.flow_rate")) == pytest.approx(0.5, rel=1e-3)
    assert last(flow, "near.p") - last(flow, "far.p") == pytest.approx(12 * 0.4, rel=0.015)


def test_a_series_yields_to_a_probe_of_its_name():
    flow = voxflow.run({**SLIT, "probes": {"x-": [2.5, 0.5]}}, out="out", **CPU)
    names = Path("out/history.csv").read_text().splitlines()[0].split(",")
    assert names.count("x-.p") == 1
    assert names.index("x-.p") < names.index("x-.flow_rate")
    assert last(flow, "x-.p") == pytest.approx(2.4, rel=0.05)


def test_an_inlet_pulsates():
    faces = {"x-": {"type": "inlet", "flow_rate": "1 + sin(t) / 2"}, "x+": "outlet"}
    history = voxflow.run({**SLIT, "faces": faces, "time": {"end": 15}}, **CPU).history
    late = history["time"] > 8
    expected = 1 + np.sin(history["time"][late]) / 2
    assert abs(history["x-.flow_rate"][late]) == pytest.approx(expected, abs=0.005)
    assert abs(history["x+.flow_rate"][late]) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(
    "drive",
    [
        {"faces": {"x-": {"type": "pressure", "pressure": "sin(t) / 20"}, "x+": "outlet"}},
        {
            "faces": {"x": "periodic"},
            "fluid": {"viscosity": 1 / 25, "acceleration": ["sin(t) / 10", 0, 0]},
        },
    ],
)
def test_a_pulsating_drive_gives_womersleys_profile(drive):
    radii = np.array([0, 0.3, 0.5, 0.7, 0.85])
    case = {
        "domain": {"size": [0.5, 2.2, 2.2], "origin": [0, -1.1, -1.1], "cell": 0.05},
        "fluid": {"viscosity": 1 / 25},
        "bodies": [
            {"cylinder": {"centre": [0, 0, 0], "radius": 1, "axis": "x"}, "inside": "fluid"}
        ],
        "reference": {"speed": 0.2},
        "probes": {f"r{i}": [0.25, r, 0] for i, r in enumerate(radii)},
        "time": {"end": 10 * math.pi},
    }
    history = voxflow.run({**case, **drive}, **CPU).history
    late = history["time"] > 8 * math.pi
    wave = 5 * 1j**1.5
    shape = (1 - jv(0, wave * radii) / jv(0, wave)) / 10
    exact = (-shape[:, None] * np.exp(1j * history["time"][late])).real
    found = np.array([history[f"r{i}.ux"][late] for i in range(len(radii))])
    assert abs(found - exact).max() < 0.02 * abs(exact).max()


def test_a_wall_moves_in_time():
    case = {
        "domain": {"size": [0.1, 4], "cell": 0.05},
        "fluid": {"viscosity": 0.125},
        "faces": {"x": "periodic", "y-": {"type": "wall", "velocity": ["sin(t)", 0]}},
        "probes": {"a": [0.05, 0.5]},
        "time": {"end": 40},
    }
    history = voxflow.run(case, **CPU).history
    late = history["time"] > 30
    stokes = np.sin(history["time"][late] - 1) / math.e
    assert history["a.ux"][late] == pytest.approx(stokes, abs=0.004)


def test_couettes_torque_in_a_frame_that_turns():
    case = {
        "domain": {"size": [4.2, 4.2], "origin": [-2.1, -2.1], "cell": 0.05},
        "fluid": {"viscosity": 0.1},
        "frame": {"spin": 1, "centre": [0, 0], "turning": ["rotor"]},
        "bodies": [
            {"name": "rotor", "cylinder": {"centre": [0, 0], "radius": 1}},
            {"name": "vessel", "cylinder": {"centre": [0, 0], "radius": 2}, "inside": "fluid"},
        ],
        "time": {"end": 100, "steady": 1e-4},
    }
    totals = voxflow.run(case, **CPU).json
    assert totals["torque"] == pytest.approx(4 * math.pi * 0.1 * 4 / 3, rel=0.01)
    assert totals["power"] == pytest.approx(totals["torque"])


def test_a_stirrer_settles_and_resumes():
    stirrer = Path(__file__).parents[2] / "examples" / "stirrer.yaml"
    coarse = {"domain.cell": "4 mm", "fluid.viscosity": "200 cSt", "solver.lattice_speed": 0.08}
    whole = voxflow.run(stirrer, coarse, **CPU)
    assert whole.outcome == "steady"
    assert whole.json["torque"] > 0
    early = {**coarse, "time.end": whole.history["time"][5]}
    voxflow.run(stirrer, early, checkpoint="kept.vfc", **CPU)
    resumed = voxflow.run(stirrer, coarse, resume="kept.vfc", **CPU)
    assert np.array_equal(resumed.history["top_speed"], whole.history["top_speed"])


def test_a_sweep_gives_one_table():
    swept = voxflow.sweep(SLIT, "faces.x-.flow_rate", [1, 2], out="out", **CPU)
    drops = [run["pressure_drop"] for run in swept.runs]
    assert drops[0] == voxflow.run(SLIT, **CPU).json["pressure_drop"]
    assert drops[1] == pytest.approx(2 * drops[0], rel=0.02)
    with open("out/sweep.csv") as file:
        assert [float(row["pressure_drop"]) for row in csv.DictReader(file)] == pytest.approx(drops)


def test_a_list_of_angles_is_a_sweep_and_each_run_has_its_surface():
    write_bend("bend.stl")
    words = ["tunnel", "bend.stl", "--re", 5, "--cells", 8, "--flow-throughs", 0.5, "--json"]
    words += ["--backend", "cpu"]
    swept = Run(*words, "--aoa", "0,20", "--out", "out").json
    assert swept["runs"][1]["series"] == Run(*words, "--aoa", 20).json["series"]
    reader = vtkXMLPolyDataReader()
    reader.SetFileName("out/run_1/surface.vtp")
    reader.Update()
    surface = reader.GetOutput()
    pressure = vtk_to_numpy(surface.GetCellData().GetArray("pressure"))
    x = np.array([surface.GetCell(i).GetBounds()[0] for i in range(len(pressure))])
    assert x[pressure.argmax()] < x[pressure.argmin()]


def test_a_bad_value_stops_a_sweep_before_any_run():
    with pytest.raises(voxflow.InputError, match=r"fluid\.viscosity"):
        voxflow.sweep(SLIT, "fluid.viscosity", [0.2, -1], out="out", **CPU)
    assert not Path("out/run_1").exists()


def test_a_sweep_does_not_guess_that_one_unit_is_for_all():
    with pytest.raises(voxflow.InputError, match="give each value its unit"):
        voxflow.sweep(SLIT, "fluid.viscosity", ["10", "20 cP"], **CPU)


def slit_fed_by(flow_rate, **changes):
    faces = {"x-": {"type": "inlet", "flow_rate": flow_rate}, "x+": "outlet"}
    return {**SLIT, **changes, "faces": faces | changes.get("faces", {})}


def test_an_inlet_that_sucks_is_as_exact_as_one_that_blows():
    flow = voxflow.run(slit_fed_by(-2), **CPU)
    assert last(flow, "x-.flow_rate") == pytest.approx(-2, rel=1e-3)
    assert flow.json["pressure_drop"] == pytest.approx(12 * 0.4 * 2 * 3, rel=0.01)


def test_a_moving_wall_adds_nothing_to_an_inlets_rate():
    lid = {"y+": {"type": "wall", "velocity": [3, 0]}}
    flow = voxflow.run(slit_fed_by(0.2, faces=lid), **CPU)
    assert last(flow, "x+.flow_rate") == pytest.approx(-0.2, rel=1e-3)


def test_a_flow_is_not_steady_while_a_formula_has_still_to_change():
    flow = voxflow.run(slit_fed_by("1 + max(0, min(1, t - 60))"), **CPU)
    assert flow.json["outcome"] == "steady"
    assert flow.json["flow_rate"] == pytest.approx(2, rel=1e-3)


def test_the_means_of_a_pulsation_leave_out_its_start():
    flow = voxflow.run(slit_fed_by("1 + 0.5 * sin(2 * pi * t)", time={"end": 6.5}), **CPU)
    assert flow.json["pressure_drop"] == pytest.approx(12 * 0.4 * 3, rel=0.02)
    assert abs(flow.json["mass_balance"]) < 2e-3


def test_the_rows_follow_a_fast_formula():
    wall = {"type": "wall", "velocity": ["0.01 * cos(2 * pi * 3 * t)", 0]}
    case = {
        "domain": {"size": [0.2, 1], "cell": 0.05},
        "fluid": {"viscosity": 0.01},
        "faces": {"x": "periodic", "y-": wall},
        "probes": {"near": [0.1, 0.025]},
        "time": {"end": 10, "steady": 1e-3},
    }
    flow = voxflow.run(case, **CPU)
    assert flow.json["outcome"] == "ended"
    assert flow.json["series"]["near.ux"]["frequency"] == pytest.approx(3, rel=0.01)
    sparse = voxflow.run({**case, "time": {"end": 10, "sample": 0.2}}, **CPU)
    assert any("too few" in warning for warning in sparse.warnings)


def test_a_staircase_pipe_has_the_diameter_of_the_round_one():
    tube = {"cylinder": {"centre": [0, 0.55, 0.55], "diameter": 1, "axis": "x"}, "inside": "fluid"}
    case = {**SLIT, "domain": {"size": [0.5, 1.1, 1.1], "cell": 0.05}, "time": {"end": 0.5}}
    flow = voxflow.run({**case, "bodies": [{**tube, "walls": "staircase"}]}, **CPU)
    assert flow.json["hydraulic_diameter"] == pytest.approx(1, rel=0.01)


def test_a_face_that_grazes_a_mesh_gets_a_warning():
    write_bend("bend.stl")
    case = {
        **SLIT,
        "domain": {"cells": 30},
        "faces": {"z-": {"type": "inlet", "flow_rate": 1}, "z+": "outlet"},
        "bodies": [{"mesh": {"file": "bend.stl"}, "inside": "fluid"}],
    }
    assert any("graze" in warning for warning in voxflow.run(case, preview=True, **CPU).warnings)


def vessel_with(paddle, **fluid):
    return {
        "domain": {"size": [2.2, 2.2], "origin": [-1.1, -1.1], "cell": 0.1},
        "fluid": {"viscosity": 0.1, **fluid},
        "frame": {"spin": 1, "centre": [0, 0], "turning": ["hub", "paddle"]},
        "bodies": [
            {"name": "hub", "cylinder": {"centre": [0, 0], "radius": 0.3}},
            {"name": "paddle", "box": {"from": [0, -0.1], "to": [0.7, 0.1]}, **paddle},
            {"cylinder": {"centre": [0, 0], "radius": 1}, "inside": "fluid"},
        ],
        "time": {"end": 1},
    }


def test_there_is_no_total_torque_that_leaves_a_part_out():
    flow = voxflow.run(vessel_with({"forces": False}), **CPU)
    assert flow.json.get("torque") is None
    assert any("paddle turns" in warning for warning in flow.warnings)


def test_gravity_across_a_frames_axis_is_refused():
    with pytest.raises(voxflow.InputError, match="would turn with the frame"):
        voxflow.run(vessel_with({}, acceleration=[0, -1]), **CPU)
