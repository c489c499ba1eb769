"""Weka reads more than the ARFF library does. This rewrites its lines in the strict form."""

import re
from itertools import takewhile

from tpc_gui.core.errors import InputError
from tpc_gui.data.wording import quote

# To Weka, commas and spaces are alike, and % starts a comment anywhere outside quotes.
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[{}%]|[^\s,{}%]+""")
_MARKS = re.compile(r"[{%'\" ]")
# The library cuts the fractions off integers. Dates, as strings, are recognised like any others.
_TYPES = {"integer": "numeric", "real": "numeric", "date": "string"}


class StrictArff:
    def __init__(self, name: str, whole: bool = False) -> None:
        """`whole` is for older projects, which know their rows by integers without fractions."""
        self._types = _TYPES | ({"integer": "integer"} if whole else {})
        self.weighted = False
        self._name, self._width, self._in_data = name, 0, False

    def line(self, line: str) -> str:
        if self._in_data and line.count(",") == self._width - 1 and not _MARKS.search(line):
            return line
        tokens = list(takewhile(lambda token: token != "%", _TOKEN.findall(line)))
        if not tokens:
            return ""
        if self._in_data:
            return self._row(tokens) or line
        keyword = tokens[0].lower()
        self._in_data = keyword == "@data"
        if keyword == "@attribute":
            self._width += 1
            return self._attribute(line, tokens)
        return "@relation data" if keyword == "@relation" else line

    def _attribute(self, line: str, tokens: list[str]) -> str:
        _, name, kind, *rest = tokens
        if kind.lower() == "relational":
            raise InputError(
                f"{self._name}: {quote(name)} is a relational attribute, which holds a table in "
                "each row. Flatten it with Weka's MultiInstanceToPropositional filter."
            )
        if kind != "{":
            return f"@attribute {name} {self._types.get(kind.lower(), kind)}"
        if "}" not in rest:
            return line
        return f"@attribute {name} {{{','.join(rest[: rest.index('}')])}}}"

    def _row(self, tokens: list[str]) -> str | None:
        if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
            self.weighted, tokens = True, tokens[:-3]
        if tokens[0] == "{" and tokens[-1] == "}":
            pairs = zip(tokens[1:-1:2], tokens[2:-1:2], strict=True)
            return "{" + ",".join(map(" ".join, pairs)) + "}"
        return ",".join(tokens) if len(tokens) == self._width else None
