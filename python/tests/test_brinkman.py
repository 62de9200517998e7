"""Flow through micro-porous phases and micromodels, against exact values and other solves."""

import csv
import os
import re
import shutil
from pathlib import Path

import media
import numpy as np
import pytest
import voxflow
from conftest import Run, perm, refusal

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
needs_data = pytest.mark.skipif("VOXFLOW_DATA" not in os.environ, reason="needs VOXFLOW_DATA")
OPTIONS = {"axis": "x", "fields": False, "backend": "cpu", "threads": 1, "tune": False}
MICRO = {1: "0.002voxel2", 2: "0.3voxel2,0.5"}
MICRO_FLAGS = ("--pore", 0, "--micro", "1=0.002voxel2", "--micro", "2=0.3voxel2,0.5")


def along_x(image, *arguments, **options):
    return voxflow.permeability(image, *arguments, **OPTIONS | options).axes["x"]


def three_phases(size, seed=0):
    """Label 3 is solid."""
    return np.digitize(media.waves(size, seed), [-0.8, 0, 0.6]).astype(np.uint8)


@pytest.mark.parametrize("k", [1e-4, 1e-3, 0.01, 0.03, 0.1, 1, 10])
def test_a_filled_channel_and_a_gap_over_a_bed(k):
    width, reach = 20, k**0.5
    micro = {1: f"{k}voxel2"}
    channel = along_x(np.ones((width, 16), np.uint8), micro=micro)
    t = np.tanh(width / 2 / reach)
    assert channel.k_voxel2 == pytest.approx(k * (1 - 2 * reach / width * t), rel=0.025)
    assert channel.micro_flow_share == pytest.approx(1, abs=1e-5)

    image = np.repeat([0, 1], width)[:, None] * np.ones(16, int)
    slip = (width / 2 + reach * t) / (1 / width + 1 / np.tanh(width / reach) / reach)
    in_bed = k * width + (slip - 2 * k) * reach * t
    flow = width**3 / 12 + slip * width / 2 + in_bed
    gap = along_x(image, 0, micro=micro)
    assert gap.k_voxel2 == pytest.approx(flow / (2 * width), rel=0.01)
    assert gap.micro_flow_share == pytest.approx(in_bed / flow, abs=0.003)


def test_layers_in_series_add_their_resistances():
    image = np.repeat([1, 2, 1], [10, 20, 10])[None, :] * np.ones((8, 1), int)
    found = along_x(image, micro={1: "0.05voxel2", 2: "1e-3voxel2"}, sides="periodic")
    assert found.k_voxel2 == pytest.approx(2 / (1 / 0.05 + 1 / 1e-3), rel=2e-3)


def test_a_very_tight_phase_is_a_wall():
    image = media.mask((30, 24, 20))
    tight = along_x(image, 0, micro={1: "1e-7voxel2"}, fields=True)
    assert tight.k_voxel2 == pytest.approx(along_x(image, 0).k_voxel2, rel=2e-3)
    assert tight.micro_flow_share < 1e-4


@pytest.mark.parametrize("around", [{"pore": 0}, {}])
def test_a_barrier_that_leaks_through_edges_is_warned_of(around):
    y, x = np.indices((12, 24))
    micro = {1: "1e-4voxel2"} | ({} if around else {0: "1voxel2"})
    for thickness in (1, 2):
        image = ((x - y >= 6) & (x - y < 6 + thickness)).astype(np.uint8)
        result = voxflow.permeability(image, micro=micro, sides="slip", **around, **OPTIONS)
        assert any("leak" in text for text in result.warnings) == (thickness == 1)


def test_k_is_independent_of_the_lattice_viscosity():
    image, exact = three_phases((24, 20, 18)), {"micro": MICRO, "tol": 1e-7}
    first, *others = (
        along_x(image, 0, lattice_viscosity=nu, **exact).k_voxel2 for nu in (0.01, 0.1, 0.5, None)
    )
    assert others == pytest.approx([first] * 3, rel=1e-6)


@pytest.mark.parametrize("seed", range(16))
def test_the_error_is_honest_on_random_media(seed):
    random = np.random.default_rng(seed)
    waves = media.waves([(20, 16, 14), (50, 40, 1)][seed % 2], seed, random.uniform(6, 16))
    image = np.digitize(waves, np.sort(random.uniform([-1, -0.3, 0.8], [-0.4, 0.5, 1.5])))
    micro = {label: f"{10 ** random.uniform(-5, 1):.2g}voxel2" for label in (1, 2)}
    options = {"micro": micro, **({"ends": "periodic", "sides": "periodic"} if seed % 3 else {})}
    found, exact = along_x(image, 0, **options), along_x(image, 0, tol=9e-6, **options)
    assert found.k_voxel2 == pytest.approx(exact.k_voxel2, rel=found.error_estimate)


