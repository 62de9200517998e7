"""The folder of --out, read by the programs that it is for; and the studies of many samples."""

import csv
import json
import shutil
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import numpy as np
import pytest
from conftest import Run, perm, refusal
from PIL import Image
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLImageDataReader


def read_vtk(path):
    reader = vtkXMLImageDataReader()
    reader.SetFileName(path)
    reader.Update()
    image = reader.GetOutput()
    shape = [points - 1 for points in reversed(image.GetDimensions())]
    cells = image.GetCellData()
    velocity, pressure, phase = (
        vtk_to_numpy(cells.GetArray(name)) for name in ("velocity", "pressure", "phase")
    )
    return image, velocity.reshape(*shape, 3), pressure.reshape(shape), phase.reshape(shape)


@pytest.mark.parametrize(
    "words", ["", "--refine 2 --precision f64", "--ends periodic --sides periodic", "--crop 2:,:,:"]
)
def test_the_flux_in_the_vtk_file_gives_k(words, solid):
    np.save("a.npy", solid)
    fluid = ["--voxel", "5um", "--viscosity", "2cP", "--gradient", "3bar/m"]
    result = perm("a.npy", "--pore", 0, *fluid, "--out", "o", *words.split()).json
    assert json.loads(Path("o/result.json").read_text()) == result
    for i, axis in enumerate("xyz"):
        image, velocity, pressure, phase = read_vtk(f"o/flow_{axis}.vti")
        assert image.GetSpacing() == pytest.approx([5e-6 / result["refine"]] * 3)
        assert image.GetOrigin() == pytest.approx([5e-6 * result["crop"][0][0], 0, 0])
        k = velocity[..., i].mean(dtype=float) * 2e-3 / 3e5
        assert k == pytest.approx(result["axes"][axis]["k_m2"], rel=2e-3, abs=0)
        assert np.array_equal(np.isnan(pressure), phase != 1)
        assert (phase == 2).sum() >= result["refine"] ** 3
        assert (phase != 0).mean() == pytest.approx(result["porosity"])
        assert np.array_equal(np.load(f"o/velocity_{axis}.npy"), velocity)
        assert np.array_equal(np.load(f"o/pressure_{axis}.npy"), pressure, equal_nan=True)


def test_a_slit_has_poiseuilles_velocity_and_a_linear_pressure():
    slit = np.ones((16, 8), np.uint8)
    slit[3:13] = 0
    np.save("slit.npy", slit)
    perm("slit.npy", "--pore", 0, "--voxel", "1mm", "--axis", "x", "--tol", 1e-4, "--out", "o")
    _, velocity, pressure, _ = read_vtk("o/flow_x.vti")
    y = (np.arange(10) + 0.5) * 1e-3
    assert velocity[0, 3:13, 2, 0] == pytest.approx(1e3 / 2e-3 * y * (0.01 - y), rel=1e-3)
    assert pressure[0, 5] == pytest.approx(np.arange(7.5, 0, -1), abs=1e-3)
    assert sorted(path.name for path in Path("o").glob("*.png")) == [
        "pressure_x_xy.png",
        "speed_x_xy.png",
    ]
    assert Image.open("o/speed_x_xy.png").size == (400, 800 + 92)  # The legend is beneath it.


@pytest.mark.skipif(not shutil.which("mpirun"), reason="needs MPI")
@pytest.mark.parametrize("ranks", [3, 8])
def test_ranks_write_the_same_fields(ranks, solid):
    np.save("a.npy", np.asfortranarray(solid))
    words = [
        "a.npy",
        "--pore",
        0,
        "--axis",
        "y",
        "--solver",
        "plain",
        "--precision",
        "f64",
        "--refine",
        2,
    ]
    perm(*words, "--out", "one")
    assert (
        perm(*words, "--out", "many", launcher=["mpirun", "-n", str(ranks)]).json["ranks"] == ranks
    )
    for one, many in zip(
        read_vtk("one/flow_y.vti")[1:], read_vtk("many/flow_y.vti")[1:], strict=True
    ):
        np.testing.assert_allclose(many, one, rtol=1e-6, atol=1e-9)
    assert np.array_equal(np.load("many/velocity_y.npy"), read_vtk("many/flow_y.vti")[1])
    assert Path("one/speed_y_yz.png").read_bytes() == Path("many/speed_y_yz.png").read_bytes()


def test_a_resumed_study_keeps_the_fields_that_it_has(solid):
    np.save("a.npy", solid)
    words = ["a.npy", "--pore", 0, "--checkpoint", "c", "--out", "o"]
    perm(*words, "--axis", "x")
    assert "x: already done" in perm(*words, "--resume", "c").err
    assert Path("o/report.html").read_text().count("<img") == 3 * 7
    other = [*words, "--resume", "c", "--voxel", "1um", "--axis", "x"]
    assert "already done" not in perm(*other, "--no-fields").err
    assert "already done" not in perm(*other).err


def test_a_bad_folder_is_found_first_and_a_full_disk_loses_no_result(solid):
    np.save("a.npy", solid)
    message = refusal("a.npy", "--pore", 0, "--out", "a.npy/o")
    assert "cannot write a.npy/o" in message
    assert "solving" not in message
    perm("a.npy", "--pore", 0, "--axis", "x", "--out", "o")
    run = perm(
        "a.npy", "--pore", 0, "--axis", "x", "--out", "o", launcher=["prlimit", "--fsize=9000"]
    )
    assert (run.status, run.json["axes"]["x"]["converged"]) == (4, True)
    assert not Path("o/flow_x.vti").exists()
    assert not list(Path("o").glob("*.part"))


