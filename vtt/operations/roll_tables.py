"""Saving and rolling tables and encounters, and placing the creatures that they name."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.actions.log_lines import Line
from rules.actions.requests import Action, Roll
from rules.dice.in_text import ROLL
from rules.dice.prepare import prepare
from rules.dice.typed import read_roll
from rules.errors import Refusal
from rules.numbers import Number
from vtt.campaign.campaign import Campaign
from vtt.campaign.links import by_name, plain_name
from vtt.geometry.grid import Point
from vtt.operations.hordes import scatter
from vtt.operations.log import write_log
from vtt.operations.notes import checked_text
from vtt.queries.roll_tables import TableLinks, linked_name, monsters_by_name
from vtt.records.characters import Character, Token
from vtt.records.notes import RollTable
from vtt.text.names import clean_name, unique, unnumbered
from vtt.text.note_markup import LINK
from vtt.text.treasure import TreasureReader

_MOST_ROLLS = 200


@dataclass
class Drawn:
    """What a roll on a table gave: its text, and the monsters that it names."""

    text: str = ""
    creatures: Counter[int] = field(default_factory=Counter)  # counts, by monster's id
    names: set[str] = field(default_factory=set)  # what the text calls those, in small letters


def save_table(campaign: Campaign, table: RollTable) -> RollTable:
    """Save a table under a free name, and return it. One whose id is 0 is new."""
    name = clean_name(table.name)
    with campaign.step(f"Save {name}") as edit:
        name = unique(name, (each.name for each in campaign.find(RollTable) if each.id != table.id))
        text = checked_text(table.text)
        table = replace(table, id=table.id or edit.new_id(), name=name, text=text)
        edit.put(table)
    return table


def unknown_links(campaign: Campaign, text: str) -> list[str]:
    """Return a sentence for each link in a text that names nothing."""
    known = by_name(campaign).keys() | monsters_by_name(campaign).keys()
    names = dict.fromkeys(re.findall(LINK, text))
    tables = TableLinks(campaign)
    unknown = (name for name in names if linked_name(name) not in known and not tables.find(name))
    return [f"Nothing is called “{name}”." for name in unknown]


def delete_table(campaign: Campaign, table_id: int) -> None:
    table = campaign.get(RollTable, table_id)
    with campaign.step(f"Delete {table.name}") as edit:
        edit.delete(table)


def save_encounter(campaign: Campaign, name: str, character_ids: Sequence[int]) -> RollTable:
    """Save some monsters and props of a scene as an encounter.

    A copy whose monster is not in the library goes there, so that it can come again.
    """
    with campaign.step("Save an encounter") as edit:
        counts = Counter[str]()
        for character_id in character_ids:
            character = campaign.get(Character, character_id)
            if character.role != "copy":
                continue
            stem = unnumbered(character.name)
            counts[stem] += 1
            if plain_name(stem) not in monsters_by_name(campaign):
                fresh = replace(character, role="monster", conditions=(), horde=None, met=False)
                edit.add(replace(fresh, id=edit.new_id(), name=stem))
        if not counts:
            raise Refusal("Select monsters or props. Heroes are no part of an encounter.")
        text = "\n".join(f"{count} [[{stem}]]" for stem, count in counts.items())
        return save_table(campaign, RollTable(0, name, text, encounter=True))


def draw_from(campaign: Campaign, table_id: int, cup: Cup) -> Drawn:
    """Roll on a table, and log the result for the GM alone."""
    table = campaign.get(RollTable, table_id)
    roll = _TableRoll(campaign)
    roll.drawn.text = cup.play(roll.draw(table))
    write_log(campaign, table.name, [Line(roll.drawn.text, "summary"), *cup.lines])
    return roll.drawn


def with_dice_rolled(campaign: Campaign, text: str, cup: Cup) -> str:
    """Return a text as it would come up in a table: its amounts rolled, and its tables drawn."""
    return cup.play(_TableRoll(campaign).fill(text))


def place_drawn(
    campaign: Campaign, drawn: Drawn, scene_id: int, near: Point, hidden: bool, rng: Random
) -> list[Token]:
    """Scatter the monsters of a table's result near a point."""
    with campaign.step("Place an encounter"):
        return [
            token
            for monster, count in drawn.creatures.items()
            for token in scatter(campaign, scene_id, monster, near, str(count), hidden, rng)
        ]


