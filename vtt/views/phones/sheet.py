"""Builds a hero's sheet for its phone, from the game's own sections."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from rules.actions.sheet_reads import SheetReads
from rules.actions.typed_damage import further_params
from rules.dice.values import as_number
from rules.errors import Refusal
from rules.numbers import show_number
from rules.schema.system import Section, System
from rules.sheets.experience import what_is_due
from rules.sheets.fields import NUMERIC, default
from rules.sheets.paper import is_on_paper
from rules.sheets.paragraphs import paragraphs_of, without_repeats
from rules.sheets.player_fields import player_fields
from rules.sheets.sheet import Sheet
from rules.sheets.values import applies
from vtt.campaign.campaign import Campaign
from vtt.drawables.phones.sheet import (
    Block,
    Gauge,
    Harm,
    PhoneSheet,
    ShownAction,
    ShownCondition,
    ShownParagraph,
    ShownValue,
)
from vtt.drawables.served import ServedFile
from vtt.secrecy.own_sheet import own_sheet
from vtt.secrecy.visibility import may_name
from vtt.views.looks import Looks
from vtt.views.phones.sheet_rolls import section_rolls
from vtt.views.phones.sheet_values import Rolls, options_of, shown_list, shown_value

_ON_PAPER = "Your sheet is on paper. Only the numbers that the GM has typed in are here."


class _Kept(NamedTuple):
    sources: object  # all that the player's sheet is made from
    shown: object  # all that the view is made from
    view: PhoneSheet


class PhoneSheets:
    """Each hero's sheet, built again only when something that it shows has changed."""

    def __init__(self, campaign: Campaign, looks: Looks) -> None:
        self._campaign = campaign
        self._looks = looks
        self._kept: dict[int, _Kept] = {}

    def view(self, hero_id: int) -> PhoneSheet:
        campaign = self._campaign
        true_sheet = campaign.sheet(hero_id)
        reword = self._looks.wording()  # another one after any change to any character
        known = [may_name(campaign, each) for each in true_sheet.named_characters]
        portrait = self._looks.look(hero_id).portrait
        sources = true_sheet, reword, known, portrait
        kept = self._kept.get(hero_id)
        if kept and kept.sources == sources:
            return kept.view
        sheet = own_sheet(campaign, hero_id, reword)
        conditions = tuple(_conditions(sheet, reword))
        names = dict(sheet.game.character_names) if sheet.named_characters else {}
        shown = campaign.game, sheet.who, sheet.state, names, conditions, portrait
        view = kept.view if kept and kept.shown == shown else _build(sheet, conditions, portrait)
        self._kept[hero_id] = _Kept(sources, shown, view)
        return view


def shown_keys(sheet: Sheet) -> list[str]:
    """Return the keys of the fields that a sheet shows as values or lists, and not only as text."""
    sections = (each for each in sheet.game.system.sheet if each.style in ("rows", "tiles"))
    keys = dict.fromkeys(key for section in sections for key in section.fields)
    return [key for key in keys if applies(sheet.specs[key].show, sheet)]


def harms_of(system: System) -> tuple[Harm, ...]:
    """Return the ways in which a player takes damage and healing: both, one or none."""
    has_hit_points = system.has_hit_points
    if has_hit_points and system.fields["hp"].by_player is False:
        return ()
    return tuple(
        Harm(heals, tuple(_harm_params(system, action)))
        for heals, action in ((False, system.damage), (True, system.healing))
        if action or has_hit_points
    )


def _harm_params(system: System, action: str) -> Iterator[ShownValue]:
    for key, spec in further_params(system, action).items():
        if spec.type in ("choice", "flag") and spec.by_player is not False:
            usual = default(spec)
            yield ShownValue(
                key,
                spec.label,
                spec.type,
                text=usual if spec.type == "choice" else "",
                options=options_of(system, spec),
                is_set=usual is True,
            )


