"""The protocols of a flood, in slits whose answers are known. tests/models has the scheme's own."""

import math
import re
from pathlib import Path

import media
import numpy as np
import pandas as pd
import pytest
import voxflow
from conftest import Run, needs_mpi
from decks import swof_tables

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
CPU = {"backend": "cpu", "threads": 1, "tune": False}
WIDTH, LENGTH, TENSION, VOXEL = 12, 48, 0.02, 3e-6


def slit(length=LENGTH):
    return np.pad(np.zeros((WIDTH, length), np.uint8), ((2, 2), (0, 0)), constant_values=1)


def flood(image, **options):
    return voxflow.flood(image, 0, VOXEL, tension=TENSION, **CPU, **options)


def entry_pressure(degrees):
    return 2 * TENSION * math.cos(math.radians(degrees)) / (WIDTH * VOXEL)


def test_a_slit_empties_at_its_entry_pressure():
    pressures = [0.9 * entry_pressure(45), 1.25 * entry_pressure(45)]
    found = flood(slit(24), angle=45, pressures=pressures, out="o")
    below, above = found.points
    assert (below["sw"] > 0.8, above["sw"] < 0.15) == (True, True)
    assert [point["pc_Pa"] for point in found.points] == pytest.approx(pressures)
    assert all(point["converged"] and point["mass_error"] < 1e-5 for point in found.points)
    assert np.array_equal(np.isnan(found.non_wetting[0]), slit(24) == 1)
    assert 1 - np.nanmean(found.non_wetting) == pytest.approx(above["sw"], abs=1e-3)
    assert list(pd.read_csv("o/points.csv").sw) == pytest.approx([below["sw"], above["sw"]])
    assert Path("o/points/fluids_00002.vti").exists()
    # The quasi-static curve starts at the entry pressure, so it is drawn between the two points.
    report = Path("o/report.html").read_text()
    high, low = sorted(map(int, re.findall(r"cy='(\d+)'[^>]*><title>", report)))
    curve = re.search(r"<polyline [^>]*points='([^']*)'", report)[1]
    assert high < max(map(float, re.findall(r",(\S+)", curve))) < low


def test_a_slit_drains_again_after_a_negative_pressure():
    high = 1.5 * entry_pressure(45)
    found = flood(slit(16), angle=45, pressures=[high, -high, "0", high])
    assert [round(point["sw"]) for point in found.points] == [0, 1, 1, 0]
    assert any("floods the inlet's reservoir" in text for text in found.warnings)


def test_over_90_degrees_the_default_pressures_drive_the_other_fluid_out():
    points = flood(slit(16), angle=135).points
    assert (points[0]["sw"] < 0.2, points[1]["sw"] < 0.2, points[-1]["sw"] > 0.9) == (True,) * 3


def test_the_fluids_names_do_not_change_a_steady_point():
    image = np.vstack([slit(12), slit(12)[[0, 1, *range(8, 16)]]])
    options = {"protocol": "steady", "ca": 0.003}
    (a,) = flood(image, angle=30, saturations=[1 / 3], **options).points
    (b,) = flood(image, angle=150, saturations=[2 / 3], **options).points
    assert (a["krw"], a["krn"]) == pytest.approx((b["krn"], b["krw"]), abs=0.01)
    assert a["krn"] > 5 * a["krw"]


def test_closed_pores_count_in_the_saturation_and_not_in_the_pressure():
    closed = np.vstack([slit(24), np.pad(slit(22), ((0, 0), (1, 1)), constant_values=1)])
    share = 24 / 46
    options = {"protocol": "steady", "ca": 0.01, "angle": 45}
    (alone,) = flood(slit(24), saturations=[0.5], **options).points
    found = flood(closed, saturations=[1 - share / 2, 0.1], **options)
    assert found.points[0]["pc_Pa"] == pytest.approx(alone["pc_Pa"], rel=0.05)
    assert found.points[0]["krn"] == pytest.approx(alone["krn"], abs=0.02)
    assert found.points[1]["sw"] == pytest.approx(1 - share, abs=1e-3)
    assert any("cannot reach enough of the pores for Sw = 0.1" in text for text in found.warnings)


def test_a_table_for_a_simulator_says_what_it_has_changed():
    options = {"protocol": "steady", "ca": 0.01, "viscosities": ["1cP", "20cP"], "angle": 20}
    found = flood(slit(24), saturations=[0.5], out="o", **options)
    assert any("kr is above 1" in text for text in found.warnings)
    assert f"krow was {found.points[0]['krn']:.6g}" in Path("o/swof.inc").read_text()


def test_a_path_through_a_periodic_side_does_not_trap():
    image = np.ones((24, 30), np.uint8)
    image[2:12] = image[:2, 15:25] = image[16:, 15:25] = 0
    options = {"protocol": "displace", "ca": 0.02, "angle": 90, "pore_volumes": 0.1}
    options["inject"] = "non-wetting"
    assert flood(image, sides="periodic", **options).trapped == 0
    assert flood(image, **options).trapped == pytest.approx(80 / 400, abs=0.01)


