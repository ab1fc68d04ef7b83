"""The Sound page, and what comes out of the real mixer as the GM works."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui.cut_texts import cut_texts
from tests.ui.ear import SPEAKERS, strength, tone, wav
from tests.ui.hands import CTRL, RIGHT
from ui.audio import messages
from ui.features.sound.page import SoundPage
from vtt.media.files import IncomingFile
from vtt.operations.scenes import add_blank_scene
from vtt.operations.sound_imports import add_sound
from vtt.operations.soundtrack import put_on_scene
from vtt.records.sounds import Sound
from vtt.records.soundtrack import Pad, Playlist, SceneSound
from vtt.session.soundtrack import Soundtrack
from vtt.store.schema import chunks

FULL = 0.5  # the strength of a tone at full volume


def stereo_tone(hertz, seconds=1):
    return wav(tone(hertz, seconds)[:, None] * [1, 1])


def add_tone(gm, name, hertz, kind="music", seconds=1):
    file = IncomingFile.of_bytes(stereo_tone(hertz, seconds))
    return add_sound(gm.campaign, name, file, seconds, kind).id


def row_of(view, name):
    return next(place for place, each in enumerate(view.records) if each.name == name)


def press_in_row(gm, view, name, button):
    """Button 0 plays, and 1 is the verb."""
    box = view.visualRect(view.model().index(row_of(view, name), 0))
    gm.click((view.viewport(), view.buttons_in(box)[button].center()))


def drag(gm, names, spot):
    shelf = gm.window.sound_page.library.shelf
    gm.drop(shelf.mimeData([shelf.item(row_of(shelf, name)) for name in names]), spot)


def test_scenes_cross_fade_as_they_are_shown_and_are_silent_until_then(gm, ear):
    campaign, focus = gm.campaign, gm.window.focus
    inn, cave = focus.scene, add_blank_scene(campaign)
    lute, organ, rain = (add_tone(gm, str(hertz), hertz) for hertz in (300, 700, 1500))
    for scene, music in ((inn, lute), (cave, organ)):
        put_on_scene(campaign, scene.id, "music", [music])
    put_on_scene(campaign, inn.id, "ambience", [rain])
    gm.window.sound.findChild(QTimer).timeout.emit()  # as it does soon after the window opens
    assert ear.orders  # the sound process is made ready
    assert not ear.listen(0.1).any()
    assert gm.window.findChild(SoundPage) is None

    players = gm.open_players()
    ear.listen(2.2)
    focus.show_scene(cave.id)
    put_on_scene(campaign, cave.id, "ambience", [rain])
    while_preparing = ear.listen(0.5)
    assert strength(while_preparing, 300) == pytest.approx(FULL, rel=0.05)
    assert strength(while_preparing, 700) < 1e-4

    gm.press("Shift+F5")
    parts = np.array_split(ear.listen(2.4), 12)
    going, coming, staying = (
        np.array([strength(part, hertz) for part in parts]) for hertz in (300, 700, 1500)
    )
    assert (np.diff(going[:10]) < 0).all() and going[-1] < 1e-4
    assert (np.diff(coming[:7]) > 0).all()
    assert np.hypot(going, coming) == pytest.approx(staying, rel=0.03)  # no dip, and no break

    players.activateWindow()
    gm.qtbot.waitUntil(lambda: QApplication.activeWindow() is players)
    gm.press("Ctrl+0")
    gm.come_back()
    assert abs(ear.listen(0.3)[-4800:]).max() == 0
    gm.push("Muted")
    assert strength(ear.listen(0.3)[-4800:], 700) > 0.3

    gm.press("Ctrl+J")
    state = gm.window.sound_page.scene.state
    assert state.text() == "Heard now"
    gm.press("Ctrl+0")
    assert state.text() == "Muted"
    gm.press("Ctrl+0")
    ear._report(messages.Devices((), None))
    gm.settle()
    assert (state.text(), gm.window.sound.uses_heard) == ("Cannot be heard", set())
    assert cut_texts(gm.window) == set()


def test_the_scenes_music_goes_on_from_its_place_after_other_music(gm, ear):
    two_parts = np.concatenate((tone(300, 3), tone(1500, 3)))[:, None] * [1, 1]
    ballad = add_sound(gm.campaign, "Ballad", IncomingFile.of_bytes(wav(two_parts)), 6)
    put_on_scene(gm.campaign, gm.window.focus.scene_id, "music", [ballad.id])
    drums = add_tone(gm, "Drums", 700, seconds=12)
    gm.press("Ctrl+Shift+J")
    ear.listen(2)
    gm.window.sound.do(Soundtrack.play_now, drums)
    assert 0.1 < strength(ear.listen(1)[-4800:], 300) < 0.9 * FULL
    ear.listen(1.1)
    interrupted = ear.listen(3)
    assert strength(interrupted, 300) + strength(interrupted, 1500) < 1e-4
    gm.command("back to the scene")
    assert 0.1 < strength(ear.listen(1)[-4800:], 1500) < 0.9 * FULL


def test_a_loop_whose_file_was_damaged_plays_as_soon_as_that_is_imported_again(gm, ear, tmp_path):
    rain = add_tone(gm, "Rain", 1500)
    put_on_scene(gm.campaign, gm.window.focus.scene_id, "ambience", [rain])
    file = gm.campaign.get(Sound, rain).file
    zeros = bytes(gm.campaign.files.size_of(file))
    gm.campaign.database.put(chunks, [{"picture": file, "place": 0, "data": zeros}])
    gm.press("Ctrl+Shift+J")
    assert not ear.listen(0.1).any()
    assert gm.message.startswith("Rain cannot be played")
    (tmp_path / "Rain.wav").write_bytes(stereo_tone(1500))
    gm.drop_files(tmp_path / "Rain.wav", becomes="Only add it to the Sound page")
    assert strength(ear.listen(1)[-4800:], 1500) > 0.1


def test_a_gm_fills_the_page_and_plays_from_it(gm, ear, tmp_path):
    campaign = gm.campaign
    gm.press("Ctrl+J")
    page = gm.window.sound_page
    shelf = page.library.shelf
    assert "Drop MP3" in page.library.hint.text()

    (tmp_path / "Tavern theme.wav").write_bytes(wav(tone(300, 40, rate=8000), 8000))
    (tmp_path / "Rain.wav").write_bytes(stereo_tone(1500))
    gm.drop_files(tmp_path / "Tavern theme.wav", becomes="Only add it to the Sound page")
    gm.undoable(lambda: press_in_row(gm, shelf, "Tavern theme", 1))
    gm.drop_files(tmp_path / "Rain.wav", onto=page.scene.loops[0])
    assert [each.use for each in campaign.find(SceneSound)] == ["music", "ambience"]
    assert abs(ear.listen(0.1)).max() == 0

    gm.push("Play", page)
    slider = page.scene.loops[0].volume
    middle = slider, slider.rect().center()
    heard = []

    def listen():
        heard.append(strength(ear.listen(2.3)[-9600:], 1500))

    gm.undoable(lambda: gm.drag((slider, QPoint(50, middle[1].y())), middle, midway=listen))
    volume = campaign.find(SceneSound)[-1].volume
    assert 0.3 < volume < 0.7
    assert heard == [pytest.approx(FULL * volume ** (5 / 3), rel=0.05)]

    add_tone(gm, "Thunder & <b>", 2500, "effect")
    gm.push("Board", page)
    gm.undoable(lambda: drag(gm, ["Thunder & <b>"], (page.board.pads[3], QPoint(5, 5))))
    gm.click(page.library.search)
    gm.type("thun", "Ctrl+4")
    assert strength(ear.listen(0.3), 2500) > 0.3
    assert [each.name for each in shelf.records] == ["Thunder & <b>"]

    gm.press("Down")
    gm.click(gm.row(shelf, 0), RIGHT)
    gm.choose("Rename…")
    gm.type("Thud", "Return")
    assert gm.window.commands["pad_4"].text() == "Pad 4: Thud"
    gm.click((2, 2))
    gm.hover((5, 2))
    gm.press("T")
    assert gm.card.hasFocus()  # which takes a digit for a die, and X11 gives Ctrl+4 a digit's text
    handle = gm.window.windowHandle()
    QTest.sendKeyEvent(QTest.KeyAction.Click, handle, Qt.Key.Key_4, "4", CTRL)
    assert len(ear.one_shots) == 2
    gm.press("Esc")

    gm.command("Thud")
    gm.undoable(lambda: gm.press("Delete"))
    assert (campaign.find(Pad), len(campaign.find(Sound))) == ((), 2)
    assert cut_texts(gm.window) == set()

    gm.push("Volumes and speakers", page)
    popup = QApplication.activePopupWidget()
    gm.press("Home")
    assert strength(ear.listen(0.3)[-4800:], 300) < 1e-4
    popup.device.setFocus()
    gm.press("Down", "Esc")
    assert gm.window.sound.player.chosen_device == SPEAKERS
    ear._report(messages.Devices((), None))
    gm.settle()
    assert "no speakers" in page.trouble.text() and page.trouble.isVisible()


def test_a_playlist_is_ordered_plays_on_and_keeps_its_place_in_a_pause(gm, ear):
    for name, hertz in (("A", 300), ("B", 700), ("C", 1500)):
        add_tone(gm, name, hertz, seconds=2)
    gm.command("new playlist")
    page = gm.window.sound_page
    tracks = page.playlists.tracks
    gm.undoable(lambda: drag(gm, "ABC", (tracks.viewport(), QPoint(5, 5))))
    gm.undoable(lambda: drag(gm, "C", (tracks.viewport(), QPoint(5, 28))))
    assert [each.name for each in tracks.records] == list("ACB")

    def loudest(seconds):
        end = ear.listen(seconds)[-4800:]
        return max((300, 700, 1500), key=lambda hertz: strength(end, hertz))

    gm.push("Play this playlist now", page)
    assert loudest(0.5) == 300
    gm.press("Ctrl+Shift+P")
    assert abs(ear.listen(3)[-96000:]).max() == 0
    gm.push("Music paused")
    assert loudest(0.3) == 300
    assert loudest(1) == 1500
    gm.press("Ctrl+.")
    assert page.now_playing.title.text() == "B"
    gm.undoable(lambda: gm.push("Shuffle", page))
    assert gm.campaign.find(Playlist)[0].shuffle
    gm.push("Back to the scene’s music", page)
    assert abs(ear.listen(1.5)[-4800:]).max() == 0