NAMES = ['=1+1,"x".npy', "<img src=x onerror=alert(1)>&.npy"]


def test_many_images_lose_nothing_to_a_bad_one_and_names_stay_text(solid):
    np.save(NAMES[0], solid)
    np.save(NAMES[1], solid[:, :, :9])
    Path("bad.npy").write_text("not an array at all")
    run = perm(NAMES[0], "bad.npy", NAMES[1], "--pore", 0, "--out", "o", "--no-fields")
    assert (run.status, run.json["failed"], run.err.count("solving on")) == (2, 1, 1)
    with open("o/results.csv", newline="") as table:
        rows = list(csv.DictReader(table))
    assert [row["image"] for row in rows] == ["'" + NAMES[0]] * 3 + ["bad.npy"] + [NAMES[1]] * 3
    assert all(None not in row and None not in row.values() for row in rows)
    assert "does not start as a NumPy file" in rows[3]["problem"]
    alone = perm(NAMES[1], "--pore", 0, "--settle-field").json["axes"]["z"]["k_voxel2"]
    assert float(rows[6]["k_voxel2"]) == pytest.approx(alone, rel=1e-8)
    assert len(ElementTree.parse("o/plot.svg").findall(".//{*}circle/{*}title")) == 6
    assert not list(Path("o").rglob("*.vti"))
    for page in Path("o").rglob("report.html"):
        text = page.read_text()
        assert "<img src=x" not in text
        assert "<script" not in text
        assert text.count("http") == text.count("http://www.w3.org/2000/svg")


def test_sub_cubes_are_the_crops_that_they_name():
    np.save("a.npy", np.random.default_rng(1).random((16, 20, 24)) < 0.3)
    words = ["a.npy", "--pore", 0, "--axis", "x", "--json", "--backend", "cpu"]
    run = Run("rev", *words, "--cubes", "16,8", "--count", 5, "--out", "o")
    cubes, sizes = run.json["results"], run.json["sizes"]
    assert [(size["cube"], size["count"]) for size in sizes] == [(8, 5), (16, 1)]
    assert cubes[5]["crop"] == [[4, 20], [2, 18], [0, 16]]
    covered = np.zeros((24, 20, 16), int)
    for cube in cubes[:5]:
        covered[tuple(slice(*ends) for ends in cube["crop"])] += 1
    assert (covered.max(), covered.sum()) == (1, 5 * 8**3)
    k = [cube["axes"]["x"]["k_voxel2"] for cube in cubes[:5]]
    assert sizes[0]["axes"]["x"]["k_voxel2"] == pytest.approx(
        {"mean": np.mean(k), "deviation": np.std(k, ddof=1)}
    )
    crop = ",".join(f"{begin}:{end}" for begin, end in cubes[2]["crop"])
    assert Run("perm", *words, "--crop", crop).json["axes"]["x"]["k_voxel2"] == k[2]
    assert len(Path("o/results.csv").read_text().splitlines()) == 7
    assert "from 2 to 16" in Run("rev", *words, "--cubes", 17).err
    table = Run("rev", "a.npy", "--pore", 0, "--axis", "y", "--cubes", 8, "--backend", "cpu").out
    assert table.splitlines()[3].split()[2:] == ["porosity", "k", "along", "y"]


def test_info_suggests_a_threshold_and_tells_what_percolates():
    random = np.random.default_rng(2)
    grey = random.normal(30000, 1500, (8, 16, 20))
    grey[:, 3:7] = random.normal(9000, 1500, (8, 4, 20))
    np.save("a.npy", grey.astype(np.uint16))
    result = Run("info", "a.npy", "--json", "--out", "o").json
    assert (result["size"], result["type"], result["grey"]) == ([20, 16, 8], "uint16", True)
    assert 17000 < result["threshold"] < 22000
    assert sum(row["share"] for row in result["values"]) == pytest.approx(1)
    dark = result["phases"][0]
    assert (dark["porosity"], dark["percolates"]) == (0.25, {"x": True, "y": False, "z": True})
    # The kept grids have a seventh as many cells, without their 76 bytes of populations, and the
    # multigrid's dense level takes about 5 kB.
    assert dark["device_bytes"] == pytest.approx(640 * (114 + (114 - 76) / 7) + 5000, rel=0.02)
    assert f"threshold of {result['threshold']:.0f}" in refusal("a.npy")
    picture = np.asarray(Image.open("o/slices.png"))
    outline = np.flatnonzero(picture[:, 100, 0].astype(int) - picture[:, 100, 2] > 100)
    zoom = round(outline[0] / 3)
    assert set(np.rint(outline / zoom)) == {3, 7}
    assert picture[5 * zoom, 100, 0] < 80 < 170 < picture[10 * zoom, 100, 0]


def test_a_mistyped_word_gets_a_suggestion():
    assert "did you mean --voxel?" in refusal("a.npy", "--voxle", "1um")
    assert "did you mean --max-steps?" in refusal("a.npy", "-max_steps=3")
    assert "--help` lists them" in refusal("a.npy", "--zebra")
    assert "did you mean info?" in Run("inf").err
