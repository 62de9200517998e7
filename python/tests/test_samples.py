"""How an image becomes a sample: plugs, open layers, grey values and other grids."""

import csv
import os
import shutil
from pathlib import Path

import media
import numpy as np
import pytest
import voxflow
from conftest import Run, perm, refusal

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
CUBE = (32, 32, 32)


def solved(image, *words, pore=0, axis="z"):
    np.save("a.npy", image)
    return perm("a.npy", "--pore", pore, "--axis", axis, *words).json


def k_of(result):
    (axis,) = result["axes"].values()
    return axis["k_voxel2"]


def warning_with(text, result):
    return next((warning for warning in result["warnings"] if text in warning), None)


def test_a_plug_has_the_porosity_and_k_of_its_own_section():
    rock = media.mask((48, 48, 40), wavelength=9)
    in_air, in_solid, labelled = (media.plug(rock, value, (24, 24), 24) for value in (0, 1, 2))
    share = np.mean(labelled != 2)
    undeclared = solved(in_solid)
    assert "--cylinder z," in warning_with("lowers every result", undeclared)
    assert "--cylinder z," in warning_with("far too high", solved(in_air))
    for result in (solved(in_air, "--cylinder", "z"), solved(labelled, "--outside", 2)):
        assert result["porosity"] == pytest.approx(np.mean(labelled == 0) / share)
        assert k_of(result) == pytest.approx(k_of(undeclared) / share, rel=1e-6)
        assert result["sample"]["share"] == pytest.approx(share)
        assert not warning_with("plug", result)


def test_the_cylinder_that_a_warning_suggests_lies_within_the_plug():
    image = media.plug(media.mask((64, 56, 40), wavelength=9), 0, (36, 26), 22)
    circle = warning_with("plug", solved(image)).split("--cylinder ")[1].split(", or")[0]
    x, y, radius = map(float, circle[2:].split(","))
    assert 18 <= radius <= 22 - np.hypot(x - 36, y - 26) + 0.5
    exact = solved(image, "--cylinder", "z:36,26,22")
    assert k_of(solved(image, "--cylinder", circle)) == pytest.approx(k_of(exact), rel=0.25)


def test_a_gap_round_a_plug_is_warned_of_or_trimmed_away():
    tight = media.plug(media.mask((48, 48, 40), wavelength=9), 0, (24, 24), 24)
    loose = np.pad(tight, 4)
    assert "--cylinder z:28,28,2" in warning_with(
        "open gap", solved(loose[4:-4], "--cylinder", "z")
    )
    exact = solved(tight, "--cylinder", "z")
    assert not warning_with("open gap", exact)
    assert k_of(solved(loose, "--cylinder", "z", "--trim")) == pytest.approx(k_of(exact), rel=0.02)


@pytest.mark.parametrize("seed", range(6))
def test_a_plain_sample_is_no_plug_and_has_nothing_to_trim(seed):
    random = np.random.default_rng(seed)
    image = media.mask(random.integers(20, 44, 3), seed, wavelength=random.uniform(6, 14))
    result = solved(image, "--tol", 0.1)
    assert not any(warning_with(flag, result) for flag in ("--cylinder", "--trim", "one slice"))
    assert solved(image, "--tol", 0.1, "--trim")["crop"] == result["crop"]


def test_open_layers_are_trimmed():
    rock = media.mask(CUBE, wavelength=9)
    padded = np.pad(rock, ((5, 9), (0, 0), (0, 0)))
    assert "along z" in warning_with("--trim", solved(padded))
    trimmed = solved(padded, "--trim")
    assert (trimmed["crop"][2], k_of(trimmed)) == ([5, 37], k_of(solved(rock)))
    scan = np.pad(media.grey(CUBE), ((5, 9), (0, 0), (0, 0)), constant_values=70)
    result = solved(scan, "--trim", "--porosity", 0.35, pore="dark")
    assert result["porosity"] == pytest.approx(0.35, abs=0.003)


