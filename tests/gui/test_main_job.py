import json

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from sklearn.metrics import adjusted_rand_score

from tpc_gui import PairwiseClustering, cli
from tpc_gui.data.samples import SAMPLES
from tpc_gui.gui.pages import PAGES


def click_through(user, chooser, data, out, give_answers):
    chooser += [data, out]
    user.click("Open a file")
    user.click("Next: Spectrum")
    user.click("Next: Questions")
    give_answers()
    for page in ("Clusters", "Matrix Z", "Diagnostics"):
        user.click(f"Next: {page}")
    user.page.onward.click()
    user.click("Everything")
    assert str(out) in user.message
    return pd.read_csv(out / "clusters.csv")


def test_from_a_file_to_the_export_answering_by_hand(user, chooser, shells, tmp_path):
    def by_mouse():
        user.click("Pairs")
        classes = user.analysis.dataset.classes
        for _ in range(14):
            a, b = user.question()
            user.click("Same" if classes[a] == classes[b] else "Different", settle=False)

    table = click_through(user, chooser, shells, tmp_path / "out", by_mouse)

    assert list(table.columns) == ["id", "length", "width", "class", "cluster", "confidence"]
    assert adjusted_rand_score(table["class"], table["cluster"]) == 1
    assert json.loads((tmp_path / "out/report.json").read_text())["answers"] == 14
    assert np.load(tmp_path / "out/z_factor.npy").shape == (90, 3)


@pytest.mark.parametrize("method", ["guided", "paper"])
def test_window_command_and_estimator_agree_when_simulating(
    user, chooser, shells, tmp_path, method
):
    def simulate():
        user.click("Pairs")
        if method == "paper":
            user.choose("Method", "The paper's")
        user.simulate(40, wrong=10)

    window = click_through(user, chooser, shells, tmp_path / "window", simulate)
    flags = ["--truth", "class", "--budget", "40", "--wrong", "0.1", "--method", method]
    assert cli.main(["run", str(shells), *flags, "--out", str(tmp_path / "command")]) == 0
    answers = [answer[:3] for answer in user.analysis.answers]
    model = PairwiseClustering(method=method, random_state=0)
    model.fit(window[["length", "width"]], answers=answers)

    assert window.equals(pd.read_csv(tmp_path / "command/clusters.csv"))
    assert np.array_equal(model.labels_ + 1, window["cluster"])
    assert "40 simulated" in user.window.summary.text()


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_every_page_of_a_sample_fits_a_small_screen(user, sample):
    user.click(sample.title)
    for answered in (False, True):
        for page in PAGES:
            user.click(page)
            assert "Working on it" not in user.text()
            assert user.window.size().toTuple() == (1280, 690)
        if not answered:
            user.simulate(60)
    assert (
        adjusted_rand_score(user.analysis.dataset.classes, user.outcome().clustering.labels) > 0.7
    )


def test_a_dropped_file_is_opened(user, shells):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(shells)])
    buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, buttons, keys))
    user.settle()
    assert user.analysis.dataset.n == 90


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 8, "binary"),
        (b"a,b\n1,2\n", "row"),
        (b"a,b\n1,2\n3,4\n5,6,7,8\n9,10\n", "line 4"),
    ],
    ids=["empty", "binary", "one row", "ragged"],
)
def test_a_bad_file_is_explained_and_what_was_open_stays_open(asking, tmp_path, content, cause):
    asking.answer(2)
    (tmp_path / "bad.csv").write_bytes(content)
    asking.open(tmp_path / "bad.csv")
    assert "bad.csv" in asking.message
    assert cause in asking.message.lower()
    assert (asking.analysis.dataset.n, len(asking.analysis.answers)) == (90, 2)
