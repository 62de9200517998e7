"""Conduction against exact values, a direct solve and published results, and its refusals."""

import csv
import os
import re
import shutil
from pathlib import Path

import conduction_shapes
import media
import numpy as np
import pytest
import voxflow
from conftest import Run, needs_data, reference_rows

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
CPU = {"backend": "cpu", "threads": 2}
PERIODIC = {"ends": "periodic", "sides": "periodic"}
THREE = {0: 1, 1: 0.01, 2: 0.2}
THREE_FLAGS = ("--phase", "0=1", "--phase", "1=0.01", "--phase", "2=0.2")


def along_x(image, *arguments, **options):
    options = {"axis": "x", "fields": False, **CPU, **options}
    return voxflow.conduct(image, *arguments, **options).axes["x"]


def command(*words, **options):
    return Run("conduct", *words, "--json", "--backend", "cpu", **options)


def three_phases(size, seed=0):
    """Label 3 insulates."""
    return np.digitize(media.waves(size, seed), [-0.5, 0, 0.6]).astype(np.uint8)


def solve_directly(sigma, periodic=False):
    """Returns the mean flux along x, y and z for a unit gradient along x, by a dense solve."""
    index = np.arange(sigma.size).reshape(sigma.shape)
    matrix, inflow, links = np.zeros((sigma.size, sigma.size)), np.zeros(sigma.size), []
    for axis in (2, 1, 0):
        beyond = np.roll(sigma, -1, axis)
        link = 2 * sigma * beyond / np.maximum(sigma + beyond, 1e-300)
        if not periodic:
            np.moveaxis(link, axis, 0)[-1] = 0
        a, b, link, drive = index.ravel(), np.roll(index, -1, axis).ravel(), link.ravel(), axis == 2
        for rows, columns, sign in ((a, a, 1), (b, b, 1), (a, b, -1), (b, a, -1)):
            np.add.at(matrix, (rows, columns), sign * link)
        np.add.at(inflow, a, -link * drive)
        np.add.at(inflow, b, link * drive)
        links.append((a, b, link, drive))
    if not periodic:
        for end, sign in ((0, 1), (-1, -1)):
            cells, link = index[..., end].ravel(), 2 * sigma[..., end].ravel()
            matrix[cells, cells] += link
            inflow[cells] += sign * link / 2
    departure = np.linalg.solve(matrix + 1e-13 * np.eye(sigma.size), inflow)
    if periodic:
        return [(g * (drive + departure[a] - departure[b])).mean() for a, b, g, drive in links]
    return [(2 * sigma[..., 0] * (0.5 - departure[index[..., 0]])).mean(), 0, 0]


def conductivities(labels, phases):
    return np.array([phases.get(label, 0) for label in range(4)], dtype=float)[labels]


def test_open_space_has_a_tortuosity_factor_of_one():
    image = np.ones((9, 12, 15), np.uint8)
    image[2:5, 3:7] = 0
    duct = along_x(image, 0)
    assert duct.tortuosity_factor == pytest.approx(1, abs=1e-12)
    assert duct.formation_factor == pytest.approx(9, abs=1e-11)
    for axis in voxflow.conduct(0 * image, 0, **CPU).axes.values():
        assert (axis.effective, axis.tortuosity_factor, axis.iterations) == (1, 1, 0)


def test_a_sealed_sample_gives_zero_at_once(solid):
    sealed = solid.copy()
    sealed[..., 12] = 1
    np.save("a.npy", sealed)
    run = command("a.npy", "--pore", 0, "--axis", "x", "--out", "out")
    axis = run.json["axes"]["x"]
    assert (run.status, axis["effective"], axis["iterations"], axis["converged"]) == (0, 0, 0, True)
    assert axis["formation_factor"] is axis["tortuosity_factor"] is None
    assert "no connected path along x" in run.err


