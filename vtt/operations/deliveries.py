"""Putting handouts on the players' phones, and taking them back.

None of this is an undo step. Showing the table a picture would else discard what there is to redo,
and undoing a move would take a letter out of a player's hand.
"""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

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


def deliver(
    campaign: Campaign,
    hero_id: int | None,
    record: Record,
    words: str = "",
    letters: int | None = None,
) -> Delivery:
    """Give a hero, or with None the whole table, a handout, a note or a character's portrait.

    `words` are a note's text or a character's name, as the players may read it. Of a note they
    get only the first `letters`, if that is given.
    """
    return _add(campaign, draft_of(hero_id, record, words, letters))


def draft_of(hero_id: int | None, record: Record, words: str, letters: int | None) -> Delivery:
    """Return what `deliver` would give, with no id and no number yet."""
    match record:
        case Handout():
            return Delivery(0, hero_id, 0, record.name, record.picture)
        case Character() if record.whole_picture:
            return Delivery(0, hero_id, 0, record.name, record.whole_picture, caption=words)
        case Note():
            return Delivery(0, hero_id, 0, record.name, words=words, letters=letters)
    raise Refusal("That has no picture to send.")


def deliver_line(campaign: Campaign, hero_id: int, line: str) -> Delivery:
    """Give a hero a line as it was typed, less any marked secret. Names in it are not disguised."""
    return _add(campaign, draft_of_line(hero_id, line))


def draft_of_line(hero_id: int, line: str) -> Delivery:
    if len(line) > LONGEST_LINE:
        raise Refusal(f"A line can have {LONGEST_LINE} characters at most. Send a note instead.")
    told = " ".join(without_secrets(line).split())
    if not told:
        raise Refusal("That line has nothing that is not secret.")
    return Delivery(0, hero_id, 0, told, words=plain_in_markdown(told))


def take_back(campaign: Campaign, delivery_ids: Iterable[int]) -> None:
    with campaign.aside() as edit:
        for each in delivery_ids:
            pictures = campaign.find(DeliveredPicture, delivery_id=each)
            edit.delete(*pictures, campaign.get(Delivery, each))


def pictures_of(campaign: Campaign, delivery: Delivery) -> Mapping[str, str]:
    """Return the key of each picture among a delivery's words, by its address."""
    found = campaign.find(DeliveredPicture, delivery_id=delivery.id)
    return {each.name: each.picture for each in found}


def reads_the_same(one: Delivery, other: Delivery) -> bool:
    return (one.picture, one.caption, one.words) == (other.picture, other.caption, other.words)


def most_letters(deliveries: Iterable[Delivery]) -> int | None:
    """Return how far the longest of some copies of a note goes. What was read stays read."""
    counts = [each.letters for each in deliveries]
    return None if None in counts else max(each or 0 for each in counts)


def _add(campaign: Campaign, draft: Delivery) -> Delivery:
    """Add a delivery. One that they hold already moves to the front, and a hero is told again."""
    hero_id = draft.hero_id
    pictures = pictures_in(campaign, draft.words)
    held = campaign.find(Delivery, hero_id=hero_id)
    same = [
        each
        for each in held
        if reads_the_same(each, draft) and pictures_of(campaign, each) == pictures
    ]
    letters = most_letters([draft, *same])
    if hero_id is None and held and held[-1] in same:
        longer = replace(held[-1], letters=letters)
        if longer != held[-1]:
            with campaign.aside() as edit:
                edit.put(longer)
        return longer
    number = held[-1].number + 1 if held else 1
    with campaign.aside() as edit:
        take_back(campaign, [each.id for each in same])
        delivery = replace(draft, id=edit.new_id(), number=number, letters=letters)
        edit.add(delivery)
        for address, key in pictures.items():
            edit.add(DeliveredPicture(edit.new_id(), delivery.id, address, key))
    return delivery
