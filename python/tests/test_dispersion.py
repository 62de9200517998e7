"""A solute in a sample's flow, against Taylor and Aris."""

import numpy as np
import pytest
import voxflow
from conftest import Run, needs_mpi

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
SLIT = np.pad(np.zeros((2, 20, 40), np.uint8), [(0, 0), (1, 1), (0, 0)], constant_values=1)
FLOW = {"pore": 0, "voxel_size": "1um", "axis": "x", "backend": "cpu", "threads": 1}


def test_a_slit_disperses_as_taylor_and_aris_found():
    found = voxflow.disperse(SLIT, peclet=[10, 50], sides="periodic", **FLOW)
    for point, peclet in zip(found.points, [10, 50], strict=True):
        assert point["dispersion_ratio"] == pytest.approx(1 + peclet**2 / 210, rel=0.03)


def test_a_high_cell_peclet_number_gets_a_warning():
    with pytest.raises(voxflow.VoxflowError) as stopped:
        voxflow.disperse(SLIT, peclet=[500], sides="periodic", max_steps=2000, **FLOW)
    assert any("Péclet" in warning for warning in stopped.value.result.warnings)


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
    return [point["dispersion_ratio"] for point in run.json["points"]]


def test_a_checkpoint_keeps_the_finished_points(solid):
    np.save("solid.npy", solid)
    first = points_of("--peclet", "1,3", "--checkpoint", "kept.vfc")
    again = Run("disperse", "solid.npy", "--pore", 0, "--peclet", "1,3", "--resume", "kept.vfc")
    assert "2 of 2 points over" in again.err
    assert points_of("--peclet", "1,3", "--resume", "kept.vfc") == first


@needs_mpi
def test_three_ranks_disperse_as_one_does(solid):
    np.save("solid.npy", solid)
    three = points_of("--peclet", 3, launcher=("mpirun", "-np", "3"))
    assert three == pytest.approx(points_of("--peclet", 3), rel=2e-3)
