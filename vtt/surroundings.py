"""What the map tells an action: how far, who is engaged, who is in the area."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from rules.formulas import holds
from rules.numbers import Number, exact
from vtt.campaign import Campaign
from vtt.grid import Grid
from vtt.records import Character, Deed, Scene, Token


def apart(grid: Grid, a: Token, b: Token) -> float:
    """In cells, between their nearest. Height counts where it is the greater."""
    height = abs(a.elevation - b.elevation) / grid.span
    return max(grid.apart(a.at, a.size, b.at, b.size), height)


def around(campaign: Campaign, token: Token, cells: float) -> list[Token]:
    """The others within that many cells, the nearest first."""
    grid = campaign.get(Scene, token.scene_id).grid
    far = (cells + 1 + token.size) * grid.cell
    close = [
        (apart(grid, each, token), each)
        for each in campaign.tokens(token.scene_id)
        if abs(each.x - token.x) < far + each.size * grid.cell > abs(each.y - token.y)
        and each.id != token.id
    ]
    return [each for away, each in sorted(close, key=lambda pair: pair[0]) if away < cells + 0.5]


def near(campaign: Campaign, token: Token, cells: float) -> list[Token]:
    """Those of them who are not out."""
    return [t for t in around(campaign, token, cells) if not campaign.sheet(t.character_id).out]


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


def show_length(campaign: Campaign, scene_id: int, cells: float) -> str:
    grid = campaign.get(Scene, scene_id).grid
    if unit := campaign.game.system.unit or grid.unit:
        return f"{round(cells * grid.span, 2):g} {unit}"
    return f"{round(cells, 1):g} {'cell' if cells == 1 else 'cells'}"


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
            distance=round(apart(campaign.get(Scene, scene_id).grid, actor, centre)),
            engaged=len(engaged_with(campaign, actor)),
            span=float(cell_span(campaign, scene_id)),
        )
    others = (i for i in inside if i != deed.actor and area and holds(area.of, campaign.sheet(i)))
    return replace(deed, others=tuple(others))


def deeds_on_each(
    campaign: Campaign, scene_id: int | None, deed: Deed, also: Sequence[int]
) -> list[Deed]:
    """For an area drawn by hand. An action with a blast of its own takes these in its place."""
    first, area = (
        deed_on_map(campaign, scene_id, deed),
        campaign.game.system.actions[deed.action].area,
    )
    if also and area and area.struck:
        return [replace(first, others=tuple(i for i in also if holds(area.of, campaign.sheet(i))))]
    if campaign.game.system.actions[deed.action].target == "none":
        return [first]
    return [first, *(deed_on_map(campaign, scene_id, replace(deed, target=each)) for each in also)]