def test_repeated_slices_and_unmatched_sides_are_warned_of():
    picture = 1 - media.mask((40, 40, 1))
    assert warning_with("one slice", solved(picture.repeat(3, 0), axis="x"))
    assert not warning_with("one slice", solved(picture, axis="x"))
    rock = media.mask(CUBE)
    assert warning_with("do not match", solved(rock, "--sides", "periodic"))
    mirrored = np.pad(rock[:, :16, :16], ((0, 0), (0, 16), (0, 16)), "symmetric")
    assert not warning_with("do not match", solved(mirrored, "--sides", "periodic"))


def test_narrow_walls_are_warned_of_with_their_factor():
    sparse = (media.waves(CUBE, wavelength=10) > 1.8).astype(np.uint8)
    walled, free = solved(sparse), solved(sparse, "--sides", "slip")
    factor = warning_with("side walls", walled).split("about ")[1].split()[0]
    assert float(factor) == pytest.approx(k_of(free) / k_of(walled), rel=0.1)
    assert not warning_with("side walls", free)


@pytest.mark.skipif("VOXFLOW_FAULTS" not in os.environ, reason="needs VOXFLOW_FAULTS")
@pytest.mark.parametrize(
    ("name", "flags", "k"),
    [
        ("core_outside_0", "--cylinder z", 0.018292),
        ("core_outside_2", "--outside 2", 0.018292),
        ("padded", "--trim", 0.18257),
    ],
)
def test_known_plugs_and_layers(name, flags, k):
    image = np.load(Path(os.environ["VOXFLOW_FAULTS"]) / "samples" / f"{name}.npy")
    assert warning_with(flags.split()[0], solved(image, "--tol", 0.1))
    assert k_of(solved(image, *flags.split())) == pytest.approx(k, rel=1e-3)


def otsu(image):
    def between(level):
        dark, bright = image[image <= level], image[image > level]
        return dark.size * bright.size * (dark.mean() - bright.mean()) ** 2

    return max(np.unique(image)[:-1], key=between)


def test_dark_and_bright_are_otsus_threshold_in_every_type():
    scan = media.grey(CUBE, noise=0.05)
    level = otsu(scan)
    typed = solved(scan, pore=f"0:{level}")
    dark = solved(scan, pore="dark")
    assert (dark["sample"]["threshold"], dark["sample"]["threshold_method"]) == (level, "Otsu")
    for image, pore in (
        (scan, "dark"),
        (255 - scan, "bright"),
        (scan.astype(np.int16) * 100 - 20000, "dark"),
        (scan.astype(np.float32) * -1e-4, "bright"),
    ):
        result = solved(image, pore=pore)
        assert (result["porosity"], k_of(result)) == (typed["porosity"], k_of(typed))
        again = solved(image, pore="{!r}:{!r}".format(*result["pore"][0]))
        assert again["porosity"] == typed["porosity"]


@pytest.mark.parametrize(
    ("kind", "outlier", "count"),
    [("u2", 60000, 40), ("u2", 9000, 600), ("f4", 1e30, 1), ("i4", -2e9, 9)],
)
def test_outliers_do_not_capture_the_threshold(kind, outlier, count):
    scan = media.grey(CUBE, noise=0.05).astype(kind)
    level = otsu(scan)
    scan.flat[:count] = outlier
    for words in ((), ("--denoise", "--resample", 1.25)):
        result = solved(scan, "--tol", 0.1, *words, pore="dark")
        assert result["sample"]["threshold"] == pytest.approx(level, abs=2)
        assert result["porosity"] == pytest.approx(np.mean(scan <= level), abs=0.01)
    assert Run("info", "a.npy", "--json").json["threshold"] == pytest.approx(level, abs=6)


def test_values_that_are_not_finite_are_named():
    scan = media.grey(CUBE).astype(np.float32)
    scan[5, :8] = np.nan
    assert "0.78% of the sample is NaN" in solved(scan, pore="dark")["warnings"][0]


