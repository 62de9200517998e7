"""Checkpoints that were written once, which every later release must resume."""

import shutil
from pathlib import Path

import pytest
from conftest import Run

STORED = Path(__file__).parents[2] / "tests" / "data"
SAMPLE = ("small.raw", "--size", "12x10x8", "--pore", 0)


def resumed_and_fresh(name, *words):
    Run(
        "generate",
        "spheres",
        "--size",
        "12x10x8",
        "--radius",
        2,
        "--porosity",
        0.4,
        "-o",
        "small.raw",
    )
    shutil.copy(STORED / name, name)
    words += ("--json", "--backend", "cpu")
    runs = Run(*words, "--resume", name), Run(*words)
    assert [run.status for run in runs] == [0, 0], runs[0].err
    assert "resuming" in runs[0].err or "going on from" in runs[0].err
    return [run.json for run in runs]


def test_heat_goes_on():
    case = STORED / "heat-1.yaml"
    resumed, fresh = resumed_and_fresh("heat-1.vfc", "run", case, "--set", "time.end=2.4")
    for name in "stored_heat", "block.heat_flow", "middle.flow_rate":
        assert resumed["series"][name]["last"] == pytest.approx(
            fresh["series"][name]["last"], rel=0.01
        )


def test_a_dispersion_study_keeps_its_points():
    resumed, fresh = resumed_and_fresh("disperse-1.vfc", "disperse", *SAMPLE, "--peclet", "1,2")
    for kept, point in zip(resumed["points"], fresh["points"], strict=True):
        assert kept["dispersion_ratio"] == pytest.approx(point["dispersion_ratio"], rel=0.01)
        assert kept["breakthrough"]["concentration"] == pytest.approx(
            point["breakthrough"]["concentration"], abs=0.01
        )


def test_a_flood_keeps_its_points():
    words = ("--voxel", "1um", "--protocol", "displace", "--pore-volumes", 0.05)
    resumed, fresh = resumed_and_fresh("flood-1.vfc", "flood", *SAMPLE, *words)
    assert resumed["points"][-1]["sw"] == pytest.approx(fresh["points"][-1]["sw"], abs=0.01)
