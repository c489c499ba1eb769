"""A help desk's whole job, by clicks and keys: from a file of messages to a report on two weeks.

The folder holds `messages.csv` and `next_week.csv` (ticket_id, date, channel, message), `tags.csv`,
and `truth.csv` (ticket_id, intent, theme), which only the simulated people see.
"""

from collections import Counter

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.driver import LEFT
from tests.storage.colleague import fill, sheets


class Desk:
    def __init__(self, user, chooser, folder, out):
        """The file choosers give the paths that are put in the list `chooser`."""
        self.user, self.chooser, self.folder, self.out = user, chooser, folder, out
        self.truth = pd.read_csv(folder / "truth.csv", index_col="ticket_id")

    def true(self, level):
        """For each row on the window's present level."""
        return self.truth[level][self.user.analysis.dataset.ids(slice(None))].to_numpy()

    def open(self, by_meaning):
        user = self.user
        self.chooser.append(self.folder / "messages.csv")
        user.menu("Open…")
        for line, column in enumerate(user.analysis.dataset.columns):
            if column.name in ("date", "channel") and column.role == "feature":
                user.pick(line, 2, "ignored")
        if by_meaning:
            user.choose("Compare texts by", "their meaning")
        self.chooser.append(self.folder / "tags.csv")
        user.menu("Import Tags")

    def pick(self, count, level="theme"):
        self.user.click("Questions")
        self.user.pick_groups(count, self.true(level))
        self.user.settle()

    def name(self, level="theme"):
        """Each unnamed group after what most of it is about, unless that name is taken."""
        user = self.user
        user.click("Clusters")
        for title, group in sorted(user.groups().items(), key=lambda entry: -entry[1].size):
            members = self.true(level)[user.outcome().groups.by_row() == group.id]
            if not group.name:
                name = Counter(members).most_common(1)[0][0].replace("_", " ")
                if name not in user.groups():
                    user.rename(title, name)

    def subdivide(self, theme, picks):
        user = self.user
        user.click("Clusters")
        user.choose_groups(theme)
        user.click("Split")
        self.pick(picks, "intent")
        self.name("intent")
        user.click("All groups")

    def delegate(self, name, rows):
        """The colleague goes by the groups' names."""
        user = self.user
        user.click("Colleagues")
        user.click("Send batches")
        user.type("Colleagues", name)
        user.type("Rows for each", rows)
        self.chooser.append(self.out)
        user.accept()
        path = self.out / f"messages-for-{name}.xlsx"
        offered = {line[0] for line in sheets(path)["Groups"]}

        def answer(line):
            theme = self.truth.theme[line["Row"]]
            return theme if theme in offered else "None of these"

        self.chooser.append(fill(path, answer))
        user.click("Import answers")

    def add_next_week(self):
        """Returns how many earlier rows changed their group or their subgroup."""
        before = self.placed()
        self.chooser.append(self.folder / "next_week.csv")
        self.user.menu("Add a Batch")
        after = self.placed()[: len(before)]
        self.user.click("Ask me about them")
        return int((after != before).any(axis=1).sum())

    def check(self):
        self.user.menu("Check the Result")
        self.user.pick_groups(40, self.true("theme"))
        self.user.settle()

    def report(self, title):
        user = self.user
        user.menu("Export Report")
        user.type("Title", title)
        listing = user.find("Count by")
        for item in map(listing.item, range(listing.count())):
            wanted = item.text().split()[0] in ("date", "channel")
            if (item.checkState() == Qt.CheckState.Checked) != wanted:
                QTest.mouseClick(
                    listing.viewport(), LEFT, pos=listing.visualItemRect(item).center()
                )
                QTest.keyClick(listing, Qt.Key.Key_Space)
        user.choose("Period", "Week")
        self.chooser.append(self.out / "report.html")
        user.accept()
        self.chooser.append(self.out / "clusters.csv")
        user.menu("Export Clusters")
        return pd.read_csv(self.out / "clusters.csv").join(self.truth, on="ticket_id")

    def placed(self):
        self.user.until(self.user.controller.results.settled_tree)
        tree = self.user.controller.results.settled_tree()
        return np.column_stack([tree.groups.by_row(), tree.by_row()])
