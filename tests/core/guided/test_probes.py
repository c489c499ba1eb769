import numpy as np
import pytest

from tpc_gui.core import guided


@pytest.mark.parametrize("form", ["ask", "pick"])
def test_few_rows_are_probed_while_all_is_well_and_many_when_it_is_not(lab, form):
    points, classes = lab.blobs(800, 2)
    start, shuffled = lab.start(points), np.random.default_rng(0).permutation(classes)
    clear, noise = (getattr(lab, form)(start, each, 80).fit.probes for each in (classes, shuffled))
    assert all(clear) and 3 <= len(clear) <= 12
    assert len(noise) > 15 and 0.25 < np.mean(noise) < 0.75


def test_the_answers_alone_show_which_rows_were_probes(lab):
    points, classes = lab.blobs(400, 2, spread=0.5)
    start = lab.start(points)
    asked = lab.ask(start, classes, 70)
    assert guided.fold(start, asked.evidence.events).fit.probes == asked.fit.probes != ()
    drawn = start.space.probes[: len(asked.fit.probes)]
    assert np.isin(drawn, asked.fit.constraints.rows).all()
