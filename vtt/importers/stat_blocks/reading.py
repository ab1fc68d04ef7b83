"""Stat blocks as a roster, with a report of what stayed text."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from rules.errors import Refusal
from rules.loading.import_checks import import_faults
from rules.numbers import listed, plural
from rules.schema.system import System
from vtt.importers.json_files import parse_json
from vtt.importers.rosters.reading import Roster, RosterGroup, some_of
from vtt.importers.rosters.rows import MOST_ROWS, go_on
from vtt.importers.rosters.values import RosterEntry
from vtt.importers.stat_blocks.finding import Found, StatBlock, blocks_in_json, blocks_in_text
from vtt.importers.stat_blocks.json_values import entries_of, text_of
from vtt.importers.stat_blocks.readers import TooSlow, read_block
from vtt.media.pictures import Watch
from vtt.text.names import clean_name

MOST_TEXT = 20_000_000
_MOST_EXPLAINED = 6
_MOST_NAMED = 500


def find_in_json(document: Any, system: System) -> Found:
    return blocks_in_json(document, system.imports)


def find_in_text(text: str, system: System) -> Found:
    """Return the stat blocks in a text, which may be JSON."""
    if not system.imports.formats:
        return Found([])
    if len(text) > MOST_TEXT:
        raise Refusal(f"it is over {MOST_TEXT:,} characters long")
    if text.lstrip().startswith(("{", "[")):
        try:
            return find_in_json(parse_json(text.encode(errors="replace")), system)
        except Refusal:
            pass  # a text may start with a bracket too
    try:
        return blocks_in_text(text, system.imports)
    except TimeoutError:
        raise TooSlow("the pattern that starts the game’s stat blocks takes too long") from None


def read_pasted(text: str, system: System, watch: Watch) -> Roster:
    """Return the characters of a pasted text, or refuse it with a whole sentence."""
    try:
        found = find_in_text(text, system)
        if found.blocks:
            return roster_of(found, system, watch)
    except Refusal as reason:
        raise Refusal(f"The text was not imported: {str(reason).rstrip('.')}.") from None
    formats = listed([each.label for each in system.imports.formats], "or")
    raise Refusal(
        f"The text has no stat block. Copy all of one, name first. This game reads {formats}."
    )


def roster_of(found: Found, system: System, watch: Watch) -> Roster:
    """Return the characters of some stat blocks. A bad one is named, and the rest come in."""
    if fault := _first_fault(system):
        raise Refusal(f"the game’s [imports] have a mistake. {fault}")
    if len(found.blocks) > MOST_ROWS:
        raise Refusal(f"it has over {MOST_ROWS:,} stat blocks")
    roster = Roster(system)
    entries: list[RosterEntry] = []
    reported: list[tuple[str, str, str]] = []  # a heading, what stands under it, and of whom
    namesakes: dict[str, list[tuple[StatBlock, RosterEntry]]] = {}
    for done, block in enumerate(found.blocks):
        go_on(watch, done / len(found.blocks))
        try:
            filling = read_block(block, system)
            name = clean_name(filling.own.get("name", ""))
        except TooSlow:
            raise
        except Refusal as reason:
            cause = str(reason).rstrip(".")
            roster.bad_rows.append(f"stat block {done + 1} ({_start_of(block)}): {cause}")
            continue
        own_report = [(heading, text, name) for heading, text in filling.reported]
        if own_report and system.imports.report_in:
            sentences = (f"{each[0].upper()}{each[1:]}." for each in _on_reported(own_report, 1))
            filling.values[system.imports.report_in] = " ".join(sentences)
        own = {"role": "monster", **filling.own, "name": name}
        entry = RosterEntry(own, filling.values, is_whole=own["role"] == "monster")
        earlier = namesakes.setdefault(name.casefold(), [])
        # An export repeats its stat blocks deeper down, in its saved fights.
        if not any(its.depth < block.depth or same == entry for its, same in earlier[:20]):
            earlier.append((block, entry))
            entries.append(entry)
            reported += own_report
    if not entries:
        raise Refusal("\n".join(roster.bad_rows[:_MOST_EXPLAINED]))
    roster.groups.append(RosterGroup(entries, "monster", "guessed"))
    roster.remarks = [*_on_left_out(roster.bad_rows, found), *_on_reported(reported, len(entries))]
    if shared := [each[0][1].own["name"] for each in namesakes.values() if len(each) > 1]:
        roster.remarks.append(
            f"different stat blocks share a name, and all came: {some_of(shared)}"
        )
    return roster


@lru_cache(maxsize=4)
def _first_fault(system: System) -> str:
    return next((each.cause for each in import_faults(system)), "")


def _start_of(block: StatBlock) -> str:
    """Return a few words by which the GM can find a stat block whose name is unknown."""
    texts = (text_of(each) for _, each in entries_of(block.json) if isinstance(each, str))
    return (block.text or next(texts, "")).partition("\n")[0].removeprefix("# ")[:40]


def _on_left_out(bad: list[str], found: Found) -> Iterator[str]:
    yield from (f"left out {each}" for each in bad[:_MOST_EXPLAINED])
    if len(bad) > _MOST_EXPLAINED:
        yield f"left out {len(bad) - _MOST_EXPLAINED:,} more for such faults"
    if found.strangers:
        yield f"left out {plural(found.strangers, 'entry', 'entries')} with no whole stat block"


def _on_reported(reported: list[tuple[str, str, str]], characters: int) -> Iterator[str]:
    """Yield a line for each heading. Of many characters it names the commonest, or else whose."""
    for heading in dict.fromkeys(heading for heading, _, _ in reported):
        pairs = [(text, name) for its, text, name in reported if its == heading]
        whose = dict(pairs)
        counts = Counter(text for text, _ in pairs).most_common()
        if characters == 1:
            parts = list(whose)
        else:
            parts = [f"{text} ({f'{n:,}' if n > 1 else whose[text]})" for text, n in counts]
        yield f"{heading}: {some_of(parts, _MOST_NAMED)}"
