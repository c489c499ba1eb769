import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.storage.helpers import opened, read_csv, trees, true_answers, write_csv
from tpc_gui import PairwiseClustering
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.cli import main
from tpc_gui.cli.options import KERNEL_CHOICES
from tpc_gui.core.answers import Answer
from tpc_gui.core.spectrum import KERNELS
from tpc_gui.storage import exports
from tpc_gui.storage.project import Project


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Drawing the report would be most of these tests' time. The examples in the docs do draw it.
    monkeypatch.setattr(exports, "render_report", lambda *_: "")
    write_csv(Path("trees.csv"), trees())
    write_csv(Path("new.csv"), trees(30, seed=1))
    Path("given.csv").write_text("a,b,answer\nt0-0,t0-1,different\nt0-0,t0-3,same\n")


@pytest.fixture
def tpc(capsys):
    def command(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()

    return command


def report(folder="out"):
    return json.loads(Path(folder, "report.json").read_text())


def clusters(path="out/clusters.csv"):
    return [row[-2] for row in read_csv(Path(path))[1:]]


class TestInspect:
    def test_it_prints_how_the_file_was_read(self, tpc):
        rows = trees()
        rows[5][1] = ""
        write_csv(Path("gap.csv"), rows, delimiter=";")
        read = json.loads(tpc("inspect gap.csv --ignore lean 3").out)
        assert (read["rows"], read["missing"], read["read_as"]["separator"]) == (60, 1, ";")
        assert [(c["name"], c["type"], c["role"]) for c in read["columns"]] == [
            ("id", "category", "id"),
            ("height", "number", "feature"),
            ("girth", "number", "ignored"),
            ("lean", "number", "ignored"),
            ("soil", "category", "feature"),
            ("class", "category", "truth"),
        ]

    def test_help_and_inspect_import_only_what_they_need(self):
        script = """if True:
            import sys
            from tpc_gui.cli import main
            try:
                main(["run", "--help"])
            except SystemExit:
                assert "numpy" not in sys.modules
            assert main(["inspect", "trees.csv"]) == 0
            assert not {"sklearn", "matplotlib", "PySide6"} & sys.modules.keys()
        """
        done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        assert "--pair-fraction" in done.stdout


class TestRun:
    @pytest.mark.parametrize("method", ["guided", "paper"])
    def test_command_pipeline_and_estimator_agree_and_answers_reproduce(self, tpc, method):
        settings = f"--method {method} --seed 3"
        tpc(f"run trees.csv --out out --truth 6 --budget 25 --wrong 0.1 {settings}")
        tpc(f"run trees.csv --out again --truth class --answers out/answers.csv {settings}")
        for name in ("clusters.csv", "answers.csv", "z_factor.npy", "report.json"):
            assert Path("again", name).read_bytes() == Path("out", name).read_bytes()

        analysis = opened("trees.csv").with_settings(method=method, seed=3)
        oracle, pipeline = simulated_oracle(analysis.dataset.classes, 0.1, 3), Pipeline()
        factor = np.load("out/z_factor.npy")
        direct = pipeline.clustering(pipeline.ask(analysis, oracle, 25))
        np.testing.assert_array_equal(direct.factor, factor)
        model = PairwiseClustering(method, budget=25, random_state=3)
        model.fit(pd.read_csv("trees.csv"), oracle=lambda i, j: oracle(i, j).same)
        assert [str(label + 1) for label in model.labels_] == clusters()
        np.testing.assert_allclose(model.z(range(60), range(60)), factor @ factor.T, atol=1e-5)
        tpc("apply out/project.tpc new.csv --out new_out.csv")
        predicted = model.predict(pd.read_csv("new.csv"))
        assert [str(label + 1) for label in predicted] == clusters("new_out.csv")

    @pytest.mark.parametrize(
        ("options", "answers", "simulated"),
        [
            ("--truth class --budget 0", 0, 0),
            ("--truth class --method paper --m 30 --pair-fraction 0.4", 174, 174),
            ("--truth class --method paper --m 30 --pair-fraction 0.4 --budget 9", 9, 9),
            ("--truth class --answers given.csv", 2, 0),
            ("--truth class --answers given.csv --budget 5", 7, 5),
            ("--answers given.csv --kernel gaussian --s 3", 2, 0),
        ],
    )
    def test_how_many_answers_are_simulated(self, tpc, options, answers, simulated):
        tpc(f"run trees.csv --out out {options}")
        assert (report()["answers"], report()["simulated"]) == (answers, simulated)
        assert ("ari" in report()) == ("--truth" in options)

    def test_with_no_answers_the_clusters_are_provisional_and_owe_nothing_to_the_class(self, tpc):
        assert "provisional" in tpc("run trees.csv --out out").err
        assert (report()["provisional"], report()["answers"]) == (True, 0)
        write_csv(Path("bare.csv"), [row[:-1] for row in trees()])
        tpc("run bare.csv --out bare")
        assert Path("bare/z_factor.npy").read_bytes() == Path("out/z_factor.npy").read_bytes()

    def test_contradictory_answers_are_a_note(self, tpc):
        with Path("given.csv").open("a") as file:
            file.write("t0-1,t0-3,same\n")
        assert "line 4" in tpc("run trees.csv --out out --answers given.csv").err
        assert report()["overruled"] >= 1

    def test_running_twice_works_and_a_persons_answers_are_never_lost(self, tpc):
        for options in (
            "--truth class --budget 5",
            "--answers given.csv",
            "--answers out/answers.csv",
        ):
            for _ in range(2):
                assert "project.tpc" in tpc(f"run trees.csv --out out {options}").out
        before = Path("out/project.tpc").read_bytes()
        more = "run trees.csv --out out --answers out/answers.csv --truth class --budget 5"
        assert "never written over" in tpc(more, status=2).err
        assert "project-2.tpc" in tpc("run trees.csv --out out --truth class --budget 5").err
        assert "project-2.tpc" in tpc("run out/project.tpc --out out --seed 1").err
        assert Path("out/project.tpc").read_bytes() == before

    def test_a_project_brings_its_reading_settings_answers_and_names(self, tpc):
        write_csv(Path("titled.csv"), [["a"] * 6, *trees()])
        analysis = opened("titled.csv", true_answers(), skip_rows=1, roles={"lean": "ignored"})
        analysis = replace(analysis, names=((0, "Ash"),)).with_settings(kernel="cosine", seed=4)
        with Project.create(analysis, Path("p.tpc")):
            tpc("run p.tpc --out out --truth class")
            tpc("run p.tpc --out other --kernel auto --truth class --budget 3")
            read = json.loads(tpc("inspect p.tpc").out)
        assert (read["rows"], read["columns"][3]["role"]) == (60, "ignored")
        assert (report()["answers"], clusters()[3]) == (12, "Ash")
        np.testing.assert_array_equal(
            np.load("out/z_factor.npy"), Pipeline().clustering(analysis).factor
        )
        settings = report("other")["settings"]
        assert (settings["kernel"], settings["seed"], report("other")["answers"]) == (None, 4, 15)

    def test_every_kernel_is_on_offer(self):
        assert ("auto", *KERNELS) == KERNEL_CHOICES


class TestApply:
    @pytest.fixture
    def project(self):
        analysis = replace(opened("trees.csv", true_answers()), names=((0, "Ash"),))
        with Project.create(analysis, Path("p.tpc")) as project:
            project.keep_results(Pipeline(), analysis)
            yield project

    def test_an_open_project_needs_no_data_while_its_model_is_current(self, tpc, project):
        analysis = project.restore(Pipeline()).analysis
        Path("trees.csv").rename("hidden.csv")
        assert "30 rows" in tpc("apply p.tpc new.csv --out saved.csv").out
        assert [row[:-2] for row in read_csv(Path("saved.csv"))] == trees(30, seed=1)
        assert clusters("saved.csv") == ["Ash", "2", "3"] * 10

        project.commit(analysis.answered(Answer(30, 33, True)))
        assert "trees.csv" in tpc("apply p.tpc new.csv --out replayed.csv", status=2).err
        Path("hidden.csv").rename("trees.csv")
        tpc("apply p.tpc new.csv --out replayed.csv")
        assert clusters("replayed.csv") == clusters("saved.csv")

    def test_new_rows_are_read_as_the_fitted_ones_were(self, tpc):
        days = [f"{day:02}/{month}/2024" for day in range(1, 29) for month in ("01", "12")]
        write_csv(Path("days.csv"), [["day", "x"], *([day, 1] for day in days)])
        write_csv(Path("open.csv"), [["day", "x"], ["12/01/2024", 1], ["01/12/2024", 1]])
        Path("given.csv").write_text("a,b,answer\n1,2,different\n1,21,same\n2,22,same\n")
        tpc("run days.csv --out out --answers given.csv")
        Path("days.csv").unlink()
        tpc("apply out/project.tpc open.csv --out x.csv")
        assert clusters("x.csv") == ["1", "2"]

    def test_faults_are_named_and_nothing_is_written(self, tpc, project):
        header, *rows = trees(5)
        write_csv(Path("renamed.csv"), [["id", "tallness", *header[2:]], *rows])
        write_csv(Path("bare.csv"), [header])
        before = {file: file.read_bytes() for file in Path().iterdir()}
        for arguments, words in [
            ("renamed.csv --out x.csv", ["“height”", "“tallness”"]),
            ("bare.csv --out x.csv", ["bare.csv", "no rows"]),
            ("none.csv --out x.csv", ["none.csv"]),
            ("new.csv --out x.xlsx", [".csv"]),
            *((f"new.csv --out {n}", ["input"]) for n in ("new.csv", "trees.csv", "p.tpc")),
        ]:
            message = tpc(f"apply p.tpc {arguments}", status=2).err
            assert all(word in message for word in words), message
        assert {file: file.read_bytes() for file in Path().iterdir()} == before

    @pytest.mark.skipif(os.name == "nt", reason="Needs a pseudo-terminal")
    def test_a_terminal_gets_a_progress_bar(self, project, monkeypatch):
        import termios

        screen, terminal = os.openpty()
        termios.tcsetwinsize(terminal, (24, 80))
        with os.fdopen(screen, "rb", 0) as shown, os.fdopen(terminal, "w") as stderr:
            monkeypatch.setattr(sys, "stderr", stderr)
            assert main(["apply", "p.tpc", "new.csv", "--out", "x.csv"]) == 0
            assert b"%|" in shown.read(4096)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["01/02/2024", "03/04/2024", "05/06/2024"], "The day is taken to be first"),
        (["1,234", "2,345", "3,456"], "It is read as 1.234"),
        (["1.234", "2.345", "3.456"], "It is read as 1.234"),
    ],
)
def test_no_guess_about_a_date_or_a_decimal_mark_is_silent(tpc, cells, words):
    write_csv(Path("open.csv"), [["x", "y"], *zip(cells, [5, 9, 2], strict=True)], delimiter=";")
    assert words in tpc("run open.csv --out out").err
    assert words in tpc("apply out/project.tpc open.csv --out x.csv").err


