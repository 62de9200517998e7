"""The shape of a pore space, against brute force and smooth bodies."""

from pathlib import Path

import brute_force
import media
import numpy as np
import pandas as pd
import pytest
import voxflow
from conftest import Run

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
Z, Y, X = np.indices((48, 48, 48), sparse=True)
RADIUS = np.sqrt((X - 23.3) ** 2 + (Y - 23.6) ** 2 + (Z - 24.1) ** 2)


@pytest.mark.parametrize("seed", range(18))
def test_random_images_agree_with_brute_force(seed):
    pores = media.random_pores(seed)
    found, wanted = voxflow.pores(pores, True, threads=1 + seed % 3), brute_force.thickness(pores)
    assert np.array_equal(np.rint(found.radius**2), np.where(pores, wanted, np.nan), equal_nan=True)
    squares, counts = np.unique(wanted[pores], return_counts=True)
    assert [size["radius_voxels"] ** 2 for size in found.sizes] == pytest.approx(squares)
    assert [size["share"] for size in found.sizes] == pytest.approx(counts / pores.sum())
    median = np.sort(wanted[pores])[(pores.sum() - 1) // 2]
    assert found.median_radius_voxels**2 == pytest.approx(median)
    assert found.euler == brute_force.euler(pores, False)
    assert found.euler_by_corners == brute_force.euler(pores, True)
    d2, connected = brute_force.distances(pores), np.zeros_like(pores)
    assert set(found.axes) == {name for name, n in zip("zyx", pores.shape, strict=True) if n > 1}
    for name, along in found.axes.items():
        axis = "zyx".index(name)
        first, last = (brute_force.face(pores.shape, axis, end) for end in (0, -1))
        passing = (
            r2 for r2 in np.unique(d2[pores]) if brute_force.joined(d2 >= r2, first)[last].any()
        )
        assert along["critical_radius_voxels"] ** 2 == pytest.approx(max(passing, default=0))
        path = brute_force.joined(pores, first) & brute_force.joined(pores, last)
        assert along["connected_porosity"] == pytest.approx(path.mean())
        assert along["profile"] == pytest.approx(np.moveaxis(pores, axis, 0).mean(axis=(1, 2)))
        connected |= path
    closed = pores & ~brute_force.joined(pores, brute_force.all_faces(pores.shape))
    assert found.connected_porosity == pytest.approx(connected.mean())
    assert found.isolated_porosity == pytest.approx((pores & ~connected).mean())
    assert found.closed_porosity == pytest.approx(closed.mean())


def test_balls_reach_across_tiles_and_batches():
    """Permuting the axes changes how the work is cut, and must not change the sizes."""
    pores = np.tile(media.waves((330, 30, 24), wavelength=45) < 0.5, 30)
    long, deep = voxflow.pores(pores, True), voxflow.pores(pores.T, True)
    assert np.array_equal(long.radius, deep.radius.T, equal_nan=True)
    assert long.surface_voxel2 == pytest.approx(deep.surface_voxel2)


@pytest.mark.parametrize(("radius", "low", "high"), [(20, 0.99, 1.01), (10, 0.98, 1), (5, 0.96, 1)])
def test_a_spheres_area(radius, low, high):
    for pores in (radius > RADIUS, ~(radius > RADIUS)):
        assert low < voxflow.pores(pores, True).surface_voxel2 / (4 * np.pi * radius**2) < high


@pytest.mark.parametrize("slopes", [(0, 0), (0, 1), (1, 1), (0, 1 / 8), (0.13, 0.08), (0.37, 0.71)])
def test_a_tilted_planes_area(slopes):
    z, y, x = np.indices((150, 64, 64), sparse=True)
    pores = z < 10.3 + slopes[0] * x + slopes[1] * y
    wanted = 64 * 64 * np.linalg.norm([1, *slopes])
    for image in (pores, pores.T):
        found = voxflow.pores(image, True, fields=False)
        assert found.surface_voxel2 == pytest.approx(wanted, rel=0.012)


def test_euler_numbers_of_a_ball_a_torus_and_a_shell():
    torus = np.hypot(np.hypot(X - 24, Y - 24) - 14, Z - 24) < 5
    for pores, wanted in ((RADIUS < 20, 1), (torus, 0), (abs(RADIUS - 15) < 4, 2)):
        found = voxflow.pores(pores, True)
        assert (found.euler, found.euler_by_corners) == (wanted, wanted)


@pytest.mark.parametrize("resample", [None, 2])
def test_each_pair_of_labels_has_its_area(resample):
    image = np.select([RADIUS < 12, RADIUS < 20], [7, 3], 200)
    found = voxflow.pores(image, 3, "2um", resample=resample)
    areas = {tuple(contact["values"]): contact["area_voxel2"] for contact in found.contacts}
    wanted = {(3, 7): 4 * np.pi * 12**2, (3, 200): 4 * np.pi * 20**2, (7, 200): 0}
    assert areas == pytest.approx(wanted, rel=0.02)
    assert found.surface_m2 == pytest.approx(4e-12 * sum(wanted.values()), rel=0.02)
    assert found.specific_surface_per_m == pytest.approx(found.surface_m2 / 96e-6**3)
    assert found.median_radius_voxels == pytest.approx(4, abs=0.5)


def test_contacts_follow_long_voxels_and_the_crop():
    image = np.select([RADIUS < 12, RADIUS < 20], [7, 3], 200)[::2]
    image[:, :, 47] = 9
    found = voxflow.pores(image, 3, ("1um", "1um", "2um"), crop=[(0, 47), (0, 48), (0, 24)])
    wanted = [4 * np.pi * 12**2, 4 * np.pi * 20**2, 0]
    assert [contact["area_voxel2"] for contact in found.contacts] == pytest.approx(wanted, rel=0.02)


def test_the_outside_has_no_surface_and_no_volume():
    image = np.where(np.hypot(X - 23.5, Y - 23.5) < 10 + 0 * Z, 0, 1)
    found = voxflow.pores(image, 1, cylinder="z")
    assert found.surface_voxel2 == pytest.approx(2 * np.pi * 10 * 48, rel=0.02)
    assert found.contacts[0]["area_voxel2"] == pytest.approx(found.surface_voxel2)
    assert list(found.axes) == ["z"]
    assert found.axes["z"]["profile"] == pytest.approx([1 - (10 / 24) ** 2] * 48, rel=0.01)


def test_the_folder_has_the_tables_and_the_map():
    np.save("a.npy", media.mask((30, 24, 20)))
    printed = Run("pores", "a.npy", "--pore", 0, "--out", "o", "--json").json
    found = voxflow.pores("a.npy", 0)
    assert printed["sizes"] == found.sizes
    assert np.array_equal(np.load("o/radius.npy"), found.radius, equal_nan=True)
    assert pd.read_csv("o/sizes.csv").share.sum() == pytest.approx(1)
    profiles = pd.read_csv("o/profiles.csv")
    assert list(profiles[profiles.axis == "y"].porosity) == pytest.approx(
        found.axes["y"]["profile"]
    )
    assert f"Euler number {found.euler} " in Run("pores", "a.npy", "--pore", 0).out
    Run("conduct", "a.npy", "--pore", 0, "--axis", "x", "--backend", "cpu", "--out", "o")
    assert not [*Path("o").glob("radius*"), *Path("o").glob("*.csv"), *Path("o").glob("pores*")]


def test_noise_is_warned_of_and_no_solid_refused(solid):
    assert any("under two voxels" in text for text in voxflow.pores(solid, 0).warnings)
    with pytest.raises(voxflow.InputError, match="all pore"):
        voxflow.pores(solid, [0, 1])
    with pytest.raises(voxflow.InputError, match="all solid"):
        voxflow.pores(solid, 0, crop=[(8, 11), (3, 6), (2, 3)])
