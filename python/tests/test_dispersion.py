"""A solute in a sample's flow, against Taylor and Aris, and against what any flow must obey."""

import numpy as np
import pytest
import voxflow
from conftest import Run, needs_mpi

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
FLOW = {"pore": 0, "voxel_size": "1um", "axis": "x", "backend": "cpu", "threads": 1}


def slit(width, length):
    """Returns a channel along x between two solid rows."""
    return np.pad(
        np.zeros((1, width, length), np.uint8),
        [(0, 0), (1, 1), (0, 0)],
        "constant",
        constant_values=1,
    )


def chambered():
    """Returns a channel with a large chamber behind a long, thin neck, which fills very slowly."""
    solid = np.ones((1, 60, 40), np.uint8)
    solid[:, 1:9] = 0
    solid[:, 9:39, 20] = 0
    solid[:, 39:59, 5:35] = 0
    return solid


def column(found, key):
    return [point[key] for point in found.points]


def test_a_slit_disperses_as_taylor_and_aris_found():
    found = voxflow.disperse(slit(20, 40), peclet=[10, 50], tol=1e-4, **FLOW)
    assert column(found, "dispersion_ratio") == pytest.approx(
        [1 + peclet**2 / 210 for peclet in (10, 50)], rel=0.01
    )


@pytest.mark.parametrize("peclet", [0.3, 3, 20])
def test_the_front_in_a_long_slit_gives_the_same_coefficient(peclet):
    found = voxflow.disperse(slit(12, 240), peclet=[peclet], **FLOW)
    assert found.points[0]["fitted_ratio"] == pytest.approx(1 + peclet**2 / 210, rel=0.05)
    assert found.points[0]["mass_error"] < 0.002
    assert not any("at Pe" in warning for warning in found.warnings)


def test_the_slowest_flow_leaves_the_conductors_diffusivity(solid):
    found = voxflow.disperse(solid, peclet=[0.001], tol=1e-4, pore_volumes=0.02, **FLOW)
    conducted = voxflow.conduct(solid, **FLOW).json["axes"]["x"]
    assert found.points[0]["dispersion_ratio"] == pytest.approx(
        1 / (conducted["formation_factor"] * conducted["connected_porosity"]), rel=1e-3
    )


def test_a_dead_end_counts_in_slow_flow_too():
    """A chamber of volume V behind a neck of length l adds V² l U² / (all the pores' volume)."""
    peclets = [0.003, 0.01, 0.03, 0.1, 0.3]
    found = voxflow.disperse(chambered(), peclet=peclets, tol=1e-3, pore_volumes=0.02, **FLOW)
    speeds = np.array(peclets) / found.length_voxels
    growth = np.diff(column(found, "dispersion_ratio")) / np.diff(speeds**2)
    pores, beyond = (chambered() == 0).sum(), 600 + np.arange(31)
    assert growth == pytest.approx((beyond**2).sum() / pores, rel=0.1)


@pytest.mark.parametrize("tol", [0.2, 0.01])
def test_the_error_is_a_bound(solid, tol):
    brief = {"peclet": [0.1, 1, 10], "pore_volumes": 0.02, **FLOW}
    exact = voxflow.disperse(solid, tol=1e-7, precision="f64", **brief)
    found = voxflow.disperse(solid, tol=tol, **brief)
    for point, ratio in zip(found.points, column(exact, "dispersion_ratio"), strict=True):
        assert abs(point["dispersion_ratio"] / ratio - 1) <= point["error"] <= tol


@pytest.mark.parametrize(
    ("limit", "cause"), [({"tol": 1e-14}, "rounding"), ({"max_steps": 3}, "max_steps")]
)
def test_a_solve_that_falls_short_says_why(solid, limit, cause):
    with pytest.raises(voxflow.VoxflowError, match=cause) as stopped:
        voxflow.disperse(solid, peclet=[3], pore_volumes=0.1, **limit, **FLOW)
    assert not stopped.value.result.points[0]["converged"]


def test_a_high_cell_peclet_number_gets_a_warning():
    found = voxflow.disperse(slit(20, 40), peclet=[100], pore_volumes=0.1, **FLOW)
    assert any("that of one cell" in warning for warning in found.warnings)
    assert any("has not reached 0.9" in warning for warning in found.warnings)


def points_of(*words, launcher=()):
    run = Run(
        "disperse",
        "solid.npy",
        "--pore",
        0,
        "--json",
        "--backend",
        "cpu",
        *words,
        launcher=launcher,
    )
    assert run.status == 0, run.err
    return run.json["points"], run.err


@pytest.mark.parametrize("ranks", [1, pytest.param(3, marks=needs_mpi)])
def test_separate_paths_have_only_a_fitted_coefficient(ranks):
    solid = np.ones((15, 8, 60), np.uint8)
    solid[1:7, 1:7] = solid[9:14, 1:7] = 0
    np.save("solid.npy", solid)
    launcher = ("mpirun", "-np", "3") if ranks > 1 else ()
    (point,), said = points_of("--peclet", 2, "--out", "out", launcher=launcher)
    assert "separate paths" in said
    assert point["dispersion_ratio"] is None
    assert point["fitted_ratio"] > 1


def test_a_checkpoint_keeps_the_finished_points(solid):
    np.save("solid.npy", solid)
    first, _ = points_of("--peclet", "1,3", "--checkpoint", "kept.vfc")
    again, said = points_of("--peclet", "1,3", "--resume", "kept.vfc")
    assert "2 of 2 points over" in said
    assert again == first


@needs_mpi
@pytest.mark.parametrize(("axis", "sides"), [("x", "periodic"), ("z", "slip")])
def test_three_ranks_disperse_as_one_does(solid, axis, sides):
    np.save("solid.npy", solid)
    words = ("--peclet", 3, "--tol", 1e-4, "--axis", axis, "--sides", sides)
    (one,), _ = points_of(*words)
    (three,), _ = points_of(*words, launcher=("mpirun", "-np", "3"))
    assert three["dispersion_ratio"] == pytest.approx(one["dispersion_ratio"], rel=1e-3)
    assert three["breakthrough"]["concentration"] == pytest.approx(
        one["breakthrough"]["concentration"], abs=1e-3
    )
