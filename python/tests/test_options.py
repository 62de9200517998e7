"""The package offers every option of the command, and messages use its own names for them."""

import inspect
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
import voxflow
from conftest import Run, perm
from voxflow._library import Kind
from voxflow._options import table

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
CPU = {"backend": "cpu", "threads": 1}
FUNCTIONS = {
    "perm": voxflow.permeability,
    "batch": voxflow.batch,
    "rev": voxflow.rev,
    "conduct": voxflow.conduct,
    "conduct_batch": voxflow.conduct_batch,
    "conduct_rev": voxflow.conduct_rev,
    "pores": voxflow.pores,
    "drain": voxflow.drain,
    "core": voxflow.core,
    "flood": voxflow.flood,
    "info": voxflow.info,
    "run": voxflow.run,
    "tunnel": voxflow.tunnel,
}
# These flags are in no study's table. Those without a keyword concern only a command.
OTHER_FLAGS = {
    "--vary": None,
    "--backend": "backend",
    "--device": "device",
    "--no-tune": "tune",
    "--threads": "threads",
    "--quiet": "progress",
    "--json": None,
    "--no-mpi": None,
    "--batch": None,
    "--conduct": None,
}


def without_times(document):
    if isinstance(document, list):
        return list(map(without_times, document))
    if not isinstance(document, dict):
        return document
    return {k: without_times(v) for k, v in document.items() if k not in ("seconds", "mflups")}


@pytest.mark.parametrize("study", FUNCTIONS)
def test_a_function_has_its_tables_options_and_no_others(study):
    _, *parameters = inspect.signature(FUNCTIONS[study]).parameters
    keywords = {row.keyword for row in table(study) if row.kind != Kind.STRUCT}
    assert set(parameters) - set(OTHER_FLAGS.values()) == keywords


@pytest.mark.parametrize(
    "study", sorted(set(FUNCTIONS) - {"batch", "conduct_batch", "conduct_rev"})
)
def test_every_flag_in_the_help_has_a_keyword(study):
    keywords = OTHER_FLAGS | {row.flag: row.keyword for row in table(study)}
    flags = re.findall(r"^  (--\S+)", Run(study, "--help").out, re.MULTILINE)
    wanted = {keywords[flag] for flag in flags} - {None}
    assert "out" in wanted
    assert wanted <= set(inspect.signature(FUNCTIONS[study]).parameters)


def test_every_argument_is_documented():
    described = {
        name
        for function in FUNCTIONS.values()
        for name in re.findall(r"^    (\w+): ", inspect.getdoc(function), re.MULTILINE)
    }
    for function in FUNCTIONS.values():
        assert set(inspect.signature(function).parameters) <= described


def test_rev_agrees_with_the_command(solid):
    np.save("a.npy", solid)
    words = "a.npy --pore 0 --voxel 5um --axis x --cubes 5,7 --count 2 --json --backend cpu"
    study = voxflow.rev("a.npy", 0, "5um", axis="x", cubes=[5, 7], count=2, out="rev", **CPU)
    assert without_times(study.json) == without_times(Run("rev", *words.split()).json)
    assert [sample.cube for sample in study.samples] == [5, 5, 7, 7]
    k = [sample.result.axes["x"].k_mD for sample in study.samples[2:]]
    assert study.sizes[1]["axes"]["x"]["k_mD"]["mean"] == pytest.approx(np.mean(k))
    last = study.samples[-1]
    alone = voxflow.permeability(solid, 0, "5um", axis="x", crop=last.crop, fields=False, **CPU)
    assert alone.axes["x"].k_mD == k[-1]
    assert Path("rev/results.csv").exists()


