"""[[Names]] in notes and tables, and what each stands for."""

import re

from msgspec.structs import replace

from vtt.records import Character, Handout, Note, Record, RollTable, Scene, is_token_copy
from vtt.store.editing import Edit, Editor
from vtt.text.note_markup import LINK

Linked = Note | Scene | Character | RollTable | Handout


def linkable(campaign: Editor) -> list[Linked]:
    """Return all that a link can name. Of two with one name, the earlier here is meant."""
    library = (*campaign.find(Character, role="monster"), *campaign.find(Character, role="hero"))
    return [
        *campaign.find(Note),
        *campaign.find(RollTable),
        *library,
        *campaign.find(Scene),
        *campaign.find(Handout),
    ]


def plain_name(name: str) -> str:
    """Return a name as links compare it: without case or extra spaces."""
    return " ".join(name.casefold().split())


def by_name(campaign: Editor, *kinds: type[Record]) -> dict[str, Linked]:
    """Return what links can name, by plain name: of those kinds, or of all if none is given."""
    found = (each for each in linkable(campaign) if not kinds or isinstance(each, kinds))
    return {plain_name(each.name): each for each in reversed(list(found))}


def follow_renames(campaign: Editor, edit: Edit) -> None:
    """Rewrite the links to whatever a step has renamed, unless another now has the old name."""
    renamed = {
        plain_name(change.before.name): change.after.name
        for change in edit.changes
        if isinstance(change.before, Linked) and isinstance(change.after, Linked)
        if change.before.name != change.after.name and not is_token_copy(change.after)
    }
    renamed = {old: new for old, new in renamed.items() if old not in by_name(campaign)}
    if not renamed:
        return

    def relink(link: re.Match[str]) -> str:
        name, bar, label = link[1].partition("|")
        return f"[[{renamed.get(plain_name(name), name)}{bar}{label}]]"

    with_links: list[Note | RollTable] = [*campaign.find(Note), *campaign.find(RollTable)]
    for record in with_links:
        text = re.sub(LINK, relink, record.text)
        if text != record.text:
            edit.put(replace(record, text=text))
