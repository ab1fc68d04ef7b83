"""Damage and healing that the GM deals by hand, wherever it was typed.

It goes through the game's `damage` or `healing` action. In a game without one, it changes the hit
points and nothing else.
"""

from collections.abc import Mapping, Sequence

from rules.actions.cup import Cup
from rules.actions.log_lines import Line
from rules.actions.typed_damage import TypedDamage, read_damage
from rules.errors import Refusal
from rules.sheets.sheet import Sheet
from rules.words import plain_signs
from vtt.campaign.campaign import Campaign
from vtt.operations.applying import apply_action
from vtt.operations.log import write_log
from vtt.operations.meeting import meet_newcomers
from vtt.operations.sheets import ALL_DEAD, left_out, rolled_amount, type_for_all, whom
from vtt.operations.timers import go_on
from vtt.queries.situations import call_on_map
from vtt.records.log import ActionCall


def is_for_an_action(sheet: Sheet, key: str, text: str) -> bool:
    """Return whether text typed into a field is damage or healing that the game has a rule for."""
    system = sheet.game.system
    action = {"-": system.damage, "+": system.healing}.get(plain_signs(text)[:1])
    return key == "hp" and bool(action)


def deal(
    campaign: Campaign,
    scene_id: int | None,
    character_ids: Sequence[int],
    text: str,
    cup: Cup,
    heals: bool = False,
    given: Mapping[str, str] | None = None,
    by_player: bool = False,
) -> None:
    """Deal damage such as "7" or "2d6 fire", or heal, as one step. Dice are rolled once for all.

    A + or a - overrules `heals`. `given` is text for the action's other parameters. Only one who
    is picked alone can be raised from the dead. The GM's switch for secret rolls does not hide
    what is dealt `by_player`.
    """
    typed = read_damage(campaign.game.system, text, heals, given or {})
    if not character_ids:
        raise Refusal("There is nobody to apply it to.")
    amount = rolled_amount(typed.amount, cup)
    if typed.action:
        secret = campaign.rolls_in_secret and not by_player
        _play_for_each(campaign, scene_id, character_ids, typed, amount, cup, secret)
    else:
        change = f"{'+' if typed.heals else '-'}{amount}"
        alone = len(character_ids) == 1
        type_for_all(campaign, character_ids, "hp", change, cup.lines, raises_the_dead=alone)


def _play_for_each(
    campaign: Campaign,
    scene_id: int | None,
    character_ids: Sequence[int],
    typed: TypedDamage,
    amount: int,
    cup: Cup,
    secret: bool,
) -> None:
    """Have each character play the action. It is no part of their turn, and costs nothing."""
    sheets = [sheet for sheet in map(campaign.sheet, character_ids) if not sheet.who.prop]
    if not sheets:
        raise Refusal("A prop takes no damage or healing.")
    dead = [sheet for sheet in sheets if sheet.out and typed.heals and len(character_ids) > 1]
    takers = [sheet for sheet in sheets if sheet not in dead]
    if not takers:
        raise Refusal(ALL_DEAD)
    title = f"{amount} {'healing' if typed.heals else 'damage'} for {whom(takers)}"
    lines: list[Line] = [*cup.lines, *map(left_out, dead)]
    with campaign.step(title):
        if campaign.audience.is_at(scene_id):
            meet_newcomers(campaign, scene_id)
        if lines:
            write_log(campaign, title, lines, scene_id)
        wait = campaign.settings.wait
        for taker in takers:
            call = ActionCall(typed.action, taker.who.id, params={**typed.params, "amount": amount})
            call = call_on_map(campaign, scene_id, call)
            apply_action(campaign, scene_id, call, cup, secret)
        if campaign.settings.wait != wait:
            go_on(campaign, scene_id, cup)
