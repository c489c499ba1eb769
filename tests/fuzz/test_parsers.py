"""Whatever a parser of ours is given, the outcome is a result or an `InputError` that is true.

Set TPC_FUZZ_INPUTS and TPC_FUZZ_SEED for more; `-s` shows the counts. Each input is made from its
number alone, so TPC_FUZZ_INPUTS=1 with that number as the seed repeats it.
"""

import base64
import faulthandler
import os
import random
import traceback
import zipfile
from collections import Counter
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import CalamineError

from tests.data import made_files
from tests.fuzz import originals
from tests.fuzz.mutations import ODD, mutated
from tests.storage.colleague import fill
from tpc_gui.analysis.acts import given
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.profiles import profiles
from tpc_gui.analysis.presentation.search import search
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import silent
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.kinds.registry import COLUMN_KINDS
from tpc_gui.data.load import load, read_batch
from tpc_gui.data.source import FIRST_EDITION, Source
from tpc_gui.storage.exports.answer_files import read_answers
from tpc_gui.storage.exports.handouts.key import MARK
from tpc_gui.storage.exports.handouts.writing import write_handouts
from tpc_gui.storage.exports.tag_files import read_names, read_tags

INPUTS = int(os.environ.get("TPC_FUZZ_INPUTS", 120))
SEED = int(os.environ.get("TPC_FUZZ_SEED", 0))
CHOICES = {
    "kind": ("table", "similarity", "distance", "edges", "curves"),
    "separator": ",;\t| ",
    "decimal": ".,",
    "skip_rows": (0, 1, 3),
    "header": (True, False),
    "transpose": (True,),
    "missing": (("0",), ("1", "Agree")),
    "edition": (FIRST_EDITION,),
}
NEEDS = {"ragged.txt": {"kind": "curves"}}
TEXTS = list(originals.TEXTS.values())


