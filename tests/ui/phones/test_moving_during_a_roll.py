"""A phone's move while the table waits for dice."""

from tests.helpers import at, contents
from tests.ui.phones.test_map import drop, lead
from tests.ui.phones.test_rolling import DONE, show_with_real_dice, throw
from vtt.session.players_requests import WAIT


def test_only_a_move_that_would_change_the_awaited_roll_has_to_wait(table_of, share):
    gm = table_of("fifth", Rogue=[(6, 5)], Orc=[(7, 5)], Cleric=[(2, 2)])
    table = share(gm)
    rogue, cleric = table.device("Rogue"), table.device("Cleric")
    show_with_real_dice(gm)
    gm.click((6, 5))
    gm.act((7, 5))
    question = rogue.wait_for("question")
    gm.type("1")

    assert drop(cleric, lead(cleric, (4, 2))) is None
    before = contents(gm.campaign)
    assert drop(cleric, lead(cleric, (7, 4))) == WAIT  # beside the orc, for a sneak attack
    assert drop(rogue, lead(rogue, (6, 6))) == WAIT
    assert (gm.token("Cleric").at, contents(gm.campaign)) == (at(4, 2), before)
    assert (gm.card.prompt.line.text(), rogue.parts["question"]) == ("1", question)
    gm.press("Return")
    rogue.wait_for("question", lambda now: now is None)

    assert cleric.ask("RollFreely", text="d6") == DONE
    way = lead(cleric, (5, 2))
    refused = cleric.ask("Drop", at=way["points"][-1])
    assert refused == {"problem": "Your last roll is not finished"}
    assert throw(cleric, 3) == DONE
    assert drop(cleric, way) is None
