"""Putting handouts on the players' phones, and taking them back.

None of this is an undo step. Showing the table a picture would else discard what there is to redo,
and undoing a move would take a letter out of a player's hand.
"""

from collections.abc import Iterable, Mapping

from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.queries.notes import pictures_in
from vtt.records.base import Record
from vtt.records.characters import Character
from vtt.records.deliveries import DeliveredPicture, Delivery
from vtt.records.notes import Handout, Note
from vtt.text.markdown import plain_in_markdown
from vtt.text.note_markup import without_secrets

LONGEST_LINE = 500  # characters


def deliver(campaign: Campaign, hero_id: int | None, record: Record, words: str = "") -> Delivery:
    """Give a hero, or with None the whole table, a handout, a note or a character's portrait.

    `words` are a note's text or a character's name, as the players may read it.
    """
    match record:
        case Handout():
            return _add(campaign, hero_id, record.name, record.picture)
        case Character() if record.whole_picture:
            return _add(campaign, hero_id, record.name, record.whole_picture, caption=words)
        case Note():
            return _add(campaign, hero_id, record.name, words=words)
    raise Refusal("That has no picture to send.")


def deliver_line(campaign: Campaign, hero_id: int, line: str) -> Delivery:
    """Give a hero a line as it was typed, less any marked secret. Names in it are not disguised."""
    if len(line) > LONGEST_LINE:
        raise Refusal(f"A line can have {LONGEST_LINE} characters at most. Send a note instead.")
    told = " ".join(without_secrets(line).split())
    if not told:
        raise Refusal("That line has nothing that is not secret.")
    return _add(campaign, hero_id, told, words=plain_in_markdown(told))


def take_back(campaign: Campaign, delivery_ids: Iterable[int]) -> None:
    with campaign.aside() as edit:
        for each in delivery_ids:
            pictures = campaign.find(DeliveredPicture, delivery_id=each)
            edit.delete(*pictures, campaign.get(Delivery, each))


def pictures_of(campaign: Campaign, delivery: Delivery) -> Mapping[str, str]:
    """Return the key of each picture among a delivery's words, by its address."""
    found = campaign.find(DeliveredPicture, delivery_id=delivery.id)
    return {each.name: each.picture for each in found}


def _add(
    campaign: Campaign,
    hero_id: int | None,
    name: str,
    picture: str | None = None,
    caption: str = "",
    words: str = "",
) -> Delivery:
    """Add a delivery. One that they hold already moves to the front, and a hero is told again."""
    pictures = pictures_in(campaign, words)
    held = campaign.find(Delivery, hero_id=hero_id)
    same = [
        each
        for each in held
        if (each.picture, each.caption, each.words) == (picture, caption, words)
        and pictures_of(campaign, each) == pictures
    ]
    if hero_id is None and held and held[-1] in same:
        return held[-1]
    number = held[-1].number + 1 if held else 1
    with campaign.aside() as edit:
        take_back(campaign, [each.id for each in same])
        delivery = Delivery(edit.new_id(), hero_id, number, name, picture, caption, words)
        edit.add(delivery)
        for address, key in pictures.items():
            edit.add(DeliveredPicture(edit.new_id(), delivery.id, address, key))
    return delivery
