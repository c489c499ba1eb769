"""Which pretrained model suits a dataset, and the dataset with a model chosen."""

import os
from dataclasses import dataclass, replace

import pyarrow.compute as pc

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding import hub, pretrained
from tpc_gui.data.encoding.blocks import levels_of
from tpc_gui.data.encoding.language import READ_CHARACTERS, are_english
from tpc_gui.data.encoding.pretrained import ENGLISH, MULTILINGUAL, OFFERS, PICTURES, Sort
from tpc_gui.data.inference.words import spread
from tpc_gui.data.kinds.image import IMAGE
from tpc_gui.data.kinds.text import TEXT
from tpc_gui.data.source import Source

KINDS = {"texts": TEXT, "pictures": IMAGE}
FIELDS = {"texts": "text_model", "pictures": "picture_model"}
JUDGED_TEXTS = 300
NO_EXTRA = f"That needs the “models” extra. {pretrained.HOW_TO_INSTALL}"
GAINS = {
    PICTURES: "If these are photographs, a pretrained model can group them by subject.",
    ENGLISH: "A pretrained model can match texts by meaning, whatever their words.",
    MULTILINGUAL: "Many texts are not English. A multilingual model would help.",
}


@dataclass(frozen=True)
class Advice:
    model: str
    reason: str


def sorts_in(dataset: Dataset) -> list[Sort]:
    """What the dataset compares that there are models for."""
    return [sort for sort in pretrained.PREPARATION if KINDS[sort].features(dataset)]


def chosen_model(source: Source, sort: Sort) -> str | None:
    return getattr(source, FIELDS[sort])


def choosing(source: Source, sort: Sort, model: str | None) -> Source:
    return replace(source, **{FIELDS[sort]: model})  # type: ignore[arg-type]


def default_model(dataset: Dataset, sort: Sort) -> str:
    if sort == "pictures":
        return PICTURES
    samples = (spread(levels_of(column), JUDGED_TEXTS) for column in TEXT.features(dataset))
    starts = (pc.utf8_slice_codeunits(texts, 0, READ_CHARACTERS).to_pylist() for texts in samples)
    return ENGLISH if all(map(are_english, starts)) else MULTILINGUAL


def advice(dataset: Dataset, sort: Sort) -> Advice | None:
    """A model that would do better than the present choice, if there is one."""
    chosen, best = chosen_model(dataset.source, sort), default_model(dataset, sort)
    helps = chosen is None or (chosen, best) == (ENGLISH, MULTILINGUAL)
    return Advice(best, GAINS[best]) if helps else None


def model_notes(dataset: Dataset) -> list[str]:
    """The advice, for someone at the command line."""
    notes = [
        f"{found.reason} Add --model default to use {found.model} "
        f"({OFFERS[found.model].megabytes} MB, downloaded once)."
        for sort in sorts_in(dataset)
        if (found := advice(dataset, sort))
    ]
    if notes and not pretrained.installed():
        notes[-1] += f" {NO_EXTRA}"
    return notes


def with_model(dataset: Dataset, model: str, progress: Progress = silent) -> Dataset:
    """`model` is a name on the Hub, a folder or "default". It is downloaded if need be."""
    sorts = sorts_in(dataset)
    if not sorts:
        raise InputError(
            f"{dataset.name} has no texts or pictures among its features, so a pretrained model "
            "has nothing to read. Leave the model out, or make such a column a feature."
        )
    if model == "default":
        models = [default_model(dataset, sort) for sort in sorts]
    elif not model.strip():
        raise InputError("The model's name is empty. Give a name, a folder or “default”.")
    elif model.startswith((".", "~")) or pretrained.is_folder(model):
        models = [os.path.abspath(os.path.expanduser(model))]  # noqa: PTH100, PTH111
    else:
        models = [next((name for name in OFFERS if name.lower() == model.lower()), model)]
    for name in models:
        # Of ours, the sort is known before the download.
        if name not in OFFERS or OFFERS[name].sort in sorts:
            hub.download(name, progress)
        sort = OFFERS[name].sort if name in OFFERS else pretrained.files_of(name).sort
        if sort not in sorts:
            raise InputError(
                f"{name} is a model for {sort}, but {dataset.name} is compared by {sorts[0]}. "
                "Choose a model for those, or “default”."
            )
        dataset = replace(
            dataset,
            source=choosing(dataset.source, sort, name),
            understood=choosing(dataset.understood, sort, name),
            reading=object(),
        )
    return dataset
