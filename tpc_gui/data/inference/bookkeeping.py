"""The columns that a survey tool adds about each response, which say nothing of the answers."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.scale import SCALE
from tpc_gui.data.kinds.tick import TICK

REASON = "Left out for being the survey tool's own records"
# Names without their spaces, case and punctuation. Hardly another table has one of the first sort.
_TELLTALE = re.compile(
    r"respon(se|dent)id|collectorid|durationinseconds|distributionchannel|recordeddate|"
    r"completiontime|fertigstellungszeit|heuredefin|horadefinalización|"
    r"submitdate|datesubmitted|startlanguage|networkid|submissiontime"
)
_RECORD = re.compile(
    r"(start|end|stage|submit)(ed)?(date|time)?(utc)?|timestarted|startzeit|heurededébut|"
    r"horadeinicio|lastmodifiedtime|datelastaction|datestamp|datestarted|lastpage|seed|token|"
    r"status|response(type|set)|progress|finished|duration|timetaken|interviewtime|"
    r"ip(addr|address)?|location(latitude|longitude|accuracy)|(user)?language|useragent|refurl|"
    r"(recipient)?(e?mail(address)?|(first|last)?name)|external(data)?reference|customdata\d*|"
    r"collector|submitted(at|by)|q(recaptchascore|relevantid\w*|totalduration)|"
    r"\w+(firstclick|lastclick|pagesubmit|clickcount)"
)
_TIME_STAMP = re.compile(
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
    if not any(_is_called(column, _TELLTALE) for column in columns[:30]):
        stamped = bool(columns) and _is_called(columns[0], _TIME_STAMP)
        return [columns[0]] if stamped and sum(map(_is_question, columns)) >= 2 else []
    found = [
        column
        for column in columns
        if column.type != SCALE.name
        and any(_is_called(column, names) for names in (_TELLTALE, _RECORD, _TIME_STAMP))
    ]
    return found if len(found) >= 3 else []


def _is_called(column: Column, names: re.Pattern[str]) -> bool:
    """Older exports of Qualtrics call their columns V1, V2… and say what they are below."""
    name = column.wording if re.fullmatch(r"V\d+", column.name) else column.name
    return names.fullmatch(re.sub(r"[\W_]", "", name).lower()) is not None


def _is_question(column: Column) -> bool:
    several_words = column.type in (SCALE.name, TICK.name) and len(column.name.split()) > 2
    return several_words or "?" in column.name
