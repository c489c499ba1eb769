"""Dates as people spell them, to seconds since 1970. A time without a zone is taken as UTC."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.data.inference import long_dates

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
_MONTH_NUMBERS = {
    spelling: number
    for number, name in enumerate(_MONTHS, 1)
    for spelling in (name, name[:3], name[:4], str(number), f"{number:02}")
}
_TIME = (
    r"(?:(?:t|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt)?(?:(?P<zone>[-+]\d\d):?(?P<zone_minute>\d\d)?)?)?$"
)
_YEAR_FIRST = r"^(?P<year>[12]\d{3})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)"
_YEAR_AND_MONTH = r"^(?P<year>(?:19|20)\d\d)-(?P<month>\d\d)(?P<day>)"
_NAMED = (
    r"^(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- ](?P<month>[a-z]{3,9})\.?,?[- ](?P<year>\d{4}|\d\d)",
    r"^(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
)
_YEAR_LAST = {
    True: r"^(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.](?P<year>\d{4}|\d\d)",
    False: r"^(?P<month>\d\d?)[-/.](?P<day>\d\d?)[-/.](?P<year>\d{4}|\d\d)",
}
_SPREADSHEET_DAYS_TO_1970 = 25569
_VERSION = r"^(\d\.\d\d?|\d\d\.\d)\.\d\d$"
_LOOSE = re.compile(
    "|".join(
        re.sub(r"\?P<\w+>", "", pattern + _TIME)
        for pattern in (_YEAR_FIRST, *_NAMED, _YEAR_LAST[True])
    )
)


def looks_like_date(cell: str, long: bool = True) -> bool:
    if _LOOSE.match(cell.strip().lower()):
        return True
    return long and _LOOSE.match(long_dates.shortened(cell)) is not None


def parse(text: pa.Array, day_first: bool) -> np.ndarray:
    """Each cell's moment, or NaN."""
    seconds = _parse_short(text, day_first)
    left = np.flatnonzero(np.isnan(seconds))
    if len(left) and pc.match_substring_regex(text.take(left), r"\d\d").true_count:
        seconds[left] = _parse_short(_shortened(text.take(left)), day_first)
    return seconds


def _shortened(text: pa.Array) -> pa.Array:
    return pa.array([long_dates.shortened(cell or "") for cell in text.to_pylist()], pa.string())


def _parse_short(text: pa.Array, day_first: bool) -> np.ndarray:
    text = pc.utf8_lower(pc.utf8_trim_whitespace(text))
    seconds = np.full(len(text), np.nan)
    for pattern in (_YEAR_FIRST, _YEAR_LAST[day_first], *_NAMED, _YEAR_AND_MONTH):
        left = np.flatnonzero(np.isnan(seconds))
        found = pc.extract_regex(text.take(left), pattern + _TIME)
        if found.null_count < len(found):
            seconds[left[found.is_valid().to_numpy(zero_copy_only=False)]] = _seconds(
                found.drop_null()
            )
    seconds[pc.match_substring_regex(text, _VERSION).to_numpy(zero_copy_only=False)] = np.nan
    return seconds


def from_numbers(values: np.ndarray) -> np.ndarray:
    """Numbers that the user calls dates: years, a spreadsheet's days, 20240131, or Unix time."""
    largest = np.abs(values).max(where=np.isfinite(values), initial=0)
    if largest < 3000:
        return (values - 1970) * 365.2425 * 86400
    if largest < 100_000:
        return (values - _SPREADSHEET_DAYS_TO_1970) * 86400
    if 10**7 < largest < 3 * 10**7:
        digits = pa.array(values, from_pandas=True).cast(pa.string()).fill_null("")
        return parse(pc.replace_substring_regex(digits, r"^(\d{4})(\d\d)", r"\1-\2-"), True)
    return values / 1000 if largest > 10**11 else values


def year_last(text: pa.Array) -> pa.Array:
    """The cells whose meaning depends on whether the day or the month comes first."""
    return text.filter(pc.match_substring_regex(text, r"^\D*\d\d?[-/.]\d\d?[-/.]\d\d"))


def day_first_shown(text: pa.Array) -> bool | None:
    """The order that these cells give away, if they do: 31/01/2024 has its day first."""
    by_day, by_month = (np.isfinite(parse(text, order)).sum() for order in (True, False))
    return None if by_day == by_month else bool(by_day > by_month)


def _seconds(found: pa.StructArray) -> np.ndarray:
    def part(name: str, absent: str = "0") -> np.ndarray:
        text = found.field(name)
        return pc.if_else(pc.equal(text, ""), absent, text).cast(pa.float64()).to_numpy()

    def has(name: str, start: str) -> np.ndarray:
        return pc.starts_with(found.field(name), start).to_numpy(zero_copy_only=False)

    spelling = pc.index_in(found.field("month"), pa.array(list(_MONTH_NUMBERS)))
    month = np.array([*_MONTH_NUMBERS.values(), 0])[spelling.fill_null(-1).to_numpy()]
    year, day, hour, minute = part("year"), part("day", "1"), part("hour"), part("minute")
    year = year + np.select([year < 69, year < 100], [2000, 1900])
    first = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    months = first, first + np.timedelta64(1, "M")
    start, end = (moment.astype("datetime64[D]").astype(np.int64) for moment in months)
    valid = (month > 0) & (day >= 1) & (day <= end - start) & (hour <= 24) & (minute < 60)
    hour = np.select([has("half", "a"), has("half", "p")], [hour % 12, hour % 12 + 12], hour)
    zone = part("zone") * 60 + np.where(has("zone", "-"), -1, 1) * part("zone_minute")
    seconds = (start + day - 1) * 86400 + hour * 3600 + (minute - zone) * 60 + part("second")
    return np.where(valid, seconds, np.nan)
