"""A note as the players get it."""

import re

from vtt.campaign.campaign import Campaign
from vtt.campaign.links import Links, by_name, linkable, plain_name
from vtt.records.characters import Character
from vtt.records.notes import Handout
from vtt.secrecy.public_names import disguiser, public_name
from vtt.text.markdown import MarkdownLinks, plain_in_markdown
from vtt.text.note_markup import BLOCK_ID, NotePart, bare_name, parts_of_piece, without_secrets


def for_players(campaign: Campaign, text: str, any_case: bool = True) -> str:
    """Return a note's text without its secrets, and with the names that the players know.

    A link becomes its words, without its folder, heading or address, any of which could tell too
    much. Of what is written as a picture, only the campaign's pictures stay.
    """
    characters = by_name(campaign, Character)
    links = Links(linkable(campaign))
    disguised = disguiser(campaign, any_case)
    open_text = without_secrets(text)
    markdown_links = MarkdownLinks(open_text)

    def tell(part: NotePart) -> str:
        if part.kind == "markdown":
            return disguised(part.text)
        target = links.follow(part)
        if part.kind == "picture":
            if target is None or not isinstance(target.record, Handout | Character):
                return ""
            size = f"|{part.width}" if part.width else ""
            return f"![[{target.record.name}{size}]]"
        if not part.is_wiki:
            return "".join(map(tell, parts_of_piece(part.label, markdown_links)))
        is_whole_name = target and plain_name(target.record.name) == plain_name(part.text)
        name = part.text if is_whole_name else bare_name(part.text)
        who = characters.get(plain_name(name))
        name = public_name(who) if isinstance(who, Character) else disguised(name)
        return plain_in_markdown(disguised(part.label) or name)

    for start, end in reversed(markdown_links.definitions()):
        open_text = open_text[:start] + open_text[end:]
    told = "".join(map(tell, parts_of_piece(open_text, markdown_links)))
    return re.sub(BLOCK_ID, "", told, flags=re.MULTILINE).strip()
