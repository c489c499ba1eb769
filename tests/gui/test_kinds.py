"""Curves, cells, questionnaires and enlarged pictures in the window."""

import anndata
import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QListView

from tests.data.made_cells import write_cells
from tpc_gui.analysis.presentation.company import companies
from tpc_gui.gui.widgets.lightbox import Lightbox


def test_curves_are_drawn_enlarged_and_summed_up(user, tmp_path):
    random, shapes, steps = np.random.default_rng(0), np.arange(45) % 3, np.linspace(0, 6, 40)
    curves = np.sin(np.outer(shapes + 1, steps)) + random.normal(0, 0.05, (45, 40))
    table = pd.DataFrame(curves).add_prefix("t").assign(label=shapes)
    table.to_csv(tmp_path / "waves.csv", index=False)
    user.open(tmp_path / "waves.csv")
    assert "compared by their curves" in user.text()
    assert "(“Read as”)." in user.text() and "--as" not in user.text()
    user.click("Questions")
    user.pick_groups(6)
    choices, view = user.choices(), user.page.picker.view
    np.testing.assert_allclose(
        view.subject.cards[0].viewers["curve"].trace.lines[0, 0], curves[choices.row]
    )
    overlaid = view.tiles[0].examples.cards[0].viewers["curve"].trace.lines[:, 0]
    np.testing.assert_allclose(overlaid, curves[list(choices.groups[0])])

    user.press("e")
    user.press(Qt.Key.Key_Right)
    user.press("1")  # Under the enlargement, no question is answered.
    left, right = (card.viewers["curve"].trace for card in user.dialog.findChild(Lightbox).cards)
    np.testing.assert_allclose(right.lines[0, 0], curves[choices.groups[0][0]])
    np.testing.assert_array_equal(left.limits, right.limits)
    user.press("e")
    user.settle()
    assert user.dialog is None and user.choices() == choices and len(user.analysis.replies) == 6

    user.click("Clusters")
    user.choose_groups("Group 1")
    members, shown = curves[user.controller.selection], user.page.panel.details.portrait.curve.trace
    np.testing.assert_allclose(shown.lines[0, 0], members.mean(axis=0))
    np.testing.assert_allclose(
        shown.band[:, 0], np.quantile(members, [0.1, 0.9], 0, method="nearest")
    )
    assert not user.window.grab().isNull()


def test_cells_are_asked_about_by_marker_genes_on_their_own_map(user, tmp_path, chooser):
    user.open(write_cells(tmp_path / "cells.h5ad", embedded=True))
    dataset = user.analysis.dataset
    user.click("Questions")
    user.pick_groups(8)
    user.settle()
    user.click("Pairs")
    user.question()
    assert {line.name[0] for line in user.page.pair.comparison.lines} == set("TBM")
    user.click("Groups")
    choices, view = user.choices(), user.page.picker.view
    genes = [strip.text for strip in view._headings.strips]
    for tile, examples in zip(view.tiles, choices.groups, strict=False):
        own = dataset.column("cell_type").cells([examples[0]])[0][0]
        common = {
            x[0] for x, dot in zip(genes, tile.values.strips, strict=True) if dot.gene[0] > 0.9
        }
        assert common == {own}

    clusters = user.outcome().clustering
    fresh = [np.setdiff1d(np.flatnonzero(clusters.labels == x), clusters.sample) for x in (0, 1)]
    whole, *parted = companies(user.outcome(), [fresh[0][:1], fresh[1][:1], fresh[1][1:2]])
    assert len(whole) > 10 and list(map(len, parted)) == [1, 1]

    user.click("Choose genes")
    user.type("Search", "hk44")
    found = user.find("Columns to show", QListView).model()
    assert found.rowCount() == 1
    found.setData(found.index(0, 0), Qt.CheckState.Checked, Qt.ItemDataRole.CheckStateRole)
    user.accept()
    assert "HK44" in [strip.text for strip in view._headings.strips]

    user.click("Clusters")
    assert user.page.map.points is dataset.own_map
    user.choose_groups("Group 1")
    names = [line.name for line in user.page.panel.details.portrait.genes if line.isVisible()]
    assert names and all(x.width() > x.fontMetrics().horizontalAdvance("HLA-DRB1") for x in names)
    user.choose("Colour by", "a gene")
    user.type("Gene", "b3")
    user.accept()
    assert user.page.map.colouring.title == "B3"
    chooser.append(tmp_path / "grouped.h5ad")
    user.menu("Export Clusters")
    obs = anndata.read_h5ad(tmp_path / "grouped.h5ad").obs
    assert len(obs.groupby(["cluster", "cell_type"], observed=True)) == 3

    user.click("Compare")
    assert user.page.form.kernels.isVisible()
    user.click("Spectrum")
    assert user.page.settings.kernel.findText("Gaussian") > 0


def test_a_wide_table_is_asked_about_by_its_telling_columns_despite_a_remark(user, tmp_path):
    random, kinds = np.random.default_rng(0), np.arange(90) % 3
    table = pd.DataFrame(random.normal(size=(90, 20))).add_prefix("c").assign(label=kinds)
    table[["c17", "c18", "c19"]] += 20 * np.eye(3)[kinds]
    table["remark"] = [f"nothing more to say, {row}" if row % 4 == 0 else "" for row in range(90)]
    table.to_csv(tmp_path / "wide.csv", index=False)
    user.open(tmp_path / "wide.csv")
    user.click("Questions")
    for _ in range(10):
        user.pick_groups(1)
        user.settle()
    view = user.page.picker.view
    assert view.values.isVisible()
    assert {strip.text for strip in view._headings.strips[:3]} == {"c17", "c18", "c19"}


def test_a_questionnaire_is_asked_in_its_words_and_an_undone_reading_leaves_no_warning(
    user, tmp_path
):
    rows = [
        f"{1 + row % 5},{1 + row % 3},{'Bus' * (row % 4 > 0)},{-9 * (row == 7)}"
        for row in range(40)
    ]
    head = [
        "Q1,Q2,Q3,Q4",
        "How much do you like the gym?,How much do you like the park?,By bus?,Fines?",
    ]
    (tmp_path / "survey.csv").write_text("\n".join(head + rows))
    user.open(tmp_path / "survey.csv")
    user.ask_pairs()
    pair = user.question()
    lines = {line.name: line for line in user.page.pair.comparison.lines}
    assert {"Q1 …gym?", "Q2 …park?"} < lines.keys() and "How much do you like the…" in user.text()
    assert lines["Q3 By bus?"].cells == ["Bus" if row % 4 else "–" for row in pair]
    assert lines["Q3 By bus?"].bar_names == ["(not ticked)", "Bus"]
    user.press("s")
    user.click("Data")
    user.click("More reading options")
    user.type("Also missing", "4, 5")
    assert user.analysis.dataset.column("Q1").missing == 16
    place = user.page.onward.mapToGlobal(QPoint())
    user.choose("Items are in", "columns")
    assert "no longer match" in user.message and user.page.onward.mapToGlobal(QPoint()) == place
    user.menu("Undo")
    assert not user.message and user.analysis.dataset.n == 40
