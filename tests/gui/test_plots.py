"""Any plot can be saved, at a chosen size and font, with its numbers."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox

from tests.gui.driver import LEFT, pause
from tpc_gui.analysis.presentation.curve import Curve
from tpc_gui.gui.operations.plot_dialog import Previewing
from tpc_gui.gui.widgets.curve_chart import CurveChart

RIGHT, PLAIN = Qt.MouseButton.RightButton, Qt.KeyboardModifier.NoModifier


@pytest.fixture
def user(user, shells):
    user.open(shells)
    user.click("Clusters")
    return user


def right_click(widget, to=None):
    """With the event that the system sends after the press."""
    spot = widget.rect().center()
    QTest.mousePress(widget, RIGHT, PLAIN, spot)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, widget.mapToGlobal(spot))
    QApplication.sendEvent(widget, event)
    QTest.mouseMove(widget, to or spot)
    QTest.mouseRelease(widget, RIGHT, PLAIN, to or spot)
    return QApplication.activePopupWidget()


def save_by_menu(user, widget):
    menu = right_click(widget)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[0]).center())
    user.until(lambda: not user.find("Preview").image.isNull())


def tick(user, name):
    QTest.mouseClick(user.find(name, QCheckBox), LEFT, pos=QPoint(8, 10))


def test_the_choices_shape_the_file_and_are_there_for_the_next_plot(user, chooser, tmp_path):
    shown = user.page.map
    save_by_menu(user, shown)
    shape = user.find("Height").value() / user.find("Width").value()
    assert shape == pytest.approx(shown.height() / shown.width(), abs=0.01)
    user.choose("Size in", "pixels")
    user.type("Width", 900)
    user.type("Height", 700)
    user.type("Resolution", 150)
    user.choose("Font", "DejaVu Serif")
    user.type("Text size", 11)
    user.choose("Background", "dark")
    tick(user, "Also save")
    chooser.append(tmp_path / "map")
    user.accept()
    assert user.message == f"Wrote {tmp_path / 'map.png'} and map.csv."
    picture, table = Image.open(tmp_path / "map.png"), pd.read_csv(tmp_path / "map.csv")
    assert picture.size == (900, 700) and max(picture.getpixel((0, 0))[:3]) < 60
    groups = user.outcome().groups
    assert list(table.id) == [f"s{row:03}" for row in range(90)]
    assert list(table.group) == [groups.name_of(label) for label in groups.clustering.labels]

    user.click("Matrix Z")
    user.click("Save plot")
    user.choose("Format", "SVG")
    user.choose("Size in", "inches")
    assert user.find("Width").value() == 6 and "90 × 90 entries" in user.text()
    chooser.append(tmp_path / "z")
    user.accept()
    assert "font-size: 11px; font-family: 'DejaVu Serif'" in (tmp_path / "z.svg").read_text()
    assert pd.read_csv(tmp_path / "z.csv").shape == (90, 92)


def test_the_saved_map_has_the_dots_in_sight_and_a_right_drag_only_moves_it(user):
    user.settle(everything=True)
    shown = user.page.map
    for _ in range(2):
        QTest.keyClick(shown, Qt.Key.Key_Plus)
    assert right_click(shown, shown.rect().center() + QPoint(20, 40)) is None
    frame = shown.rect().toRectF()
    in_sight = shown.points[[frame.contains(shown.dot(row)) for row in range(90)]]
    drawn = shown.plot().drawn().axes[0].collections[0].get_offsets()
    assert 0 < len(in_sight) < 90 and sorted(drawn.tolist()) == sorted(in_sight.tolist())
    assert np.allclose(dict(shown.plot().numbers())["y"], shown.points[:, 1])


def test_the_other_plots_have_the_menu(user):
    user.click("Questions")
    user.simulate(14)
    for page, part in (("Questions", "map"), ("Spectrum", "map"), ("Matrix Z", "heat")):
        user.click(page)
        save_by_menu(user, getattr(user.page, part))
        user.dismiss()
        assert user.analysis.plan is None  # A left click on the matrix would ask about the pair.
    user.click("Diagnostics")
    user.click_tab(user.page.tabs, 1)
    for view in (user.find("Error against answers").chart, user.find("True classes against")):
        save_by_menu(user, view.viewport())
        user.dismiss()
    assert not user.window.jobs.of(Previewing)


def test_a_refusal_leaves_the_dialog_open_and_the_input_alone(user, chooser, shells):
    before = shells.read_bytes()
    user.click("Save plot")
    tick(user, "Also save")
    chooser.append(shells.with_suffix(".png"))
    user.accept()
    assert "never written over" in user.text()
    user.type("Width", 100)
    user.type("Resolution", 1200)
    user.accept()
    assert "Choose a smaller size" in user.text()
    assert shells.read_bytes() == before and not shells.with_suffix(".png").exists()


def test_an_empty_plot_says_so(user):
    user.click("Matrix Z")
    user.click_tab(user.page.tabs, 0)
    user.click("Save plot")
    assert not user.dialog and "empty so far" in user.message


def test_a_click_on_a_curve_gives_the_nearest_x_and_its_key_is_plain_text(app, qtbot):
    chart = CurveChart(Curve("", "", "", np.array([1, 10, 100]), {"<b>": np.ones(3)}, log_x=True))
    qtbot.addWidget(chart)
    chart.resize(400, 300)
    chart.show()
    pause(20)
    clicks, view = [], chart.chart
    chart.clicked.connect(clicks.append)
    spot = view.mapFromScene(view.box.mapViewToScene(QPointF(np.log10(40), 0.5)))
    QTest.mouseClick(view.viewport(), LEFT, pos=spot)
    assert clicks == [100] and "&lt;b&gt;" in chart.key.text()
