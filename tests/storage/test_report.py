import re

import numpy as np
import pandas as pd
import pytest

from tests.analysis.accuracy.people import checked
from tpc_gui.analysis.acts.corrections import rename
from tpc_gui.analysis.diagnostics.quantities import as_html, diagnose
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.settings import Settings
from tpc_gui.data.load import from_memory
from tpc_gui.storage.exports import render_report

MARKUP = "<script>{{1}}</script>"


def test_the_report_is_complete_self_contained_and_keeps_text_as_text():
    classes = np.arange(60) % 2
    mass = 100 * classes + np.random.default_rng(0).normal(size=60)
    table = pd.DataFrame({MARKUP: mass, "kind": np.where(classes, MARKUP, "b")})
    pipeline, oracle = Pipeline(), simulated_oracle(classes, 0, 0)
    analysis = pipeline.ask(Analysis(from_memory(table).with_role("kind", "truth")), oracle, 15)
    groups = pipeline.groups(analysis)
    analysis = rename(analysis, groups, groups.clusters[0].id, MARKUP)
    assert "rightly placed (estimate)" in render_report(pipeline, analysis)
    analysis = checked(pipeline, analysis, classes, 10)
    assert "rightly placed (estimate)" in render_report(pipeline, analysis)  # Ten measure little.
    analysis = checked(pipeline, analysis, classes, 10)

    page = render_report(pipeline, analysis)

    assert (
        "<script" not in page
        and "&lt;script&gt;{{1}}&lt;/script&gt;” is high: 100 against 0" in page
    )
    assert "look sound" in page and "export them" not in page
    assert page.count("<svg") == 4
    assert not re.search(r"""(href=|src=)"[^#]|url\([^#]|@import""", page)
    assert page.index("<b>100%</b>found rightly placed, of 20 checked") < page.index("</b>rows")
    assert "True share of the data" in page and "mean confidence" not in page
    assert "20 of 20 random rows" in page and "simulated from the true classes" in page
    assert all(as_html(each.label) in page for each in diagnose(pipeline, analysis).quantities)


@pytest.mark.parametrize(
    ("method", "data", "precomputed"), [("guided", np.eye(2), False), ("paper", np.eye(5), True)]
)
def test_tiny_data_with_no_answers_has_a_report(method, data, precomputed):
    analysis = Analysis(from_memory(data, precomputed=precomputed), Settings(method=method))
    page = render_report(Pipeline(), analysis, points=data[:, :2])
    assert page.count("<svg") == 3 and "<b>0</b>answers" in page and "projection" not in page
