"""Sending batches to colleagues, importing their answers, and merging their copies."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.colleagues.authors import colleagues, switch
from tpc_gui.analysis.colleagues.dealing import Batch
from tpc_gui.analysis.colleagues.merging import Merged, merge_copy
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.core.authors.ballots import OWNER
from tpc_gui.core.progress import Progress
from tpc_gui.data.wording import count, first_few, listing
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.tasks import Editing
from tpc_gui.gui.jobs import Task
from tpc_gui.gui.operations import colleague_dialogs
from tpc_gui.gui.operations.exporter import Exporter
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.notice import Notice
from tpc_gui.storage.exports import answer_files
from tpc_gui.storage.exports.handouts.writing import file_names, write_handouts
from tpc_gui.storage.exports.lines import Imported
from tpc_gui.storage.project.saved import SavedProject

MERGE_ABOVE = "A copy is merged as a whole, with its subgroups. Go back to all groups first."


class Importing(Task[tuple[Imported, str | None]]):
    """Gives a file's answers and, if nothing says whose they are, a guess at that."""

    title = "Importing answers"
    edits = True

    def __init__(self, path: Path) -> None:
        self._path = path

    @property
    def lane(self) -> object:
        return Importing, self._path  # One file's import never cancels another's.


class Colleagues:
    def __init__(self, parent: QWidget, controller: Controller, notice: Notice) -> None:
        self._parent, self._controller = parent, controller
        self._exporter = Exporter(parent, controller, notice)

    def send(self) -> None:
        outcome = self._controller.results.last_outcome
        groups = outcome.groups.listed if outcome else ()
        colleague_dialogs.ask_batches(self._parent, self._known, groups, self._send)

    def import_answers(self, theirs: bool = False) -> None:
        """Somebody who works alone is not asked whose they are."""
        if path := dialogs.choose_file(self._parent, "Import answers"):
            self._take(path, None if theirs or self._known else OWNER)

    def merge(self) -> None:
        if self._controller.whole is not self._controller:
            self._controller.told.emit("info", MERGE_ABOVE)
        elif path := dialogs.choose_file(self._parent, "Merge a copy", "tpc-gui project (*.tpc)"):
            text = f"Whose copy is {path.name}? What they added to it will come under this name."
            colleague_dialogs.ask_name(
                self._parent, "Merge", text, self._known, partial(self._merge, path)
            )

    def switch(self, name: str, on: bool) -> None:
        self._controller.edit(
            f"switching {'on' if on else 'off'}", partial(switch, name=name, on=on)
        )

    @property
    def _known(self) -> list[str]:
        return colleagues(self._controller.whole.analysis.log)

    def _send(self, names: Sequence[str], size: int) -> None:
        analysis = self._controller.analysis
        folder = self._exporter.folder(
            "Save the batches in a folder", file_names(analysis.dataset, names)
        )
        if folder is None:
            return

        def write(pipeline: Pipeline, folder: Path, progress: Progress) -> dict[Path, Batch]:
            return write_handouts(pipeline, analysis, names, size, folder, progress)

        def done(written: dict[Path, Batch]) -> None:
            files, most = [x.name for x in written], max(len(x.items) for x in written.values())
            short = [f"Each has at most {count(most, 'row')}: no more are left."] * (most < size)
            text = f"Wrote {first_few(files, 3)} to {folder}. Send each to its person."
            self._exporter.tell(text, folder, short)

        self._exporter.start(folder, write, done)

    def _take(self, path: Path, name: str | None) -> None:
        controller, analysis = self._controller, self._controller.analysis

        def work(_: Progress) -> tuple[Imported, str | None]:
            imported = answer_files.read_answers(analysis, path, name or OWNER)
            if name is not None or imported.signed:
                return imported, None
            earlier = answer_files.earlier_author(analysis, path)
            return imported, path.stem if earlier is None else earlier

        def done(found: tuple[Imported, str | None]) -> None:
            imported, guess = found
            if guess is not None:
                text, again = f"Whose answers are in {path.name}?", partial(self._take, path)
                colleague_dialogs.ask_name(self._parent, "Import", text, self._known, again, guess)
            elif (
                not controller.has_rows_of(analysis.dataset)
                or controller.analysis.log != analysis.log
            ):
                self._take(path, name)  # What is new must be judged by the document as it is now.
            elif controller.edit("import", lambda now: now.answered(*imported.answers)):
                text = self._on_answers(imported, path)
                self._report("Import answers", text, "These need a look:", imported.problems)

        controller.run(Importing(path), work, done)

    def _on_answers(self, imported: Imported, path: Path) -> str:
        if not imported.answers:
            return f"{path.name} has no new answers."
        names = list(dict.fromkeys(answer.author for answer in imported.answers))
        whose = f"by {listing([x or 'You' for x in names])}" if any(names) else "as your own"
        text = f"Took {count(len(imported.answers), 'answer')} {whose} from {path.name}."
        if off := [x for x in names if (None, x) in self._controller.analysis.log.switched_off]:
            text += f" Those by {listing(off)} count once you switch them on."
        return text

    def _merge(self, path: Path, name: str) -> None:
        controller, ours = self._controller, self._controller.analysis
        pipeline = controller.pipeline.fork()

        def work(progress: Progress) -> Merged:
            with SavedProject(path) as project:
                theirs = project.match(ours.dataset, progress).analysis
            return merge_copy(pipeline, ours, theirs, name, progress)

        def done(merged: Merged) -> None:
            if merged.in_words:
                controller.edit("merging of a copy", lambda _: merged.analysis)
            text = f"Took {merged.in_words or 'nothing new'} from {path.name}."
            self._report("Merge a copy", text, "This was left out:", merged.left)

        controller.run(Editing("Merging the copy"), work, done)

    def _report(self, title: str, outcome: str, heading: str, lines: Sequence[str]) -> None:
        if lines:
            dialogs.show_lines(self._parent, title, f"{outcome} {heading}", lines)
        else:
            self._controller.told.emit("good", outcome)
