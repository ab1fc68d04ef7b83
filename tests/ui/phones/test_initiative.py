"""Initiative, with the players' own dice."""

from functools import partial

from tests.ui.phones.test_rolling import DONE, show_with_real_dice, throw
from vtt.operations.fights import join_fight


def test_each_phone_is_asked_for_its_own_initiative(table_of, share):
    gm = table_of("fifth", Fighter=[(2, 2)], Rogue=[(3, 2)])
    table = share(gm)
    fighter, rogue = table.device("Fighter"), table.device("Rogue")
    show_with_real_dice(gm)
    untold = dict.fromkeys([gm.id("Fighter"), gm.id("Rogue")])
    gm.window.live.play(partial(join_fight, gm.campaign, gm.window.focus.scene_id, untold))
    assert "initiative" in fighter.wait_for("question")["words"].lower()
    assert throw(fighter, 2) == DONE
    assert throw(rogue, 19) == DONE
    assert gm.order == ["*Rogue", "Fighter"]
    assert rogue.wait_for("own_turn")["when"] == "now"
    assert fighter.wait_for("own_turn")["when"] == "next"
