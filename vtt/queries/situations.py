"""What the map and the turn order tell an action."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.numbers import exact
from rules.schema.formulas import holds
from rules.sheets.sheet import Identity
from vtt.campaign.campaign import Campaign
from vtt.queries.lengths import cell_span
from vtt.records import ActionCall, Character


def call_on_map(campaign: Campaign, scene_id: int | None, deed: ActionCall) -> ActionCall:
    fight = campaign.fight(scene_id)
    area = campaign.game.system.actions[deed.action].area
    fighting = fight is not None and str(deed.actor) in fight.turns.members
    deed = replace(deed, clock=campaign.settings.clock, fighting=fighting)
    inside = []
    if area and area.radius is None:
        inside = [hero.id for hero in campaign.find(Character, role="hero", side="party")]
    if scene_id is not None and (actor := campaign.token_of(deed.actor, scene_id)):
        centre = campaign.token_of(deed.target, scene_id) or actor
        if area and area.radius:
            radius = float(area.radius.number(campaign.sheet(deed.actor)))
            inside = [
                each.character_id
                for each in campaign.board(centre.scene_id).creatures_within(centre, radius)
            ]
        deed = replace(
            deed,
            distance=round(campaign.board(scene_id).distance(actor, centre)),
            engaged=len(campaign.board(actor.scene_id).engaged_with(actor)),
            span=float(cell_span(campaign, scene_id)),
        )
    others = (i for i in inside if i != deed.actor and area and holds(area.of, campaign.sheet(i)))
    return replace(deed, others=tuple(others))


def calls_on_each(
    campaign: Campaign, scene_id: int | None, deed: ActionCall, also: Sequence[int]
) -> list[ActionCall]:
    """For an area drawn by hand. An action with a blast of its own takes these in its place."""
    first = call_on_map(campaign, scene_id, deed)
    area = campaign.game.system.actions[deed.action].area
    if also and area and area.struck:
        return [replace(first, others=tuple(i for i in also if holds(area.of, campaign.sheet(i))))]
    if campaign.game.system.actions[deed.action].target == "none":
        return [first]
    return [first, *(call_on_map(campaign, scene_id, replace(deed, target=each)) for each in also)]


def rolls_real_dice(campaign: Campaign, who: Identity | None) -> bool:
    setting = campaign.settings.real_dice
    return setting == "everyone" or (setting == "heroes" and who is not None and who.hero)


def attempt_of(campaign: Campaign, deed: ActionCall) -> Attempt:
    target = None if deed.target is None else campaign.sheet(deed.target)
    facts = deed.distance, deed.engaged, tuple(map(campaign.sheet, deed.others)), deed.clock
    span = exact(Fraction(str(deed.span)))
    return Attempt(
        deed.action, campaign.sheet(deed.actor), target, deed.params, *facts, span, deed.fighting
    )


def objections(campaign: Campaign, scene_id: int | None, deed: ActionCall) -> list[str]:
    """Why the rules or the turn order would not allow it. The GM may go ahead anyway."""
    attempt = attempt_of(campaign, deed)
    found = attempt.objections() + attempt.unmet()
    actor = attempt.actor
    if (fight := campaign.fight(scene_id)) and attempt.spec.costs and not actor.free_action:
        if (used := fight.turns.used_by(actor.who.key)) is None:
            return [*found, f"It is not {actor.name}’s turn."]
        lacking = used.lacks(attempt.spec.costs, campaign.game.system.turns.allowance)
        found += [f"{actor.name} has no {name} left this turn." for name in lacking]
    return found
