"""Dates in words, with weekdays and named zones, rewritten in the short form of `dates`."""

import re
from unicodedata import normalize

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "jänner feber marts april maj juni juli augusti september oktober november desember",
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada "
    "grudnia",
    "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
)
_MONTHS = {"mrz": 3, "mrt": 3} | {
    name[:length]: number
    for names in _MONTH_NAMES
    for number, name in enumerate(names.split(), 1)
    for length in (3, 4, 5, None)
}
_WEEKDAYS = """
    monday tuesday wednesday thursday friday saturday sunday
    montag dienstag mittwoch donnerstag freitag samstag sonntag
    lundi mardi mercredi jeudi vendredi samedi dimanche
    lunes martes miércoles jueves viernes sábado domingo
    lunedì martedì mercoledì giovedì venerdì sabato domenica segunda terça quarta quinta sexta feira
    maandag dinsdag woensdag donderdag vrijdag zaterdag zondag
    måndag tisdag onsdag torsdag fredag lördag söndag mandag tirsdag lørdag søndag
    poniedziałek wtorek środa czwartek piątek sobota niedziela
    pazartesi salı çarşamba perşembe cuma cumartesi pazar
    понедельник вторник среда четверг пятница суббота воскресенье
"""
_LINKS = "st nd rd th er o at of the um uhr den à a as às de del la las alle ore om uur kl r г в h"
_FILLERS = {*_LINKS.split(), *(day[:n] for day in _WEEKDAYS.split() for n in (2, 3, 4, 5, None))}
_ZONES = (  # Hours ahead of UTC, abbreviations, and what a full name holds.
    (0, "z ut utc gmt wet wez", "greenwich|british|westeurop|western europe"),
    (1, "cet mez bst west wesz wat", "(mittel|central ?|midden-)europ|europ[ae] central"),
    (2, "cest mesz eet oez sast", "osteurop|eastern europe|europa oriental"),
    (3, "eest oesz msk eat trt", "moscow|москв|türkiye"),
    (5.5, "ist", "india "),
    (8, "sgt hkt awst", "china|singapore|australian western"),
    (9, "jst kst", "japan|korea"),
    (9.5, "acst", "australian central"),
    (10, "aest", "australian eastern"),
    (11, "aedt", "solomon"),
    (12, "nzst", "new zealand"),
    (13, "nzdt", "tonga"),
    (-3, "brt art adt", "bras[ií]lia|argentin"),
    (-4, "edt ast", "^atlantic "),
    (-5, "est cdt", "^eastern "),
    (-6, "cst mdt", "^central (standard|daylight)"),
    (-7, "mst pdt", "^mountain "),
    (-8, "pst akdt", "^pacific "),
    (-9, "akst", "alaska"),
    (-10, "hst", "hawaii"),
)
_ABBREVIATIONS = {name: hours for hours, names, _ in _ZONES for name in names.split()}
_A_ZONE = re.compile(
    r"^\w+/\w+$|(standard|daylight|summer|mean|european|universal) time$|\w(zeit|tijd|tid)$"
    r"|^(heure|hora|horário|ora|czas) |(saati|время)$"
)
_SUMMER = re.compile("somm[ae]r|summer|daylight|été|verano|verão|legale|zomer")
_HALVES = {
    "am": re.compile(r"\b(a\. ?m|am|vorm)\b|上午|午前|오전"),
    "pm": re.compile(r"\b(p\. ?m|pm|nachm)\b|下午|午後|오후"),
}
_EAST_ASIAN = re.compile(
    r"(\d{4}) ?[年년.] ?(\d\d?) ?[月월.] ?(\d\d?) ?[日일.]? ?(星期.|.曜日|.요일)?"
)
_CLOCK = re.compile(
    r"(?<![\d+-])(\d\d?)(?::|h| h |[時时])(\d\d)(?:[:分](\d\d(?:\.\d+)?)?秒?)?"
    r"|(?<= )(\d\d?)\.(\d\d)(?:\.(\d\d))?(?=$| \D)"
)
_OFFSET = re.compile(r"([-+−])(\d\d?):?(\d\d)?\b")
_IN_FIGURES = re.compile(r"\d+([-/.])\d\d?\1\d+")
_WORD = re.compile(r"[^\W\d]+")
_LONGEST = 120


def shortened(cell: str) -> str:
    """Empty, unless every word of the cell is a part of a date."""
    if len(cell) > _LONGEST or not re.search(r"\d\d", cell):
        return ""
    text = " ".join(normalize("NFKC", cell).lower().split())
    text = _EAST_ASIAN.sub(r"\1-\2-\3 ", re.sub(r"\([^)]*\)$|\(\w\)", "", text))
    if not (clock := _CLOCK.search(text)):
        return _day(text)
    before, after = text[: clock.start()], text[clock.end() :]
    half = ""
    for name, spelling in _HALVES.items():
        if spelling.search(before) or spelling.search(after):
            half, before, after = name, spelling.sub("", before), spelling.sub("", after)
    if year := re.search(r" \d{4}$", after):  # As Unix writes it, after the time.
        before, after = before + year[0], after[: year.start()]
    day, zone = _day(before), _zone(after)
    time = ":".join(filter(None, clock.groups()))
    return f"{day} {time}{half}{zone}" if day and zone else ""


def _day(text: str) -> str:
    words = _WORD.findall(text)
    if any(word not in _MONTHS and word not in _FILLERS for word in words):
        return ""
    if figures := _IN_FIGURES.search(text):
        return "" if re.search(r"\d", _IN_FIGURES.sub("", text, 1)) else figures[0]
    months = [_MONTHS[word] for word in words if word in _MONTHS]
    numbers = sorted(re.findall(r"\d+", text), key=len)
    if not months or [len(number) for number in numbers] not in ([1, 4], [2, 4]):
        return ""
    return f"{numbers[1]}-{months[-1]}-{numbers[0]}"  # A "mar" before it is a Tuesday.


def _zone(text: str) -> str:
    """As +hh:mm. One that is not known counts as UTC, like a time that names none."""
    offset = _OFFSET.search(text)
    name = re.sub(r"^(uhr|uur|h)\b", "", _OFFSET.sub("", text).strip(" .,")).strip()
    hours: float | None = None if name else 0
    if name in _ABBREVIATIONS:
        hours = _ABBREVIATIONS[name]
    elif _A_ZONE.search(name):
        hours = next((hours for hours, _, region in _ZONES if re.search(region, name)), 0)
        hours += bool(_SUMMER.search(name))
    if hours is None:
        return ""
    if offset:
        return f"{'+' if offset[1] == '+' else '-'}{int(offset[2]):02}:{offset[3] or '00'}"
    return f"{int(hours):+03}:{round(abs(hours) % 1 * 60):02}"
