"""The example notebook runs from top to bottom, and draws its two figures."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[2] / "examples" / "porosity_permeability.ipynb"


def test_it_finds_that_permeability_rises_with_porosity():
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    check = "assert len(flowing) == 12 and 2 < exponent < 7 and 100 < threshold < 140"
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    NotebookClient(notebook, timeout=600).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 2
