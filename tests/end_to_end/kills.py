"""Kill a process at random moments while it works on a project, and check what is left.

python -m tests.end_to_end.kills 1000

Each activity's acts are worked out once, beforehand. So the victim spends its time on saving,
which is where a kill can do harm.
"""

import os
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections import Counter, defaultdict
from functools import partial
from itertools import count, cycle
from pathlib import Path

import numpy as np

from tests.analysis.batches.weeks import first_week, write_week
from tests.storage.helpers import inputs, reopened, write_csv
from tpc_gui.analysis.acts import corrections, given
from tpc_gui.analysis.batches.adding import add_batch
from tpc_gui.analysis.oracle import simulated_chooser, simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.core.answers import Answer
from tpc_gui.storage import drafts
from tpc_gui.storage.exports.answer_files import read_answers
from tpc_gui.storage.exports.tag_files import read_tags
from tpc_gui.storage.project import results
from tpc_gui.storage.project.open import Project

KINDS, EACH = 4, 75
CLASSES = np.arange(KINDS * EACH) % KINDS
SAVE_AS_EVERY = 5
MOST_STEPS = 14
FORMAT_1 = Path(__file__).parents[1] / "storage/format_1"
LATER_ANSWER = Answer(0, 8, None)


def pairs(pipeline, analysis, folder):
    for _ in range(6):
        yield (analysis := pipeline.ask(analysis, simulated_oracle(CLASSES, 0, 0), 1))
    yield corrections.flip(analysis, [len(analysis.log.statements) - 1])


def picks(pipeline, analysis, folder):
    for _ in range(6):
        yield (analysis := pipeline.pick(analysis, simulated_chooser(CLASSES, 0, 0), 1))
    yield analysis.with_log(analysis.log.undone())


def corrected(pipeline, analysis, folder):
    first, second, third = (group.id for group in pipeline.groups(analysis).listed[:3])
    for act, *arguments in (
        (corrections.rename, first, "Ash"),
        (corrections.move, range(0, 200, 7), "Sapling"),
        (corrections.merge, [second, third]),
        (corrections.set_aside, range(250, 270)),
        (corrections.remove, [281, 282]),
        (corrections.lock, [first]),
    ):
        yield (analysis := act(analysis, pipeline.groups(analysis), *arguments))
    yield corrections.retract(analysis, [len(analysis.log.statements) - 1])


def imports(pipeline, analysis, folder):
    ids = analysis.dataset.ids(slice(None))
    for gap, author in ((1, ""), (KINDS, "colleague"), (2, "colleague")):
        word = "different" if gap % KINDS else "same"
        lines = [(a, b, word) for a, b in zip(ids[:100], ids[gap:], strict=False)]
        path = write_csv(folder / "answers.csv", [("a", "b", "answer"), *lines])
        yield (analysis := analysis.answered(*read_answers(analysis, path, author).answers))
        lines = [(ids[row], f"Kind {CLASSES[row]}") for row in range(50 * gap, 50 * gap + 50)]
        path = write_csv(folder / "tags.csv", [("id", "group"), *lines])
        yield (analysis := given.tag(analysis, read_tags(analysis.dataset, path).tags, path.name))


def batches(pipeline, analysis, folder):
    for week in ("second", "third", "fourth"):
        path = write_week(folder / f"{week}.csv", np.arange(50) % (KINDS + 1))
        yield (analysis := add_batch(pipeline, analysis, path).analysis)


EDITS = {
    "pairs": pairs,
    "picks": picks,
    "corrections": corrected,
    "imports": imports,
    "batches": batches,
}


def editing(script, pipeline, folder, acknowledge):
    """Acknowledges each change as the window does, once the call that saves it has returned.

    At the end of the script, all of it is undone.
    """
    project = Project.create(script[0])

    def keep_results():
        for release in count():
            results.__version__ = str(release)  # So that there is always something to save.
            project.keep_results(pipeline, script[0])

    threading.Thread(target=keep_results, daemon=True).start()
    for step, analysis in enumerate(cycle(script)):
        if step % SAVE_AS_EVERY == SAVE_AS_EVERY - 1:
            project.save_as(folder / f"named-{step // SAVE_AS_EVERY % 2}.tpc", analysis)
        else:
            project.commit(analysis)
        acknowledge(step, project.path)


def migrating(folder, acknowledge):
    """Opens one project of format 1 after another, and gives an answer in each."""
    for step in count():
        shutil.copyfile(FORMAT_1 / "project.tpc", arriving := folder / ".arriving")
        with Project.open(arriving.rename(folder / f"{step}.tpc")) as project:
            project.commit(project.restore(Pipeline()).analysis.answered(LATER_ANSWER))
            acknowledge(step, project.path)


def kill_once(victim, rng):
    """The last step that was acknowledged, and where the project then was."""
    reading, writing = os.pipe()
    # Forked, because starting Python would be most of the time. The libraries' threads are idle.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if not child:
        try:
            victim(lambda step, path: os.write(writing, f"{step} {path}\n".encode()))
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


def traces(folder, step):
    """Which moments the kill met."""
    return {
        "kills": 1,
        "acknowledged changes": step + 1,
        "inside a transaction": any(folder.rglob("*-journal")),
        "inside the writing of a whole file": any(folder.rglob(".partial-*")),
    }


def held(analysis):
    return analysis.dataset.n, *inputs(analysis)


def survivors(folder):
    """What each project holds. Every one of them must open."""
    found = {}
    for path in folder.rglob("[!.]*.tpc"):
        with Project.open(path) as project:
            found[path] = held(project.restore(Pipeline()).analysis)
    return found


def kill_editing(script, pipeline, folder, rng):
    drafts.folder = lambda: folder / "drafts"
    step, path = kill_once(partial(editing, script, pipeline, folder), rng)
    met, offered = traces(folder, step), [draft.path for draft in drafts.drafts()]
    found = survivors(folder)
    # The step in hand may have been saved too, and if it was Save As the draft is gone.
    kept = [found[path]] if path in found else list(found.values())
    allowed = [held(script[at % len(script)]) for at in (step, step + 1)]
    assert kept and all(each in allowed for each in kept), f"Step {step} was lost."
    assert all(place in offered for place in found if drafts.is_draft(place))
    return met


def kill_migrating(old, folder, rng):
    shutil.copy(FORMAT_1 / "trees.csv", folder)
    step, _ = kill_once(partial(migrating, folder), rng)
    met, found = traces(folder, step), survivors(folder)
    answered = held(old.answered(LATER_ANSWER))
    assert all(found.pop(folder / f"{at}.tpc") == answered for at in range(step + 1))
    assert all(in_hand in (held(old), answered) for in_hand in found.values())
    return met


def main(kills):
    rng, tallies = np.random.default_rng(0), defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        pipeline, start = first_week(root, KINDS, EACH)
        pipeline.model(start)
        trials = {"migration": partial(kill_migrating, reopened(FORMAT_1 / "project.tpc"))}
        for name, acts in EDITS.items():
            script = [start, *acts(pipeline.fork(), start, root)]
            assert len(set(map(held, script))) >= len(script) - 1, "An act changed nothing."
            trials[name] = partial(kill_editing, script, pipeline)
        for _, name in zip(range(kills), cycle(trials)):
            with tempfile.TemporaryDirectory(dir=root) as folder:
                tallies[name].update(trials[name](Path(folder), rng))
    for name, tally in tallies.items():
        print(f"{name}:", ", ".join(f"{number:,d} {what}" for what, number in tally.items()))
    print(f"{kills:,} kills: every file opened, and no acknowledged statement was lost.")


if __name__ == "__main__":
    main(int(sys.argv[1]))
