"""A statement as it is stored. A new kind needs only its name here."""

import json
from typing import NamedTuple, get_args

from tpc_gui.analysis.document import statements as said
from tpc_gui.analysis.document.forms import Numbers, Unknown, dumps, form
from tpc_gui.analysis.document.statements import ABSENT, Statement
from tpc_gui.core.answers import Answer, Origin
from tpc_gui.core.picks import Pick

# These names, and the names and defaults of the classes' fields, are the format: never change one.
KINDS: dict[str, type[Statement]] = {
    "pair": Answer,
    "pick": Pick,
    "retract": said.Retract,
    "switch": said.Switch,
    "found": said.Found,
    "rename": said.Rename,
    "recolour": said.Recolour,
    "lock": said.Lock,
    "unlock": said.Unlock,
    "divide": said.Divide,
    "merge": said.Merge,
    "place": said.Place,
    "exclude": said.Exclude,
    "set aside": said.SetAside,
    "regroup": said.Regroup,
    "add": said.Add,
    "pin": said.Pin,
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
    """Its other fields, with items for rows, and the id of any group that it was said `within`."""
    items: int
    """How many the log has mentioned so far. They are numbered in that order."""

    @classmethod
    def of(cls, statement: Statement, act: int, item_at: Numbers) -> "Stored":
        """`item_at` has as its length the number of items."""
        level = {"within": statement.group} if isinstance(statement, said.Within) else {}
        statement = said.bare(statement)
        plain = form(type(statement)).write(statement, item_at) | level
        author, origin = plain.pop("author", ""), plain.pop("origin", "person")
        return cls(act, _NAMES[type(statement)], author, origin, dumps(plain), len(item_at))

    def read(self, row_of: Numbers) -> Statement:
        if self.kind not in KINDS:
            raise Unknown(self.kind)
        if self.origin not in _ORIGINS:
            raise Unknown(self.origin)
        plain = json.loads(self.json) | {"author": self.author, "origin": self.origin}
        if "weight" in plain:  # A reply's weight is worked out, and is never part of what was said.
            raise Unknown("weight")
        within = form(int | None).read(plain.pop("within", None), None)
        statement = form(KINDS[self.kind]).read(plain, row_of)
        if isinstance(statement, Answer) and statement.a == statement.b:
            statement = statement._replace(b=ABSENT)
        if isinstance(statement, Pick):
            choices = {statement.choice, statement.foretold and statement.foretold.choice}
            if not choices <= {None, *statement.options}:
                raise ValueError("The choice is not among the groups shown.")
        return statement if within is None else said.Within(within, statement)
