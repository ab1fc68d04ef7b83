"""What the map tells an action: how far, who is engaged, who is in the area."""

from msgspec.structs import replace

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


def deed_on_map(campaign: Campaign, scene_id: int | None, deed: Deed) -> Deed:
    deed = replace(deed, clock=campaign.settings.clock)
    if scene_id is None or (actor := campaign.token_of(deed.actor, scene_id)) is None:
        return deed
    centre = campaign.token_of(deed.target, scene_id) or actor
    others: tuple[int, ...] = ()
    if area := campaign.game.system.actions[deed.action].area:
        radius = float(area.radius.number(campaign.sheet(deed.actor)))
        inside = (each.character_id for each in near(campaign, centre, radius))
        others = tuple(i for i in inside if i != deed.actor and holds(area.of, campaign.sheet(i)))
    distance = round(campaign.get(Scene, scene_id).grid.distance(actor.at, centre.at))
    return replace(
        deed, distance=distance, engaged=len(engaged_with(campaign, actor)), others=others
    )
