"""Drainage, imbibition and relative permeability, against brute force, tubes and references."""

import re
import shutil
from pathlib import Path

import brute_force
import media
import numpy as np
import pandas as pd
import pytest
import voxflow
from conftest import Run, data_path, needs_data, needs_mpi, reference_rows
from decks import swof_tables

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
CPU = {"backend": "cpu", "threads": 2, "tune": False}


def solved(states):
    return [state for state in states if state["krw"] is not None]


def assert_same_states(found, states, wanted, pores):
    assert [state["radius2"] for state in states] == [r2 for r2, _ in wanted]
    for state, (_, invaded) in zip(states, wanted, strict=True):
        assert np.array_equal(found.fluids(state), pores.astype(int) + invaded)
        assert state["sw"] == pytest.approx(1 - invaded.sum() / pores.sum())


@pytest.mark.parametrize("trapping", [True, False])
@pytest.mark.parametrize("seed", range(18))
def test_random_images_agree_with_brute_force(seed, trapping):
    pores = media.random_pores(seed)
    axes = [axis for axis in range(3) if pores.shape[axis] > 1]
    axis = axes[seed // 6 % len(axes)]
    inlet, outlet = (brute_force.face(pores.shape, axis, end) for end in (0, -1))
    found = voxflow.drain(pores, True, axis="zyx"[axis], trapping=trapping, threads=1 + seed % 3)
    drained = list(brute_force.drainage(pores, inlet, outlet if trapping else None))
    assert_same_states(found, found.drainage, drained, pores)
    imbibed = list(
        brute_force.imbibition(pores, drained[-1][1], outlet, inlet if trapping else None)
    )
    assert_same_states(found, found.imbibition, imbibed, pores)
    residuals = (found.drainage[-1]["sw"], pytest.approx(imbibed[-1][1].sum() / pores.sum()))
    is_blocked = trapping and found.critical_radius_voxels == 0
    expected = (None, None) if is_blocked else residuals
    assert (found.residual_wetting, found.residual_non_wetting) == expected
    injected = brute_force.drainage(pores, brute_force.all_faces(pores.shape))
    wanted = [invaded.sum() / pores.sum() for _, invaded in injected]
    assert [state["saturation"] for state in found.mercury] == pytest.approx(wanted)


def test_a_bundle_of_tubes_drains_one_tube_at_a_time():
    radii = np.array([20, 16, 12, 8])
    found = voxflow.drain(
        media.tubes(radii, 8), True, "2um", tension="50mN/m", angle=60, relperm=True, **CPU
    )
    states = solved(found.drainage)
    left, flow = (1 - np.cumsum(radii**n) / np.sum(radii**n) for n in (2, 4))
    assert [state["pc_Pa"] for state in states] == pytest.approx(0.05 / (2e-6 * radii), rel=0.01)
    assert [state["sw"] for state in states] == pytest.approx(left, abs=0.005)
    assert [state["krw"] for state in states] == pytest.approx(flow, rel=0.07)
    assert [state["krn"] for state in states] == pytest.approx(1 - flow, rel=0.02)
    assert found.archie["exponent"] == pytest.approx(1, rel=1e-3)
    assert not any(state["doubts"] for state in states)
    assert (found.residual_wetting, found.residual_non_wetting, found.warnings) == (0, 0, ())
    mercury = found.mercury[0]
    assert mercury["pc_Pa"] == pytest.approx(2 * 0.485 * np.cos(np.radians(40)) / 40e-6)


def test_the_exponents_are_least_squares_fits():
    found = voxflow.drain(media.mask((40, 40, 40), wavelength=20), 0, relperm=True, **CPU)
    states = pd.DataFrame(solved(found.drainage)).astype({"resistivity_index": float})
    mobile = (states.sw - found.residual_wetting) / (1 - found.residual_wetting)
    for key, base, value in (
        ("corey_wetting", mobile, states.krw),
        ("corey_non_wetting", 1 - mobile, states.krn / found.krn_end),
        ("archie", states.sw, 1 / states.resistivity_index),
    ):
        used = (base > 0) & (base < 1) & (value > 0)
        x, y = np.log(base[used]), np.log(value[used])
        assert found.json[key]["points"] == used.sum() > 1
        assert found.json[key]["exponent"] == pytest.approx(x @ y / (x @ x))
    assert solved(found.imbibition)
    assert len(solved(found.drainage + found.imbibition)) <= 10
    state = solved(found.drainage)[1]
    alone = voxflow.permeability(found.fluids(state), 1, axis="x", fields=False, **CPU).axes["x"]
    assert state["krw"] == pytest.approx(alone.k_voxel2 / found.k_voxel2, rel=3e-3)


def test_thin_fluids_and_coarse_steps_are_marked():
    narrowing = media.tubes([6, 6], 24)
    narrowing[:, :, 12:] &= np.pad(media.tubes([3], 12), [(3, 3), (3, 18), (0, 0)])
    found = voxflow.drain(narrowing, True, relperm=True, trapping=False, **CPU)
    assert "uneven" in solved(found.drainage)[0]["doubts"]
    assert "uneven" not in solved(found.drainage)[-1]["doubts"]
    assert any("much drier than the outlet's" in text for text in found.warnings)
    thin = voxflow.drain(
        np.pad(np.ones((2, 9, 9), bool), [(1, 1), (0, 0), (0, 0)]), True, relperm=True, **CPU
    )
    assert thin.drainage[0]["doubts"] == ["grid", "thin_non_wetting"]
    assert any("`resample=6` gives more" in text for text in thin.warnings)


def test_resampling_keeps_the_voxels_as_the_unit():
    tubes = media.tubes([6, 9], 8)
    plain, finer = (voxflow.drain(tubes, True, "1um", resample=f) for f in (1, 2))
    assert finer.breakthrough_pc_Pa == pytest.approx(plain.breakthrough_pc_Pa, rel=0.07)
    assert len(finer.drainage) > 2 * len(plain.drainage)
    state = finer.drainage[3]
    assert (finer.fluids(state) == 2).sum() == state["invaded_cells"] > 0


@pytest.mark.parametrize("trapping", ["on", "off"])
def test_opm_accepts_the_swof_table(trapping):
    image = media.mask((36, 30, 30), wavelength=18)
    found = voxflow.drain(image, 0, "5um", relperm=True, trapping=trapping, out="o", **CPU)
    tables = swof_tables("o/swof.inc")
    for state in solved(found.drainage):
        read = [tables.evaluate("SWOF", 0, key, state["sw"]) for key in ("KRW", "KROW", "PCOW")]
        assert read == pytest.approx([state[key] for key in ("krw", "krn", "pc_Pa")], 1e-4, 1e-6)
    assert tables.evaluate("SWOF", 0, "KRW", 0) == tables.evaluate("SWOF", 0, "KROW", 1) == 0
    table = pd.read_csv("o/drainage.csv")
    assert list(table.sw) == pytest.approx([state["sw"] for state in found.drainage])
    assert table.krw.count() == len(solved(found.drainage))
    for name, wanted in found.maps.items():
        assert np.array_equal(np.load(f"o/{name}.npy"), wanted, equal_nan=True)


def test_a_sealed_sample_is_a_result():
    image = media.mask((24, 20, 18))
    image[:, :, 15] = 1
    found = voxflow.drain(image, 0, relperm=True, out="o", **CPU)
    assert (found.residual_wetting, found.critical_radius_voxels, found.k_voxel2) == (None, 0, None)
    assert any("no connected path along x" in text for text in found.warnings)
    assert not Path("o/swof.inc").exists()
    assert 0 < voxflow.drain(image, 0, trapping=False).residual_wetting < 1


@needs_mpi
def test_ranks_give_the_same_states():
    np.save("a.npy", media.mask((30, 24, 27), wavelength=16))
    words = (
        "drain",
        "a.npy",
        "--pore",
        0,
        "--axis",
        "z",
        "--relperm",
        "--json",
        "--backend",
        "cpu",
    )
    one = Run(*words, "--out", "one").json
    three = Run(*words, "--out", "three", launcher=["mpirun", "-n", "3"]).json
    assert three["ranks"] == 3
    for process in ("drainage", "imbibition"):
        pd.testing.assert_frame_equal(
            *(pd.DataFrame(run[process]) for run in (one, three)), rtol=3e-3
        )
        assert Path(f"one/{process}.npy").read_bytes() == Path(f"three/{process}.npy").read_bytes()


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--angle 140", "through the wetting fluid"),
        ("--angle -1", "through the wetting fluid"),
        ("--tension 30", "has no unit"),
        ("--tension 30N/m", "no two fluids"),
        ("--axis all", "x|y|z"),
        ("--axis z --crop 0:19,0:10,0:1", "one voxel long"),
        ("--cylinder z --axis x", "--axis z"),
        ("--trapping yes", "on"),
    ],
)
def test_refusals_name_the_cause(solid, flags, reason):
    np.save("a.npy", solid)
    run = Run("drain", "a.npy", "--pore", 0, *flags.split())
    assert (run.status, run.out) == (2, "")
    assert reason in run.err


