"""The files of SPSS, Stata and SAS, with their labels."""

import re
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.core.progress import Progress
from tpc_gui.data.cells import Cells, Store, clock_text
from tpc_gui.data.readers import readstat
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.readstat import Variable
from tpc_gui.data.source import Source

SIGNATURES = {
    "sav": rb"\$FL[23]@",
    "por": rb".{456,470}SPSSPORT",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[^\t-\xff]",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
}
_MOST_STEPS = 20
_DAY = 86_400
# A date is a number that is shown in one of these formats: its origin, and its unit in seconds.
_SPSS_DATES = {r"[AEJS]?DATE|YMDHMS|MOYR|QYR|WKYR": ("1582-10-14", 1.0)}
_SAS_DATES = {
    r"DATETIME|DATEAMPM|MDYAMPM|NLDATM|DTDATE|\w+8601D[TNZ]": ("1960", 1.0),
    r"(NL|WEEK|WORD)?DAT[EX]|MMDDYY|DDMMYY|YYM[MO]|MONYY|YYQ|EURDFD|\w+8601DA": ("1960", _DAY),
}
_DATES: dict[str, dict[str, tuple[str, float]]] = {
    "sav": _SPSS_DATES,
    "por": _SPSS_DATES,
    "dta": {r"%-?t?d": ("1960", _DAY), r"%-?t[cC]": ("1960", 0.001)},
    "sas7bdat": _SAS_DATES,
    "xport": _SAS_DATES,
}
_TIMES = re.compile(r"([DM]?TIME(AMPM)?|TOD|HHMM|MMSS|\w+8601TM)[\d.]*")


def read_statistics(kind: str, path: Path, source: Source, progress: Progress) -> Contents:
    tick = partial(progress, f"Reading {path.name}", 0)
    tick()
    _require_whole(path, kind)
    variables = readstat.read_apart(path, kind, source.encoding, tick)
    contents, store = Contents(path.name, source, [], [v.name for v in variables]), Store()
    for j, variable in enumerate(variables):
        tick()
        if variable.wording.strip() not in ("", variable.name):
            contents.wordings[j] = variable.wording.strip()
        names = _names(variable, source.types.get(variable.name))
        if names is None:
            cells = _unlabelled(variable, kind)
        else:
            found = pc.index_in(variable.cells, pa.array(list(names), variable.cells.type))
            cells = pa.array(list(names.values()), pa.string()).take(found)
            if len(names) > _MOST_STEPS:
                contents.types[j] = "category"
            elif variable.measure in ("ordinal", "scale"):
                contents.scales[j] = tuple(names.values())
        contents.columns.append(Cells(cells, store=store))
    return contents


def _require_whole(path: Path, kind: str) -> None:
    """The library would take these for files with fewer rows or labels."""
    with path.open("rb") as file:
        tagged = file.read(1) == b"<"
        size = file.seek(0, 2)
        file.seek(max(0, size - 100))
        if (kind == "xport" and size % 80) or (tagged and b"</stata_dta>" not in file.read()):
            raise ValueError("its end is missing")


def _names(variable: Variable, wanted: str | None) -> dict[Any, str] | None:
    """The text of each value, from the lowest. None if the values speak for themselves."""
    labels = variable.labels
    if not labels or wanted in ("number", "date", "duration"):
        return None
    values = set(pc.unique(variable.cells).drop_null().to_pylist())
    if (bare := values - labels.keys()) and variable.cells.type != pa.string():
        low, high = min(*values, *labels), max(*values, *labels)
        if variable.measure == "ordinal" and high - low < _MOST_STEPS:
            values |= set(np.arange(low, high).tolist())  # Often only the ends have labels.
        elif not wanted and (variable.measure == "scale" or 4 * len(bare) > len(values)):
            return None  # A measurement, with labels such as "90 or older".
    uses = Counter(labels.values())
    names = {}
    for value in sorted(values | labels.keys()):
        code = value if isinstance(value, str) else f"{value:.15g}"
        label = labels.get(value, code)
        names[value] = f"{label} ({code})" if uses[label] > 1 else label
    return names


def _unlabelled(variable: Variable, kind: str) -> pa.Array:
    if variable.cells.type == pa.string():
        return variable.cells
    values = variable.cells.to_numpy(zero_copy_only=False).astype(float)
    gaps = ~(np.abs(values) < 2**53)
    known = np.where(gaps, 0, values)
    for pattern, (origin, unit) in _DATES[kind].items():
        if re.match(pattern, variable.format):
            seconds = known * unit + np.datetime64(origin, "s").astype(float)
            gaps |= np.abs(seconds) > 2e11  # Past any year of four digits.
            moments = np.round(1000 * np.where(gaps, 0, seconds)).astype("datetime64[ms]")
            return pa.array(moments, mask=gaps)
    if _TIMES.fullmatch(variable.format):
        cells = [None if gap else clock_text(s) for s, gap in zip(known, gaps, strict=True)]
        return pa.array(cells, pa.string())
    # These programs store whole numbers as floats, which would show a long id as 1.2e+11.
    if (known % 1 == 0).all() and np.isnan(values[gaps]).all():
        return pa.array(known.astype(np.int64), mask=gaps)
    return variable.cells
