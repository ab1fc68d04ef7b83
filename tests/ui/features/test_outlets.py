"""The GM's controls while the players' devices watch, with or without the players' window."""

from PySide6.QtCore import QSize

from tests.helpers import picture
from ui.features.projector.curtain import MirrorGuard
from ui.features.projector.preview import PlayersPreview
from vtt.operations.handouts import add_handout

FULL_HD = QSize(1920, 1080)


def status(gm):
    return gm.window.players_controls.status.text()


def shown(gm):
    return {piece.id for piece in gm.window.projector.picture.view.pieces}


def test_devices_alone_are_steered_like_a_window(gm):
    requests = gm.window.context.requests
    projector = gm.window.projector
    preview = gm.window.findChild(PlayersPreview)
    requests.show_on_devices.emit(True)
    assert status(gm) == "Players: blackout"
    assert "B lifts the blackout" in gm.message
    assert gm.campaign.audience.state == "blind"

    gm.press("Shift+F5")
    assert projector.displays.window is None
    assert status(gm) == f"Players: {projector.scene.name}"
    assert gm.token("Mara").id in shown(gm)
    assert gm.campaign.audience.state == "watching"
    assert projector.framed is not None
    assert preview.isVisible()
    gm.qtbot.waitUntil(lambda: not preview.screen_shown.image.isNull())

    requests.fit_to_screens.emit(QSize(1200, 900))
    assert round(projector.framed.width() / projector.framed.height(), 2) == 1.33
    gm.click((2, 2))
    cues = []
    gm.window.context.events.cued.connect(lambda sound, *_: cues.append(sound))
    gm.act((5, 2), 10, 15)
    assert cues == ["miss"]
    handout = gm.window.live.do(add_handout, "Letter", picture())
    projector.change(exhibit=handout.id)
    assert status(gm) == "Players: a handout"
    projector.change(exhibit=None, interval=handout.id)
    gm.press("Shift+B")
    assert projector.picture.view.interval.picture
    gm.press("Shift+B", "F")
    assert status(gm).endswith(", frozen")
    gm.press("F", "B")
    assert shown(gm) == set()

    requests.show_on_devices.emit(False)
    assert projector.picture is None
    assert status(gm) == ""
    assert not preview.isVisible()
    assert gm.campaign.audience.state == "absent"


def test_the_gm_knows_what_devices_show_whatever_becomes_of_the_window(gm, monkeypatch):
    requests = gm.window.context.requests
    projector = gm.window.projector
    window = gm.open_players()
    scene = projector.scene.name
    requests.show_on_devices.emit(True)
    assert status(gm) == f"Players: {scene}"

    requests.fit_to_screens.emit(FULL_HD)
    assert window.pixels.width() < 1000
    assert window.picture.size == FULL_HD

    projector.displays.show_pattern(True)
    assert status(gm).endswith(f"{scene} on devices · test pattern")
    assert window.picture.size == window.pixels  # or its bar would be measured wrongly
    projector.displays.show_pattern(False)

    for close in (window.close, lambda: gm.press("F5")):
        close()
        assert status(gm) == "Players: blackout"
        assert "devices are blacked out" in gm.message
        assert shown(gm) == set()
        gm.press("B", "F5")
        gm.come_back()
        assert projector.picture is projector.displays.window.picture
        assert gm.token("Mara").id in shown(gm)

    projector.displays.close()  # as when its display is unplugged
    projector.displays.unplugged = True
    projector.displays.changed.emit()
    assert status(gm).endswith(f"{scene} on devices · unplugged")
    assert gm.token("Mara").id in shown(gm)

    monkeypatch.setattr("ui.features.projector.mirroring.is_mirrored", lambda screen: True)
    guard = gm.window.findChild(MirrorGuard)
    guard.look()
    assert guard.curtain.on_devices.text() == f"The players’ devices still show {scene}."
