"""Lengths on a scene, in the game's unit."""

from fractions import Fraction

from rules.numbers import Number, exact
from vtt.campaign.campaign import Campaign
from vtt.records import Scene


def cell_span(campaign: Campaign, scene_id: int) -> Number:
    """In the game's unit of length."""
    span = campaign.get(Scene, scene_id).grid.span if campaign.game.system.unit else 1
    return exact(Fraction(str(span)))


def show_length(campaign: Campaign, scene_id: int, cells: float) -> str:
    grid = campaign.get(Scene, scene_id).grid
    if unit := campaign.game.system.unit or grid.unit:
        return f"{round(cells * grid.span, 2):g} {unit}"
    return f"{round(cells, 1):g} {'cell' if cells == 1 else 'cells'}"
