"""What playing an action has to do with zones: leaving one, and being run by one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.actions.happenings import Place
from rules.actions.log_lines import Line
from rules.sheets.sheet import Identity
from vtt.board.placing import zone_for
from vtt.campaign.campaign import Campaign
from vtt.geometry.areas import AreaTemplate
from vtt.queries.zones import time_left
from vtt.records.zones import Zone


def place_zone(
    campaign: Campaign,
    scene_id: int | None,
    wanted: Place,
    shape: AreaTemplate | None,
    secret: bool,
) -> None:
    """Put an action's zone on a scene. That of a `secret` action is hidden."""
    if scene_id is None:
        return
    with campaign.step(f"Place {wanted.name}") as edit:
        board = campaign.board(scene_id)
        if zone := zone_for(wanted, board, shape, campaign.settings.clock, edit.new_id()):
            edit.add(replace(zone, hidden=zone.hidden or secret))


def describe_new_zones(campaign: Campaign, earlier: Sequence[Zone]) -> list[Line]:
    """Return a line for the GM on each zone that is not among the earlier ones."""
    known = {each.id for each in earlier}
    lines = []
    for zone in campaign.find(Zone):
        if zone.id not in known:
            lasting = f" for {left}" if (left := time_left(campaign, zone)) else ""
            hidden = ", hidden from the players" if zone.hidden else ""
            lines.append(Line(f"{zone.name} stays on the map{lasting}{hidden}", "result"))
    return lines


@contextmanager
def thrown_by(cup: Cup, caster: Identity | None) -> Iterator[None]:
    """Have the rolls that are nobody's be real dice meanwhile, if those of a zone's caster are."""
    is_real = cup.real
    cup.real = lambda who: is_real(who) or (who is None and is_real(caster))
    try:
        yield
    finally:
        cup.real = is_real
