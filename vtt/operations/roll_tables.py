"""Saving and rolling tables and encounters, and placing the creatures that they name."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from msgspec.structs import replace

from rules.actions.cup import Cup, Line
from rules.actions.requests import Action, Roll
from rules.dice.prepare import prepare
from rules.errors import Refusal
from rules.numbers import Number
from vtt.campaign.campaign import Campaign
from vtt.campaign.links import by_name, plain_name
from vtt.geometry.grid import Point
from vtt.operations.hordes import scatter
from vtt.operations.log import write_log
from vtt.operations.notes import checked_text
from vtt.records import Character, RollTable, Token
from vtt.text.names import clean_name, group_name, unique, unnumbered
from vtt.text.note_markup import DICE, LINK, plain_dice
from vtt.text.pasted_tables import lines_of, read_chart

_MOST_ROLLS = 200


@dataclass
class Drawn:
    text: str = ""
    creatures: Counter[int] = field(default_factory=Counter)  # of the library's monsters


def save_table(campaign: Campaign, table: RollTable) -> RollTable:
    """One with no id is new."""
    name = clean_name(table.name)
    with campaign.step(f"Save {name}") as edit:
        name = unique(name, (each.name for each in campaign.find(RollTable) if each.id != table.id))
        text = checked_text(table.text)
        edit.put(table := replace(table, id=table.id or edit.new_id(), name=name, text=text))
    return table


def unknown_links(campaign: Campaign, text: str) -> list[str]:
    known = by_name(campaign).keys() | _monsters(campaign).keys()
    names = dict.fromkeys(re.findall(LINK, text))
    return [f"Nothing is called “{name}”." for name in names if plain_name(name) not in known]


def delete_table(campaign: Campaign, table_id: int) -> None:
    table = campaign.get(RollTable, table_id)
    with campaign.step(f"Delete {table.name}") as edit:
        edit.delete(table)


def save_encounter(campaign: Campaign, name: str, character_ids: Sequence[int]) -> RollTable:
    """A copy whose monster is not in the library goes there, so that it can come again."""
    with campaign.step("Save an encounter") as edit:
        counts = Counter[str]()
        for each in (campaign.get(Character, one) for one in character_ids):
            if each.role == "copy":
                counts[stem := unnumbered(each.name)] += 1
                if plain_name(stem) not in _monsters(campaign):
                    fresh = replace(each, role="monster", conditions=(), horde=None, met=False)
                    edit.add(replace(fresh, id=edit.new_id(), name=stem))
        if not counts:
            raise Refusal("Select monsters or props. Heroes are no part of an encounter.")
        text = "\n".join(f"{count} [[{stem}]]" for stem, count in counts.items())
        return save_table(campaign, RollTable(0, name, text, encounter=True))


def draw_from(campaign: Campaign, table_id: int, cup: Cup) -> Drawn:
    """It is logged for the GM alone."""
    table = campaign.get(RollTable, table_id)
    drawing = _Drawing(campaign)
    drawing.drawn.text = cup.play(drawing.draw(table))
    write_log(campaign, table.name, [Line(drawing.drawn.text, "summary"), *cup.lines])
    return drawing.drawn


def place_drawn(
    campaign: Campaign, drawn: Drawn, scene_id: int, near: Point, hidden: bool, rng: Random
) -> list[Token]:
    with campaign.step("Place an encounter"):
        return [
            token
            for monster, count in drawn.creatures.items()
            for token in scatter(campaign, scene_id, monster, near, str(count), hidden, rng)
        ]


def _monsters(campaign: Campaign) -> dict[str, int]:
    monsters = campaign.find(Character, role="monster")
    plurals = {plain_name(group_name([each.name])): each.id for each in monsters}
    return plurals | {plain_name(each.name): each.id for each in monsters}


class _Drawing:
    def __init__(self, campaign: Campaign) -> None:
        self.drawn = Drawn()
        self._rolls = 0
        self._tables = by_name(campaign, RollTable)
        self._monsters = _monsters(campaign)
        names = "|".join(map(re.escape, sorted(self._monsters, key=len, reverse=True))) or "(?!)"
        count = rf"(?P<count>{DICE}|\b\d{{1,3}}|\ban?(?= )|\bone(?= ))"
        self._marks = re.compile(
            rf"(?:{count}\s*(?:[x×]\s*)?)?(?:{LINK}|(?<![^\W\d])(?P<bare>{names})(?!\w))|(?P<dice>{DICE})",
            re.IGNORECASE,
        )

    def draw(self, table: RollTable) -> Action[str]:
        if table.encounter:
            lines = lines_of(table.text)
        else:
            chart = read_chart(table.text)
            total = yield from self._roll(table.name, chart.dice)
            rows = chart.rows_for(total)
            lines = [rows[0].text if rows else f"({table.name} has no row for {total})"]
        parts = []
        for line in lines:
            parts.append((yield from self._fill(line)))
        return ", ".join(parts)

    def _fill(self, line: str) -> Action[str]:
        text = ""
        done = 0
        for found in self._marks.finditer(line):
            text = text + line[done : found.start()]
            done = found.end()
            name = found[2] or found["bare"] or ""
            typed = found["dice"] or found["count"] or ""
            count = int(typed) if typed.isdigit() else 1
            if re.fullmatch(DICE, typed):
                typed = str(count := (yield from self._roll(name or "amount", typed)))
            if found[2] and isinstance(inner := self._tables.get(plain_name(name)), RollTable):
                results = []
                for _ in range(count):
                    self._count_a_roll()
                    results.append((yield from self.draw(inner)))
                text += ", ".join(results)
                continue
            # A bare name with no number before it may be only a mention.
            counted = found[2] or typed or name == line
            if counted and count > 0 and (monster := self._monsters.get(plain_name(name))):
                self.drawn.creatures[monster] += count
            text += f"{typed} {name}".strip()
        return text + line[done:]

    def _roll(self, label: str, dice: str) -> Action[int]:
        self._count_a_roll()
        total: Number = yield Roll(label, prepare(plain_dice(dice)))
        return math.floor(total)

    def _count_a_roll(self) -> None:
        self._rolls += 1
        if self._rolls > _MOST_ROLLS:
            raise Refusal(f"That takes over {_MOST_ROLLS} rolls. Does a table lead to itself?")
