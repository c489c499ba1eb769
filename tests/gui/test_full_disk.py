"""The system itself refuses to write, under an open window."""

from PySide6.QtWidgets import QMessageBox

from tests.storage.helpers import files_limited_to, reopened


def test_answering_goes_on_and_all_is_saved_once_there_is_room(
    asking, chooser, tmp_path, monkeypatch
):
    asked, project = [], asking.controller.project
    monkeypatch.setattr(QMessageBox, "exec", lambda box: asked.append(box.text()))
    (out := tmp_path / "out").mkdir()
    (out / "clusters.csv").write_text("earlier")
    asking.answer(2)
    with files_limited_to(100):
        asking.answer(3)
        asking.settle()
        assert "The disk is full" in asking.text() and "NOT SAVED" in asking.text()
        assert len(reopened(project.path).answers) == 2

        chooser += [out / "clusters.csv", out / "work.tpc"]
        for command in ("Export Clusters", "Save As"):
            asking.menu(command)
            assert str(out) in asking.message and "room" in asking.message
        assert {path.name: path.read_text() for path in out.iterdir()} == {
            "clusters.csv": "earlier"
        }

        assert not asking.window.close()
        assert len(asked) == 1 and "could not be saved" in asked[0]
    asking.until(lambda: "NOT SAVED" not in asking.text())
    asking.settle()
    assert not asking.page.alert.isVisible()
    assert len(reopened(project.path).answers) == 5
    assert asking.window.close() and len(asked) == 1


def test_save_as_keeps_what_the_disk_refused(picking, chooser, tmp_path):
    with files_limited_to(100):
        picking.pick_groups(3)
        picking.settle()
        assert "NOT SAVED" in picking.text()
    chooser.append(tmp_path / "elsewhere.tpc")
    picking.click("Save as", settle=False)
    assert len(reopened(tmp_path / "elsewhere.tpc").replies) == 3
    picking.settle()
    assert "NOT SAVED" not in picking.text() and not list((tmp_path / "drafts").iterdir())