@needs_data
def test_berea_matches_its_references():
    shutil.unpack_archive(data_path("images", "berea.zip"))
    found = voxflow.drain("berea.tif", 0, crop=[(0, 128)] * 3, trapping=False, relperm=True, **CPU)
    states = {state["radius2"]: state for state in found.drainage}
    rows = reference_rows("berea128_drainage.csv")
    invaded = {r2: state["invaded_cells"] for r2, state in states.items() if state["sw"] < 1}
    assert invaded == {int(row["radius2"]): int(row["invaded_voxels"]) for row in rows}
    through = max(int(row["radius2"]) for row in rows if row["breakthrough"] == "1")
    assert found.critical_radius_voxels**2 == pytest.approx(through)
    for row in reference_rows("berea128_relperm.csv"):
        wanted = {key: float(value) for key, value in row.items() if value}
        state = states[wanted["radius2"]]
        assert {key: state[key] for key in row if state[key] is not None} == pytest.approx(
            wanted, rel=2e-3
        )
        assert ("films" in state["doubts"]) == (state["sw"] < 0.6)


def test_a_blocked_axis_has_no_residual_saturations():
    solid = np.zeros((12, 12, 12), np.uint8)
    solid[:, :, 6] = 1
    np.save("a.npy", solid)
    found = Run("drain", "a.npy", "--pore", 0, "--axis", "x", "--json", "--out", "o").json
    assert (found["residual_wetting"], found["residual_non_wetting"]) == (None, None)
    assert not re.search(r"\bnan\b", Path("o/report.html").read_text())
    assert "nothing drains" in Run("drain", "a.npy", "--pore", 0, "--axis", "x").out
    assert "over half as wide as the sample" in Run("pores", "a.npy", "--pore", 0).err
