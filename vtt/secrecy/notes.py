"""A note as the players get it."""

from vtt.campaign.campaign import Campaign
from vtt.campaign.links import by_name, plain_name
from vtt.records import Character
from vtt.secrecy.public_names import disguiser, public_name
from vtt.text.markdown import plain_in_markdown
from vtt.text.note_markup import open_pieces, parts_of_piece


def for_players(campaign: Campaign, text: str, any_case: bool = True) -> str:
    """Return a note's text without its secrets, and with the names that the players know."""
    told = []
    characters = by_name(campaign, Character)
    disguised = disguiser(campaign, any_case)
    for piece in open_pieces(text):
        for part in parts_of_piece(piece):
            if part.kind == "link":
                who = characters.get(plain_name(part.text))
                name = public_name(who) if isinstance(who, Character) else disguised(part.text)
                told.append(plain_in_markdown(disguised(part.label) or name))
            else:
                told.append(f"![[{part.text}]]" if part.kind == "picture" else disguised(part.text))
    return "".join(told).strip()