def test_the_outside_takes_no_part_in_the_threshold():
    scan = media.grey(CUBE, noise=0.05)
    image = media.plug(scan, 0, (16, 16), 16)
    inside = scan[media.plug(np.ones_like(scan), 0, (16, 16), 16) == 1]
    for flags in (("--cylinder", "z"), ("--outside", 0)):
        assert solved(image, *flags, pore="dark")["sample"]["threshold"] == otsu(inside)


@pytest.mark.parametrize("resample", [0.5, 1, 1.5])
def test_a_threshold_gives_the_porosity(resample):
    result = solved(media.grey(CUBE), "--porosity", 0.35, "--resample", resample, pore="dark")
    assert result["porosity"] == pytest.approx(0.35, abs=0.002)
    assert result["sample"]["threshold_method"] == "porosity"


def test_denoising_restores_k_and_keeps_a_clean_scans_walls():
    clean, noisy = (media.grey((40,) * 3, noise=noise, wavelength=20) for noise in (0.02, 0.25))
    k = k_of(solved(clean, pore="dark"))
    assert k_of(solved(clean, "--denoise", pore="dark")) == pytest.approx(k, rel=0.02)
    speckled = solved(noisy, pore="dark")
    assert k_of(speckled) < 0.7 * k
    loss = float(warning_with("--denoise", speckled).split("roughly ")[1].split("%")[0]) / 100
    assert loss == pytest.approx(1 - k_of(speckled) / k, rel=0.4)
    assert not warning_with("--denoise", solved(clean, pore="dark"))
    restored = solved(noisy, "--denoise", pore="dark")
    assert k_of(restored) == pytest.approx(k, rel=0.1)
    assert restored["sample"]["noise"] == pytest.approx(0.25 * 120, rel=0.3)


@pytest.mark.parametrize("factor", [0.5, 1.5, 2, 3])
def test_resampling_keeps_a_slits_walls_and_units(factor):
    slit = np.ones((1, 48, 8), np.uint8)
    slit[:, 8:40] = 0
    result = solved(slit, "--resample", factor, "--voxel", "2um", "--tol", 1e-5, axis="x")
    assert (result["size"], result["voxel_m"]) == ([8, 48, 1], 2e-6)
    assert result["sample"]["grid"] == [8 * factor, 48 * factor, 1]
    assert k_of(result) == pytest.approx(32**3 / 12 / 48, rel=3e-3)
    assert result["axes"]["x"]["throat_width_voxels"] == pytest.approx(32, rel=0.02)


def test_resampling_keeps_the_surface_where_refining_does_not():
    scan, rock = media.grey(CUBE), media.mask(CUBE)
    fine = k_of(solved(media.mask((96,) * 3, spacing=(1 / 3,) * 3))) / 9
    assert k_of(solved(scan, "--resample", 2, pore="0:129")) == pytest.approx(fine, rel=0.05)
    assert k_of(solved(rock, "--resample", 2)) == pytest.approx(fine, rel=0.05)
    assert k_of(solved(rock, "--refine", 2)) < 0.92 * fine


def test_a_wall_that_a_coarser_grid_loses_is_warned_of():
    rock = media.mask((48,) * 3, wavelength=24)
    rock[21] = 1
    assert k_of(solved(rock)) == 0
    assert "factor of 2" in warning_with("too thin", solved(rock, "--resample", 0.5))


@pytest.mark.parametrize(("make", "pore"), [(media.mask, 0), (media.grey, "0:129")])
def test_voxels_that_are_not_cubes_give_the_k_of_cubes(make, pore):
    cubes = solved(make((40,) * 3, wavelength=22), "--voxel", "1um", pore=pore)
    tall = make((40, 40, 20), wavelength=22, spacing=(1, 1, 2))
    result = solved(tall, "--voxel", "1um,1um,2um", pore=pore)
    assert (result["voxel_m"], result["voxel_sides_m"]) == (1e-6, [1e-6, 1e-6, 2e-6])
    assert (result["size"], result["sample"]["grid"]) == ([40, 40, 20], [40, 40, 40])
    assert result["axes"]["z"]["k_m2"] == pytest.approx(cubes["axes"]["z"]["k_m2"], rel=0.05)


