"""One award or one roll for each of several heroes, as one step."""

from collections.abc import Sequence

from rules.actions.cup import Cup
from rules.words import plain_signs
from vtt.campaign.campaign import Campaign
from vtt.operations.actions import resolve_action
from vtt.operations.damage import deal
from vtt.operations.sheets import rolled_amount, type_for_all
from vtt.operations.tray_rolls import roll_in_tray
from vtt.queries.situations import call_on_map
from vtt.records.log import ActionCall, TrayRoll


def award(
    campaign: Campaign, scene_id: int | None, heroes: Sequence[int], key: str, text: str, cup: Cup
) -> None:
    """Change a value for all of the heroes. With a sign it adds or takes; without one it sets."""
    plain = plain_signs(text)
    if not plain.startswith(("+", "-")):
        type_for_all(campaign, heroes, key, text)
    elif key == "hp":
        deal(campaign, scene_id, heroes, text, cup)
    else:
        change = f"{plain[0]}{rolled_amount(plain.lstrip('+-'), cup)}"
        type_for_all(campaign, heroes, key, change, cup.lines)


def roll_for_all(
    campaign: Campaign, scene_id: int | None, heroes: Sequence[int], text: str, cup: Cup
) -> list[str]:
    """Make a roll for each hero who is not out. Return a line of name and result for each."""
    with campaign.step("Roll for the party"):
        rolls = (
            TrayRoll(text, each, campaign.rolls_in_secret, campaign.sheet(each).name)
            for each in _not_out(campaign, heroes)
        )
        return [roll_in_tray(campaign, scene_id, each, cup).title for each in rolls]


def test_all(
    campaign: Campaign, scene_id: int | None, heroes: Sequence[int], key: str, action: str, cup: Cup
) -> list[str]:
    """Test a field of each hero who is not out, by an action. Return a line for each."""
    params = campaign.game.system.actions[action].params_for(key)
    results = []
    with campaign.step("Roll for the party"):
        for each in _not_out(campaign, heroes):
            call = call_on_map(campaign, scene_id, ActionCall(action, each, None, params))
            passed = resolve_action(campaign, scene_id, call, cup).success
            results.append(f"{campaign.sheet(each).name}: {'success' if passed else 'failure'}")
    return results


def _not_out(campaign: Campaign, heroes: Sequence[int]) -> list[int]:
    return [each for each in heroes if not campaign.sheet(each).out]
