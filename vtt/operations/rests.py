"""A rest of the whole party, and what each then spends in it, as one undo step."""

import math
import re
from contextlib import AbstractContextManager

from rules.actions.cup import Cup
from rules.actions.log_lines import Line
from rules.actions.waiting import Waiting
from rules.dice.real_dice import words_of
from rules.errors import Refusal
from rules.numbers import plural
from rules.schema.between_fights import COUNT_PARAM, Rest
from rules.sheets.paper import is_on_paper
from rules.sheets.values import Values
from rules.words import mid_sentence, plain_signs
from vtt.campaign.campaign import Campaign
from vtt.operations.applying import apply_action
from vtt.operations.damage import deal
from vtt.operations.log import write_log
from vtt.operations.settings import add_wait
from vtt.operations.sheets import left_out
from vtt.operations.timers import move_clock
from vtt.operations.upkeep import keep_up_and_log
from vtt.queries.characters import scene_of
from vtt.queries.party import resters
from vtt.queries.situations import attempt_of, call_on_map
from vtt.records.characters import Fight
from vtt.records.log import ActionCall, Replay
from vtt.records.scenes import Scene
from vtt.store.editing import Edit
from vtt.text.durations import show_span

MOST_SPENT = 99  # at one go
_STEP_KIND = "rest"


def rest_party(campaign: Campaign, scene_id: int | None, rest: Rest, cup: Cup) -> str:
    """Let a rest's time pass, and then have all of the party who are alive play its action.

    Return what was done, in words.
    """
    _check_free_to_rest(campaign)
    seconds = math.floor(rest.seconds.number(Values({}, {}, {"rule": campaign.game.rules})))
    title = f"{rest.label} for the party" + (f": {show_span(seconds)}" if seconds > 0 else "")
    with campaign.step(rest.label, _STEP_KIND):
        move_clock(campaign, scene_id, max(0, seconds), cup)
        keep_up_and_log(campaign)  # or what has run out would be told as the first rester's doing
        party = [campaign.sheet(each) for each in resters(campaign)]
        lines = [left_out(sheet) for sheet in party if sheet.out and sheet.who.hero]
        resting = []
        for sheet in (each for each in party if not each.out):
            call = _call(campaign, scene_id, rest.action, sheet.who.id)
            if unmet := attempt_of(campaign, call).unmet():
                lines.append(Line(f"{sheet.name} is left out. {unmet[0]}"))
            else:
                resting.append(call)
        for call in resting:
            _play(campaign, scene_id, call, cup, automatic=True)
        # Last, so that it is what the players' screen shows.
        write_log(campaign, title, lines, scene_id, not campaign.rolls_in_secret, Replay(()))
    return "\n".join([title, *(line.text for line in lines)])


def spending_call(
    campaign: Campaign, scene_id: int | None, rest: Rest, character_id: int, count: int
) -> ActionCall:
    """Return the call by which a character would spend that many in a rest."""
    return _call(campaign, scene_id, rest.spend, character_id, {COUNT_PARAM: count})


def spend_in_rest(
    campaign: Campaign,
    scene_id: int | None,
    rest: Rest,
    character_id: int,
    count: int,
    typed: str,
    cup: Cup,
) -> None:
    """Have a character spend some of what a rest allows, such as hit dice.

    `typed` may be the faces thrown, which then say how many, or a total, as in =14 or for two
    dice 2=14. After a + it is healing that the player has worked out, and nothing is spent.
    """
    typed = plain_signs(typed)
    if campaign.sheet(character_id).out:
        raise Refusal(f"{left_out(campaign.sheet(character_id)).text}.")
    if typed.startswith("+"):
        with _as_part_of_the_rest(campaign, rest):
            deal(campaign, scene_id, [character_id], typed, cup)
        return
    if counted := re.fullmatch(r"([0-9]{1,6}) ?(=.*)", typed):
        count, typed = int(counted[1]), counted[2]
    elif len(words_of(typed)) > 1 and not is_on_paper(campaign.sheet(character_id)):
        count = len(words_of(typed))
    if not 0 < count <= MOST_SPENT:
        raise Refusal(f"From 1 to {plural(MOST_SPENT, 'die', 'dice')} can be spent at once.")
    call = spending_call(campaign, scene_id, rest, character_id, count)
    if unmet := attempt_of(campaign, call).unmet():
        raise Refusal(unmet[0])
    if typed:
        _answer_first_roll(campaign, call, typed, cup)
    with _as_part_of_the_rest(campaign, rest):
        _play(campaign, scene_id, call, cup)


def _check_free_to_rest(campaign: Campaign) -> None:
    party = resters(campaign)
    if not party:
        raise Refusal("There are no heroes yet. Make them in the Library.")
    for fight in campaign.find(Fight):
        if not set(party).isdisjoint(fight.turns.members):
            scene = campaign.get(Scene, fight.scene_ids[0])
            raise Refusal(f"End the fight on {scene.name} first.")


def _call(
    campaign: Campaign,
    scene_id: int | None,
    action: str,
    character_id: int,
    params: dict[str, int] | None = None,
) -> ActionCall:
    call = ActionCall(action, character_id, params=params or {})
    return call_on_map(campaign, scene_of(campaign, character_id, scene_id), call)


def _play(
    campaign: Campaign, scene_id: int | None, call: ActionCall, cup: Cup, automatic: bool = False
) -> None:
    """Play an action of a rest. Any time that it takes is the rest's, which has passed."""
    wait = campaign.settings.wait
    where = scene_of(campaign, call.actor, scene_id)
    apply_action(campaign, where, call, cup, campaign.rolls_in_secret, automatic)
    add_wait(campaign, wait - campaign.settings.wait)


def _answer_first_roll(campaign: Campaign, call: ActionCall, typed: str, cup: Cup) -> None:
    """Tell a cup what was thrown for the first roll of a call."""
    try:
        Cup(real=lambda who: True).play(attempt_of(campaign, call).play())
    except Waiting as waiting:
        cup.tell(waiting, typed)


def _as_part_of_the_rest(campaign: Campaign, rest: Rest) -> AbstractContextManager[Edit]:
    """Return the rest's own step to add to, or a new one if something else has come between."""
    last = campaign.history.extendable()
    if last and last.kind == _STEP_KIND:
        return campaign.addendum()
    return campaign.step(f"More of the {mid_sentence(rest.label)}", _STEP_KIND)
