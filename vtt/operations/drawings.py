"""What the GM draws and writes on a scene."""

from collections.abc import Iterable

from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.records.scenes import Drawing
from vtt.text.names import clean_name


def add_drawing(campaign: Campaign, drawing: Drawing) -> None:
    """Add a drawing under a new id."""
    text = clean_name(drawing.text) if drawing.kind == "text" else ""
    with campaign.step("Write on the map" if text else "Draw") as edit:
        edit.add(replace(drawing, id=edit.new_id(), text=text))


def erase_drawings(campaign: Campaign, drawing_ids: Iterable[int]) -> None:
    with campaign.step("Erase") as edit:
        edit.delete(*(campaign.get(Drawing, each) for each in drawing_ids))
