"""Pictures to show the players."""

from vtt.campaign.campaign import Campaign
from vtt.records.notes import Handout
from vtt.text.names import name_from, unique


def add_handout(campaign: Campaign, name: str, picture: bytes) -> Handout:
    """Add a picture as a handout, or return the handout that already has it."""
    key = campaign.files.add(picture)
    if known := campaign.find(Handout, picture=key):
        return known[0]
    name = name_from(name, "Picture")
    with campaign.step(f"Add the picture {name}") as edit:
        name = unique(name, (each.name for each in campaign.find(Handout)))
        handout = Handout(edit.new_id(), name, key)
        edit.add(handout)
    return handout


def delete_handout(campaign: Campaign, handout_id: int) -> None:
    handout = campaign.get(Handout, handout_id)
    with campaign.step(f"Delete the picture {handout.name}") as edit:
        edit.delete(handout)