def test_the_field_and_the_porosity_count_each_phase():
    image = three_phases((30, 21, 17))
    options = OPTIONS | {"fields": True, "micro": MICRO, "out": "out"}
    result = voxflow.permeability(image, 0, **options)
    flow, along = result.axes["x"], result.axes["x"].velocity[..., 0]
    assert along.mean() == pytest.approx(flow.k_voxel2, rel=2e-3)
    assert along[image > 0].sum() / along.sum() == pytest.approx(flow.micro_flow_share, rel=2e-3)
    assert result.porosity == pytest.approx(np.mean(image == 0) + np.mean(image == 2) / 2)
    assert flow.connected_porosity == pytest.approx(result.porosity, rel=0.01)
    assert result.pore == [[0, 0]]
    assert [phase["share"] for phase in result.micro] == pytest.approx(
        [np.mean(image == 1), np.mean(image == 2)]
    )
    assert f"<b>{100 * flow.micro_flow_share:.1f}%</b>" in Path("out/report.html").read_text()


def test_units_and_grids_keep_the_permeability():
    image = np.ones((8, 12), np.uint8)
    for text in ("1000mD", "1 D", "9.869233e-13m2", "0.9869233 µm²", "0.24673083voxel²"):
        found = along_x(image, voxel_size="2um", micro={1: text}, sides="slip")
        assert found.k_mD == pytest.approx(1000, rel=1e-4)
    for grid in ({"refine": 2}, {"resample": 2}):
        found = along_x(image, micro={1: "0.25voxel2"}, sides="slip", **grid)
        assert found.k_voxel2 == pytest.approx(0.25, rel=1e-4)


