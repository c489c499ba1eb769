"""The jobs of a document, each with what it returns."""

from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from tpc_gui.analysis.diagnostics.patterns import Patterns, Trials
from tpc_gui.analysis.diagnostics.quantities import Diagnostics
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.presentation.colouring import Colouring
from tpc_gui.analysis.presentation.curve import Curve
from tpc_gui.analysis.presentation.descriptions import Description
from tpc_gui.analysis.presentation.matrices import MatrixView
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.analysis.presentation.profiles import Profile
from tpc_gui.analysis.subgroups.tree import Tree
from tpc_gui.core.answers import Pair
from tpc_gui.core.paper.sampling import Design
from tpc_gui.core.picks import MOST_CHOICES, Choices
from tpc_gui.core.spectrum.compute import Spectrum
from tpc_gui.data.source import Source
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.jobs import Task
from tpc_gui.storage.project.open import Restored

T = TypeVar("T")


class Editing(Task[T]):
    """It makes a new Analysis from the present one, so any other change overtakes it."""

    edits = True

    def __init__(self, title: str) -> None:
        self.title = title


CHANGES = {
    "types": "change of type",
    "attachments": "change of attached files",
    "text_model": "choice of model",
    "picture_model": "choice of model",
    "noise": "change of noise",
}


class Rereading(Editing[Restored]):
    def __init__(self, source: Source) -> None:
        super().__init__("Reading the data")
        self.source = source

    def change_from(self, before: Source) -> str:
        """What Undo calls it."""
        changed = (x for x in CHANGES if getattr(before, x) != getattr(self.source, x))
        return CHANGES.get(next(changed, ""), "reading options")


class FeatureNotes(Derived[tuple[str, ...]]):
    title = "Preparing the columns"


class Eigenpairs(Derived[Spectrum]):
    title = "Computing the spectrum"


class Question(Derived[tuple[Pair | Choices | None]]):
    title = "Choosing a question"
    urgent = True
    kept = MOST_CHOICES + 3  # The present one, and the next for each reply to it.


class NextQuestions(Derived[bool]):
    title = "Preparing the next question"
    urgent = True


class PaperDesign(Derived[Design]):
    title = "Drawing the sample"


class Clusters(Derived[Outcome]):
    title = "Updating the clusters"


class Sketch(Derived[Groups]):
    title = Clusters.title
    urgent = True


class Subgroups(Derived[Tree]):
    title = "Updating the subgroups"


class QuickMap(Derived[np.ndarray]):
    title = "Projecting the rows"


class FineMap(Derived[np.ndarray]):
    title = "Refining the map"


class PatternUse(Derived[Patterns]):
    title = "Weighing the patterns"


class TrialsOfS(Derived[tuple[Trials | None]]):
    title = "Trying each s"


class PatternColours(Derived[Colouring]):
    title = "Colouring the map"


class Profiles(Derived[dict[str, Profile]]):
    title = "Summarising the columns"


class Descriptions(Derived[dict[Groups, tuple[Description, ...]]]):
    title = "Describing the clusters"


class SubgroupDescriptions(Descriptions):
    pass


class Matrices(Derived[dict[str, MatrixView]]):
    title = "Ordering the matrices"


class Diagnosis(Derived[Diagnostics]):
    title = "Checking the result"


class Curves(Derived[tuple[Curve, ...]]):
    title = "Tracing the error curves"


class Pictures(Derived[dict[int, dict[str, Any]]]):
    title = "Loading the pictures"


class QuestionPictures(Pictures):
    pass


class DialogPictures(Pictures):
    """Apart, so that a dialog and the page under it do not cancel each other."""


class SavedResults(Derived[Path]):
    title = "Saving the spectrum"
    awaited = False