def _build(
    sheet: Sheet, conditions: tuple[ShownCondition, ...], portrait: bytes | None
) -> PhoneSheet:
    """Return the view of a player's sheet. What is spent in play moves to its top."""
    system = sheet.game.system
    hit_points = _hit_points(sheet) if "hp" in shown_keys(sheet) else None
    resources: dict[str, ShownValue] = {}
    blocks = []
    for section in system.sheet:
        block = _block(sheet, section)
        values = []
        for value in block.values:
            if hit_points and value.key in ("hp", "max_hp"):
                continue
            if value.by_player and value.type in NUMERIC and value.key not in system.coins:
                resources.setdefault(value.key, value)
            else:
                values.append(value)
        if values or block.lists or block.paragraphs or block.actions or block.budgets:
            blocks.append(replace(block, values=tuple(values)))
    return PhoneSheet(
        portrait=ServedFile(portrait, "image/png") if portrait else None,
        notes=tuple(filter(None, (what_is_due(sheet), _ON_PAPER if is_on_paper(sheet) else ""))),
        hit_points=hit_points,
        harms=harms_of(system),
        resources=tuple(resources.values()),
        conditions=conditions,
        first_tab=system.sheet[0].tab if system.sheet else "",
        blocks=tuple(blocks),
    )


def _hit_points(sheet: Sheet) -> ShownValue:
    system = sheet.game.system
    value = shown_value(system, sheet, "hp", player_fields(system).on_sheet("hp"))
    now, most = (float(as_number(sheet.value(key) or 0)) for key in ("hp", "max_hp"))
    return replace(value, gauge=Gauge(now, None, most, ""))


def _conditions(sheet: Sheet, reword: Callable[[str], str]) -> Iterator[ShownCondition]:
    for held in sheet.conditions:
        condition = sheet.game.system.condition(held.name)
        note = ""
        with suppress(Refusal):
            note = condition.note.fill(sheet) if condition.note else ""
        if label := reword(condition.label):
            yield ShownCondition(label, reword(note), held.rounds)


def _block(sheet: Sheet, section: Section) -> Block:
    system = sheet.game.system
    block = Block(section.tab, section.title, section.style == "tiles")
    if section.style == "conditions":
        return block
    if section.style == "text":
        section = without_repeats(section, system)
    found = list(section_rolls(sheet, section))
    if section.style == "actions":
        actions = (ShownAction(system.actions[each.ref.action].label, each.ref) for each in found)
        return replace(block, actions=tuple(actions))
    rolls = {(each.key, each.place): each.ref for each in reversed(found)}
    if section.style == "text":
        return replace(block, paragraphs=tuple(_paragraphs(sheet, section, rolls)))
    keys = [key for key in section.fields if applies(sheet.specs[key].show, sheet)]
    lists = [key for key in keys if sheet.specs[key].type == "list"]
    return replace(
        block,
        budgets=tuple(_budgets(sheet, section)),
        values=tuple(_values(sheet, [key for key in keys if key not in lists], rolls)),
        lists=tuple(shown_list(sheet, key, rolls) for key in lists),
    )


def _values(sheet: Sheet, keys: list[str], rolls: Rolls) -> Iterator[ShownValue]:
    """Yield single values. Of a sheet on paper, one that was never typed in has at most its die."""
    system = sheet.game.system
    paper = system.paper if is_on_paper(sheet) else None
    for key in keys:
        by_player = player_fields(system).on_sheet(key)
        roll = rolls.get((key, None))
        if not paper or key in paper.fields or _is_known_on_paper(sheet, key, by_player):
            yield shown_value(system, sheet, key, by_player, roll)
        elif roll:
            yield ShownValue(key, sheet.label(key), sheet.specs[key].type, "", roll=roll)


def _is_known_on_paper(sheet: Sheet, key: str, by_player: bool) -> bool:
    """Return whether a value was typed in, or is the player's and starts from nothing made up."""
    typed_in = {each for each, stored in sheet.stored.items() if stored != ""}
    if not by_player or key in typed_in:
        return key in typed_in
    if sheet.specs[key].start is None:
        return True
    return bool(SheetReads(sheet.game.system).behind_keys([key]) & typed_in)


def _paragraphs(sheet: Sheet, section: Section, rolls: Rolls) -> Iterator[ShownParagraph]:
    powers = {
        sheet.items(key)[place].name: roll
        for (key, place), roll in rolls.items()
        if place is not None
    }
    for name, text in paragraphs_of(section, sheet):
        yield ShownParagraph(name, text, powers.get(name))


def _budgets(sheet: Sheet, section: Section) -> Iterator[str]:
    for key in filter(sheet.is_held_to, section.budgets):
        with suppress(Refusal):
            spent, limit = map(show_number, sheet.budget(key))
            yield f"{sheet.game.system.budgets[key].label}: {spent} of {limit}"
