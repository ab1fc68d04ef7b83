"""What the map tells an action: how far, who is engaged, who is in the area."""

from fractions import Fraction

from msgspec.structs import replace

from rules.numbers import Number, exact, plural, show_number
from rules.spec import holds
from vtt.campaign import Campaign
from vtt.records import Character, Deed, Scene, Token


def near(campaign: Campaign, token: Token, cells: float) -> list[Token]:
    """The others within that many cells who are not out, the nearest first."""
    distance = campaign.get(Scene, token.scene_id).grid.distance
    close = [
        t
        for t in campaign.tokens(token.scene_id)
        if t.id != token.id and distance(t.at, token.at) < cells + 0.5
    ]
    standing = (each for each in close if not campaign.sheet(each.character_id).out)
    return sorted(standing, key=lambda each: distance(each.at, token.at))


def engaged_with(campaign: Campaign, token: Token) -> list[Token]:
    """Adjacent opponents."""
    own = campaign.get(Character, token.character_id).side
    sides = (
        (each, campaign.get(Character, each.character_id).side) for each in near(campaign, token, 1)
    )
    return [each for each, side in sides if {side, own} == {"party", "enemy"}]


def cell_span(campaign: Campaign, scene_id: int) -> Number:
    """In the game's unit of length."""
    span = campaign.get(Scene, scene_id).grid.span if campaign.game.system.unit else 1
    return exact(Fraction(str(span)))


def show_length(campaign: Campaign, scene_id: int, cells: int) -> str:
    if unit := campaign.game.system.unit:
        return f"{show_number(cells * cell_span(campaign, scene_id))} {unit}"
    return plural(cells, "cell")


def deed_on_map(campaign: Campaign, scene_id: int | None, deed: Deed) -> Deed:
    fight, area = campaign.fight(scene_id), campaign.game.system.actions[deed.action].area
    fighting = fight is not None and str(deed.actor) in fight.turns.members
    deed = replace(deed, clock=campaign.settings.clock, fighting=fighting)
    inside = []
    if area and area.radius is None:
        inside = [hero.id for hero in campaign.find(Character, role="hero", side="party")]
    if scene_id is not None and (actor := campaign.token_of(deed.actor, scene_id)):
        centre = campaign.token_of(deed.target, scene_id) or actor
        if area and area.radius:
            radius = float(area.radius.number(campaign.sheet(deed.actor)))
            inside = [each.character_id for each in near(campaign, centre, radius)]
        deed = replace(
            deed,
            distance=round(campaign.get(Scene, scene_id).grid.distance(actor.at, centre.at)),
            engaged=len(engaged_with(campaign, actor)),
            span=float(cell_span(campaign, scene_id)),
        )
    others = (i for i in inside if i != deed.actor and area and holds(area.of, campaign.sheet(i)))
    return replace(deed, others=tuple(others))
