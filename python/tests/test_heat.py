"""Heat, against exact answers and benchmarks, across ranks and through checkpoints."""

import json
from pathlib import Path

import pytest
import voxflow
from conftest import Run, needs_mpi

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
CPU = {"backend": "cpu", "threads": 1}
CHIP = {
    "domain": {"size": [3, 1, 1], "cell": 0.1},
    "fluid": {"viscosity": 0.1},
    "heat": {"conductivity": 0.2, "capacity": 2, "initial": 300},
    "faces": {"x-": {"type": "inlet", "flow_rate": 1, "temperature": 300}, "x+": "outlet"},
    "bodies": [
        {
            "name": "chip",
            "box": {"from": [1, 0, 0], "to": [1.5, 0.4, 0.6]},
            "conductivity": 9,
            "power": 3,
        },
        {
            "name": "ball",
            "sphere": {"centre": [2.1, 0.6, 0.5], "radius": 0.25},
            "heat_flux": 1,
            "walls": "staircase",
        },
    ],
    "ports": {"middle": {"plane": "x", "at": 1.7}},
    "time": {"end": 100, "steady": 1e-5},
}


def last(flow, name):
    return flow.history[name][-1]


@pytest.mark.parametrize(
    ("rayleigh", "cells", "nusselt", "within"),
    [(1e3, 32, 1.118, 0.01), (1e4, 48, 2.243, 0.01), (1e5, 64, 4.519, 0.01), (1e6, 96, 8.8, 0.02)],
)
def test_a_heated_cavity_has_de_vahl_daviss_nusselt_number(rayleigh, cells, nusselt, within):
    heat = {"conductivity": 1, "capacity": 1, "initial": 300, "expansion": 1}
    case = {
        "domain": {"size": [1, 1], "cells": cells},
        "fluid": {"viscosity": 0.71},
        "heat": {**heat, "gravity": [0, -0.71 * rayleigh]},
        "faces": {
            "x-": {"type": "wall", "temperature": 300.5},
            "x+": {"type": "wall", "temperature": 299.5},
        },
        "time": {"end": 2, "steady": 1e-4},
    }
    flow = voxflow.run(case, **CPU)
    assert abs(last(flow, "x-.nusselt")) == pytest.approx(nusselt, rel=within)
    assert abs(flow.json["heat_balance"]) < 1e-3


@pytest.mark.parametrize(
    ("wall", "nusselt"), [({"temperature": 310}, 7.541), ({"heat_flux": 1}, 8.235)]
)
def test_a_slit_has_its_developed_nusselt_number(wall, nusselt):
    case = {
        "domain": {"size": [10, 1], "cell": 0.05},
        "fluid": {"viscosity": 0.04},
        "heat": {"conductivity": 0.04, "capacity": 1, "initial": 300},
        "faces": {
            "x-": {"type": "inlet", "flow_rate": 1, "temperature": 300},
            "x+": "outlet",
            "y": {"type": "wall", **wall},
        },
        "ports": {"far": {"plane": "x", "at": 6}},
        "time": {"end": 200, "steady": 1e-5},
    }
    flow = voxflow.run(case, **CPU)
    assert last(flow, "far.nusselt") == pytest.approx(nusselt, rel=0.02)
    assert abs(flow.json["heat_balance"]) < 1e-3


@pytest.mark.parametrize("gap", [0, 0.2])
def test_solids_in_series_add_their_resistances(gap):
    case = {
        "domain": {"size": [1 + gap, 0.2], "cell": 0.05},
        "fluid": {"viscosity": 1},
        "heat": {"conductivity": 1, "capacity": 1, "initial": 300},
        "faces": {
            "x-": {"type": "wall", "temperature": 310},
            "x+": {"type": "wall", "temperature": 300},
        },
        "bodies": [
            {"box": {"from": [-1, -1], "to": [0.4, 1]}, "conductivity": 2},
            {"box": {"from": [0.4, -1], "to": [1, 1]}, "conductivity": 50},
        ],
        "time": {"end": 20, "steady": 1e-5},
    }
    flow = voxflow.run(case, **CPU)
    exact = 10 * 0.2 / (0.4 / 2 + 0.6 / 50 + gap)
    assert last(flow, "x-.heat_flow") == pytest.approx(exact, rel=0.005)


def test_a_stream_carries_off_what_its_bodies_give():
    flow = voxflow.run(CHIP, **CPU)
    given = 3 + last(flow, "ball.heat_flow")
    assert -last(flow, "x+.heat_flow") - last(flow, "x-.heat_flow") == pytest.approx(
        given, rel=1e-3
    )
    assert abs(flow.json["heat_balance"]) < 1e-3


def test_a_flux_enters_through_a_curved_surface_and_not_through_its_steps():
    ball = {**CHIP["bodies"][1], "walls": "interpolated"}
    flow = voxflow.run({**CHIP, "bodies": [ball], "time": {"end": 1}}, **CPU)
    assert last(flow, "ball.heat_flow") == pytest.approx(3.1416 / 4, rel=0.05)