def test_side_walls_narrow_the_throats():
    with pytest.raises(voxflow.VoxflowError, match="did not settle") as caught:
        flood(np.stack([slit(16)] * 4), max_steps=100)
    assert any("about 4 cells wide" in text for text in caught.value.result.warnings)


def test_a_resumed_flood_takes_no_pictures_of_another_and_no_other_sample():
    options = {"pressures": ["100Pa", "200Pa"], "tol": 0.5}
    flood(slit(16), checkpoint="c", **options)
    flood(slit(20), out="o", **options)
    flood(slit(16), resume="c", out="o", **options)
    assert [path.name for path in Path("o/points").glob("*.png")] == ["fluids_00002.png"]
    image = slit(16)
    image[0] = 2
    with pytest.raises(voxflow.InputError, match="another part of the image"):
        flood(image, resume="c", outside=2, **options)


def test_each_solid_has_its_own_angle():
    image = np.vstack([slit(24), 2 * slit(24)])
    found = flood(image, angle=30, angles={2: 150}, pressures=[0.2 * entry_pressure(30)])
    water_wet, oil_wet = map(np.nanmean, np.split(found.non_wetting[0], 2))
    assert (water_wet < 0.1, oil_wet > 0.8) == (True, True)


def test_slugs_in_a_slit_share_its_flow_and_opm_reads_their_table():
    found = flood(slit(), protocol="steady", angle=90, ca=0.01, saturations=[0.3, 0.7], out="o")
    assert found.k_voxel2 == pytest.approx(WIDTH**3 / 12 / (WIDTH + 4), rel=0.01)
    tables = swof_tables("o/swof.inc")
    for point, saturation in zip(found.points, [0.3, 0.7], strict=True):
        total = point["krw"] + point["krn"]
        assert point["sw"] == pytest.approx(saturation, abs=0.005)
        assert point["krw"] / total == pytest.approx(saturation, abs=0.01)
        assert 0.6 < total < 1
        assert point["ca"] == pytest.approx(0.01, rel=0.15)
        assert max(point["krw_error"], point["krn_error"]) <= 0.02
        assert tables.evaluate("SWOF", 0, "KRW", point["sw"]) == pytest.approx(point["krw"], 1e-3)


@pytest.mark.parametrize(("inject", "sign"), [("wetting", -1), ("non-wetting", 1)])
def test_a_displacement_has_the_rate_and_the_pressure_in_physical_units(inject, sign):
    ca, viscosity, porosity = 2e-3, 4e-3, WIDTH / (WIDTH + 4)
    options = {"protocol": "displace", "angle": 60, "viscosities": [viscosity] * 2, "ca": ca}
    found = flood(slit(), inject=inject, pore_volumes=1.5, sides="periodic", **options)
    middle, last = found.points[19], found.points[-1]
    speed = ca * TENSION / viscosity / porosity
    assert last["pore_volumes"] == pytest.approx(1.5)
    assert last["time_s"] == pytest.approx(1.5 * LENGTH * VOXEL / speed)
    assert middle["recovery"] == pytest.approx(middle["pore_volumes"], abs=0.03)
    viscous = 12 * viscosity * speed * LENGTH * VOXEL / (WIDTH * VOXEL) ** 2
    wanted = pytest.approx(viscous + sign * entry_pressure(60), abs=0.2 * entry_pressure(60))
    assert middle["pressure_drop_Pa"] == wanted
    assert found.breakthrough_pore_volumes == pytest.approx(1, abs=0.1)
    assert found.trapped < 0.02


