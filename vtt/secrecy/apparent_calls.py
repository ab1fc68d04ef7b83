"""An action as the players believe it to be: with nobody in it that they cannot see."""

from dataclasses import replace as replace_fields

from msgspec.structs import replace

from rules.actions.attempt import Attempt
from vtt.campaign.campaign import Campaign
from vtt.records.log import ActionCall
from vtt.secrecy.sheets import apparent_sheet
from vtt.secrecy.visibility import is_known


def apparent_call(campaign: Campaign, scene_id: int | None, call: ActionCall) -> ActionCall | None:
    """Return the part of a call that is among known characters, or None if there is none."""
    known = {each for each in call.cast if is_known(campaign, scene_id, each)}
    system = campaign.game.system
    if system.turns.exchange and system.turns.exchange.action == call.action:
        return _apparent_exchange(call, known)
    if call.actor not in known:
        return None
    target = call.target
    others = [each for each in call.others if each in known]
    if target is not None and target not in known:
        area = system.actions[call.action].area
        if not (others or call.area) or (area and not area.struck):
            return None
        target = others.pop(0) if others else None  # a blast is seen to strike those who are seen
    linked = tuple(each for each in call.linked if each in known)
    engaged = max(0, call.engaged - _unseen_opponents(campaign, scene_id, call.actor))
    beside = {
        who: tuple(each for each in allies if is_known(campaign, scene_id, each))
        for who, allies in call.allies_beside.items()
    }
    return replace(
        call,
        target=target,
        others=tuple(others),
        linked=linked,
        engaged=engaged,
        allies_beside=beside,
    )


def apparent_attempt(attempt: Attempt) -> Attempt:
    """Return the attempt with the sheets that the players believe in: itself, if they are true."""
    if not any(held.secret for sheet in attempt.cast.values() for held in sheet.applied):
        return attempt
    return replace_fields(
        attempt,
        actor=apparent_sheet(attempt.actor),
        target=None if attempt.target is None else apparent_sheet(attempt.target),
        others=tuple(map(apparent_sheet, attempt.others)),
        linked=tuple(map(apparent_sheet, attempt.linked)),
    )


def _apparent_exchange(call: ActionCall, known: set[int]) -> ActionCall | None:
    """Return an exchange with only its rows between known characters, if there are any."""
    rows = [row for row in call.params["rows"] if known >= set(row[:2])]
    if not rows:
        return None
    first, *others = dict.fromkeys(each for row in rows for each in row[:2])
    params = call.params | {"rows": rows}
    if "off_guard" in params:
        # One who turns to fight the unseen is not known to have turned.
        turned = {actor for actor, target, _ in call.params["rows"] if target not in known}
        fair = {actor for actor, target, _ in rows if target not in turned}
        params["off_guard"] = [each for each in params["off_guard"] if each in fair]
    return replace(call, actor=first, others=tuple(others), params=params)


def _unseen_opponents(campaign: Campaign, scene_id: int | None, character_id: int) -> int:
    """Return how many of those engaged with a character the players do not know of."""
    token = None if scene_id is None else campaign.token_of(character_id, scene_id)
    opponents = campaign.board(token.scene_id).engaged_with(token) if token else []
    return sum(not is_known(campaign, scene_id, each.character_id) for each in opponents)
