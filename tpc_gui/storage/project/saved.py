"""Reading a project. It takes no lock and changes nothing, so the project may be open elsewhere."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from tpc_gui.analysis.batches.familiar import Familiar
from tpc_gui.analysis.document.forms import MALFORMED, Unknown
from tpc_gui.analysis.document.statements import ABSENT
from tpc_gui.analysis.keys import spectrum_key
from tpc_gui.analysis.pipeline import Model, Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups.labeller import Submodel
from tpc_gui.core.errors import InputError
from tpc_gui.core.picks import Reply, asked_about
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.spectrum.compute import Spectrum
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.load import load
from tpc_gui.data.source import Source
from tpc_gui.data.wording import quote
from tpc_gui.storage.database import Database, damaged, newer
from tpc_gui.storage.files import real, same_file
from tpc_gui.storage.project import format_1, results, tables
from tpc_gui.storage.project.inputs import with_paths
from tpc_gui.storage.project.ledger import Ledger
from tpc_gui.storage.project.matching import matched
from tpc_gui.storage.project.tables import Tables


class DataMoved(InputError):
    """The data is not where the project left it. Restore again from a source with its new path."""


@dataclass(frozen=True)
class Restored:
    analysis: Analysis
    notes: tuple[str, ...]
    """What has changed in the data, and which statements no longer match."""


class SavedProject:
    def __init__(self, path: Path | str) -> None:
        self._database = Database(require_file(path))
        self.tables = _read(self._database)
        self._ledger: Ledger | None = None
        """How the tables line up with the data, once a change has been made."""

    @property
    def path(self) -> Path:
        return self._database.path

    @property
    def source(self) -> Source:
        return self.tables.source

    def locate(self, source: Source | None = None, *, must_exist: bool = True) -> Source:
        """The source, by default the saved one, with each of its files where it is now."""
        relative, source = self.tables.relative_paths, source or self.source
        found: list[str] = []
        for path in source.paths:
            # The relative path comes first, so that a copied folder uses its own copy of the data.
            places = [self.path.parent / relative[path]] if path in relative else []
            places.append(Path(path))
            if found:  # An attachment may have moved along with the data.
                places.append(Path(found[0]).with_name(Path(path).name))
            if path in source.batches:
                places.append(self.path.with_name(Path(path).name))
                # Each month's file may bear the same name, and none stands in for another.
                places = [x for x in places if not any(same_file(x, other) for other in found)]
            if (place := _first_present(places)) is None and must_exist:
                if path in source.batches:
                    raise InputError(
                        f"{self.path.name} needs {path}, a batch of rows that was added to it and "
                        "is no longer there. Put it back, or beside the project or its data."
                    )
                raise DataMoved(
                    f"{self.path.name} needs {path}, which is no longer there. Put it back, or "
                    "open the project in the window and say where the data is now."
                )
            found.append(place or path)
        return with_paths(source, found)

    def restore(
        self, pipeline: Pipeline, progress: Progress = silent, source: Source | None = None
    ) -> Restored:
        """Read the data, as saved or as `source` says, and match the statements to its rows."""
        restored = self.match(load(self.locate(source), progress), progress)
        elsewhere = source is not None and source.path != self.source.path
        if elsewhere and _is_other_data(restored.analysis):
            raise DataMoved(
                f"{restored.analysis.dataset.name} has none of the rows that were answered, so it "
                f"does not seem to be the data of {self.path.name}. Choose another file."
            )
        self.prime(pipeline, restored.analysis, progress)
        return restored

    def match(self, dataset: Dataset, progress: Progress = silent) -> Restored:
        before = self._ledger
        ledger, notes = matched(before.tables if before else self.tables, before, dataset, progress)
        analysis = Analysis(dataset, self.tables.settings, ledger.log, **ledger.passing)
        return Restored(replace(analysis, report=self.tables.report, saved=ledger), notes)

    def prime(self, pipeline: Pipeline, analysis: Analysis, progress: Progress = silent) -> None:
        """Hand the pipeline the saved spectrum, if it is that of this data and these settings."""
        inputs = spectrum_inputs(analysis)
        data = results.saved_for(self._database, "spectrum", inputs)
        # Data that can no longer be encoded must still open, so that the user can put it right.
        with suppress(InputError):
            if data and data == results.fingerprint(
                pipeline.features(analysis, progress), progress
            ):
                spectrum = results.load(self._database, "spectrum", inputs, progress)
                if isinstance(spectrum, Spectrum):
                    pipeline.restore_spectrum(analysis, spectrum)
                else:
                    self._found_spoilt()

    def model(self, progress: Progress = silent) -> tuple[Model, tuple[str, ...]] | None:
        """The saved model and its clusters' names, unless the project has changed since."""
        inputs = self.tables.digest()
        model = results.load(self._database, "model", inputs, progress)
        names = results.load(
            self._database, "names", self.tables.digest(with_roster=True), progress
        )
        return (model, names) if isinstance(model, Model) and names else None

    def submodels(self, progress: Progress = silent) -> tuple[Submodel, ...] | None:
        """Those that go with the saved model."""
        inputs = self.tables.digest(with_roster=True)
        return results.load(self._database, "subgroups", inputs, progress)

    def familiar(self, progress: Progress = silent) -> Familiar | None:
        """What goes with the saved model, to tell the rows that are unlike any that it knows."""
        return results.load(self._database, "familiar", self.tables.digest(), progress)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _found_spoilt(self) -> None:
        """A reader leaves a spoilt cache as it is."""


def require_file(path: Path | str) -> Path:
    if not os.path.isfile(path):  # noqa: PTH113 - unlike Path.is_file, it never raises
        raise InputError(f"There is no project at {path}. Check the name and the folder.")
    return real(path)


def spectrum_inputs(analysis: Analysis) -> str:
    key = spectrum_key(analysis)
    settings = key.kernel, key.eigenpairs, key.seed
    return json.dumps(settings, default=lambda number: number.item())


def _read(database: Database) -> Tables:
    with database.opening() as connection:
        if connection.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
            raise damaged(database.path)
        try:
            saved = (format_1 if database.format == 1 else tables).read(connection)
            saved.check()
        except Unknown as error:
            sign = f"this one does not know {quote(str(error))}"
            raise newer(database.path, sign) from error
        except MALFORMED as error:
            raise damaged(database.path) from error
    return saved


def _is_other_data(analysis: Analysis) -> bool:
    """A row or two may match by chance, so where there are answers a whole one must."""
    assert isinstance(analysis.saved, Ledger)
    found = analysis.saved.row_of["log"] != ABSENT
    if answers := [x for x in analysis.log.statements if isinstance(x, Reply)]:
        return all(ABSENT in asked_about(answer) for answer in answers) and found.mean() < 0.5
    return bool(len(found)) and not found.any()


def _first_present(paths: list[Path]) -> str | None:
    present = [os.path.abspath(path) for path in paths if os.path.exists(path)]  # noqa: PTH100, PTH110
    # Through a link, both may be one file. Then the user's own name for it is kept.
    return next((path for path in reversed(present) if same_file(path, present[0])), None)