@pytest.mark.parametrize("contrast", [1e2, 1e4, 1e6, 1e9])
@pytest.mark.parametrize("faces", [{}, PERIODIC])
def test_layers_add_in_series_and_in_parallel(contrast, faces):
    image = np.zeros((9, 12, 40), np.uint8)
    image[..., 5:8] = image[..., 20:21] = image[..., 31:37] = 1
    axes = voxflow.conduct(image, phases={0: 3, 1: 3 / contrast}, **faces, **CPU).axes
    assert axes["x"].effective == pytest.approx(3 / (0.75 + 0.25 * contrast), rel=1e-4)
    assert axes["y"].effective == pytest.approx(3 * (0.75 + 0.25 / contrast), rel=1e-4)
    assert axes["x"].formation_factor is None


@pytest.mark.parametrize("seed", range(12))
def test_the_error_is_honest_on_random_media(seed):
    """One phase is near percolation, and the others have islands in a poor matrix."""
    random = np.random.default_rng(seed)
    shape = [(9, 10, 17), (1, 36, 41)][seed % 2]
    share = [0.4, 0.68][seed % 2] if seed < 4 else 0.3
    labels = (random.random(shape) > share).astype(np.uint8)
    phases = {0: 1} if seed < 4 else {0: 1, 1: 10.0 ** (3 - seed)}
    exact = solve_directly(conductivities(labels, phases))[0]
    for tol in (1e-2, 1e-4):
        axis = along_x(labels, phases=phases, tol=tol)
        assert axis.error_estimate <= tol
        assert axis.effective == pytest.approx(exact, rel=axis.error_estimate + 1e-5, abs=1e-11)


def test_the_tensor_is_that_of_a_direct_solve():
    labels = three_phases((13, 11, 10))
    tensor = voxflow.conduct(labels, phases=THREE, fields=False, **PERIODIC, **CPU).tensor
    exact = solve_directly(conductivities(labels, THREE), periodic=True)
    assert tensor[:, 0] == pytest.approx(exact, abs=1e-3 * exact[0])
    assert tensor == pytest.approx(tensor.T, abs=1e-3 * exact[0])
    assert abs(exact[1]) > 0.01 * exact[0]


def test_the_fields_carry_the_current_and_match_their_files():
    labels = three_phases((30, 21, 17))
    phases = {label: 400 * value for label, value in THREE.items()}
    axis = along_x(labels, voxel_size="2um", phases=phases, fields=True, out="out")
    through = axis.flux[..., 0].mean(axis=(0, 1)) * 60e-6
    assert through == pytest.approx(np.full(30, axis.effective), rel=2e-3)
    assert not axis.flux[labels == 3].any()
    assert np.isnan(axis.potential[labels == 3]).all()
    means = np.nanmean(axis.potential, axis=(0, 1))
    assert 1 > means[0] > 0.9 > 0.1 > means[-1] > 0
    assert np.array_equal(np.load("out/flux_x.npy"), axis.flux)
    assert np.array_equal(np.load("out/potential_x.npy"), axis.potential, equal_nan=True)
    assert f"{axis.effective:.5g}" in Path("out/report.html").read_text()
    assert Path("out/conduction_x.vti").exists()


def test_a_plug_conducts_as_its_material_does():
    plug = media.plug(np.zeros((12, 40, 40), np.uint8), 2, (20, 20), 17)
    plug[3:6] = np.where(plug[3:6] == 0, 1, 2)
    for sample in ({"outside": 2}, {"cylinder": ("z", 20, 20, 16)}, {"outside": 2, "resample": 2}):
        result = voxflow.conduct(plug, phases={0: 1, 1: 0.1}, axis="z", **sample, **CPU)
        assert result.axes["z"].effective == pytest.approx(1 / 3.25, rel=0.01)


def test_the_outside_adds_neither_solid_nor_a_staircase():
    image = np.full((8, 20, 20), 9, np.uint8)
    image[:, 3:17, 3:17] = 1
    for grid in (None, 0.5):
        result = voxflow.conduct(image, 1, outside=9, axis="z", resample=grid, **CPU)
        assert (result.porosity, result.axes["z"].effective) == (1, pytest.approx(1))
        assert not any("staircase" in text for text in result.warnings)


def test_several_phases_get_the_warnings_of_a_plug_and_of_a_coarse_grid():
    plug = media.plug(media.mask((40, 40, 30), wavelength=7), 0, (20, 20), 17)
    options = {"phases": {0: 1, 1: 1e-3}, "axis": "z", "fields": False, **CPU}
    assert any("cylinder" in text for text in voxflow.conduct(plug, **options).warnings)
    coarse = voxflow.conduct(plug, resample=0.5, **options)
    assert any("lost or thickened" in text for text in coarse.warnings)