class Targets:
    """Each spoils one input with the random generator that it is given, and uses it."""

    def __init__(self, folder):
        self.folder, self.sound = folder, {}
        makers = made_files.table, made_files.survey, made_files.texts
        self.datasets = [load(Source(str(make(folder / make.__name__, 30, 0)))) for make in makers]
        self.analysis = Analysis(self.datasets[0])
        (self.sent,) = write_handouts(Pipeline(), self.analysis, ["A"], 6, folder)
        self.all = {name: partial(self.text, name) for name in originals.TEXTS}
        for name, parts in {"book.xlsx": originals.xlsx(), "book.ods": originals.ods()}.items():
            self.all[name] = partial(self.workbook, name, parts)
        others = self.new_rows, self.query, self.answers, self.tags, self.names, self.handout
        self.all |= {target.__name__: target for target in others}

    def written(self, name, text, chance):
        encoding = chance.choice(["utf-8"] * 17 + ["utf-8-sig", "utf-16", "cp1252"])
        (self.folder / name).write_bytes(mutated(text, chance, TEXTS).encode(encoding, "replace"))
        return self.folder / name

    def text(self, name, chance):
        self.data(self.written(name, originals.TEXTS[name], chance), chance)

    def workbook(self, name, parts, chance):
        spoilt = chance.choice([x for x in parts if "sheet1" in x or x == "content.xml"])
        with zipfile.ZipFile(self.folder / name, "w") as archive:
            for part, text in parts.items():
                archive.writestr(part, mutated(text, chance, [text]) if part == spoilt else text)
        if chance.random() < 0.2:
            read_tags(self.datasets[0], self.folder / name)
        self.data(self.folder / name, chance)

    def data(self, path, chance):
        chosen = {key: chance.choice(x) for key, x in CHOICES.items() if chance.random() < 0.06}
        chosen = NEEDS.get(path.name, {}) | chosen
        dataset = load(Source(str(path), **chosen))
        if dataset.columns and chance.random() < 0.2:
            types = {chance.choice(dataset.columns).name: chance.choice(list(COLUMN_KINDS))}
            dataset = load(Source(str(path), **chosen, types=types))
        "".join([*dataset.notes, cards.text(dataset, 0)]).encode()
        profiles(dataset, silent)
        require_finite(encode(dataset)[1])
        if chance.random() < 0.15:
            assert np.isfinite(Pipeline().clustering(Analysis(dataset)).confidence).all()

    def new_rows(self, chance):
        name = chance.choice(list(originals.TEXTS)[:15])
        if name not in self.sound:
            (path := self.folder / f"sound-{name}").write_text(originals.TEXTS[name], "utf-8")
            dataset = load(Source(str(path), **NEEDS.get(name, {})))
            self.sound[name] = dataset, encode(dataset)[0]
        dataset, encoder = self.sound[name]
        batch = read_batch(dataset, self.written(name, originals.TEXTS[name], chance))
        require_finite(encoder.transform(batch))

    def query(self, chance):
        at = chance.randrange(len(self.datasets))
        for condition in mutated(originals.QUERIES[at], chance, originals.QUERIES), None:
            column = chance.choice(self.datasets[at].columns).name
            search(
                self.datasets[at], condition or column + chance.choice(":=<>") + chance.choice(ODD)
            )

    def answers(self, chance):
        imported = read_answers(self.analysis, self.written("a.csv", originals.ANSWERS, chance))
        assert self.analysis.answered(*imported.answers).log.evidence

    def tags(self, chance):
        tagged = read_tags(self.datasets[0], self.written("tags.csv", originals.TAGS, chance))
        assert given.tag(self.analysis, tagged.tags, "tags.csv").log.tags <= len(tagged.tags)

    def names(self, chance):
        name = chance.choice(["names.txt", "names.csv"])
        assert all(read_names(self.written(name, originals.NAMES, chance)))

    def handout(self, chance):
        def spoil(book):
            rows = chance.choice(list(book.values()))
            if rows[0][0] == MARK and chance.random() < 0.8:
                key = mutated(base64.b64decode(rows[1][0]).decode(), chance, TEXTS)
                rows[1][0] = base64.b64encode(key.encode()).decode()
            else:
                text = mutated("\n".join("\t".join(map(str, row)) for row in rows), chance, TEXTS)
                rows[:] = [line.split("\t")[:50] for line in text.split("\n")[:50]]

        path = fill(self.sent, lambda _: "Group 1", self.folder / "back.xlsx", spoil)
        assert self.analysis.answered(*read_answers(self.analysis, path).answers).log.evidence


def require_finite(features):
    for values in (features.points, features.similarity):
        assert values is None or np.isfinite(values.sum(dtype=float))


def fault_in(error):
    """None for a true message. Given a fault of ours, a reader says that the file is damaged."""
    if isinstance(error, InputError):
        cause = error.__cause__
        netted = "damaged, cut short" in str(error) and not isinstance(
            cause, CalamineError | ParseError
        )
        return fault_in(cause) if netted else None
    frames = traceback.extract_tb(error.__traceback__)
    place = [x for x in frames if "tpc_gui" in x.filename or x is frames[0]][-1]
    return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"


def test_spoilt_input_gives_a_result_or_a_message(tmp_path):
    targets, outcomes, faults = Targets(tmp_path).all, Counter(), {}
    for number in range(SEED, SEED + INPUTS):
        name = list(targets)[number % len(targets)]
        faulthandler.dump_traceback_later(120, exit=True, file=2)
        try:
            targets[name](random.Random(number))
            outcomes["results"] += 1
        except Exception as error:
            outcomes["faults" if (fault := fault_in(error)) else "messages"] += 1
            if fault:
                faults.setdefault(fault, f"input {number}, {name}: {error}")
    faulthandler.cancel_dump_traceback_later()
    print(dict(outcomes))
    assert not faults
    assert min(outcomes["results"], outcomes["messages"]) >= INPUTS // 10
