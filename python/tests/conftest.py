"""These tests run against the installed package and its command; see scripts/test-installed."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

PROGRAM = str(Path(sys.executable).parent / "voxflow")
needs_data = pytest.mark.skipif("VOXFLOW_DATA" not in os.environ, reason="needs VOXFLOW_DATA")
needs_mpi = pytest.mark.skipif(not shutil.which("mpirun"), reason="needs MPI")


def data_path(*names):
    return Path(os.environ["VOXFLOW_DATA"], *names)


def reference_rows(name):
    with open(data_path("reference", name)) as file:
        return list(csv.DictReader(file))


class Run:
    def __init__(self, *words, launcher=()):
        command = [*launcher, PROGRAM, *map(str, words), "--threads", "1"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600)
        self.status, self.out, self.err = done.returncode, done.stdout, done.stderr

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


def perm(*words, **options):
    return Run("perm", *words, "--json", "--backend", "cpu", **options)


def refusal(*words):
    run = perm(*words)
    assert (run.status, run.out) == (2, ""), run.err
    return run.err


@pytest.fixture(autouse=True)
def _scratch(tmp_path):
    os.chdir(tmp_path)


@pytest.fixture(scope="session")
def solid():
    """Three different sides, indexed [z, y, x], with one closed pore."""
    voxels = (np.random.default_rng(5).random((7, 10, 19)) < 0.3).astype(np.uint8)
    voxels[2:5, 3:6, 8:11] = 1
    voxels[3, 4, 9] = 0
    return voxels
