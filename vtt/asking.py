"""The roll that the table is waiting for, as the players may read it."""

from rules.actions.cup import TRAY_LABEL
from rules.actions.requests import Choose, Roll
from rules.dice import nodes as n
from rules.dice.evaluate import Evaluator
from rules.dice.write import write
from rules.numbers import listed, show_number
from vtt.campaign import Campaign
from vtt.public_names import disguiser, public_name
from vtt.records import Character
from vtt.seen import is_known

_WORDS = {"≤": "{} or under", "≥": "{} or over", "<": "under {}", ">": "over {}"}


def public_ask(campaign: Campaign, scene_id: int | None, request: Roll | Choose) -> str:
    """Only a hero's. A roll that an enemy's numbers go into gives its dice alone."""
    who = request.who
    if campaign.rolls_in_secret or not (
        who and who.open and is_known(campaign, scene_id, int(who.key))
    ):
        return ""
    name = public_name(campaign.get(Character, int(who.key)))
    if isinstance(request, Choose):
        return f"{name} chooses"
    test = n.bare(request.dice)
    if request.label not in (TRAY_LABEL, *write(request.dice).split()):
        name += f", {disguiser(campaign)(request.label)}"
    if not request.own:
        return (
            f"{name}: {listed([write(each) for each in n.walk(test) if isinstance(each, n.Dice)])}"
        )
    if isinstance(test, n.Compare) and test.op in _WORDS and not n.has_dice(test.right):
        aim = _WORDS[test.op].format(show_number(Evaluator().number(test.right)))
        return f"{name}: {write(test.left)}, {aim}"
    return f"{name}: {write(request.dice)}"