def test_a_high_cell_peclet_number_gets_a_warning():
    case = {**CHIP, "heat": {**CHIP["heat"], "conductivity": 0.002}, "time": {"end": 0.1}}
    assert any("Péclet" in warning for warning in voxflow.run(case, **CPU).warnings)


def history_of(*words, end=3, launcher=()):
    buoyant = {**CHIP["heat"], "expansion": 0.1, "gravity": [0, -1, 0]}
    case = {**CHIP, "heat": buoyant, "time": {"end": end, "sample": 0.25}}
    Path("chip.yaml").write_text(json.dumps(case))
    run = Run("run", "chip.yaml", "--backend", "cpu", "--out", "out", *words, launcher=launcher)
    assert run.status == 0, run.err
    lines = Path("out/history.csv").read_text().splitlines()[1:]
    return [float(value or 0) for line in lines for value in line.split(",")]


def test_a_checkpoint_keeps_the_heat():
    history_of("--checkpoint", "chip.vfc", end=1.5)
    assert history_of("--resume", "chip.vfc") == history_of()


@needs_mpi
def test_three_ranks_carry_heat_as_one_does_and_share_its_checkpoints():
    three, expected = ("mpirun", "-np", "3"), pytest.approx(history_of(), rel=1e-4, abs=1e-4)
    assert history_of(launcher=three) == expected
    history_of("--checkpoint", "chip.vfc", end=1.5, launcher=three)
    assert history_of("--resume", "chip.vfc") == expected


def layer(rayleigh, initial=0.5):
    """Returns a layer that is heated from below, two depths wide."""
    return {
        "domain": {"size": [2, 1], "cell": 0.0625},
        "fluid": {"viscosity": 1},
        "heat": {
            "conductivity": 1,
            "capacity": 1,
            "initial": initial,
            "expansion": rayleigh,
            "gravity": [0, -1],
        },
        "faces": {
            "x": "periodic",
            "y-": {"type": "wall", "temperature": 1},
            "y+": {"type": "wall", "temperature": 0},
        },
        "time": {"end": 30, "steady": 1e-3},
    }


def test_a_layer_convects_only_above_rayleighs_onset():
    assert last(voxflow.run(layer(1500), **CPU), "y-.nusselt") == pytest.approx(1, abs=0.005)
    assert last(voxflow.run(layer(2500), **CPU), "y-.nusselt") > 1.3


def test_a_nusselt_number_owes_nothing_to_the_initial_temperature():
    flow = voxflow.run(layer(100, initial=-2), **CPU)
    assert last(flow, "y-.nusselt") == pytest.approx(1, abs=0.005)


def blocks_in_a_stream(*bodies, entering=300):
    return {
        **CHIP,
        "domain": {"size": [3, 1], "cell": 0.1},
        "faces": {"x-": {"type": "inlet", "flow_rate": 1, "temperature": entering}, "x+": "outlet"},
        "bodies": list(bodies),
        "ports": None,
        "probes": {"core": [1.5, 0.15]},
        "time": {"end": 3000, "steady": 1e-3},
    }


PACKAGE = {"name": "package", "box": {"from": [1, 0], "to": [2, 0.5]}, "conductivity": 0.5}
DIE = {"name": "die", "box": {"from": [1.3, 0.1], "to": [1.7, 0.3]}, "conductivity": 50}


def test_what_a_stream_only_carries_through_does_not_hasten_the_steady_state():
    flow = voxflow.run(blocks_in_a_stream({**PACKAGE, "conductivity": 0.005}, entering=340), **CPU)
    assert flow.json["outcome"] == "steady"
    assert last(flow, "core.temperature") == pytest.approx(340, abs=0.1)


def test_a_buried_body_has_a_temperature():
    flow = voxflow.run(blocks_in_a_stream(PACKAGE, {**DIE, "power": 4}), **CPU)
    assert last(flow, "package.heat_flow") == pytest.approx(4, rel=0.005)
    assert last(flow, "die.temperature") == pytest.approx(last(flow, "core.temperature"), abs=0.02)


def test_a_body_that_a_later_one_covers_is_refused():
    with pytest.raises(voxflow.InputError, match="covers all of die"):
        voxflow.run(blocks_in_a_stream(DIE, PACKAGE), **CPU)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"heat": {"conductivity": 600, "capacity": 4180, "initial": 300}}, "give fluid.density"),
        ({"heat": {"conductivity": 0.2, "capacity": 2, "initial": 20}}, "for Celsius"),
    ],
)
def test_a_likely_oversight_gets_a_warning(change, words):
    flow = voxflow.run({**CHIP, **change, "time": {"end": 0.1}}, **CPU)
    assert any(words in warning for warning in flow.warnings)
