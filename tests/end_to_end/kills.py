"""Kill a process at random moments while it migrates or edits a project, and check what is left.

python -m tests.end_to_end.kills 200
"""

import os
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

from tests.storage.helpers import inputs, opened, reopened, trees, write_csv
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.roster import Roster
from tpc_gui.analysis.document.statements import Lock, Place, Rename, Retract, Seen
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.core.answers import Answer
from tpc_gui.core.rowset import RowSet
from tpc_gui.storage import drafts
from tpc_gui.storage.project import results
from tpc_gui.storage.project.open import Project

ROWS = 300
SAVE_AS_EVERY = 4
MOST_STEPS = 14
MIGRATE_EVERY = 3
FORMAT_1 = Path(__file__).parents[1] / "storage/format_1"


def after(analysis, steps):
    """What the victim holds after so many changes: answers, corrections, undos and flips."""
    log = Log()
    for step in range(steps):
        group = Seen(1 + step % 3, (step % 3,), ROWS // 3)
        rows = RowSet.of(range(step % ROWS, ROWS, 2))
        if step % 7 == 6:
            log = log.undone()
        elif step % 11 == 10:
            log = log.added(Retract((0,)), log.statements[0]._replace(same=False))
        elif step % 3 == 2:
            log = log.added((Lock if step % 2 else Place)(group, rows), Rename(group, str(step)))
        else:
            log = log.added(Answer(step % ROWS, (step + 1 + step // ROWS) % ROWS, step % 3 == 0))
    return replace(analysis, log=log, roster=Roster((Seen(9, (steps % ROWS,), 1),), 9))


def migrating(folder, pipe):
    """Opens one project of format 1 after another."""
    for step in count():
        shutil.copyfile(FORMAT_1 / "project.tpc", arriving := folder / ".arriving")
        with Project.open(arriving.rename(folder / f"{step}.tpc")) as project:
            project.restore(Pipeline())
        os.write(pipe, f"{step} {project.path}\n".encode())


def editing(analysis, pipeline, folder, pipe):
    """Acknowledges each change as the window does, once the call that saves it has returned."""
    project = Project.create(analysis)

    def keep_results():
        for release in count():
            results.__version__ = str(release)  # So that there is always something to save.
            project.keep_results(pipeline, analysis)

    threading.Thread(target=keep_results, daemon=True).start()
    for step in count():
        current = after(analysis, step)
        if step % SAVE_AS_EVERY == SAVE_AS_EVERY - 1:
            project.save_as(folder / f"named-{step // SAVE_AS_EVERY % 2}.tpc", current)
        else:
            project.commit(current)
        os.write(pipe, f"{step} {project.path}\n".encode())


def kill_once(victim, rng):
    """The last step that was acknowledged, and where the project then was."""
    reading, writing = os.pipe()
    if not (child := os.fork()):  # Forked, because starting Python would be most of the time.
        try:
            victim(writing)
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as lines:
        # The delay goes by the victim's own pace, so that kills spread evenly on any machine.
        heard, start = [lines.readline()], time.monotonic()
        heard += [lines.readline() for _ in range(rng.integers(1, MOST_STEPS))]
        time.sleep(rng.uniform(0, 2) * (time.monotonic() - start) / (len(heard) - 1))
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL, "The victim failed before it was killed."
        step, path = [*heard, *lines][-1].rstrip("\n").split(" ", 1)
    return int(step), Path(path)


def survivors(folder, pipeline):
    """The inputs in each project. Every one of them must open."""
    found = {}
    for path in folder.rglob("[!.]*.tpc"):
        with Project.open(path) as project:
            found[path] = inputs(project.restore(pipeline).analysis)
    return found


def main(kills):
    rng, tally = np.random.default_rng(0), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        analysis, pipeline = opened(write_csv(root / "trees.csv", trees(ROWS))), Pipeline()
        pipeline.model(analysis)
        old = inputs(reopened(FORMAT_1 / "project.tpc"))
        for kill in range(kills):
            (folder := root / str(kill)).mkdir()
            drafts.folder = lambda folder=folder: folder / "drafts"
            if kill % MIGRATE_EVERY == MIGRATE_EVERY - 1:
                shutil.copy(FORMAT_1 / "trees.csv", folder)
                kill_once(partial(migrating, folder), rng)
                tally["kills inside a migration"] += any(folder.rglob(".partial-*"))
                assert set(survivors(folder, Pipeline()).values()) == {old}, (
                    f"Kill {kill} lost one."
                )
                continue
            step, path = kill_once(partial(editing, analysis, pipeline, folder), rng)
            tally["acknowledged changes"] += step
            tally["kills inside a transaction"] += any(folder.rglob("*-journal"))
            tally["kills inside Save As"] += any(folder.rglob(".partial-*"))
            offered = [draft.path for draft in drafts.drafts()]
            found = survivors(folder, Pipeline())
            # The step in hand may have been saved too, and if it was Save As the draft is gone.
            places = [path] if path in found else found
            kept = {found[place] for place in places}
            allowed = {inputs(after(analysis, steps)) for steps in (step, step + 1)}
            assert kept and kept <= allowed, f"Kill {kill} lost one."
            assert all(place in offered for place in found if drafts.is_draft(place))
    print(
        f"{kills} kills, no acknowledged answer lost, nor any correction, every file opened:",
        dict(tally),
    )


if __name__ == "__main__":
    main(int(sys.argv[1]))
