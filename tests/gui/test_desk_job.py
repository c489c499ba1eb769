"""The whole job in one window, on made-up messages."""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from tests.analysis.topics import fake_model
from tests.gui.desk_job import Desk
from tests.storage.helpers import reopened

COLUMNS = ["ticket_id", "date", "channel", "message", "intent", "theme"]
THEMES = {
    "Cards": ("card plastic chip wallet", "lost stolen missing", "expired renew replace"),
    "Transfers": ("transfer send payee wire", "pending slow waiting", "fee charge cost"),
    "Cash": ("cash machine notes withdraw", "swallowed stuck jammed"),
    "Identity": ("passport selfie verify identity", "upload blurry rejected"),
}


def write_desk(folder):
    random, lines = np.random.default_rng(0), []
    themes = [*list(THEMES)[:3] * 100, *list(THEMES) * 15]
    for at, theme in enumerate(themes):
        common, *intents = THEMES[theme]
        intent = intents[random.integers(len(intents))].split()
        words = [*random.choice(common.split(), 5), *random.choice(intent, 3), f"ref{at}"]
        date = pd.Timestamp("2026-03-02") + pd.Timedelta(days=at * 21 // 300)
        channel = random.choice(["chat", "email", "phone"])
        lines.append((f"T{at}", date.date(), channel, " ".join(words), intent[0], theme))
    table = pd.DataFrame(lines, columns=COLUMNS)
    table.iloc[:300, :4].to_csv(folder / "messages.csv", index=False)
    table.iloc[300:, :4].to_csv(folder / "next_week.csv", index=False)
    table[["ticket_id", "intent", "theme"]].to_csv(folder / "truth.csv", index=False)
    table.loc[[0, 1, 3, 4], ["ticket_id", "theme"]].to_csv(folder / "tags.csv", index=False)


def test_from_messages_to_a_report_by_channel_and_week(user, chooser, tmp_path, monkeypatch):
    write_desk(tmp_path)
    fake_model(monkeypatch)
    desk = Desk(user, chooser, tmp_path, tmp_path)
    desk.open(by_meaning=True)
    desk.pick(15)
    desk.name()
    assert set(user.groups()) == {"Cards", "Transfers", "Cash"}
    desk.subdivide("Cards", 10)
    desk.subdivide("Transfers", 10)
    desk.delegate("A", 12)
    assert "12 answers by “A”" in user.message
    desk.check()
    assert "40 of 40" in user.text() and "could stop" in user.text()
    assert desk.add_next_week() == 0
    assert "could stop" not in user.text()
    desk.pick(8)
    desk.name()
    desk.check()
    table = desk.report("Four weeks")

    assert len(table) == 360 and (table.cluster == table.theme).mean() > 0.98
    divided = table[table.theme.isin(["Cards", "Transfers"])]
    assert adjusted_rand_score(divided.intent, divided.subcluster.fillna("")) > 0.9
    page = (tmp_path / "report.html").read_text()
    wanted = ("Four weeks", "Identity", "pending", "of 40", "email", "week")
    assert [text for text in wanted if text not in page] == []
    assert reopened(user.controller.project.path).log == user.analysis.log