@pytest.mark.parametrize("depth", [4, 8])
def test_a_micromodel_agrees_with_its_extrusion(depth):
    """The throats between the posts are 16 voxels wide."""
    y, x = np.indices((40, 40)) - 19.5
    posts = np.tile(np.hypot(x, y) < 12, (2, 2))
    flat = along_x(posts, False, 1e-6, depth=depth * 1e-6)
    extruded = along_x(np.stack([posts] * depth), False, 1e-6, refine=8 // depth)
    assert flat.k_voxel2 == pytest.approx(extruded.k_voxel2, rel=0.1)


def test_a_flat_image_is_said_to_be_infinitely_deep():
    np.save("a.npy", media.mask((30, 30, 1))[0])
    words = ("perm", "a.npy", "--pore", 1, "--voxel", "2um", "--backend", "cpu")
    assert "infinitely deep" in Run(*words).out
    assert "12 µm deep" in Run(*words, "--depth", "12um").out
    plates = along_x(np.zeros((8, 8), np.uint8), 0, "2um", depth="12um", sides="slip")
    assert plates.k_m2 == pytest.approx(12e-12, rel=1e-4)


def test_every_back_end_agrees():
    np.save("a.npy", three_phases((24, 20, 18)))
    words = ("perm", "a.npy", *MICRO_FLAGS, "--axis", "y", "--no-tune", "--json", "--backend")
    wanted = Run(*words, "reference").json["axes"]["y"]
    for backend in ("cpu", "opencl", "openacc", "vulkan", "cuda"):
        run = Run(*words, backend)
        if backend == "cpu" or not re.search("not available|not built|no .*device", run.err):
            for key in ("k_voxel2", "micro_flow_share"):
                assert run.json["axes"]["y"][key] == pytest.approx(wanted[key], rel=1e-3)


@pytest.mark.skipif(not shutil.which("mpirun"), reason="needs MPI")
def test_ranks_agree_and_resume_each_other():
    image = three_phases((30, 21, 27))
    image[10:] = np.maximum(image[10:], 1)  # Some ranks have no open pores.
    np.save("a.npy", image)
    one = perm("a.npy", *MICRO_FLAGS, "--out", "one").json
    assert perm("a.npy", *MICRO_FLAGS, "--max-steps", 40, "--checkpoint", "c").status == 3
    words = ("a.npy", *MICRO_FLAGS, "--resume", "c", "--out", "many")
    many = perm(*words, launcher=["mpirun", "-n", "3"]).json
    for name, axis in one["axes"].items():
        for key in ("k_voxel2", "micro_flow_share", "connected_porosity"):
            assert many["axes"][name][key] == pytest.approx(axis[key], rel=2e-3)
        velocity = np.load(f"one/velocity_{name}.npy")
        assert np.abs(np.load(f"many/velocity_{name}.npy") - velocity).max() < velocity.max() / 100


def test_a_checkpoint_belongs_to_its_phases():
    image = three_phases((24, 20, 18))
    first = along_x(image, 0, micro=MICRO, checkpoint="c")
    assert along_x(image, 0, micro=MICRO, resume="c").micro_flow_share == first.micro_flow_share
    swapped = np.array([0, 2, 1, 3], np.uint8)[image]
    for other, pore, micro in (
        (image, 0, MICRO | {1: "0.003voxel2"}),
        (swapped, 0, MICRO),
        (image, range(3), None),
    ):
        with pytest.raises(voxflow.InputError, match="another case"):
            along_x(other, pore, micro=micro, resume="c")


def test_batches_and_cubes_take_the_phases():
    image = three_phases((24, 24, 24))
    np.save("a.npy", image)
    options = {key: OPTIONS[key] for key in ("axis", "backend", "threads")} | {"micro": MICRO}
    voxflow.batch(["a.npy"], 0, out="batch", **options)
    with open("batch/results.csv", encoding="utf-8-sig") as file:
        share = float(next(csv.DictReader(file))["micro_flow_share"])
    assert share == pytest.approx(along_x(image, 0, micro=MICRO).micro_flow_share, rel=1e-3)
    cube = voxflow.rev(image, 0, cubes=[12], **options).samples[5]
    alone = along_x(image, 0, micro=MICRO, crop=cube.crop)
    assert cube.result.axes["x"].k_voxel2 == pytest.approx(alone.k_voxel2, rel=1e-3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--micro 7=1voxel2", "7"),
        ("--micro 0=1voxel2", "--pore"),
        ("--micro 1=-1voxel2", "negative"),
        ("--micro 1=0mD", "leave a solid phase out"),
        ("--micro 1=10", "needs a unit"),
        ("--micro 1=10um", "needs a unit"),
        ("--micro 1=2,5mD", "give stored values, their permeability"),
        ("--micro 1=10mD", "needs a voxel size"),
        ("--micro 1=1voxel2,35", "between 0 and 1"),
        ("--micro 1=1e-7voxel2 --precision f32", "f32 holds 0.0001"),
        ("--micro 1=1e-15voxel2", "f64 holds 1e-12"),
        ("--micro 1=1voxel2 --uncertainty", "not for --micro"),
        ("--micro 1=1voxel2 --denoise", "--denoise"),
        ("--micro 1=1voxel2 --trim", "with --crop"),
        ("--depth 5um --voxel 1um --crop 0:19,0:10,0:1 --axis z", "the floor and the lid"),
        ("--depth 5um --voxel 1um", "is for a 2D image"),
        ("--depth 5um --crop 0:19,0:10,0:1", "needs a voxel size"),
    ],
)
def test_bad_input_is_refused_with_its_cause(solid, words, message):
    np.save("a.npy", solid)
    assert message in refusal("a.npy", "--pore", 0, *words.split())


@needs_data
def test_crops_of_real_rocks():
    folder = Path(os.environ["VOXFLOW_DATA"]) / "images"
    shutil.unpack_archive(folder / "Est_3phase250cubed4micron.tar.gz")
    chalk = np.fromfile("Est_3phase250cubed4micron.raw", np.uint8).reshape(250, 250, 250)
    options = {"pore": 0, "voxel_size": "4um", "micro": {1: "10mD"}}
    crop = chalk[110:142, 110:142, 110:142]
    plain = along_x(crop, solver="plain", precision="f64", **options)
    assert along_x(crop, **options).k_voxel2 == pytest.approx(plain.k_voxel2, rel=1e-3)

    shutil.unpack_archive(folder / "berea.zip")
    berea, options = next(Path().rglob("berea.tif")), {"pore": 0, "crop": [(0, 64)] * 3}
    tight = along_x(berea, micro={range(1, 256): "1e-7voxel2"}, **options)
    assert tight.k_voxel2 == pytest.approx(along_x(berea, **options).k_voxel2, rel=2e-3)
