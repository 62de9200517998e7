"""Flow beyond Darcy's law: `perm --reynolds`."""

import numpy as np
import pytest
import voxflow
from conftest import needs_mpi, perm

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
FLOW = {"pore": 0, "voxel_size": "0.1mm", "axis": "x", "backend": "cpu", "threads": 1}


@pytest.fixture(scope="module")
def cones():
    """A tube that narrows slowly and widens at once, so its two directions differ."""
    z, y, x = np.ogrid[-5.5:6, -5.5:6, 0:24]
    return (np.hypot(y, z) > 6 - (x + 3) % 12 / 4).astype(np.uint8)


def inertia(image, **options):
    return voxflow.permeability(image, **FLOW, **options).json["axes"]["x"]["forchheimer"]


def test_slow_flow_has_darcys_permeability_and_a_faster_one_less(cones):
    slow, fast = inertia(cones, reynolds=[0.01, 20])["points"]
    darcy = voxflow.permeability(cones, **FLOW).axes["x"].k_voxel2
    assert slow["k_apparent_voxel2"] == pytest.approx(darcy, rel=0.01)
    assert fast["k_apparent_voxel2"] < 0.95 * darcy


def test_mirror_ends_really_hold_the_mirror_image(cones):
    doubled = np.concatenate([cones, cones[..., ::-1]], axis=2)
    beta = inertia(cones, reynolds=[20])["beta_per_m"]
    assert inertia(doubled, reynolds=[20], ends="periodic")["beta_per_m"] == pytest.approx(
        beta, rel=0.01
    )


def test_beta_does_not_depend_on_the_time_step(cones):
    usual = inertia(cones, reynolds=[20])
    halved = inertia(
        cones, reynolds=[20], lattice_viscosity=usual["points"][0]["lattice_viscosity"] / 2
    )
    assert halved["beta_per_m"] == pytest.approx(usual["beta_per_m"], rel=0.03)


@needs_mpi
def test_three_ranks_find_the_same_beta(cones):
    np.save("cones.npy", cones)
    words = ["cones.npy", "--pore", 0, "--voxel", "0.1mm", "--axis", "x", "--reynolds", 20]
    three = perm(*words, launcher=("mpirun", "-np", "3")).json["axes"]["x"]["forchheimer"]
    assert three["beta_per_m"] == pytest.approx(
        inertia(cones, reynolds=[20])["beta_per_m"], rel=0.01
    )
