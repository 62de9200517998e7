"""Reads a SWOF table as a reservoir simulator does, with OPM's parser."""

from pathlib import Path

from opm.io.ecl_state import EclipseState
from opm.io.parser import Parser

DECK = """RUNSPEC
DIMENS
1 1 1 /
OIL
WATER
METRIC
TABDIMS
/
GRID
DX
1 /
DY
1 /
DZ
1 /
TOPS
1000 /
PORO
0.2 /
PROPS
INCLUDE
'{}' /
"""


def swof_tables(path):
    Path("CASE.DATA").write_text(DECK.format(path))
    return EclipseState(Parser().parse("CASE.DATA")).tables()