def test_the_injected_fluid_does_not_come_round_to_the_outlet():
    options = {"inject": "non-wetting", "pore_volumes": 0.3, "sides": "periodic", "ca": 0.01}
    found = flood(slit(), protocol="displace", angle=60, **options)
    assert found.breakthrough_pore_volumes is None
    assert np.nanmax(found.non_wetting[..., LENGTH * 2 // 3 :]) < 1e-4


def test_a_dead_end_traps_its_fluid():
    image = np.pad(slit(), ((14, 0), (0, 0)), constant_values=1)
    image[2:12, 16:30] = image[12:16, 20:26] = 0
    found = flood(image, protocol="displace", angle=90, ca=0.01)
    assert found.trapped == pytest.approx((image[:16] == 0).sum() / (image == 0).sum(), abs=0.04)


ROCK = "a.npy --pore 0 --voxel 2um --axis z --angle 40 --json --backend cpu"
PROTOCOLS = [
    "--pressures 3kPa,9kPa --max-steps 300",
    "--protocol steady --saturations 0.4,0.6 --ca 0.01 --max-steps 300",
    "--protocol displace --ca 0.01 --pore-volumes 0.5",
]


@needs_mpi
@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_ranks_give_the_same_points(protocol):
    image = media.mask((8, 9, 16), wavelength=12)
    image[:, 2:7, 2:6] = 0
    np.save("a.npy", image)
    words = f"flood {ROCK} {protocol}".split()
    one, three = Run(*words).json, Run(*words, "--out", "o", launcher=["mpirun", "-n", "3"]).json
    assert three["ranks"] == 3
    frames = (pd.DataFrame(run["points"]) for run in (one, three))
    pd.testing.assert_frame_equal(*frames, rtol=1e-3, atol=1e-5)


@pytest.mark.parametrize(
    "options",
    [
        {"pressures": ["1kPa", "9kPa"], "tol": 0.2},
        {"protocol": "steady", "saturations": [0.4, 0.6], "ca": 0.05, "tol": 0.2},
        {"protocol": "displace", "ca": 0.003, "pore_volumes": 1},
    ],
)
def test_an_interrupted_flood_resumes_to_the_same_points(options):
    def stop(text):
        if re.match(r"point 2 of 2: step [1-9]|point 9 of 50", text):
            raise KeyboardInterrupt

    image = slit(24)
    options |= {"angle": 60, "checkpoint": "c"}
    whole = flood(image, **options)
    assert flood(image, resume="c", **options).points == whole.points
    Path("c").unlink()
    with pytest.raises(KeyboardInterrupt):
        flood(image, progress=stop, out="o", **options)
    with pytest.raises(voxflow.InputError, match=r"another case.*sides"):
        flood(image, resume="c", sides="periodic", **options)
    resumed = flood(image, resume="c", out="o", **options)
    assert np.array_equal(resumed.non_wetting, whole.non_wetting, equal_nan=True)
    pd.testing.assert_frame_equal(
        pd.DataFrame(resumed.points), pd.DataFrame(whole.points), rtol=0, atol=1e-7
    )
    assert Path("o/report.html").read_text().count("<figure") == len(whole.points)


def test_a_divergence_names_its_place_and_keeps_the_points():
    image = np.zeros((24, 24, 10), np.uint8)
    image[:, :, 6] = 1
    image[5, 17, 6] = 0
    with pytest.raises(voxflow.VoxflowError, match=r"diverged near voxel .* lower `ca`") as caught:
        flood(image, protocol="displace", angle=90, ca=0.1, pore_volumes=5)
    place = re.search(r"\((\d+), (\d+), (\d+)\)", str(caught.value)).groups()
    assert math.dist(map(int, place), (6, 17, 5)) < 3
    points, warnings = caught.value.result.points, caught.value.result.warnings
    assert 0 < len(points) < 50
    assert f"the flood failed after {len(points)} of its 50 points" in warnings


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({"resample": 0.5}, "`resample=1` would do"),
        ({"protocol": "steady", "ca": 1e-5}, "spurious currents"),
        ({"protocol": "steady", "viscosities": ["10cP", "1cP"]}, "sounder from 0.001"),
        ({"pressures": ["1bar"]}, "menisci are under 2 cells"),
    ],
)
def test_what_the_lattice_cannot_resolve_is_warned_of(options, warning):
    with pytest.raises(voxflow.VoxflowError, match="did not settle") as caught:
        flood(slit(), max_steps=100, **options)
    assert any(warning in text for text in caught.value.result.warnings)
    assert not any(point["converged"] for point in caught.value.result.points)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "give --voxel"),
        ("--voxel 1um --viscosities 1cP,51cP", "the limit is 50"),
        ("--voxel 1um --viscosities 1cP", "takes two"),
        ("--voxel 1um --pressures 1000", "has no unit"),
        ("--voxel 1um --protocol steady --saturations 30,50", "0.3 for 30%"),
        ("--voxel 1um --protocol steady --pressures 1kPa", "--pressures is of no use"),
        ("--voxel 1um --protocol displace --saturations 1", "something to displace"),
        ("--voxel 1um --protocol displace --saturations 0.999", "nothing to displace"),
        ("--voxel 1um --protocol displace --max-steps 10", "--max-steps is of no use"),
        ("--voxel 1um --protocol displace --ca 2e-12", "raise --ca"),
        ("--voxel 1um --angle 181", "0 to 180"),
        ("--voxel 1um --angle-of 0=30", "which is pore"),
        ("--voxel 1um --angle-of 7=30", "7"),
        ("--voxel 1um --axis y", "no connected path along y"),
        ("--voxel 1um --precision f16", "use f32 or f64"),
    ],
)
def test_bad_input_is_refused_with_its_cause(words, message):
    np.save("a.npy", slit())
    run = Run("flood", "a.npy", "--pore", 0, *words.split())
    assert (run.status, run.out) == (2, "")
    assert message in run.err