def test_the_staircase_costs_about_what_the_warning_says():
    def solve(side):
        mask = media.mask((side,) * 3, wavelength=side / 3)
        return voxflow.conduct(mask, 0, axis="x", fields=False, **CPU)

    coarse, fine, finest = map(solve, (32, 64, 128))
    limit = 2 * finest.axes["x"].effective - fine.axes["x"].effective
    (warning,) = (text for text in coarse.warnings if "staircase" in text)
    stated = float(re.search(r"(\d+)% too low", warning)[1]) / 100
    assert stated == pytest.approx(1 - coarse.axes["x"].effective / limit, rel=0.5)


@needs_data
def test_arrays_approach_their_series_solutions():
    for row in conduction_shapes.arrays():
        is_flat = row["array"] == "square_cylinders"
        coarse, fine = (
            abs(conduction_shapes.array_error(row, side))
            for side in ((64, 512) if is_flat else (16, 64))
        )
        assert fine < min(max(coarse, 0.002), 0.025), row


def test_iterations_hardly_grow_with_the_sample():
    small, large = (along_x(media.mask((side,) * 3), 0).iterations for side in (32, 160))
    assert large <= min(1.5 * small, 40)


def test_every_back_end_agrees():
    np.save("a.npy", three_phases((30, 21, 17)))
    words = ("conduct", "a.npy", *THREE_FLAGS, "--axis", "y", "--json", "--backend")
    wanted = Run(*words, "reference").json["axes"]["y"]["effective"]
    for backend in ("cpu", "opencl", "openacc", "vulkan", "cuda"):
        run = Run(*words, backend)
        if backend == "cpu" or not re.search("not available|not built|no .*device", run.err):
            assert run.json["axes"]["y"]["effective"] == pytest.approx(wanted, rel=1e-5)


@pytest.mark.skipif(not shutil.which("mpirun"), reason="needs MPI")
@pytest.mark.parametrize("faces", [(), ("--ends", "periodic", "--sides", "periodic")])
def test_ranks_agree_and_resume_each_other(faces):
    np.save("a.npy", three_phases((30, 21, 27)))
    words, three = ("a.npy", *THREE_FLAGS, *faces), ["mpirun", "-n", "3"]
    one = command(*words, "--out", "one").json
    stopped = command(*words, "--max-iterations", 2, "--checkpoint", "c")
    assert (stopped.status, stopped.json["axes"]["x"]["converged"]) == (3, False)
    many = command(*words, "--out", "many", "--resume", "c", launcher=three).json
    assert many["ranks"] == 3
    for name, axis in one["axes"].items():
        assert many["axes"][name]["effective"] == pytest.approx(axis["effective"], rel=1e-5)
        flux = np.load(f"one/flux_{name}.npy")
        assert np.abs(np.load(f"many/flux_{name}.npy") - flux).max() < 2e-3 * flux.max()


def test_a_checkpoint_goes_on_and_belongs_to_one_case():
    labels = three_phases((30, 21, 17))
    whole = along_x(labels, phases=THREE)
    with pytest.raises(voxflow.NotConvergedError, match="upper bound") as caught:
        along_x(labels, phases=THREE, max_iterations=3, checkpoint="c")
    assert caught.value.result.axes["x"].effective > whole.effective
    resumed = along_x(labels, phases=THREE, resume="c")
    assert resumed.effective == pytest.approx(whole.effective, rel=1e-4)
    assert resumed.iterations <= whole.iterations + 2
    swapped = np.where(labels == 1, 2, np.where(labels == 2, 1, labels)).astype(np.uint8)
    for image, phases in ((labels, THREE | {1: 0.02}), (swapped, THREE)):
        with pytest.raises(voxflow.InputError, match="another case"):
            along_x(image, phases=phases, resume="c")
    with pytest.raises(voxflow.InputError, match="not a checkpoint of `voxflow perm`"):
        voxflow.permeability(labels, 0, resume="c", **CPU)


