"""Who takes part in a melee exchange, and with what."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.actions.attempt import Attempt
from rules.errors import Refusal
from rules.systems.toolkit import text
from vtt.campaign.campaign import Campaign
from vtt.queries.situations import attempt_of
from vtt.records import ActionCall, LogEntry

ExchangeRow = tuple[int, int, str]  # who, at whom, with what


@dataclass(frozen=True)
class Plan:
    actor: int
    targets: tuple[int, ...]  # the likely one first
    choices: tuple[str, ...]  # those that the rules allow, the likely one first


def plan_exchange(campaign: Campaign, scene_id: int) -> list[Plan]:
    """Everyone who is engaged and still has a turn this round, as they fought last time."""
    spec = campaign.game.system.turns.exchange
    fight = campaign.fight(scene_id)
    if spec is None or fight is None:
        return []
    deeds = (
        e.replay.deed
        for e in campaign.newest(LogEntry, 200, undone=False, scene_id=scene_id)
        if e.replay
    )
    earlier = [
        row for deed in deeds if deed and deed.action == spec.action for row in deed.params["rows"]
    ]
    last = {who: (whom, choice) for who, whom, choice in reversed(earlier)}
    choices = campaign.game.system.actions[spec.action].params[spec.choice].choices
    plans = []
    for slot, key in ((s, k) for s in fight.turns.slots for k in s.members):
        token = campaign.token_of(int(key), scene_id)
        used = slot.used_by(key, fight.turns.round)
        done = slot.ended >= fight.turns.round or used.lost or any(used.spent.values())
        if token is None or done or (sheet := campaign.sheet(token.character_id)).out:
            continue
        if targets := [
            each.character_id for each in campaign.board(token.scene_id).engaged_with(token)
        ]:
            whom, choice = last.get(token.character_id, (None, ""))
            targets.sort(key=lambda each: each != whom)
            usual = text(Attempt(spec.like, sheet, campaign.sheet(targets[0])).scope, spec.choice)
            candidates = [
                each for each in dict.fromkeys((choice, usual, *choices)) if each in choices
            ]
            rows = ([(token.character_id, targets[0], each)] for each in candidates)
            allowed = (row[0][2] for row in rows if not exchange_objections(campaign, row))
            plans.append(
                Plan(token.character_id, tuple(targets), tuple(allowed) or tuple(candidates))
            )
    return plans


def exchange_call(campaign: Campaign, rows: Sequence[ExchangeRow], modifier: int = 0) -> ActionCall:
    spec = campaign.game.system.turns.exchange
    if spec is None or not rows:
        raise Refusal("Nobody who can act is next to an opponent.")
    first, *others = dict.fromkeys(each for who, whom, _ in rows for each in (who, whom))
    params = {"rows": [list(row) for row in rows], "modifier": modifier}
    return ActionCall(
        spec.action, first, None, params, others=tuple(others), clock=campaign.settings.clock
    )


def exchange_objections(campaign: Campaign, rows: Sequence[ExchangeRow]) -> list[str]:
    return attempt_of(campaign, exchange_call(campaign, rows)).unmet() if rows else []