class _TableRoll:
    """One roll on a table, with the rolls on other tables that it leads to."""

    def __init__(self, campaign: Campaign) -> None:
        self.drawn = Drawn()
        self._rolls = 0
        self._tables = TableLinks(campaign)
        self._monsters = monsters_by_name(campaign)
        self._treasure = TreasureReader(campaign.game.system.coins)
        names = "|".join(map(re.escape, sorted(self._monsters, key=len, reverse=True))) or "(?!)"
        count = rf"(?P<count>{ROLL}|\b\d{{1,3}}|\ban?(?= )|\bone(?= ))"
        bare_name = rf"(?<![^\W\d])(?P<bare>{names})(?!\w)"
        counted_name = rf"(?:{count}\s*(?:[x×]\s*)?)?(?:{LINK}|{bare_name})"
        self._marks = re.compile(rf"{counted_name}|(?P<dice>{ROLL})", re.IGNORECASE)

    def draw(self, table: RollTable) -> Action[str]:
        """Return the text of the row that is rolled, or of all the rows of an encounter."""
        from vtt.text.pasted_tables import lines_of, read_chart

        if table.encounter:
            lines = lines_of(table.text)
        else:
            chart = read_chart(table.text)
            total = yield from self._roll(table.name, chart.dice)
            rows = chart.rows_for(total)
            lines = [rows[0].text if rows else f"({table.name} has no row for {total})"]
        parts = []
        for line in lines:
            parts.append((yield from self.fill(line)))
        return ", ".join(parts)

    def fill(self, line: str) -> Action[str]:
        """Return a row's text with its amounts rolled and its tables drawn from.

        Dice that say what a thing does, as a potion's, stay as they are.
        """
        text = ""
        done = 0
        follows_name = False
        for mark in self._marks.finditer(line):
            between = line[done : mark.start()]
            done = mark.end()
            is_count = follows_name and between.strip() == "(" and line[done:].startswith(")")
            follows_name = not mark["dice"]
            text += between
            if mark["dice"] and not is_count and self._treasure.describes(text, line[done:]):
                text += mark[0]
            else:
                text += yield from self._resolve(mark, line)
        return text + line[done:]

    def _resolve(self, mark: re.Match[str], line: str) -> Action[str]:
        """Return the text for dice, or for a name with its count. Count the monsters it names."""
        link = mark[2]  # the group inside LINK
        name = link.rpartition("|")[2] if link else mark["bare"] or ""
        amount = mark["dice"] or mark["count"] or ""
        count = int(amount) if amount.isdigit() else 1
        if re.fullmatch(ROLL, amount):
            count = yield from self._roll(name or "amount", amount)
            amount = str(count)
        if link and (table := self._tables.find(link)):
            results = []
            for _ in range(count):
                self._count_a_roll()
                results.append((yield from self.draw(table)))
            return ", ".join(results)
        # A bare name with no number before it may be only a mention.
        is_meant = link or amount or name in _cells_of(line)
        monster_id = self._monsters.get(linked_name(link or name))
        if is_meant and count > 0 and monster_id:
            self.drawn.creatures[monster_id] += count
            self.drawn.names.add(name.casefold())
        return f"{amount} {name}".strip()

    def _roll(self, label: str, dice: str) -> Action[int]:
        self._count_a_roll()
        total: Number = yield Roll(label, prepare(read_roll(dice).tree))
        return math.floor(total)

    def _count_a_roll(self) -> None:
        self._rolls += 1
        if self._rolls > _MOST_ROLLS:
            raise Refusal(f"That takes over {_MOST_ROLLS} rolls. Does a table lead to itself?")


def _cells_of(line: str) -> list[str]:
    """Return what each column of a row says, without its heading."""
    cells = line.split(" · ")
    return [cell.rpartition(": ")[2] for cell in cells] if len(cells) > 1 else cells
