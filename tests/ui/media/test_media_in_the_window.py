"""Large media are copied and rescued while the window goes on."""

import shutil
from random import Random

from PySide6.QtCore import Qt

from ui.features.imports.copy_dialog import CopyDialog
from vtt.campaign.integrity import problems_of
from vtt.media.files import CHUNK, IncomingFile
from vtt.operations.sound_imports import add_sound
from vtt.records.sounds import Sound
from vtt.session.opening import open_campaign
from vtt.store import spare_files


def test_a_sound_is_copied_from_another_campaign_and_comes_back_after_a_rescue(
    gm, empty_file, tmp_path, monkeypatch
):
    monkeypatch.setattr(spare_files, "AT_ONCE", 1000)
    song = IncomingFile.of_bytes(Random(0).randbytes(3 * CHUNK))
    other_path = shutil.copy(empty_file, tmp_path / "Other.campaign")
    with open_campaign(other_path) as other:
        add_sound(other, "Song", song, 60)
    dialog = CopyDialog(gm.window.live, other_path, gm.canvas)
    dialog.show()
    dialog.tree.topLevelItem(0).setCheckState(0, Qt.CheckState.Checked)
    gm.push("Copy", dialog)
    gm.settle()
    assert [each.name for each in gm.campaign.find(Sound)] == ["Song"]

    other_path.unlink()
    gm.campaign.keep().back_up()
    gm.campaign.path.write_text("oops")
    gm.window.saving.attend()
    assert gm.campaign.files.size_of(song.key) == 0
    gm.settle()
    gm.window.saving.attend()
    gm.settle()
    assert "nothing is lost" in gm.window.alerts.label.text()
    assert list(problems_of(gm.campaign)) == []
