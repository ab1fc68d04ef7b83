"""Plays a game's readers on one stat block, a clause at a time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from time import monotonic
from typing import TYPE_CHECKING, Any

from rules.errors import Refusal
from rules.schema.import_texts import path_of, pattern_of
from rules.schema.imports import Clause, FillIn
from rules.schema.system import System
from vtt.importers.stat_blocks.fill_ins import LONGEST_TEXT, TOO_LONG, Context, filled_in
from vtt.importers.stat_blocks.filling import Filling, Misfit
from vtt.importers.stat_blocks.finding import StatBlock
from vtt.importers.stat_blocks.json_values import entries_of, text_of, value_at
from vtt.importers.stat_blocks.ways import ways_in

if TYPE_CHECKING:
    from regex import Match

PATTERN_SECONDS = 2.0  # of processor time, for one search
_BLOCK_SECONDS = 20  # by the clock, so it allows for a busy computer
_MOST_CLAUSES = 50_000  # that are tried on one stat block


class TooSlow(Refusal):
    """A reader has passed a limit of time or work. The next stat block would fare no better."""


def read_block(block: StatBlock, system: System) -> Filling:
    """Return what a stat block's reader makes of it, or refuse it with a clause that says why."""
    if len(block.text) > LONGEST_TEXT:
        raise Refusal(TOO_LONG)
    run = _Run(system)
    if not run.read(block.format.use, Context({"text": block.text}, block.json)):
        raise Refusal(f"it is not laid out as {block.format.label} should be")
    return run.filling