def test_a_batch_agrees_with_the_command_and_goes_on_after_a_failure(solid):
    np.save("a.npy", solid)
    np.save("b.npy", solid[::-1, :5])
    names = ["a.npy", "gone.npy", "b.npy"]
    with pytest.raises(voxflow.InputError, match="1 of 3 images failed") as caught:
        voxflow.batch(map(Path, names), 0, axis="x", **CPU)
    found = caught.value.result
    assert without_times(found.json) == without_times(perm(*names, "--pore", 0, "--axis", "x").json)
    assert [sample.result is None for sample in found.samples] == [False, True, False]
    assert "cannot open gone.npy" in found.samples[1].problem

    flow = voxflow.batch(names[::2], 0, axis="x", fields=True, **CPU).samples[1].result.axes["x"]
    alone = voxflow.permeability("b.npy", 0, axis="x", **CPU).axes["x"]
    assert np.array_equal(flow.velocity, alone.velocity)


def test_the_options_that_are_not_numbers_of_the_case_take_effect(solid):
    options = {"axis": "x", "fields": False, "tune": False, **CPU}
    assert not voxflow.permeability(solid, 0, **options).settle_field
    settled = voxflow.permeability(solid, 0, settle_field=True, **options)
    assert settled.settle_field
    assert settled.axes["x"].k_field_voxel2 == pytest.approx(settled.axes["x"].k_voxel2, rel=2e-3)
    assert pickle.loads(pickle.dumps(settled)).axes["x"].cells == settled.axes["x"].cells
    assert not hasattr(settled, "k_mD")
    with pytest.raises(
        voxflow.InputError, match=r"`checkpoint_every` needs .* `checkpoint=\.\.\.`"
    ):
        voxflow.permeability(solid, 0, checkpoint_every=5, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: voxflow.permeability(a, **CPU), "are pore with `pore`"),
        (lambda a: voxflow.permeability(a, 0, max_steps=3, **CPU), "raise `max_steps` or `tol`"),
        (lambda a: voxflow.permeability(a, 0, max_steps=3, checkpoint="c", **CPU), '`resume="c"`'),
        (lambda a: voxflow.permeability(a, 0, precision="f16"), 'use `precision="f32"`'),
        (lambda a: voxflow.permeability(a, 0, gradient=2), "give `voxel_size`"),
        (lambda a: voxflow.permeability(a, [(5, 1)]), "`pore=[(5, 1)]` is empty"),
        (lambda a: voxflow.permeability(a, 0, backend="gpu"), "`backend` gpu is unknown"),
        (lambda a: voxflow.rev(a, 0, cubes=[50], **CPU), "`cubes` has 50"),
        (lambda a: voxflow.rev(a, 0, cubes=5), "cubes is 5; give a list"),
        (lambda a: voxflow.batch("a.raw", 0), "images is 'a.raw'; give a list of paths"),
        (lambda a: voxflow.batch([a], 0), "give a list of paths"),
        (lambda a: voxflow.batch([], 0, **CPU), "no image to solve"),
        (lambda a: voxflow.info("a.raw", size=(19, 10, 8)), "but `size=(19, 10, 8)` needs"),
        (lambda a: voxflow.tunnel("a.stl"), "either `re`, or `speed` with `length`"),
        (lambda a: voxflow.tunnel("a.stl", 9, clearance=1), '`clearance` needs `ground="fixed"`'),
    ],
)
def test_a_message_names_the_argument_and_not_the_flag(solid, call, message):
    solid.tofile("a.raw")
    with pytest.raises(voxflow.VoxflowError, match=re.escape(message)) as caught:
        call(solid)
    assert "--" not in str(caught.value)


def test_warnings_name_arguments_too_but_a_files_name_is_left_alone(solid):
    with pytest.warns(voxflow.VoxflowWarning, match="without `voxel_size`"):
        result = voxflow.permeability(solid, 0, axis="x", **CPU)
    assert any("without `voxel_size`" in text for text in result.warnings)
    assert any("without --voxel" in text for text in result.json["warnings"])
    with pytest.raises(voxflow.InputError, match=r"cannot open scan --pore 0\.tif"):
        voxflow.permeability(Path("scan --pore 0.tif"), 0, **CPU)