def test_an_id_may_be_na(tpc):
    ids = ["NA", *(f"country {k}" for k in range(7))]
    write_csv(Path("na.csv"), [["id", "x"], *zip(ids, [1, 9, 2, 8] * 2, strict=True)])
    Path("given.csv").write_text("a,b,answer\nNA,country 0,different\n")
    for option in ("", "--id id"):
        tpc(f"run na.csv --out out --answers given.csv {option}")
        assert read_csv(Path("out/answers.csv"))[1][:2] == ["NA", "country 0"]


def test_pieces_and_isolated_nodes_are_reported(tpc):
    np.save("alone.npy", np.eye(6))
    assert "6 separate pieces" in tpc("run alone.npy --as similarity --out out").err


RUN = "run trees.csv --out out"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "command"),
        ("run trees.csv", "--out"),
        (f"{RUN} --bud 5", "--bud"),
        (f"{RUN} --truth class --budget -1", "--budget"),
        (f"{RUN} --truth class --wrong nan", "--wrong"),
        (f"{RUN} --truth class --wrong 0.1 --answers given.csv", "--budget"),
        (f"{RUN} --budget 5", "--truth"),
        (f"{RUN} --m 20", "--method paper"),
        (f"{RUN} --method paper --m 61", "60 rows"),
        (f"{RUN} --method paper --pair-fraction 0", "--pair-fraction"),
        (f"{RUN} --s 0", "--s"),
        (f"{RUN} --s 61", "60 rows"),
        (f"{RUN} --seed -1", "--seed"),
        (f"{RUN} --kernel rbf", "gaussian"),
        (f"{RUN} --kernel precomputed", "similarity"),
        (f"{RUN} --truth kind", "“class”"),
        (f"{RUN} --truth class --ignore 6", "both"),
        (f"{RUN} --id soil", "repeated"),
        (f"{RUN} --ignore 2 3 --ignore 4 5", "feature"),
        (f"{RUN} --as distance", "trees.csv"),
        (f"{RUN} --answers none.csv", "none.csv"),
        (f"{RUN} --answers new.csv", "a,b,answer"),
        ("run new.csv --out out --answers given.csv", "given.csv, line 2"),
        ("run trees.csv --out new.csv", "is a file"),
        ("run trees.csv --out new.csv/below", "new.csv"),
        (f"run trees.csv --out {'x' * 300}", "could not be written"),
        ("run none.csv --out out", "none.csv"),
        ("inspect none.tpc", "none.tpc"),
        ("apply trees.csv new.csv --out x.csv", "not a project"),
    ],
)
def test_bad_input_is_status_2_and_one_message(tpc, line, words):
    printed = tpc(line, status=2)
    assert (printed.out, printed.err.count("tpc: ")) == ("", 1)
    assert printed.err.startswith("tpc: ") and words in printed.err
    assert not Path("out").exists()
