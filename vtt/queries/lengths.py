"""Lengths on a scene, in the game's unit."""

from rules.numbers import Number
from vtt.board.allowances import span_of
from vtt.campaign.campaign import Campaign
from vtt.records.scenes import Scene


def cell_span(campaign: Campaign, scene_id: int) -> Number:
    """Return the length of one of a scene's cells, in the game's unit."""
    return span_of(campaign.get(Scene, scene_id).grid, campaign.game.system)


def show_length(campaign: Campaign, scene_id: int, cells: float) -> str:
    """Return a length in words: in the game's unit, or else the scene's, or else in cells."""
    grid = campaign.get(Scene, scene_id).grid
    if unit := campaign.game.system.unit or grid.unit:
        return f"{round(cells * grid.span, 2):g} {unit}"
    return f"{round(cells, 1):g} {'cell' if cells == 1 else 'cells'}"
