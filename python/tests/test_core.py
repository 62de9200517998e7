"""A core analysis gives what its parts give, and goes on where it was stopped."""

import json
from pathlib import Path

import media
import numpy as np
import pytest
import voxflow
from conftest import Run, needs_mpi

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
CPU = {"backend": "cpu", "threads": 1, "tune": False}
IMAGE = media.mask((26, 22, 20))


def analyse(image=IMAGE, **options):
    return voxflow.core(image, 0, "4um", **{"out": "o", **CPU, **options})


def test_its_figures_are_those_of_the_studies():
    found, same = analyse(axis="y", angle=30), {"pore": 0, "voxel_size": "4um"}
    flow = voxflow.permeability(IMAGE, uncertainty=True, **same, **CPU)
    conduction = voxflow.conduct(IMAGE, fields=False, **same, **CPU)
    pores = voxflow.pores(IMAGE, **same)
    for name, along in found.axes.items():
        factor = conduction.axes[name].formation_factor
        wanted = {key: flow.axes[name].json[key] for key in ("k_mD", "k_low_mD", "k_high_mD")} | {
            "formation_factor": factor,
            "cementation_exponent": -np.log(factor) / np.log(pores.porosity),
            "critical_radius_m": pores.axes[name]["critical_radius_m"],
        }
        assert along == pytest.approx(wanted, rel=1e-4)
    drained = voxflow.drain(IMAGE, axis="y", angle=30, relperm=True, **same, **CPU)
    assert found.parts["drainage"]["drainage"] == drained.drainage
    assert found.breakthrough_pc_Pa == drained.breakthrough_pc_Pa
    assert list(found.parts["rev"]["sizes"][0]["axes"]) == ["y"]
    assert json.loads(Path("o/result.json").read_text()) == found.json
    assert len(set(found.warnings)) == len(found.warnings) > 0


def test_it_resumes_after_the_last_finished_part():
    def stop(text):
        if text.startswith("conduction: done"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analyse(progress=stop)
    assert not Path("o/report.html").exists()
    resumed, fresh = analyse(), analyse(out="fresh")
    assert (resumed.resumed_parts, fresh.resumed_parts) in [(4, 0), (5, 0)]
    assert resumed.axes == fresh.axes
    assert Path("o/report.html").read_text() == Path("fresh/report.html").read_text()


def test_only_what_has_changed_is_done_again():
    first = analyse()
    assert analyse().resumed_parts == 6
    doubled = analyse(tension="60mN/m")
    assert doubled.resumed_parts == 5
    assert doubled.breakthrough_pc_Pa == pytest.approx(2 * first.breakthrough_pc_Pa)
    voxflow.pores(IMAGE, 1, out="o/pores")
    Path("o/conduction/result.json").unlink()
    mended = analyse(tension="60mN/m")
    assert (mended.resumed_parts, mended.porosity) == (4, first.porosity)
    assert analyse(IMAGE[::-1], tension="60mN/m").resumed_parts == 0
    Path("o/pores/notes.txt").write_text("mine")
    voxflow.pores(IMAGE, 0, out="o")
    assert [str(path) for path in Path("o").glob("*/*")] == ["o/pores/notes.txt"]


def test_a_sealed_sample_and_a_plug_have_reports():
    sealed = IMAGE.copy()
    sealed[:, :, 12:14] = 1
    found = analyse(sealed)
    assert (found.axes["x"]["k_mD"], found.axes["x"]["formation_factor"]) == (0, None)
    assert found.axes["y"]["k_mD"] > 0
    assert list(analyse(cylinder="z").axes) == ["z"]
    assert "no tensor, since the sample is not a box" in Path("o/report.html").read_text()


def test_it_needs_a_voxel_size_and_a_folder():
    np.save("a.npy", IMAGE)
    for words, reason in ((["--out", "o"], "give --voxel"), (["--voxel", "1um"], "give --out")):
        run = Run("core", "a.npy", "--pore", 0, "--backend", "cpu", *words)
        assert (run.status, reason in run.err) == (2, True)


@needs_mpi
def test_ranks_give_the_same_analysis_and_resume_it():
    np.save("a.npy", IMAGE)
    words = ("core", "a.npy", "--pore", 0, "--voxel", "4um", "--backend", "cpu", "--json", "--out")
    one, two = Run(*words, "one").json, Run(*words, "two", launcher=["mpirun", "-n", "2"]).json
    assert two["parts"]["drainage"]["ranks"] == 2
    assert two["axes"] == {name: pytest.approx(one["axes"][name], rel=0.01) for name in "xyz"}
    assert Run(*words, "one", launcher=["mpirun", "-n", "3"]).json["resumed_parts"] == 6
