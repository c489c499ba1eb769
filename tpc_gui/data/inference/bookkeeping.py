"""The columns that a survey tool adds about each response, which say nothing of the answers."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.scale import SCALE
from tpc_gui.data.kinds.tick import TICK

REASON = "Left out for being the survey tool's own records"
_TOOLS = {
    "Qualtrics": (
        r"responseid|durationinseconds|distributionchannel|recordeddate",
        r"(start|end)date|status|response(type|set)|progress|finished|ipaddress|userlanguage|"
        r"location(latitude|longitude|accuracy)|recipient(email|(first|last)name)|name|"
        r"emailaddress|external(data)?reference|q(recaptchascore|relevantid\w*|totalduration)|"
        r"\w+(firstclick|lastclick|pagesubmit|clickcount)",
    ),
    "SurveyMonkey": (
        r"respondentid|collectorid",
        r"(start|end)date|ipaddress|emailaddress|(first|last)name|customdata\d*|collector|timetaken",
    ),
    "Microsoft Forms": (
        r"completiontime|fertigstellungszeit|heuredefin|horadefinalización",
        r"starttime|startzeit|heurededébut|horadeinicio|lastmodifiedtime|e?mail|name|language|"
        r"adressedemessagerie|nom|correoelectrónico|nombre",
    ),
    "LimeSurvey": (
        r"responseid|submitdate|datesubmitted|startlanguage",
        r"lastpage|seed|token|startdate|date(stamp|started|lastaction)|ipaddr(ess)?|refurl|"
        r"interviewtime",
    ),
    "Alchemer": (r"responseid|datesubmitted", r"timestarted|status|language|useragent|ipaddress"),
    "Typeform": (r"networkid", r"(start|stage|submit)date(utc)?|responsetype"),
    "KoboToolbox": (r"submissiontime", r"start|end|status|submittedby"),
}
"""The names that betray each, and its others: without their spaces, case and punctuation."""
_FEWEST_RECORDS = 4
"""Three such names may meet by chance, so then the table must also have questions."""
_QUESTION = re.compile(r"\?|^Q\d+[._ ]")
_TIME_STAMP = (
    r"timestamp|zeitstempel|horodateur|marcatemporal|carimbodedatahora|tijdstempel|"
    r"informazionicronologiche|отметкавремени|タイムスタンプ|时间戳记"
)
"""Google Forms adds this alone, as the first column. So does many a sensor."""


def without_bookkeeping(dataset: Dataset) -> Dataset:
    """Its columns are ignored, unless they are all the features that there are."""
    records = set(bookkeeping(dataset.columns)) & set(dataset.features)
    if len(records) in (0, len(dataset.features)):
        return dataset
    return dataset.with_columns(
        [replace(x, role="ignored", reason=REASON) if x in records else x for x in dataset.columns]
    )


def bookkeeping(columns: Sequence[Column]) -> list[Column]:
    """There are none unless the table is evidently a survey tool's export."""
    first = columns[:30]
    tools = [x for x in _TOOLS.values() if any(_is_called(column, x[0]) for column in first)]
    if not tools and not (first and _is_called(first[0], _TIME_STAMP)):
        return []
    asks = sum(map(_is_question, columns)) >= 2
    found: set[Column] = set()
    for names in map("|".join, tools):
        own = [x for x in columns if x.type != SCALE.name and _is_called(x, names)]
        found.update(own if len(own) + asks >= _FEWEST_RECORDS else ())
    if (asks or found) and _is_called(first[0], _TIME_STAMP):
        found.add(first[0])
    return [column for column in columns if column in found]


def _is_called(column: Column, names: str) -> bool:
    """Older exports of Qualtrics call their columns V1, V2… and say what they are below."""
    name = column.wording if re.fullmatch(r"V\d+", column.name) else column.name
    return re.fullmatch(names, re.sub(r"[\W_]", "", name).lower()) is not None


def _is_question(column: Column) -> bool:
    several_words = column.type in (SCALE.name, TICK.name) and len(column.name.split()) > 2
    return several_words or bool(_QUESTION.search(f"{column.name} {column.wording}"))
