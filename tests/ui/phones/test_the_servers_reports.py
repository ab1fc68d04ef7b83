"""What the window makes of the server's reports, and keeps of its devices."""

import pytest

from vtt.server.messages import Fault, Knocked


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
