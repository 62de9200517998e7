"""The Python package."""

import gc
import multiprocessing
import os
import signal
import threading
from functools import partial

import numpy as np
import pytest
import voxflow
from conftest import perm
from voxflow import _context

pytestmark = pytest.mark.filterwarnings("ignore::voxflow.VoxflowWarning")
ENDLESS = {"tol": 1e-9, "precision": "f32", "max_steps": 10**12}


def solve(*arguments, **options):
    return voxflow.permeability(*arguments, backend="cpu", threads=1, **options)


def test_it_agrees_with_the_command_on_every_option(solid):
    np.save("a.npy", solid)
    words = (
        "--pore 0 --voxel 5um --axis y --crop 1:18,0:9,0:7 --ends periodic --sides slip --tol 1e-4 "
    )
    words += "--max-steps 9000 --refine 2 --solver plain --lattice-viscosity 0.05 --precision f64 "
    words += "--viscosity 2cP --gradient 7Pa/m --out command"
    expected = perm("a.npy", *words.split()).json
    result = solve(
        "a.npy",
        0,
        "5um",
        axis="y",
        crop=[(1, 18), (0, 9), (0, 7)],
        ends="periodic",
        sides="slip",
        tol=1e-4,
        max_steps=9000,
        refine=2,
        solver="plain",
        lattice_viscosity=0.05,
        precision="f64",
        viscosity=2e-3,
        gradient=7,
        out="package",
        checkpoint="c",
    )
    for document in (expected, result.json):
        del document["seconds"], document["axes"]["y"]["mflups"]
    assert result.json == expected
    assert np.array_equal(result.axes["y"].velocity, np.load("command/velocity_y.npy"))
    assert {"report.html", "flow_y.vti"} <= set(os.listdir("package"))
    assert os.path.exists("c")


def test_fields_are_in_si_units_and_outlive_their_result(solid):
    along = solve(solid, pore=0, voxel_size=5.345e-6).axes["z"]
    velocity, pressure, k = along.velocity, along.pressure, along.k_m2
    del along
    gc.collect()
    solve(1 - solid, pore=1)
    assert (velocity.shape, pressure.shape) == ((7, 10, 19, 3), (7, 10, 19))
    assert velocity[..., 2].mean(dtype=float) * 1e-3 / 1e3 == pytest.approx(k, rel=2e-3, abs=0)
    assert not velocity[solid == 1].any()
    assert solve(solid, 0, fields=False).axes["x"].velocity is None


def test_arrays_of_any_layout_and_type_give_the_same_k(solid):
    (solid + 3).astype(">u2").tofile("a.raw")
    k = [
        solve(image, pore, axis="x", **options).axes["x"].k_voxel2
        for image, pore, options in [
            (solid, 0, {}),
            (solid == 0, True, {}),
            (np.asfortranarray(solid.astype(">i8") - 9), np.int64(-9), {}),
            (np.repeat(solid * 100, 2, axis=1)[:, ::2], range(90), {}),
            (solid.astype(np.float16) + 0.25, [(0, 0.5)], {}),
            (solid.tolist(), [0], {}),
            ("a.raw", 3, {"size": (19, 10, 7), "dtype": ">u2"}),
        ]
    ]
    assert len(set(k)) == 1


def test_failures_are_exceptions_and_warnings_are_warnings(solid):
    for arguments, options, error, message in [
        ((solid,), {}, ValueError, r"holds 0 \(\d"),
        ((solid, (0, 1)), {}, ValueError, "two values or a range"),
        ((solid, 0, 0), {}, ValueError, "voxel_size is 0"),
        ((solid, 0), {"sides": "open"}, ValueError, "sides is 'open'"),
        ((solid, 0), {"axis": "w"}, ValueError, "axis is 'w'"),
        ((solid[0, 0], 0), {}, ValueError, "1 axes"),
        (("gone.tif", 0), {}, voxflow.InputError, "cannot open gone.tif"),
        ((solid, 0), {"refine": 999}, MemoryError, "need"),
    ]:
        with pytest.raises(error, match=message):
            solve(*arguments, **options)
    with pytest.raises(voxflow.NotConvergedError) as caught:
        solve(solid, 0, max_steps=21)
    assert caught.value.result.axes["x"].steps == 21
    solid = solid.copy()
    solid[3] = 1
    with pytest.warns(voxflow.VoxflowWarning, match="no connected path along z") as warned:
        assert solve(solid, 0, axis="z").axes["z"].k_voxel2 == 0
    assert warned[-1].filename == __file__


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("voxel_size", (5e-6, 1e-5), "three for x, y and z"),
        ("voxel_size", (5e-6, None, 1e-5), "three for x, y and z"),
        ("cylinder", ("z", 5, 5), "a centre and a radius"),
        ("outside", (1, 2), "two values or a range"),
        ("resample", 0, "a number above 0"),
        ("voxel_size", True, "in metres"),
        ("voxel_size", "5.345", "unit"),
        ("viscosity", "1", "unit"),
        ("gradient", (1, 0, 0), "in Pa/m"),
        ("tol", "1e-3", "a number above 0"),
        ("max_steps", "1000", "a whole number"),
        ("refine", True, "a whole number"),
        ("threads", [2], "a whole number"),
        ("extrapolate", "no", "True or False"),
        ("fields", "False", "True or False"),
        ("crop", (0, 5, 5), "x0, x1"),
        ("crop", np.s_[:5, :5, :5], "x0, x1"),
        ("crop", [(0, 2.5)] * 3, "x0, x1"),
        ("size", 100, "nx, ny, nz"),
        ("dtype", "8-bit", "NumPy type"),
        ("backend", None, "a name"),
        ("pore", [("0", "9")], "pairs"),
        ("pore", np.ones((2, 2), bool), "pore=True"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(solid, name, value, advice):
    with pytest.raises(voxflow.InputError, match=f"^{name}.*{advice}"):
        voxflow.permeability(solid, **{"pore": 0, "backend": "cpu", name: value})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("aoa", "8"),
        ("yaw", [0, 5]),
        ("clearance", None),
        ("preview", "no"),
        ("fields", "no"),
        ("speed", [30]),
        ("settings", ["time.end=1"]),
    ],
)
def test_a_tunnels_argument_of_the_wrong_kind_is_named(name, value):
    with pytest.raises(voxflow.InputError, match=f"^{name} is"):
        voxflow.tunnel("wing.stl", **{name: value})


