"""Reports as a browser shows them, and results as a notebook and pandas take them."""

import re
import shutil
from pathlib import Path

import media
import numpy as np
import pandas as pd
import pytest
import voxflow
from conftest import Run, perm
from PIL import Image
from playwright.sync_api import sync_playwright

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
CPU = {"backend": "cpu", "threads": 1}
NAME = "<b onclick=x>rock & roll.npy"
# These are the pictures that failed to load, and the labels that reach outside their plot.
FLAWS = """() => [
    ...[...document.querySelectorAll('img')].filter(image => !image.naturalWidth).map(i => i.alt),
    ...[...document.querySelectorAll('svg text')].filter(text => {
        const a = text.getBoundingClientRect(), b = text.ownerSVGElement.getBoundingClientRect();
        return a.left < b.left - 1 || a.right > b.right + 1 || a.bottom > b.bottom + 1;
    }).map(text => text.textContent)]"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    assert program, "scripts/test-installed installs Chromium"
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


def opened(browser, path):
    """Opens a page, which must need no other file and fit its window."""
    page = browser.new_page(viewport={"width": 1100, "height": 800})
    address, asked = Path(path).resolve().as_uri(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(address)
    assert [url for url in asked if not url.startswith("data:")] == [address]
    assert page.evaluate(FLAWS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 1100
    return page


def test_the_report_shows_the_range_the_tensor_and_the_paths(browser):
    np.save(NAME, media.grey((36, 30, 24), noise=0.05))
    words = ["--pore", "dark", "--voxel", "3um", "--uncertainty", "--tensor", "--out", "o"]
    x = perm(NAME, *words).json["axes"]["x"]
    page = opened(browser, "o/report.html")
    assert NAME in page.inner_text("h1")
    text = page.inner_text("body")
    low, high = (f"{float(f'{x[key]:.3g}'):,.0f}" for key in ("k_low_mD", "k_high_mD"))
    assert f"between {low} and {high} mD" in text
    assert f"that of the {x['uncertainty_dominant']}. {x['uncertainty_advice']}" in text
    assert "principal values" in text
    bars = page.locator("svg", has_text="What each cause could do to k")
    assert all(part in bars.text_content() for part in x["uncertainty"])
    assert page.locator("img").count() == 3 * 7


def test_the_other_reports_open(browser):
    np.save(NAME, media.grey((32,) * 3, noise=0.05))
    words = [NAME, "--pore", "dark", "--axis", "x", "--backend", "cpu", "--json"]
    verdict = Run("rev", *words, "--cubes", "8,16,32", "--out", "rev").json["verdict"]
    assert verdict["text"] in opened(browser, "rev/report.html").inner_text("body")
    Run("perm", NAME, *words, "--uncertainty", "--no-fields", "--out", "list")
    assert NAME in opened(browser, "list/report.html").inner_text("table")
    threshold = Run("info", NAME, "--json", "--out", "info").json["threshold"]
    page = opened(browser, "info/histogram.svg")
    assert f"threshold at {threshold:g}" in page.locator("svg").text_content()


def test_the_report_of_conduction_shows_its_phases_and_pictures(browser):
    np.save(NAME, media.mask((32,) * 3))
    words = [NAME, "--phase", "0=1", "--phase", "1=0.03", "--axis", "x", "--backend", "cpu"]
    effective = Run("conduct", *words, "--json", "--out", "out").json["axes"]["x"]["effective"]
    page = opened(browser, "out/report.html")
    for text in (NAME, f"{effective:.5g}", "0.03"):
        assert text in page.inner_text("body")
    assert page.locator("img").count() == 7


def longest_dark_run(rows):
    dark = np.pad((rows < 40).all(axis=2), ((0, 0), (1, 1))).astype(int).ravel()
    edges = np.flatnonzero(np.diff(dark))
    return max(edges[1::2] - edges[::2])


def test_a_picture_has_a_scale_bar_of_a_round_length_and_marks_clipping():
    orifice = np.zeros((50, 50), np.uint8)
    orifice[:24, 25] = orifice[26:, 25] = 1
    np.save("a.npy", orifice)
    perm("a.npy", "--pore", 0, "--axis", "x", "--voxel", "3um", "--out", "o")
    picture = np.asarray(Image.open("o/speed_x_xy.png"))
    side = picture.shape[1]
    slice_, legend = picture[:side], picture[side:]
    assert longest_dark_run(legend[: len(legend) // 4]) / side * 150 == pytest.approx(20, rel=0.02)
    clipped = [(part == (90, 255, 255)).all(axis=2).any() for part in (slice_, legend)]
    assert clipped == [True, True]


def test_results_become_tables_and_show_themselves(browser):
    np.save(NAME, media.mask((24, 20, 16)))
    result = voxflow.permeability(NAME, 0, "2um", uncertainty=True, tensor=True, **CPU)
    table = pd.DataFrame(result.table()).set_index("axis")
    assert table.k_mD["y"] == result.axes["y"].k_mD
    assert (table.k_low_mD < table.k_mD).all()
    images = voxflow.batch([NAME, NAME], 0, axis="xz", **CPU)
    assert pd.DataFrame(images.table()).axis.tolist() == ["x", "z", "x", "z"]
    study = voxflow.rev(NAME, 0, axis="x", cubes=[8], count=4, **CPU)
    assert pd.DataFrame(study.table()).cube.tolist() == [8] * 4

    page = browser.new_page()
    for shown, text in (
        (result, f"{result.axes['x'].k_mD:.4g}"),
        (images, NAME),
        (study, study.verdict["text"]),
    ):
        page.set_content(shown._repr_html_())
        assert text in page.inner_text("body")


@pytest.mark.parametrize("size", [(30, 26, 24), (70, 60, 1)])
def test_a_core_analysis_reads_without_the_program(browser, size):
    np.save(NAME, media.grey(size, noise=0.05))
    words = [
        "--pore",
        "dark",
        "--porosity",
        0.6,
        "--voxel",
        "3um",
        "--backend",
        "cpu",
        "--out",
        "o",
    ]
    result = Run("core", NAME, *words, "--json").json
    page = opened(browser, "o/report.html")
    text = page.inner_text("body")
    assert NAME in page.inner_text("h1")
    assert any("--" in warning for warning in result["warnings"])
    assert page.locator(".warning").count() == len(result["warnings"])
    assert not re.search(r"--|\bnan\b|\binf\b|_", text)
    k = result["axes"]["x"]["k_mD"]
    assert f"{float(f'{k:.3g}'):,.0f} mD" in text
    assert page.locator("h2").all_inner_texts() == [
        "Summary",
        "The sample",
        "Porosity and pore sizes",
        "Permeability",
        "Formation factor",
        "Representative volume",
        "Capillary pressure",
        "Relative permeability and resistivity index",
        "Methods",
        "Sources",
    ]
    assert page.locator("svg").count() == 8


@pytest.mark.parametrize(
    ("words", "plots"),
    [
        ("--pressures 2kPa,9kPa --max-steps 200", 1),
        ("--protocol steady --ca 0.01 --saturations 0.4,0.6 --max-steps 200", 1),
        ("--protocol displace --ca 0.05 --pore-volumes 0.2", 2),
    ],
)
def test_a_floods_report_shows_one_frame_at_a_time(browser, words, plots):
    np.save(NAME, np.pad(np.zeros((10, 20), np.uint8), ((1, 1), (0, 0)), constant_values=1))
    Run("flood", NAME, *f"--pore 0 --voxel 2um --backend cpu --out o {words}".split())
    page = opened(browser, "o/report.html")
    assert not re.search(r"\bnan\b", page.inner_text("body"))
    assert page.locator("svg").count() == plots
    assert page.locator("figure img").count() in (2, 50)
    assert page.locator("figure img:visible").count() == 1


def test_pores_and_drainage_have_reports_without_a_voxel_size(browser):
    np.save(NAME, media.mask((30, 26, 24)))
    for words in (["pores"], ["drain", "--relperm", "--backend", "cpu"]):
        Run(*words, NAME, "--pore", 0, "--out", "o")
        text = opened(browser, "o/report.html").inner_text("body")
        assert "voxels" in text
        assert not re.search(r"µm|kPa|\bnan\b", text)
    image = media.mask((30, 26, 24))
    for result in (voxflow.pores(image, 0), voxflow.drain(image, 0)):
        assert len(pd.DataFrame(result.table())) > 3
        assert result._repr_html_().count("<tr>") > 1
