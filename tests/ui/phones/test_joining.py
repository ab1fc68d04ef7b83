def test_a_phone_is_admitted_comes_back_and_is_removed(gm, share, new_browser):
    table = share(gm)
    phone = new_browser()
    phone.open(table.port)
    phone.type("#join-name", "<b>Kit</b>")
    phone.tap("#join-as-player")
    phone.wait_for_text("Waiting for the GM")
    assert "Mara" not in phone.text()

    device_id = table.admit("Mara")
    phone.wait_for_text("Mara", "#phone-top")
    assert table.sharing.guest_list.guests[device_id].name == "<b>Kit</b>"

    phone.leave()
    gm.qtbot.waitUntil(lambda: not table.sharing.present)
    phone.open(table.port)
    phone.wait_for_text("Mara", "#phone-top")

    table.sharing.turn_away(device_id)
    phone.wait_for_text("removed")
    assert "Mara" not in phone.text()


def test_a_device_that_is_not_admitted_gets_nothing(gm, share):
    table = share(gm)
    stranger = table.stranger()
    assert table.device("Mara").wait_for("owner")["name"] == "Mara"
    stranger.ask("Join", name="Mara")
    gm.qtbot.waitUntil(lambda: stranger.standing == "asking")
    assert stranger.parts == {}
    assert "Mara" not in "".join(stranger.received)