@pytest.mark.parametrize(
    ("name", "words", "cause"),
    [
        ("mask", "0 --cylinder z:16,16,30", "a radius of up to 16 fits"),
        ("mask", "0 --cylinder z:50,16,3", "its centre lies outside"),
        ("mask", "0 --cylinder z:16,16", "a centre and a radius"),
        ("mask", "0 --cylinder z --crop 0:1,:,:", "one voxel thick along x"),
        ("mask", "0 --outside 0", "would remove the pores too"),
        ("mask", "0 --outside 7", "outside value 7 is not in the image"),
        ("mask", "0 --denoise", "needs a grey scan"),
        ("mask", "0 --porosity 0.3", "needs --pore dark"),
        ("mask", "dark --porosity 0.2", "no threshold gives"),
        ("mask", "dark --porosity 20", "such as 0.2 for 20%"),
        ("mask", "0 --resample 100", "from 0.05 to 20"),
        ("mask", "0 --resample 0.05", "fewer than 2 cells"),
        ("mask", "0 --voxel 1um,1um", "--voxel"),
        ("mask", "0 --voxel 1um,1um,1mm", "check that each has its unit"),
        ("grey", "108", "is grey, not segmented"),
        ("noise", "dark", "only one peak"),
    ],
)
def test_bad_input_is_refused_with_its_cause(name, words, cause):
    noise = np.random.default_rng(1).normal(100, 15, CUBE).astype(np.uint8)
    np.save("a.npy", {"mask": media.mask(CUBE), "grey": media.grey(CUBE), "noise": noise}[name])
    assert cause in refusal("a.npy", "--pore", *words.split())


RAW = "--pore dark --denoise --trim --resample 1.25 --voxel 1um,1um,1.5um"


def save_raw_scan():
    scan = media.grey((28, 28, 20), noise=0.1, spacing=(1, 1, 1.5))
    scan = np.pad(media.plug(scan, 70, (14, 14), 14), ((3, 2), (0, 0), (0, 0)), constant_values=70)
    np.save("a.npy", scan)
    return scan


def assert_alike(a, b, rel):
    for key in ("sample", "porosity", "warnings"):
        assert a[key] == b[key]
    if a["tensor_method"]:
        error = np.subtract(a["tensor_voxel2"], b["tensor_voxel2"])
        assert abs(error).max() <= rel * a["principal_voxel2"][0]
    for axis in a["axes"]:
        for key in ("k_voxel2", "k_low_voxel2", "k_high_voxel2"):
            assert a["axes"][axis][key] == pytest.approx(b["axes"][axis][key], rel=rel)


@pytest.mark.skipif(not shutil.which("mpirun"), reason="needs MPI")
@pytest.mark.parametrize(
    ("flags", "keywords"), [("--cylinder z", {"cylinder": "z"}), ("--tensor", {"tensor": True})]
)
def test_three_ranks_and_python_give_the_same_results(flags, keywords):
    scan = save_raw_scan()
    words = ["a.npy", *RAW.split(), *flags.split(), "--uncertainty"]
    one = perm(*words).json
    assert_alike(perm(*words, launcher=["mpirun", "-n", "3"]).json, one, 5e-3)
    options = {"denoise": True, "trim": True, "resample": 1.25, "uncertainty": True, **keywords}
    result = voxflow.permeability(
        scan, "dark", ("1um", 1e-6, 1.5e-6), fields=False, backend="cpu", threads=1, **options
    )
    assert_alike(result.json, one, 1e-12)


