"""A melee that is resolved all at once, and is the round's turn of everyone in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.rule import text
from rules.errors import Refusal
from vtt.campaign import Campaign
from vtt.operations.actions import attempt_of, resolve_action
from vtt.operations.turns import pass_if_done, spend_turns
from vtt.records import Deed, LogEntry
from vtt.surroundings import engaged_with

Row = tuple[int, int, str]  # who, at whom, with what


@dataclass(frozen=True)
class Plan:
    actor: int
    targets: tuple[int, ...]  # the likely one first
    choices: tuple[str, ...]  # those that the rules allow, the likely one first


def plan_exchange(campaign: Campaign, scene_id: int) -> list[Plan]:
    """Everyone who is engaged and still has a turn this round, as they fought last time."""
    spec, fight = campaign.game.system.turns.exchange, campaign.fight(scene_id)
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
    choices, plans = campaign.game.system.actions[spec.action].params[spec.choice].choices, []
    for slot, key in ((s, k) for s in fight.turns.slots for k in s.members):
        token, used = campaign.token_of(int(key), scene_id), slot.used_by(key, fight.turns.round)
        done = slot.ended >= fight.turns.round or used.lost or any(used.spent.values())
        if token is None or done or (sheet := campaign.sheet(token.character_id)).out:
            continue
        if targets := [each.character_id for each in engaged_with(campaign, token)]:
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


def exchange_deed(campaign: Campaign, rows: Sequence[Row], modifier: int = 0) -> Deed:
    spec = campaign.game.system.turns.exchange
    if spec is None or not rows:
        raise Refusal("Nobody who can act is next to an opponent.")
    first, *others = dict.fromkeys(each for who, whom, _ in rows for each in (who, whom))
    params = {"rows": [list(row) for row in rows], "modifier": modifier}
    return Deed(
        spec.action, first, None, params, others=tuple(others), clock=campaign.settings.clock
    )


def exchange_objections(campaign: Campaign, rows: Sequence[Row]) -> list[str]:
    return attempt_of(campaign, exchange_deed(campaign, rows)).unmet() if rows else []


def resolve_exchange(
    campaign: Campaign, scene_id: int, rows: Sequence[Row], modifier: int, cup: Cup
) -> None:
    """Those in `rows` who cannot act lose this turn. Then the next who has one left is up."""
    with campaign.step("Melee exchange"):
        able = [row for row in rows if not campaign.sheet(row[0]).stopped_by]
        spend_turns(campaign, scene_id, [who for who, _, _ in rows], cup)
        if able := [row for row in able if not campaign.sheet(row[0]).out]:
            resolve_action(campaign, scene_id, exchange_deed(campaign, able, modifier), cup)
        pass_if_done(campaign, scene_id, cup)
