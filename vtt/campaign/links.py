"""[[Names]] in notes and tables, and what each stands for."""

import re

from msgspec.structs import replace

from vtt.records import Character, Handout, Note, Record, RollTable, Scene
from vtt.store.editing import Edit, Editor
from vtt.text.note_markup import LINK

Linked = Note | Scene | Character | RollTable | Handout


def linkable(campaign: Editor) -> list[Linked]:
    """Of two with one name, the earlier in this list is meant."""
    library = (*campaign.find(Character, role="monster"), *campaign.find(Character, role="hero"))
    return [
        *campaign.find(Note),
        *campaign.find(RollTable),
        *library,
        *campaign.find(Scene),
        *campaign.find(Handout),
    ]


def plain_name(name: str) -> str:
    return " ".join(name.casefold().split())


def by_name(campaign: Editor, *kinds: type[Record]) -> dict[str, Linked]:
    found = (each for each in linkable(campaign) if not kinds or isinstance(each, kinds))
    return {plain_name(each.name): each for each in reversed(list(found))}


def follow_renames(campaign: Editor, edit: Edit) -> None:
    renamed = {
        plain_name(change.before.name): change.after.name
        for change in edit.changes
        if isinstance(change.before, Linked) and isinstance(change.after, Linked)
        if change.before.name != change.after.name and getattr(change.after, "role", "") != "copy"
    }
    if renamed := {old: new for old, new in renamed.items() if old not in by_name(campaign)}:

        def link(found: re.Match[str]) -> str:
            name, *label = found[1].partition("|")
            return f"[[{renamed.get(plain_name(name), name)}{''.join(label)}]]"

        texts: list[Note | RollTable] = [*campaign.find(Note), *campaign.find(RollTable)]
        edit.put(
            *(replace(t, text=new) for t in texts if (new := re.sub(LINK, link, t.text)) != t.text)
        )
