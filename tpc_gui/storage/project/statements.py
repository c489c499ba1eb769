"""A statement as it is stored. A new kind needs only its name here."""

import json
from typing import NamedTuple, get_args

from tpc_gui.analysis.document import statements as said
from tpc_gui.analysis.document.statements import ABSENT, Statement
from tpc_gui.core.answers import Answer, Origin
from tpc_gui.core.picks import Pick
from tpc_gui.storage.project.forms import Numbers, Unknown, dumps, form

# These names, and the names and defaults of the classes' fields, are the format: never change one.
KINDS: dict[str, type[Statement]] = {
    "pair": Answer,
    "pick": Pick,
    "retract": said.Retract,
    "found": said.Found,
    "rename": said.Rename,
    "recolour": said.Recolour,
    "lock": said.Lock,
    "unlock": said.Unlock,
    "merge": said.Merge,
    "place": said.Place,
    "exclude": said.Exclude,
    "set aside": said.SetAside,
}
_NAMES = {kind: name for name, kind in KINDS.items()}
_ORIGINS = get_args(Origin)


class Stored(NamedTuple):
    act: int
    """The position of its act's first statement."""
    kind: str
    author: str
    origin: str
    json: str
    """Its other fields, with items for rows."""
    items: int
    """How many the log has mentioned so far. They are numbered in that order."""

    @classmethod
    def of(cls, statement: Statement, act: int, item_at: Numbers) -> "Stored":
        """`item_at` has as its length the number of items."""
        plain = form(type(statement)).write(statement, item_at)
        author, origin = plain.pop("author", ""), plain.pop("origin", "person")
        return cls(act, _NAMES[type(statement)], author, origin, dumps(plain), len(item_at))

    def read(self, row_of: Numbers) -> Statement:
        if self.kind not in KINDS:
            raise Unknown(self.kind)
        if self.origin not in _ORIGINS:
            raise Unknown(self.origin)
        plain = json.loads(self.json) | {"author": self.author, "origin": self.origin}
        statement = form(KINDS[self.kind]).read(plain, row_of)
        if isinstance(statement, Answer) and statement.a == statement.b:
            return statement._replace(b=ABSENT)
        if isinstance(statement, Pick) and statement.choice not in (None, *statement.options):
            raise ValueError("The choice is not among the groups shown.")
        return statement
