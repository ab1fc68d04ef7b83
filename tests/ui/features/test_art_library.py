"""The art library, and folders of portraits, by real gestures."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QDialog

from tests.art import BLUE, GREEN, shape
from tests.helpers import at, contents
from tests.ui.features.test_drops import drop_on
from ui.features.art.page import ArtPage
from ui.state.preferences import Preferences
from vtt.records.characters import Character
from vtt.records.cutouts import Cutout
from vtt.records.scenes import Scene


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def test_art_is_searched_and_dragged_and_only_that_is_copied(gm, tmp_path, home):
    crates = {f"Crates/crate {number}.png": shape() for number in range(200)}
    files = {
        "Inn/Oak_table_2x1.png": shape(BLUE, size=(64, 32)),
        "Inn/torn table.png": shape()[:70],
    }
    folder = write(tmp_path / "Art, 100% & more", {**crates, **files, "mara.png": shape(GREEN)})
    Preferences().keep_art_folders([tmp_path / "Unplugged"])
    page = gm.window.findChild(ArtPage)
    gallery = page.gallery
    gm.press("Ctrl+Shift+A")
    gm.settle()
    assert "Not found" in page.hint.text()
    drop_on(gm, gallery, folder)
    gm.settle()
    assert Preferences().art_folders == [tmp_path / "Unplugged", folder]
    assert page.hint.text().startswith("203 pictures")
    assert 0 < len(list((home / "cache" / "art").rglob("*.png"))) < 30
    gallery.scrollToBottom()
    assert len(gallery.files) == 203

    gm.type("inn tab")
    gm.settle()
    assert [each.name for each in gallery.files] == ["Oak_table_2x1", "torn table"]
    table, torn = gallery.files
    assert list(gallery.thumbnails.problems) == [torn.path]
    gm.undoable(lambda: gm.drop(gallery.drag_data([table]), gm.point((500, 650))))
    (laid,) = gm.campaign.find(Cutout)
    assert (laid.name, laid.pose.box) == ("Oak table", (400, 600, 600, 700))
    before = contents(gm.campaign)
    gm.drop(gallery.drag_data([torn]), gm.point((500, 850)))
    assert "torn table.png cannot go on the map" in gm.message
    assert (contents(gm.campaign), gm.campaign.files.keys()) == (before, [laid.picture])

    gm.press("Ctrl+Shift+A")
    gm.type("mara")
    gm.drop(gallery.drag_data(gallery.files), gm.point(at(2, 2)))
    assert contents(gm.campaign) == before
    gm.undoable(lambda: (gm.choose("Mara’s token, drawn from above"), gm.settle()))
    assert gm.campaign.get(Character, gm.id("Mara")).figure
    gm.press("Ctrl+Shift+A")
    gm.undoable(lambda: gm.type("crate 7", "Return", "Return"))
    assert [each.name for each in gm.campaign.find(Cutout)] == ["Oak table", "crate 7"]


def test_a_folder_of_portraits_is_previewed_changed_and_set_in_one_step(gm, tmp_path):
    files = {"mara_portrait.png": shape(), "undead.png": shape(BLUE), "README.txt": b"Free"}
    folder = write(tmp_path / "Faces", files)
    library = gm.window.library
    gm.window.cast.reveal(library)

    def with_portraits():
        return sorted(each.name for each in gm.campaign.find(Character) if each.picture)

    def set_them():
        drop_on(gm, library.shelf, folder)
        gm.settle()
        dialog = gm.dialog()
        model = dialog.table.model()
        assert [model.index(row, 2).data() for row in (0, 1)] == ["Mara", "Choose…"]
        gm.click((dialog.table.viewport(), dialog.table.visualRect(model.index(1, 2)).center()))
        QTest.keyClicks(editor := dialog.table.findChild(QComboBox), "gho")
        QTest.keyClick(editor.completer().popup(), Qt.Key.Key_Return)
        gm.settle()
        assert (model.index(1, 2).data(), with_portraits()) == ("Ghoul", [])
        gm.push("Set the portraits", dialog)
        gm.come_back()

    gm.undoable(set_them)
    assert with_portraits() == ["Ghoul", "Ghoul 1", "Mara"]

    def set_tokens():
        drop_on(gm, library.shelf, write(tmp_path / "Above", {"Ghoul.png": shape(GREEN)}))
        gm.settle()
        gm.dialog().from_above.click()
        gm.push("Set the tokens", gm.dialog())
        gm.come_back()

    portraits = [each.picture for each in gm.campaign.find(Character)]
    gm.undoable(set_tokens)
    assert [each.picture for each in gm.campaign.find(Character)] == portraits
    assert {each.name for each in gm.campaign.find(Character) if each.figure} == {
        "Ghoul",
        "Ghoul 1",
    }

    write(folder, {"Inn.md": b"Warm."})  # so it is no folder of portraits
    drop_on(gm, library.shelf, folder)
    gm.settle()
    assert len(gm.campaign.find(Scene)) == 3
    gm.window.findChild(QDialog).close()
