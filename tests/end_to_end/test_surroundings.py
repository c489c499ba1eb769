"""The commands among closed streams, signals, and file names that are not text."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from tests.storage.helpers import reopened, trees, write_csv
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.cli import main
from tpc_gui.storage import exports
from tpc_gui.storage.exports import bundle
from tpc_gui.storage.exports.workbooks import worksheet

RUN = ["run", "trees.csv", "--out", "out"]
FILES = {*bundle.RESULT_FILES, bundle.PROJECT_FILE}
posix = pytest.mark.skipif(os.name == "nt", reason="Needs POSIX signals and pipes")


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(exports, "render_report", lambda *_: "")  # It would be most of the time.
    write_csv(Path("trees.csv"), trees())


def written():
    return {path.name for path in Path("out").iterdir()}


@pytest.mark.parametrize("closed", ["stdout", "stderr"])
def test_a_closed_stream_stops_nothing(closed, capsys):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, closed, None)  # As Python leaves it.
        assert (main(RUN), main(["inspect", "none.csv"])) == (0, 2)
        getattr(sys, closed).close()
    assert written() == FILES
    assert not {"Note:", "tpc:"} & set(capsys.readouterr().out.split())


@posix
@pytest.mark.parametrize(("line", "status"), [("--help", 0), ("run", 2)])
def test_the_status_outlasts_the_reader(line, status):
    reading, writing = os.pipe()
    os.close(reading)
    command, root = [sys.executable, "-m", "tpc_gui.cli", line], Path(__file__).parents[2]
    assert subprocess.call(command, stdout=writing, stderr=writing, cwd=root) == status
    os.close(writing)


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_partial_file(name, monkeypatch, capsys):
    def midway(*_):
        assert any(file.startswith(".partial") for file in written())
        signal.raise_signal(number)
        return ""

    monkeypatch.setattr(exports, "render_report", midway)
    earlier = signal.signal(number := signal.Signals[name], signal.SIG_DFL)
    try:
        assert (main(RUN), written()) == (128 + number, set())
        assert "Stopped" in capsys.readouterr().err
        assert signal.signal(number, signal.SIG_IGN) == signal.SIG_DFL
        assert (main(RUN), written()) == (0, FILES)  # As under nohup.
    finally:
        signal.signal(number, earlier)


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere every name is text")
class TestNamesThatAreNotText:
    @pytest.fixture
    def odd(self):
        (folder := Path(os.fsdecode(b"caf\xe9"))).mkdir()
        return folder

    def test_tables_are_read_added_and_exported(self, odd, monkeypatch):
        data, more = odd / f"{odd}.parquet", write_csv(odd / f"{odd}.csv", trees(9, seed=1))
        data.write_bytes(pd.read_csv("trees.csv").to_parquet())
        assert main(["run", str(data), "--out", str(odd)]) == 0
        assert main(["run", str(odd / "project.tpc"), "--add", str(more), "--out", "out"]) == 0
        assert main(["apply", "out/project.tpc", str(data), "--out", str(odd / "x.csv")]) == 0
        analysis = reopened(Path("out/project.tpc"))
        bundle.write_report(Pipeline(), analysis, odd / "report.xlsx")
        with worksheet(Path("name.xlsx"), "Name", [analysis.dataset.name], lambda *_: None):
            pass
        assert list(pd.read_excel("name.xlsx", engine="calamine")) == ["caf?.parquet"]
        assert analysis.dataset.n == 69

    def test_a_folder_of_texts_is_added(self, odd):
        for folder in (Path("first"), odd):
            folder.mkdir(exist_ok=True)
            for at in range(6):
                (folder / f"{at}.txt").write_text(["red apple pie", "blue sky above"][at % 2])
        assert main(["run", "first", "--out", "out"]) == 0
        assert main(["run", "out/project.tpc", "--add", str(odd), "--out", "both"]) == 0
        assert pd.read_csv("both/clusters.csv").file.iloc[-1] == "caf?/5.txt"

    def test_pictures_ask_for_another_name(self, odd, capsys):
        for name in "ab":
            Image.new("RGB", (8, 8)).save(odd / f"{name}.png")
        (odd / "list.csv").write_text("photo,n\na.png,1\nb.png,2\n")
        for data in (odd, odd / "list.csv"):
            assert main(["inspect", str(data)]) == 2
            assert "caf?, as that path is not valid text" in capsys.readouterr().err
