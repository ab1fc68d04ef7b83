"""[[Names]] in notes and tables, and what each stands for."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from urllib.parse import quote, unquote

import msgspec
from msgspec.structs import replace

from vtt.campaign.note_origins import note_relinking
from vtt.records.base import Record
from vtt.records.characters import Character, is_token_copy
from vtt.records.notes import Handout, Note, RollTable
from vtt.records.scenes import Scene
from vtt.store.editing import Edit, Editor, Notice
from vtt.text.note_markup import NotePart, aliases_in, readdressed, with_links_rewritten

Linked = Note | Scene | Character | RollTable | Handout


def changes_links(notice: Notice) -> bool:
    """Return whether a step has made, renamed or deleted something that a link can name."""
    return any(
        getattr(change.before, "name", None) != getattr(change.after, "name", None)
        for change in notice.changes
        if isinstance(change.record, Linked)
    )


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
    """Return a name as links compare it: without case or extra spaces, and with accents joined."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def by_name(campaign: Editor, *kinds: type[Record]) -> dict[str, Linked]:
    """Return what links can name, by plain name: of those kinds, or of all if none is given."""
    found = (each for each in linkable(campaign) if not kinds or isinstance(each, kinds))
    return {plain_name(each.name): each for each in reversed(list(found))}


class Target(msgspec.Struct, frozen=True):
    """Where a link leads: a record, and perhaps a heading in it."""

    record: Linked
    heading: str = ""


class Links:
    """Finds what links lead to, among some records."""

    def __init__(self, records: Iterable[Linked]) -> None:
        self._records = list(records)
        self._named: dict[str, list[Linked]] = defaultdict(list)
        for record in self._records:
            self._named[plain_name(record.name)].append(record)

    def follow(self, part: NotePart, source: Note | RollTable | None = None) -> Target | None:
        """Return where a link or picture in `source` leads.

        A picture is first of all a handout or a portrait, or else a table to roll. A table's link
        is first of all to a table or a creature.
        """
        if part.leads_outside:
            return None
        preferred: list[tuple[type[Linked], ...]] = []
        if part.kind == "picture":
            preferred = [(Character, Handout), (RollTable,)]
        elif isinstance(source, RollTable):
            preferred = [(RollTable, Character)]
        note = source if isinstance(source, Note) else None
        found = (self._find(part.text, note, kinds) for kinds in (*preferred, ()))
        return next(filter(None, found), None)

    def address_of(self, record: Linked, source: Note | RollTable | None = None) -> str:
        """Return a record's name, with its folder if the name alone leads to another note."""
        if not isinstance(record, Note):
            return record.name
        found = self._find(record.name, source if isinstance(source, Note) else None, ())
        is_enough = found is None or found.record.id == record.id
        return record.name if is_enough else f"{record.folder}/{record.name}"

    def _find(
        self, address: str, source: Note | None, kinds: tuple[type[Linked], ...]
    ) -> Target | None:
        is_own_heading = address.startswith("#") and plain_name(address) not in self._named
        if is_own_heading and source and not kinds:
            return Target(source, address[1:])
        here = plain_name(source.folder) if source else ""
        for folder, name, heading in _readings(address):
            named = self._named.get(name, [])
            if kinds:
                named = [each for each in named if isinstance(each, kinds)]
            if named:
                return Target(_nearest(named, folder, here), heading)
        if not kinds:
            for folder, name, heading in _readings(address):
                if name in self._aliased:
                    return Target(_nearest(self._aliased[name], folder, here), heading)
        return None

    @cached_property
    def _aliased(self) -> dict[str, list[Linked]]:
        aliased: dict[str, list[Linked]] = defaultdict(list)
        for record in self._records:
            for alias in aliases_in(record.text) if isinstance(record, Note) else ():
                aliased[plain_name(alias)].append(record)
        return aliased


def _readings(address: str) -> Iterator[tuple[str | None, str, str]]:
    """Yield the ways to read an address as a folder (if any), a plain name and a heading.

    The longest name comes first, since a name may itself hold a # or a /.
    """
    hashes = [found.start() for found in re.finditer("#", address)]
    for end in (len(address), *reversed(hashes)):
        path = plain_name(address[:end])
        heading = address[end + 1 :]
        for stem in dict.fromkeys([path, path.removesuffix(".md")]):
            yield None, stem, heading
            for slash in re.finditer(r"[/\\]", stem):
                folder = stem[: slash.start()].replace("\\", "/")
                yield folder, stem[slash.end() :].strip(), heading


