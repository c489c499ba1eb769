"""The groups as they were last shown, so that tentative ones too keep their ids and colours."""

from collections.abc import Iterable
from dataclasses import dataclass

from tpc_gui.analysis.document.statements import Seen


@dataclass(frozen=True)
class Roster:
    groups: tuple[Seen, ...] = ()
    """Each is known by a few of its rows, drawn at random."""
    last_id: int = 0

    def including(self, groups: Iterable[Seen]) -> "Roster":
        """With these in place of any that have their ids."""
        by_id = {seen.id: seen for seen in (*self.groups, *groups)}
        return Roster(tuple(by_id.values()), max([self.last_id, *by_id]))
