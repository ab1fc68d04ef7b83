"""Making stairs, ladders, trapdoors and portals. Each end is a prop that leads to the other."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules.errors import Refusal
from vtt.board.drag_ways import standing_at
from vtt.board.passages import Passage
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations.buildings import join_floors
from vtt.queries.floors import passage_from
from vtt.records.characters import Character, Fight, Thing, Token
from vtt.records.scenes import Scene


class PassageKind(NamedTuple):
    """How a passage looks at each end, and whether it goes up or down."""

    name: str
    icon: str
    rise: int  # 1 for up, -1 for down, and 0 for one that joins no floors
    far_end: str  # the key of the kind that leads back


KINDS = {
    "Stairs up": PassageKind("Stairs", "stairs-up", 1, "Stairs down"),
    "Stairs down": PassageKind("Stairs", "stairs-down", -1, "Stairs up"),
    "Ladder up": PassageKind("Ladder", "ladder", 1, "Trapdoor"),
    "Trapdoor": PassageKind("Trapdoor", "arrow-down-bold-box-outline", -1, "Ladder up"),
    "Portal": PassageKind("Portal", "orbit", 0, "Portal"),
}
PLAIN_STAIRS = "stairs"  # the icon of stairs that do not say which way they go


def add_passage(
    campaign: Campaign,
    kind: str,
    start: tuple[int, Point],
    end: tuple[int, Point],
    hidden: bool = False,
) -> Passage:
    """Make a passage of one of the `KINDS`, there and back. Each end is a scene's id and a point.

    Stairs, a ladder or a trapdoor between two scenes make them floors of one building. One that is
    `hidden` is so at its start.
    """
    with campaign.step(f"Add {KINDS[kind].name.lower()}"):
        entrance = add_end(campaign, KINDS[kind], *start, hidden=hidden)
        return lead_to(campaign, entrance.id, *end)


def add_end(
    campaign: Campaign, kind: PassageKind, scene_id: int, near: Point, hidden: bool = False
) -> Token:
    """Place one end of a passage, which leads nowhere yet, on that side of any wall."""
    board = campaign.board(scene_id)
    if board.scene.stage:
        raise Refusal("A stage has no map, so no way can start or end on it.")
    if not board.scene.holds(near):
        raise Refusal("That is off the map.")
    place = board.grid.snap(near, 1)
    if not (board.scene.holds(place) and board.walls.way_along([near, place])):
        place = near
    with campaign.step(f"Place {kind.name}") as edit:
        prop = Character(edit.new_id(), kind.name, "copy", "neutral", thing=Thing(kind.icon))
        token = Token(edit.new_id(), scene_id, prop.id, *place, hidden=hidden)
        token = standing_at(board, token, place, came_from=near)
        edit.add(prop, token)
    return token


def lead_to(campaign: Campaign, token_id: int, scene_id: int, near: Point) -> Passage:
    """Make any prop lead to a place, and back. An end that it led to before is let go.

    An end that lies at that place already, and leads nowhere, becomes its far end.
    """
    entrance = campaign.get(Token, token_id)
    prop = campaign.get(Character, entrance.character_id)
    if prop.thing is None:
        raise Refusal("Only a prop can lead somewhere.")
    kind = _kind_of(prop)
    with campaign.step(f"Lead {prop.name} to {campaign.get(Scene, scene_id).name}") as edit:
        old = campaign.maybe(Token, entrance.leads_to)
        if old and old.leads_to in (entrance.id, None):
            edit.put(replace(entrance, leads_to=None))
            _let_go(campaign, old)
        end = _loose_end_at(campaign, scene_id, near, entrance)
        end = end or add_end(campaign, KINDS[kind.far_end], scene_id, near)
        passage = Passage(replace(entrance, leads_to=end.id), replace(end, leads_to=entrance.id))
        edit.put(*passage)
        if kind.rise:
            join_floors(campaign, entrance.scene_id, scene_id, kind.rise)
    return passage


def set_one_way(campaign: Campaign, token_id: int, one_way: bool) -> None:
    """Make a passage lead only onward from this end, or back again too.

    The far end of one that leads only onward is hidden: it just marks where they come out.
    """
    passage = passage_from(campaign, campaign.get(Token, token_id))
    if passage is None:
        raise Refusal("It leads nowhere yet.")
    with campaign.step("Make it one way" if one_way else "Make it lead back") as edit:
        edit.put(replace(passage.exit, leads_to=None if one_way else token_id, hidden=one_way))


def tidy_far_ends(campaign: Campaign, deleted: Sequence[Token]) -> None:
    """See to the far ends of passages whose other ends have just been deleted."""
    ends = [each for each in deleted if each.leads_to is not None]
    landings = filter(None, (campaign.maybe(Token, each.leads_to) for each in ends))
    gone = {each.id for each in deleted}
    loose = [
        *(each for each in campaign.find(Token) if each.leads_to in gone),
        *(each for each in landings if each.leads_to is None),
    ]
    for end in dict.fromkeys(loose):
        _let_go(campaign, end)


def _let_go(campaign: Campaign, end: Token) -> None:
    """Delete an end that has lost its other, unless it is more than an end, as a wardrobe is.

    One to which another still leads, as a copied scene's does, leads back there.
    """
    prop = campaign.get(Character, end.character_id)
    other = next((each.id for each in campaign.find(Token) if each.leads_to == end.id), None)
    has_turns = any(prop.id in each.turns.members for each in campaign.find(Fight))
    with campaign.step("Delete a way") as edit:
        if other is None and _is_only_an_end(prop) and not (prop.inputs or has_turns):
            edit.delete(end, prop)
        elif end.leads_to is not None:
            edit.put(replace(end, leads_to=other))


def _is_only_an_end(prop: Character) -> bool:
    icons = {PLAIN_STAIRS, *(each.icon for each in KINDS.values())}
    return prop.thing is not None and prop.thing.icon in icons


def _kind_of(prop: Character) -> PassageKind:
    """Return the kind that a prop looks like. Any other, such as a wardrobe, is a portal."""
    icon = prop.thing.icon if prop.thing else ""
    usual = KINDS["Stairs up" if icon == PLAIN_STAIRS else "Portal"]
    return next((each for each in KINDS.values() if each.icon == icon), usual)


def _loose_end_at(campaign: Campaign, scene_id: int, point: Point, other: Token) -> Token | None:
    grid = campaign.get(Scene, scene_id).grid
    for token in campaign.tokens(scene_id):
        prop = campaign.get(Character, token.character_id)
        is_there = grid.cell_at(token.at) == grid.cell_at(point) and token.id != other.id
        if is_there and _is_only_an_end(prop) and not passage_from(campaign, token):
            return token
    return None
