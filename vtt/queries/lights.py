"""What a light on the map is made of."""

from vtt.campaign.campaign import Campaign
from vtt.records.characters import Lamp
from vtt.records.scenes import Light, Scene


def lamp_of(campaign: Campaign, light: Light) -> Lamp:
    """Return the colour, cone and ranges of a light on the map, in cells."""
    cell = campaign.get(Scene, light.scene_id).grid.cell
    return Lamp(light.bright / cell, light.reach / cell, light.color, light.cone, light.flicker)