def _nearest(named: list[Linked], folder: str | None, here: str) -> Linked:
    """Return which of some records of one name is meant, by a link in the folder `here`.

    That is the note in the `folder` that the link gives, else the one nearest to the link.
    """
    notes = [each for each in named if isinstance(each, Note)]
    if len(notes) < 2:
        return named[0]
    steps_here = here.split("/")
    given = (folder or "").strip("/")
    relative = posixpath.normpath(f"/{here}/{folder or ''}").strip("/")
    from_top = f"{steps_here[0]}/{given}".strip("/")  # a vault's top is a folder here

    def closeness(note: Note) -> tuple[bool, bool, bool, bool, int, int]:
        there = plain_name(note.folder)
        steps = there.split("/")
        shared = len(posixpath.commonprefix([steps, steps_here]))
        return (
            folder is not None and there == given,
            there == relative and not (folder == "" or (folder or "").startswith("/")),
            folder is not None and there == from_top,
            bool(given) and there.endswith(f"/{given}"),
            shared,
            -len(steps),
        )

    return max(notes, key=closeness)


def relinked(
    text: str,
    was: tuple[Links, Note | RollTable],
    now: tuple[Links, Note | RollTable],
    renamed: dict[int, Linked],
) -> str:
    """Return a text whose links still lead to the `renamed` records, which are given by id.

    `was` and `now` are the links and the text's own record, before and after the renaming.
    """
    old_links, old_source = was
    new_links, new_source = now

    def relink(part: NotePart) -> str:
        before = old_links.follow(part, old_source)
        if before is None or before.record.id not in renamed:
            return part.source
        after = new_links.follow(part, new_source)
        if after and after.record.id == before.record.id:
            return part.source
        address = new_links.address_of(renamed[before.record.id], new_source)
        heading = f"#{before.heading}" if before.heading else ""
        if part.is_wiki or part.kind == "picture":
            return readdressed(part, address + heading)
        ending = ".md" if isinstance(before.record, Note) else ""
        return f"[{part.label}]({quote(address + ending + heading, safe='/#')})"

    return with_links_rewritten(text, relink)


def follow_renames(campaign: Editor, edit: Edit) -> None:
    """Rewrite the links that a step has led astray, by renaming something or moving a note."""
    before: dict[int, Linked] = {
        change.before.id: change.before
        for change in edit.changes
        if isinstance(change.before, Linked) and isinstance(change.after, Linked)
        if _place(change.before) != _place(change.after) and not is_token_copy(change.after)
    }
    if not before:
        return
    records = {each.id: each for each in linkable(campaign)}
    old_links = Links(before.get(each.id, each) for each in records.values())
    new_links = Links(records.values())
    renamed = {each: records[each] for each in before if each in records}
    old_names = [each.name for each in before.values()]
    with_links: list[Note | RollTable] = [*campaign.find(Note), *campaign.find(RollTable)]
    rewritten = {}
    for record in with_links:
        old = before.get(record.id, record)
        assert isinstance(old, Note | RollTable)
        is_renamed = record.id in before  # from another folder, any of its links may go astray
        if is_renamed or mentions_any(record.text, old_names):
            followed = records if is_renamed else renamed
            text = relinked(record.text, (old_links, old), (new_links, record), followed)
            if text != record.text:
                rewritten[record.id] = record.text, text
                edit.put(replace(record, text=text))
    if rewritten:
        note_relinking(campaign, rewritten)


def _place(record: Linked) -> tuple[str, str]:
    return record.folder if isinstance(record, Note) else "", record.name


def mentions_any(text: str, names: Iterable[str]) -> bool:
    """Return whether a text may link to one of those names, far sooner than parsing it would."""
    if "%" in text:
        text = re.sub(r"(?:%[0-9A-Fa-f]{2})+", lambda found: unquote(found[0]), text) + text
    searched = unicodedata.normalize("NFC", text).casefold()
    return any(all(word in searched for word in plain_name(name).split()) for name in names)