def test_a_voxel_size_in_the_wrong_unit_is_questioned(solid):
    for size, length in [(5.345, "102"), (5.345e-3, "0.102"), (5.345e-12, "1.02e-10")]:
        with pytest.warns(voxflow.VoxflowWarning, match=f"sample {length} m long.*in metres"):
            solve(solid, 0, size, axis="x")
    for size in (1e-9, 5.345e-6, "1mm"):
        assert not any("metres" in text for text in solve(solid, 0, size, axis="x").warnings)
    np.save("a.npy", solid)
    assert "sample 102 m long" in perm("a.npy", "--pore", 0, "--voxel", "5.345m").err


def test_what_is_no_path_is_refused(solid):
    with pytest.raises(voxflow.InputError, match="True is not a path"):
        solve(solid, 0, checkpoint=True)


def test_units_in_texts_and_numpys_numbers_mean_the_same_as_plain_numbers(solid):
    solid.tofile("a.raw")
    plain = solve(solid, 0, 5e-6, axis="x", viscosity=2e-3, gradient=2500, crop=[(0, 7)] * 3)
    other = solve(
        "a.raw",
        0,
        np.array(5e-6),
        axis="x",
        viscosity="2cP",
        gradient="2.5kPa/m",
        crop=np.array([(0, 7)] * 3),
        size=np.array(solid.shape[::-1]),
    )
    assert np.array_equal(plain.axes["x"].velocity, other.axes["x"].velocity)


def test_calls_share_a_context_and_keep_none_of_each_others_settings(solid):
    idle = _context._idle
    heard = []
    first = voxflow.permeability(solid, 0, axis="x", backend="reference", progress=heard.append)
    handles, lines = [handle.value for handle in idle], len(heard)
    second = solve(solid, 0, axis="x")
    assert handles
    assert [handle.value for handle in idle] == handles
    assert (first.backend, second.backend) == ("reference", "cpu")
    assert len(heard) == lines > 0


def test_a_pool_of_forked_workers_works_after_a_solve(solid):
    work = partial(voxflow.permeability, np.tile(solid, (2, 2, 1)), 0, backend="cpu", threads=2)
    expected = work(axis="x").axes["x"]
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply_async(work, kwds={"axis": "x"}).get(60).axes["x"]
        with pytest.raises(voxflow.NotConvergedError) as caught:
            pool.apply_async(work, kwds={"max_steps": 21}).get(60)
    assert np.array_equal(found.velocity, expected.velocity)
    assert caught.value.result.axes["x"].steps == 21


def test_other_threads_run_and_ctrl_c_stops_it(solid):
    """The signal comes from a thread, which could not run if the solve held the GIL."""
    stepping = threading.Event()

    def interrupt():
        stepping.wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        solve(
            solid,
            0,
            **ENDLESS,
            checkpoint="c",
            progress=lambda text: "step" in text and stepping.set(),
        )
    signal.signal(signal.SIGINT, previous)
    lines = []
    assert solve(solid, 0, resume="c", progress=lines.append).axes["x"].converged
    assert any("going on from step" in line for line in lines)


def test_an_exception_in_the_progress_function_stops_it(solid):
    with pytest.raises(ZeroDivisionError):
        solve(solid, 0, **ENDLESS, progress=lambda text: "step" in text and 1 / 0)


def test_info(solid):
    assert voxflow.info(solid, pore=0)["phases"][0]["porosity"] == pytest.approx(1 - solid.mean())
