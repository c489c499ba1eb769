"""Which group the pages are about, and the way back."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from tpc_gui.analysis.document.groups import Group
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.data.wording import count
from tpc_gui.gui.widgets.basics import Elided, button, framed, label, row
from tpc_gui.gui.widgets.group_list import swatch

LONGEST_TITLE = 60


def breadcrumb(group: Group, names: Suggestions, rows: int, leave: Callable[[], None]) -> QFrame:
    dot, about = label(), Elided("muted")
    dot.setPixmap(swatch(group.colour).pixmap(14, 14))
    about.setText(f"Every page is now about these {count(rows, 'row')} and their subgroups.")
    back = button("All groups", "Go back to all the rows (Alt+Up)", leave, "link")
    title = label(
        names.caption(group)[:LONGEST_TITLE], "suggested" if names.of(group) else "heading"
    )
    layout = row(back, label("›", "muted"), dot, title, label(" "), (about, 1), spacing=6)
    layout.setContentsMargins(10, 4, 16, 4)
    return framed(layout, "trail")