class _Run:
    """The reading of one stat block."""

    def __init__(self, system: System) -> None:
        self.filling = Filling(system)
        self._system = system
        self._imports = system.imports
        self._clauses_left = _MOST_CLAUSES
        self._deadline = monotonic() + _BLOCK_SECONDS

    def read(self, reader: str, context: Context) -> bool:
        """Play a reader's clauses, and return whether all that are needed held."""
        for number, clause in enumerate(self._imports.readers[reader], 1):
            try:
                held = self._holds(clause, context)
            except TimeoutError:
                where = f"clause {number} of the game’s reader “{reader}”"
                raise TooSlow(f"{where} takes too long over it") from None
            if held and clause.stop:
                break
            if clause.needed and not held:
                return False
        return True

    def _holds(self, clause: Clause, context: Context) -> bool:
        """Try a clause. If it does not hold, it leaves nothing behind."""
        self._count_work()
        try:
            text = self._fill(clause.of, context) if clause.of else context.names.get("text") or ""
        except Misfit:
            return False
        if text is None or (clause.unless and self._search(clause.unless, text)):
            return False
        found = self._search(clause.match, text) if clause.match else None
        if clause.match and not found:
            return False
        inner = context.branch()
        inner.names["text"] = text
        groups = found.groupdict() if found else {}
        inner.names.update(groups)
        if clause.each or clause.every or clause.ways:
            return self._repeats(clause, inner)
        if not self._acts(clause, inner):
            return False
        if not (clause.replace or "text" in groups or "text" in clause.let):
            inner.names["text"] = context.names.get("text")
        context.names = inner.names
        return True

    def _repeats(self, clause: Clause, context: Context) -> bool:
        """Do a clause for each entry, match or way. One must hold, or all if it is needed."""
        start = len(self.filling.journal)
        held = 0
        for inner in self._contexts(clause, context):
            self._count_work()
            inner.names["number"] = str(held + 1)
            if self._acts(clause, inner):
                held += 1
            elif clause.needed:
                self.filling.take_back(start)
                return False
        return held > 0

    def _contexts(self, clause: Clause, context: Context) -> Iterator[Context]:
        text = context.names["text"] or ""
        if clause.each:
            for key, value in entries_of(value_at(context.json, path_of(clause.each))):
                plain = "" if isinstance(value, dict | list) else text_of(value)
                names = context.names | {"key": text_of(key), "text": plain}
                yield Context(names, value, context.item, context.list_key)
            return
        if clause.every:
            pattern = pattern_of(clause.every, self._imports)
            matches = list(pattern.finditer(text, timeout=PATTERN_SECONDS))
            all_names = [{"text": found[0], **found.groupdict()} for found in matches]
        else:
            all_names = [{"text": way} for way in ways_in(text)]
        for names in all_names:
            yield Context(context.names | names, context.json, context.item, context.list_key)

    def _acts(self, clause: Clause, context: Context) -> bool:
        start = len(self.filling.journal)
        try:
            self._act(clause, context)
        except Misfit:
            self.filling.take_back(start)
            return False
        return True

    def _act(self, clause: Clause, context: Context) -> None:
        """Do what a clause says, or raise `Misfit`."""
        filling = self.filling
        for pattern, fill_in in clause.replace:
            context.names["text"] = self._replaced(pattern, fill_in, context)
        for name, value in clause.let.items():
            context.names[name] = self._fill(value, context)
        for name, value in clause.keep.items():
            filling.put(filling.kept, name, self._fill(value, context))
        if clause.name:
            filling.put(filling.own, "name", self._fill_or_misfit(clause.name, context))
        if clause.role:
            filling.put(filling.own, "role", clause.role)
        if clause.add:
            item = filling.add(clause.add, self._start_of_item(clause, context))
            context = Context(context.names, context.json, item, clause.add)
        if clause.set or clause.append:
            self._store(clause, context)
        for heading, text in self._pairs(clause.report, context):
            filling.put(filling.reported, (heading, text), True)
        if clause.use and not self.read(clause.use, context.branch()):
            raise Misfit

    def _start_of_item(self, clause: Clause, context: Context) -> Mapping[str, Any]:
        if clause.like:
            return self.filling.item(clause.add, self._fill_or_misfit(clause.like, context))
        if clause.preset:
            return self.filling.preset(clause.add, self._fill_or_misfit(clause.preset, context))
        return {}

    def _store(self, clause: Clause, context: Context) -> None:
        fields = self._system.fields
        holder = self.filling.values
        if context.item is not None:
            holder, fields = context.item, fields[context.list_key].fields
        for key, text in self._pairs(clause.set, context):
            self.filling.set(holder, fields, key, text)
        for key, text in self._pairs(clause.append, context):
            self.filling.append(holder, fields, key, text)

    def _pairs(self, fill_ins: Mapping[str, FillIn], context: Context) -> Iterator[tuple[str, str]]:
        """Yield a table's keys and values, filled in. One with an empty name is passed over."""
        for key, value in fill_ins.items():
            text = self._fill(value, context)
            if text and (filled_key := self._fill(key, context) if "{" in key else key):
                yield filled_key, text.strip()

    def _replaced(self, pattern: str, fill_in: str, context: Context) -> str:
        """Return the text with a pattern replaced, except where the fill-in cannot be filled."""
        text = context.names["text"] or ""
        length = len(text)

        def replacement(found: Match[str]) -> str:
            nonlocal length
            new: str | None = fill_in
            if "{" in fill_in:
                try:
                    new = self._fill(
                        fill_in, Context(context.names | found.groupdict(), context.json)
                    )
                except Misfit:
                    new = None
            new = found[0] if new is None else new
            length += len(new) - len(found[0])
            if length > LONGEST_TEXT:
                raise Refusal(TOO_LONG)
            return new

        return pattern_of(pattern, self._imports).sub(replacement, text, timeout=PATTERN_SECONDS)

    def _search(self, pattern: str, text: str) -> Match[str] | None:
        return pattern_of(pattern, self._imports).search(text, timeout=PATTERN_SECONDS)

    def _fill(self, fill_in: FillIn, context: Context) -> str | None:
        return filled_in(fill_in, context, self.filling)

    def _fill_or_misfit(self, fill_in: str, context: Context) -> str:
        if not (text := self._fill(fill_in, context)):
            raise Misfit
        return text

    def _count_work(self) -> None:
        self._clauses_left -= 1
        if self._clauses_left < 0 or monotonic() > self._deadline:
            raise TimeoutError
