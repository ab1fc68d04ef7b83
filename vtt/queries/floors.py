"""The floors of a building, and the passages between places."""

from collections.abc import Iterable
from dataclasses import replace as replace_fields

from msgspec.structs import replace

from rules.combat.opportunity import Opportunity
from vtt.board.board import Board
from vtt.board.passages import Passage, is_at
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Token
from vtt.records.scenes import Scene

_STOREY = 2  # cells from one floor to the next
_ELSEWHERE = 1000  # cells to a place that is in no way above or below


def floor_beside(campaign: Campaign, scene: Scene, rise: int) -> Scene | None:
    """Return the next floor of a scene's building: above for a `rise` of 1, and below for -1."""
    floors = campaign.floors_with(scene.id)
    place = [each.id for each in floors].index(scene.id) + rise
    return floors[place] if 0 <= place < len(floors) else None


def floor_name(scene: Scene) -> str:
    """Return a scene's name, less that of its building if it starts with that."""
    return scene.name.removeprefix(f"{scene.storey.building}: ") if scene.storey else scene.name


def passage_from(campaign: Campaign, entrance: Token) -> Passage | None:
    """Return the passage that starts at a token, if that leads anywhere."""
    end = campaign.maybe(Token, entrance.leads_to)
    return Passage(entrance, end) if end else None


def passages_on(campaign: Campaign, scene_id: int) -> list[Passage]:
    """Return the passages that start on a scene, hidden ones too."""
    leading = (each for each in campaign.tokens(scene_id) if each.leads_to is not None)
    return list(filter(None, (passage_from(campaign, each) for each in leading)))


def open_passages(campaign: Campaign, scene_ids: Iterable[int]) -> tuple[Passage, ...]:
    """Return the passages among some scenes that a creature would find by itself."""
    among = list(scene_ids)
    passages = (each for scene_id in among for each in passages_on(campaign, scene_id))
    return tuple(
        each for each in passages if each.exit.scene_id in among and not each.entrance.hidden
    )


def passages_at(campaign: Campaign, token: Token) -> list[Passage]:
    """Return the nearest passage that a token stands on or beside, and any that are as near."""
    passages = passages_on(campaign, token.scene_id)
    if not passages:
        return []
    board = campaign.board(token.scene_id)
    near = (each for each in passages if is_at(board, token, each.entrance))
    distances = {each: round(board.distance(token, each.entrance)) for each in near}
    return [each for each, cells in distances.items() if cells == min(distances.values())]


def where_it_leads(campaign: Campaign, passage: Passage) -> str:
    """Return a few words for the GM, such as "down to Cellar"."""
    here, there = (campaign.get(Scene, each.scene_id) for each in passage)
    if here.id == there.id:
        return "across this map"
    if here.storey and there.storey and here.storey.building == there.storey.building:
        direction = "up" if there.storey.level > here.storey.level else "down"
        return f"{direction} to {floor_name(there)}"
    return f"to {there.name}"


def cells_between_floors(campaign: Campaign, a: Token, b: Token) -> int:
    """Return how far apart tokens on two scenes are, as if the maps lay one upon the other."""
    here, there = (campaign.get(Scene, each.scene_id) for each in (a, b))
    floors = [each.id for each in campaign.floors_with(here.id)]
    if there.id not in floors:
        return _ELSEWHERE
    scale = here.grid.cell / there.grid.cell
    across = here.grid.distance(a.at, (b.x * scale, b.y * scale))
    return max(round(across), _STOREY * abs(floors.index(here.id) - floors.index(there.id)))


def board_for(campaign: Campaign, scene_id: int, opportunity: Opportunity | None) -> Board:
    """Return a floor's board, with one put back on it who gave an opportunity by leaving it."""
    board = campaign.board(scene_id)
    left_from = opportunity.at if opportunity else None
    mover = campaign.locate(opportunity.about, scene_id) if opportunity and left_from else None
    if left_from is None or mover is None or mover.scene_id == scene_id:
        return board
    presences = {
        **board.presences,
        mover.character_id: campaign.board(mover.scene_id).presence(mover),
    }
    back = replace(mover, scene_id=scene_id, x=left_from[0], y=left_from[1], lean=(0.0, 0.0))
    return replace_fields(board, tokens=(*board.tokens, back), presences=presences)
