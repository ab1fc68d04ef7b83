"""The GM's side of sharing. The networks are made up, and every address is on loopback."""

import socket

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from rules.errors import Refusal
from tests.device import LOOPBACK, Device
from tests.ui.hands import pixels
from ui.features.phones import networks
from ui.features.phones.networks import Network
from ui.features.phones.share_controls import ShareControls
from vtt.operations.characters import delete_character
from vtt.records.characters import Character
from vtt.server import addresses
from vtt.session.opening import create_campaign
from vtt.store.database import Database

WIFI = Network("wlan0", LOOPBACK, "wifi")
VPN = Network("tun0", LOOPBACK, "virtual")


@pytest.fixture
def up(monkeypatch):
    """The list of networks that are up."""
    found = [WIFI]
    monkeypatch.setattr(networks, "networks", lambda: list(found))
    return found


@pytest.fixture
def taken(monkeypatch):
    """A socket of another program, whose port is the usual one."""
    with socket.create_server((LOOPBACK, 0)) as other:
        monkeypatch.setattr(addresses, "USUAL_PORT", other.getsockname()[1])
        yield other


@pytest.fixture
def knock(qtbot):
    devices = []

    def ask(port, name, **fields):
        devices.append(Device(port, qtbot.waitUntil).connect())
        devices[-1].ask("Join", name=name, **fields)
        qtbot.waitUntil(lambda: devices[-1].standing == "asking")
        return devices[-1]

    yield ask
    for device in devices:
        device.hang_up()


def listening(gm):
    controls = gm.window.findChild(ShareControls)
    gm.qtbot.waitUntil(lambda: bool(controls.hosting.join_at))
    return controls


def make_an_enemy(campaign, hero_id):
    with campaign.step("Change sides") as edit:
        edit.put(replace(campaign.get(Character, hero_id), side="enemy"))


def refuse_to_save(*_):
    raise Refusal("The file is read-only.")


def is_listened_at(port):
    return not addresses.is_free(LOOPBACK, port)


def test_the_gm_admits_reseats_refuses_and_removes(gm, up, taken, knock, monkeypatch):
    wait = gm.qtbot.waitUntil
    port = taken.getsockname()[1]
    taken.close()
    gm.command("share with phones")
    dialog = gm.dialog()
    controls = listening(gm)
    assert dialog.join.address.text() == f"{LOOPBACK}:{port}"
    assert dialog.width() <= 1093 - 16 and dialog.height() <= 540 - 36
    gm.push("Close", dialog)
    gm.come_back()

    # A knock is told of once, and takes no focus.
    focus = QApplication.focusWidget()
    stranger = knock(port, "<b>Eve</b>\u202e\n\x07!")
    wait(lambda: "1 asking" in controls.status.accessibleName())
    assert "asks to join" in gm.message
    gm.window.live.said.emit("Something else")
    phone = knock(port, "mara")
    wait(lambda: controls.status.text() == "2")
    assert gm.message == "Something else"
    assert QApplication.focusWidget() is focus and not dialog.isVisible()

    gm.click(controls.status)
    first, second = gm.dialog().devices.rows
    assert (first.name.text(), first.code.text()) == ("<b>Eve</b> !", stranger.code)
    place = second.geometry()
    gm.push("Refuse", first)
    wait(lambda: stranger.standing == "turned away")
    assert second.geometry() == place
    gm.push("Admit as Mara", second)
    assert phone.wait_for("owner")["name"] == "Mara"
    wait(lambda: second.state.text() == "Here")

    gm.click(dialog.permissions["ping"])
    phone.wait_for("allowed", lambda allowed: "ping" not in allowed and "roll" in allowed)

    for lose_hero in (make_an_enemy, delete_character):
        lose_hero(gm.campaign, gm.id("Mara"))
        assert second.state.text() == "Its hero is not in the party"
        phone.wait_for("owner", lambda owner: owner is None)
        gm.window.commands["undo"].trigger()
        assert second.state.text() == "Here"
        phone.wait_for("owner")

    # What cannot be saved holds for tonight.
    with monkeypatch.context() as patch:
        patch.setattr(Database, "remember", refuse_to_save)
        second.seat.menu().popup(dialog.pos())
        gm.choose("A screen")
    assert "holds only until" in dialog.problem.text()
    phone.wait_for("owner", lambda owner: owner is None)
    phone.hang_up()
    wait(lambda: second.state.text() == "Asleep or away")
    gm.push("Remove", second)
    assert not controls.sharing.guest_list.guests

    gm.push("Stop sharing", dialog)
    assert not (is_listened_at(port) or dialog.isVisible() or controls.status.isVisible())


def test_trouble_with_the_network_the_port_and_the_server(gm, up, taken, monkeypatch):
    up[:] = [VPN]
    gm.command("share with phones")
    dialog = gm.dialog()
    controls = gm.window.findChild(ShareControls)
    assert "no home network" in dialog.join.words.text() and not controls.sharing.is_on

    up[:] = [WIFI]
    gm.push("Try again", dialog)
    assert "Another program is using" in dialog.join.words.text()
    port = controls.hosting.other_port
    gm.push(f"Use port {port}", dialog)
    assert listening(gm).sharing.port == port == gm.window.context.preferences.share_port

    with monkeypatch.context() as patch:
        patch.setattr(addresses, "is_free", lambda *_: False)
        controls.hosting.look_for_address()
        assert "left that network" in controls.status.toolTip() and not dialog.join.code.isVisible()
    controls.hosting.look_for_address()
    assert "0 devices here" in controls.status.toolTip() and dialog.join.code.isVisible()

    # The QR code shows in a blackout, until a key or the end of sharing.
    gm.push("Show on the players’ screen", dialog)
    window = gm.window.projector.displays.window
    assert gm.window.projector.presenter.blackout
    assert window.picture.view.invitation.address == f"http://{LOOPBACK}:{port}/"
    assert (pixels(window) == 255).all(axis=2).any(axis=1).mean() > 0.65
    gm.come_back()
    gm.press("Ctrl+Shift+E")
    assert not pixels(window).any()
    gm.press("Ctrl+Shift+E")
    assert pixels(window).any()

    controls.sharing._server._process.kill()
    gm.qtbot.waitUntil(lambda: "starting again" in gm.message)
    assert not pixels(window).any()
    assert listening(gm).sharing.port == port
    controls.sharing._server._process.kill()
    gm.qtbot.waitUntil(lambda: "stopped by itself" in dialog.join.words.text())
    assert not controls.sharing.is_on


def test_admissions_outlast_a_rebuilt_window_and_a_restart(gm, shell, up, share):
    table = share(gm)
    phone = table.device("Mara")
    path = gm.campaign.path

    gm.window.live.game_replaced.emit()
    gm.qtbot.waitUntil(lambda: shell.window is not gm.window)
    gm.window = shell.window
    assert listening(gm).sharing.port == table.port
    assert phone.connect().standing == "admitted"

    shell.show(create_campaign(path.with_name("Other.campaign"), "d20"))
    assert not is_listened_at(table.port)
    shell.open(path)
    gm.window = shell.window
    assert not is_listened_at(table.port)
    gm.window.context.preferences.keep_share_port(table.port)
    gm.window.commands["share"].trigger()
    listening(gm)
    assert phone.connect().wait_for("owner")["name"] == "Mara"
