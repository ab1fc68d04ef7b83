"""A melee exchange whose dice come from a phone."""

from rules.actions.requests import Choose
from tests.ui.phones.test_rolling import show_with_real_dice, throw
from tests.vtt.operations.two_rooms import two_rooms


def test_enter_answers_the_choice_that_follows_a_phones_die(start, tmp_path, share):
    with two_rooms(tmp_path, "audnd") as rooms:
        rooms.place(Fireman=(2, 2), Zombie=(3, 2))
        rooms.fight("Fireman", "Zombie")
    gm = start(rooms.campaign.path)
    phone = share(gm).device("Fireman")
    show_with_real_dice(gm)
    gm.canvas.setFocus()
    gm.press("Q")
    exchange = gm.window.stage.exchange
    exchange.lines[1].die.setText("10")  # the zombie hits, and may choose what that does
    gm.press("Ctrl+Return")
    throw(phone, 99)
    asked = exchange.prompt.waiting
    assert isinstance(asked.request, Choose)
    gm.press("Return")
    assert exchange.prompt.waiting is not asked