def test_every_command_makes_the_same_sample():
    save_raw_scan()
    words = ["a.npy", *RAW.split(), "--cylinder", "z"]
    result = perm(*words, "--axis", "z", "--tol", 0.1).json
    info = Run("info", *words, "--json").json
    assert result["crop"][2] == [3, 23]
    assert info["sample"] == result["sample"] | {"share": pytest.approx(np.pi / 4, abs=0.01)}
    assert info["phases"][0]["porosity"] == result["porosity"]
    perm(*words, "--batch", "--axis", "z", "--tol", 0.1, "--out", "list", "--no-fields")
    with open("list/results.csv", encoding="utf-8") as file:
        (row,) = csv.DictReader(file)
    assert float(row["threshold"]) == result["sample"]["threshold"]
    Path("a.yaml").write_text(
        "fluid: {viscosity: 1e-6}\nreference: {speed: 1e-3}\ntime: {end: 1e-6}\nbodies:\n"
        "- image: {file: a.npy, pore: dark, denoise: true, cylinder: z, trim: true,\n"
        "          resample: 1.25, voxel: [1um, 1um, 1.5um]}\n"
    )
    case = Run("run", "a.yaml", "--preview", "--json", "--backend", "cpu").json
    assert case["size"] == result["sample"]["grid"]
    cells = np.prod(case["size"]) * result["sample"]["share"]
    assert case["fluid_cells"] == pytest.approx(cells * result["porosity"])


def test_a_checkpoint_belongs_to_one_sample():
    np.save("a.npy", media.grey(CUBE))
    words = ["a.npy", "--pore", "dark", "--axis", "x", "--resample", 1.5]
    assert perm(*words, "--max-steps", 20, "--checkpoint", "c").status == 3
    resumed = perm(*words, "--resume", "c", "--uncertainty").json["axes"]["x"]
    whole = perm(*words, "--uncertainty").json["axes"]["x"]
    for key in ("k_voxel2", "k_high_voxel2"):
        assert resumed[key] == pytest.approx(whole[key], rel=2e-3)
    for other in (("--cylinder", "x"), ("--porosity", 0.3)):
        assert "another" in refusal(*words, *other, "--resume", "c")


def test_info_gives_each_labels_connected_share():
    labels = np.full((10, 10, 10), 2, np.uint8)
    labels[1:4, 1:4, :] = labels[7, 7, :] = 0
    labels[7, 7, 5] = 2
    labels[6, 1:3, 4] = 1
    np.save("a.npy", labels)
    phases = Run("info", "a.npy", "--json").json["phases"]
    assert [phase["connected_share"] for phase in phases] == pytest.approx([90 / 99, 0, 1])


def rev(image, *words):
    np.save("a.npy", image)
    return Run(
        "rev", "a.npy", "--pore", 0, "--axis", "x", "--json", "--backend", "cpu", *words
    ).json


def test_rev_names_the_side_from_which_cubes_agree():
    cell = np.ones((8, 8, 8), np.uint8)
    cell[2:6, 2:6] = 0
    study = rev(np.tile(cell, (4, 4, 4)), "--cubes", "5,8,16,32", "--voxel", "2um")
    verdict = study["verdict"]
    assert (verdict["reached"], verdict["cube"], verdict["side_m"]) == (True, 8, 16e-6)
    assert "16 µm" in verdict["text"]
    assert study["sizes"][-1]["scatter"] is None


def test_cubes_that_agree_settle_nothing_while_k_grows_with_their_size():
    verdict = rev(np.zeros(CUBE, np.uint8), "--cubes", "8,16,32")["verdict"]
    assert not verdict["reached"]
    assert "larger ones differ from them" in verdict["text"]


def test_one_cube_settles_nothing_and_means_are_geometric():
    study = rev(media.mask((40,) * 3, wavelength=16), "--cubes", "20,40")
    assert not study["verdict"]["reached"]
    assert "too small" in study["verdict"]["text"]
    logs = np.log([cube["axes"]["x"]["k_voxel2"] for cube in study["results"][:8]])
    x = study["sizes"][0]["axes"]["x"]
    assert x["k_geometric_voxel2"] == pytest.approx(np.exp(logs.mean()))
    assert x["k_scatter"] == pytest.approx(np.expm1(logs.std(ddof=1)))
    assert rev(np.load("a.npy"), "--cubes", "20,40", "--scatter", 0.99)["verdict"]["cube"] == 20
    assert "no verdict" in rev(np.load("a.npy"), "--cubes", "30,40")["verdict"]["text"]
