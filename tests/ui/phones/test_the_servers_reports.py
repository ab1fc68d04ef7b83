"""What the window makes of the server's reports, and keeps of its devices."""

from itertools import permutations

import pytest

from tests.helpers import at, put
from vtt.server.messages import Fault, Knocked
from vtt.server.requests import Ping
from vtt.session.players_requests import WAIT


def test_no_key_is_kept_a_late_knock_is_passed_over_and_a_fault_is_raised(gm, share, tmp_path):
    table = share(gm)
    device = table.device("Mara")
    device_id = table.id_of(device)
    files = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert device_id.encode() in files
    assert device.cookie.partition("=")[2].encode() not in files

    sharing = table.sharing
    sharing._take_report(sharing._publisher, Knocked(device_id, "Mara", False))
    assert sharing.askers == {}
    with pytest.raises(RuntimeError, match="in the server"):
        sharing._take_report(sharing._publisher, Fault("KeyError in the server"))


def test_a_flood_of_pings_from_one_phone_shows_as_one(gm, share):
    gm.open_players()
    phone = share(gm).device("Mara")
    marks = gm.window.context.hands.marks
    counts = []
    marks.changed.connect(lambda: counts.append(len(marks.shown)))
    for x in range(100, 600, 100):
        assert phone.ask("Ping", at=[x, 100]) == {"value": None}
    assert max(counts) == 1


def test_an_error_holds_up_no_other_phone(gm, share, monkeypatch):
    put(gm.campaign, gm.window.focus.scene, "Tobin", at(3, 3))
    table = share(gm)
    phones = {gm.id(name): table.device(name) for name in ("Mara", "Tobin")}
    parts_for = table.wiring.phones.parts_for

    def fail(*_):
        raise ZeroDivisionError

    for broken, sound in permutations(phones):
        with monkeypatch.context() as patch, gm.qtbot.captureExceptions() as errors:
            makers = {broken: fail, sound: parts_for}
            patch.setattr(table.wiring.phones, "parts_for", lambda hero, by=makers: by[hero](hero))
            patch.setitem(table.wiring.router._handlers, Ping, fail)
            assert phones[broken].ask("Ping", at=[1, 1]) == {"problem": WAIT}
            phones[sound].ask("RollFreely", text="d6")
            phones[sound].wait_for("result")
        assert {kind for kind, *_ in errors} == {ZeroDivisionError}
