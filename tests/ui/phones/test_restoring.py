from tests.helpers import at, put
from vtt.operations.scenes import add_blank_scene
from vtt.session.opening import open_campaign
from vtt.session.phones.guest_list import Guest, GuestList


def test_a_restored_backup_lets_no_removed_device_back_in(start, shell, campaign_path, qtbot):
    with open_campaign(campaign_path) as campaign:
        mara = put(campaign, add_blank_scene(campaign), "Mara", at(2, 2)).character_id
        guest_list = GuestList(campaign)
        for device in ("stays", "removed", "reseated"):
            guest_list.admit(device, Guest(device, mara))
        guest_list.set_allowed("move", False)
    gm = start(campaign_path)
    gm.window.saving.attend()  # which makes the backup
    gm.settle()
    guest_list = GuestList(gm.campaign)
    guest_list.remove("removed")
    guest_list.admit("reseated", Guest("reseated", None))

    gm.command("restore a backup")
    gm.push("Restore and open", gm.dialog())
    qtbot.waitUntil(lambda: shell.window is not gm.window)
    restored = GuestList(shell.window.live.campaign)
    assert (restored.guests, restored.allows("move")) == ({"stays": Guest("stays", mara)}, False)
