"""The hidden part of a handout: which row each line is, and which rows each choice stood for.

Rows are described as a project describes them, so they are found again in the same way.
"""

import base64
import json
import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from tpc_gui.analysis.colleagues.dealing import Batch
from tpc_gui.analysis.document.forms import dumps, form, renumbered
from tpc_gui.analysis.document.statements import ABSENT
from tpc_gui.core.progress import silent
from tpc_gui.data.dataset import Dataset
from tpc_gui.storage.project import contents, identity
from tpc_gui.storage.project.contents import TOKEN, Layout
from tpc_gui.storage.project.numbering import Numbering

MARK = "tpc-gui batch 1"
"""The first cell of the key's sheet. The rest of that column is the key."""
NUMBER, ANSWER, NAME = "No.", "Your answer", "Your name"
NONE, UNSURE = "None of these", "Not sure"
SUGGESTED = re.compile(r"(Group \d+) \(.+\)")
"""The title of a group that has no name, with the one that is suggested for it."""
CELL = 8_000


@dataclass(frozen=True)
class Key:
    batch: Batch
    """Its rows are numbered by their places in the lists below."""
    source: str
    """The name of the data, or of the group that it was made inside."""
    inside: bool
    layout: Layout
    positions: tuple[int, ...]
    ids: tuple[str, ...] | None
    tokens: str

    @classmethod
    def of(cls, batch: Batch, dataset: Dataset) -> "Key":
        excerpt = dataset.excerpt
        whole, batch = (
            (excerpt.whole, renumbered(batch, excerpt.rows)) if excerpt else (dataset, batch)
        )
        # The brief layout leaves out the true class.
        numbering, layout = Numbering.afresh(whole.n), contents.layouts(whole)[1]
        batch, rows = renumbered(batch, numbering), numbering.new_rows
        blocks = identity.describe(whole, layout, np.arange(len(rows)), rows)
        ids = tuple(id_ for x in blocks if x.ids is not None for id_ in x.ids.to_pylist())
        tokens = b"".join(x.content.astype(TOKEN).tobytes() for x in blocks).hex()
        return cls(
            batch, dataset.name, bool(excerpt), layout, tuple(rows.tolist()), ids or None, tokens
        )

    @classmethod
    def from_cells(cls, cells: list[str]) -> "Key":
        return form(Key).read(json.loads(base64.b64decode("".join(cells))), _Same())

    def cells(self) -> list[str]:
        """In letters and digits, which no spreadsheet trims, corrects or takes for a formula."""
        text = base64.b64encode(dumps(form(Key).write(self, _Same())).encode()).decode()
        return [text[start : start + CELL] for start in range(0, len(text), CELL)]

    def located(self, dataset: Dataset) -> Batch:
        """With this dataset's rows. An example that it lacks goes, and an item is `ABSENT`."""
        count, excerpt = len(self.positions), dataset.excerpt
        tokens = np.frombuffer(bytes.fromhex(self.tokens), TOKEN).reshape(count, -1)
        ids = None if self.ids is None else pa.array(self.ids, pa.string())
        block = identity.Block(self.layout, np.arange(count), np.array(self.positions), ids, tokens)
        rows = identity.locate([block], dataset.whole, None, silent)
        if excerpt:
            rows = np.where(rows == ABSENT, ABSENT, excerpt.row_of[rows])
        return renumbered(self.batch, rows)


class _Same:
    def __getitem__(self, row: int) -> int:
        return row
