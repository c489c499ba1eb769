"""Lengths of time as people and programs spell them: 1:07:53, 26:28, 1h 5m, PT1H5M."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_AMOUNT = r"\d+(?:[.,]\d+)?"
_UNITS = {
    "weeks": (604_800, "w|wks?|weeks?|wochen?"),
    "days": (86_400, "d|days?|tage?|jours?|días?"),
    "hours": (3600, "h|hrs?|hours?|std|stunden?|heures?|horas?"),
    "minutes": (60, "m|mins?|minutes?|minuten|minutos?"),
    "seconds": (1, "s|secs?|seconds?|sek|sekunden?|secondes?|segundos?"),
    "milliseconds": (1e-3, "ms"),
}
_SECONDS = {name: seconds for name, (seconds, _) in _UNITS.items()}
_IN_WORDS = "".join(
    rf"(?:(?P<{name}>{_AMOUNT}) ?(?:{spellings})\.?,? ?(?:and )?)?"
    for name, (_, spellings) in _UNITS.items()
)
_FORMS = (
    r"(?:(?:(?P<days>\d+)(?: days?,? |d ?|[-.]))?(?P<hours>\d+):)?"
    r"(?P<minutes>\d+):(?P<seconds>[0-5]\d(?:[.,]\d+)?)",
    _IN_WORDS,
    r"(?P<hours>\d+) ?h ?(?P<minutes>[0-5]\d)",
    rf"p(?:(?P<weeks>{_AMOUNT})w)?(?:(?P<days>{_AMOUNT})d)?(?:t(?:(?P<hours>{_AMOUNT})h)?"
    rf"(?:(?P<minutes>{_AMOUNT})m)?(?:(?P<seconds>{_AMOUNT})s)?)?",
)
SHORT_CLOCK = r"^\s*\d+:\d\d\s*$"
"""Minutes and seconds, or else hours and minutes."""


def parse(text: pa.Array) -> np.ndarray:
    """Each cell's seconds, or NaN."""
    text = pc.utf8_lower(pc.utf8_trim_whitespace(text))
    signs = np.where(pc.starts_with(text, "-").to_numpy(zero_copy_only=False), -1, 1)
    values = np.full(len(text), np.nan)
    for form in _FORMS:
        if len(left := np.flatnonzero(np.isnan(values))):
            values[left] = _in_form(text.take(left), form)
    return signs * values


def spell(seconds: float) -> str:
    """As h:mm:ss, with the fraction of a short one."""
    if abs(seconds) < 60:
        return f"{seconds:.3g} s"
    minutes, rest = divmod(round(abs(seconds)), 60)
    return f"{'-' if seconds < 0 else ''}{minutes // 60}:{minutes % 60:02}:{rest:02}"


def _in_form(text: pa.Array, form: str) -> np.ndarray:
    found = pc.extract_regex(text, f"^-?{form}$")
    parts = []
    for field, digits in zip(found.type, found.flatten(), strict=True):
        digits = pc.replace_substring(pc.if_else(pc.equal(digits, ""), None, digits), ",", ".")
        amounts = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
        parts.append(amounts * _SECONDS[field.name])
    return np.where(np.isnan(parts).all(axis=0), np.nan, np.nansum(parts, axis=0))