def test_batches_and_cubes_agree_with_single_solves():
    labels = three_phases((30, 24, 24))
    np.save("a.npy", labels)
    np.save("b.npy", labels[..., :20])
    options = {"phases": THREE, "axis": "x", **CPU}
    batch = voxflow.conduct_batch(["a.npy", "b.npy"], out="batch", **options)
    alone = along_x(labels[..., :20], phases=THREE).effective
    assert batch.samples[1].conduction.axes["x"].effective == pytest.approx(alone, rel=1e-4)
    with open("batch/results.csv", encoding="utf-8-sig") as file:
        assert float(list(csv.DictReader(file))[1]["effective"]) == pytest.approx(alone, rel=1e-4)

    study = voxflow.conduct_rev(labels, cubes=[12, 24], out="rev", **options)
    cube = study.samples[3]
    alone = along_x(labels, phases=THREE, crop=cube.crop).effective
    assert cube.conduction.axes["x"].effective == alone
    values = [sample.conduction.axes["x"].effective for sample in study.samples[:8]]
    assert study.sizes[0]["axes"]["x"]["effective"]["mean"] == pytest.approx(np.mean(values))
    assert "Effective conductivity" in study._repr_html_()
    words = ("a.npy", "--conduct", *THREE_FLAGS, "--axis", "x", "--cubes", "12,24", "--json")
    printed = Run("rev", *words, "--backend", "cpu").json["sizes"][0]["axes"]["x"]
    assert printed["effective"]["mean"] == pytest.approx(np.mean(values), rel=1e-5)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "say which stored values conduct"),
        ("--phase 0=1 --phase 7=2", "7"),
        ("--phase 0=1 --phase 7=0", "7"),
        ("--phase 0=-1", "negative"),
        ("--phase 0=nan", "give stored values and their conductivity"),
        ("--phase 0=1W/mK", "with no unit"),
        ("--phase 0=0,5", "give stored values and their conductivity"),
        ("--phase 0", "give stored values and their conductivity"),
        ("--phase 0=0", "no --phase conducts"),
        ("--phase 0:1=1 --phase 1=2", "1"),
        ("--phase 0=1 --pore 1", "not both"),
        ("--phase 0=1 --phase 1=1e-6 --precision f32", "f32 holds 10000"),
        ("--phase 0=1 --phase 1=1e-15", "f64 holds 1e+12"),
        ("--phase 0=1 --phase 1=2 --trim", "with --crop"),
        ("--pore 0 --precision f16", "f16 cannot"),
        ("--pore 0 --precision f32 --tol 1e-9", "f32 cannot reach"),
    ],
)
def test_bad_input_is_refused_with_its_cause(solid, words, message):
    np.save("a.npy", solid)
    run = command("a.npy", *words.split())
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_python_spells_phases_its_own_way(solid):
    wanted = along_x(solid, phases={0: 2, 1: 2}).effective
    assert wanted == along_x(solid, phases={range(2): 2}).effective == 2
    assert along_x(solid.astype("f4") / 10, phases={"0,0.1": 2}).effective == 2
    assert along_x(solid == 0, phases={True: 1}).effective == along_x(solid, 0).effective
    for phases, message in (
        ({0: -1}, "`phases={0: -1.0}` has a negative"),
        ({(0, 1): 1}, "could be values or a range"),
        ([1, 2], "give a dictionary"),
    ):
        with pytest.raises(voxflow.InputError, match=re.escape(message)):
            along_x(solid, phases=phases)


@needs_data
def test_real_samples_match_their_references():
    folder = Path(os.environ["VOXFLOW_DATA"]) / "images"
    for row in reference_rows("conduction.csv"):
        image = folder / row["image"]
        if not image.exists():
            shutil.unpack_archive(image.with_suffix(".zip"))
            image = next(Path().rglob(row["image"]))
        crop = ("--crop", row["crop"]) if row["crop"] else ()
        phases = (f"--phase={phase}" for phase in row["conductivities"].split())
        axis = command(image, *crop, *phases, "--axis", "x").json["axes"]["x"]
        assert axis["effective"] == pytest.approx(float(row["effective"]), rel=2e-4)
        assert axis["iterations"] <= 40
