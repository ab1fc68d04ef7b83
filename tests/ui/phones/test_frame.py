"""What all of a phone's tabs share: Back, the header, and a screen with little height."""

from tests.ui.games.fifth_table import fight_of
from tests.ui.phones.test_rolling import show_with_real_dice

ON_ITS_SIDE = 667, 331
UNDER_SAFARIS_BARS = 320, 454
OUT_OF_REACH = """
    return [...document.querySelectorAll(arguments[0])].filter((each) => {
        const box = each.getBoundingClientRect();
        return !each.contains(document.elementFromPoint(box.x + box.width / 2, box.bottom - 8));
    }).map((each) => each.innerText);
"""


def test_back_closes_what_is_in_front_and_nothing_is_doubled_or_out_of_reach(
    start, tmp_path, share, new_browser
):
    gm = fight_of(start, tmp_path, ("Fighter", (6, 5)), ("Ogre", (7.5, 5.5)))
    phone = share(gm).join(new_browser(), "Fighter")
    show_with_real_dice(gm)
    phone.wait_for_text("Your turn", "#acting")
    assert not phone.text(".owner-health")
    assert not {"Notes", "Pack tactics", "–"} & set(phone.text(".sheet-page").splitlines())
    phone.tap("#turns-tab")
    phone.wait_for_text("/", ".owner-health")
    assert phone.text("#turns-pane").count("Fighter") == 1

    phone.tap("#free-roll")
    phone.wait_for_text("Roll any dice")
    phone.driver.back()
    phone.wait_until(lambda: not phone.text(".bottom-sheet"))
    phone.driver.back()
    phone.wait_for_text("once more", "#toast")

    phone.tap("#free-roll")
    phone.tap(".free-roll button", "d20")
    phone.tap("#roll-now")
    phone.wait_for_text("d20", "#question")
    for size in (UNDER_SAFARIS_BARS, ON_ITS_SIDE):
        phone.resize(size)
        assert phone.run(OUT_OF_REACH, "#question button, #tabs button") == []
    phone.tap("#question .roll-keys button", "20")
    phone.tap("#send-dice")
    phone.wait_for_text("20", "#result")
    phone.tap("#map-tab")
    phone.wait_until(lambda: not phone.text("#result"))
