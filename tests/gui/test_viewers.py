import numpy as np
import pytest

from tpc_gui.data.kinds.registry import KINDS
from tpc_gui.gui.widgets.viewers.card import VIEWERS, RowCard


def test_every_form_has_a_viewer():
    assert {kind.form for kind in KINDS} - {None} == set(VIEWERS)


@pytest.mark.parametrize("small", [False, True])
def test_a_card_shows_only_the_forms_that_its_row_has(qtbot, small):
    qtbot.addWidget(card := RowCard(small))
    card.show_row("Row 1", {"picture": np.zeros((3, 4), np.uint8), "text": ""})
    assert [form for form, viewer in card.viewers.items() if not viewer.isHidden()] == ["picture"]
    assert card.title.isHidden() == small
    card.show_row("Row 2", {})
    assert all(viewer.isHidden() for viewer in card.viewers.values()) and not card.title.isHidden()
