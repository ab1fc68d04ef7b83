"""Characters as the players know them: their names, health and conditions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from rules.dice.values import as_number, show_value
from rules.errors import Refusal
from rules.schema.formulas import holds
from rules.sheets.applied import Applied
from rules.sheets.sheet import Sheet
from rules.sheets.values import applies
from vtt.drawables.players import Hero
from vtt.drawables.values import (
    Badge,
    CharacterView,
)
from vtt.queries.colors import color_of
from vtt.queries.condition_icons import condition_icon
from vtt.records.characters import Character, Token
from vtt.records.scenes import Scene
from vtt.secrecy.emblems import public_emblem
from vtt.secrecy.numbering import copy_number, dealt_numbers
from vtt.secrecy.public_names import players_wording, public_name
from vtt.secrecy.sheets import apparent_sheet, naming_only
from vtt.secrecy.visibility import (
    may_name,
)
from vtt.text.names import lone_names, with_names
from vtt.views.gm import GmViewBuilder

# The word for an enemy that has at least so much of its health.
_HEALTH_WORDS = ((1.0, "unhurt"), (0.5, "hurt"), (0.25, "bloodied"), (0.0, "failing"))


class Looks:
    """Builds each character's appearance for the players, field by field."""

    def __init__(self, gm_builder: GmViewBuilder) -> None:
        self._gm_builder = gm_builder
        self._campaign = gm_builder.campaign
        # Copies in the latest view whose numbers the campaign has yet to settle, as they will be.
        self._dealt: dict[int, Character] = {}
        self._apparent_sheets: dict[int, tuple[Sheet, Sheet]] = {}
        self._reword: Callable[[str], str] = str
        self._reword_made_for: tuple[Character, ...] | None = None
        self._lone: dict[str, str] = {}  # in the latest view, the names that need no number

    def name_those_seen(self, scene_id: int, seen: Sequence[Token]) -> None:
        """Work out the numbers of those in view. Only they count, so no number tells of others."""
        self._dealt = dealt_numbers(self._campaign, scene_id, seen)
        characters = (self._campaign.get(Character, token.character_id) for token in seen)
        self._lone = lone_names(
            self._numbered_name(each) for each in characters if copy_number(each)
        )

    def forget_those_seen(self) -> None:
        """Take it that nobody is in view."""
        self._dealt = {}
        self._lone = {}

    def spoken(self, text: str) -> str:
        """Return a text for the latest view, without the number of any who is alone of its kind."""
        return with_names(text, self._lone)

    def look(self, character_id: int) -> CharacterView:
        """Return a character as the players know it.

        It has no secret conditions and, beyond the party, only what the GM and the rules allow.
        """
        campaign = self._campaign
        character = campaign.get(Character, character_id)
        name = self._numbered_name(character)
        name = self._lone.get(name, name)
        portrait = self._gm_builder.portrait(character.picture)
        figure = self._gm_builder.portrait(character.figure)
        sheet = self.apparent(character_id)
        color = color_of(campaign, character)
        if sheet.prop:
            icon = sheet.prop.icon
            return CharacterView(
                name, character.side, portrait, out=True, icon=icon, color=color, figure=figure
            )
        party = character.side == "party"
        badges = tuple(self._badge(sheet, held, party) for held in sheet.conditions)
        shown_as = "bar" if party else campaign.settings.enemy_health
        health = sheet.health if shown_as in ("bar", "numbers") else None
        note = "" if party or sheet.out else self._health_note(sheet)
        return CharacterView(
            name,
            character.side,
            portrait,
            health,
            badges,
            sheet.out,
            note=note,
            color=color,
            down=sheet.has_fallen,
            figure=figure,
            emblem=public_emblem(campaign, character, sheet),
        )

    def party(self, scene: Scene, acting: int | None) -> tuple[Hero, ...]:
        """Return a card for each hero who is on a scene or its site, and is not hidden."""
        found = []
        for hero in self._heroes():
            token = self._campaign.locate(hero.id, scene.id)
            if token and not token.hidden:
                sheet = self.apparent(hero.id)
                resources = tuple(map(self.wording(), _resources(self._naming_the_known(sheet))))
                found.append(
                    Hero(self.look(hero.id), hit_points_of(sheet), resources, hero.id == acting)
                )
        return tuple(found)

    def apparent(self, character_id: int) -> Sheet:
        """Return `apparent_sheet`, made again only when the true sheet has changed."""
        sheet = self._campaign.sheet(character_id)
        made_from, apparent = self._apparent_sheets.get(character_id, (None, sheet))
        if made_from is not sheet:
            apparent = apparent_sheet(sheet)
            self._apparent_sheets[character_id] = sheet, apparent
        return apparent

    def wording(self) -> Callable[[str], str]:
        """Return `players_wording`, made again only when a character has changed."""
        everyone = self._campaign.find(Character)
        if self._reword_made_for is not everyone:
            self._reword = players_wording(self._campaign)
            self._reword_made_for = everyone
        return self._reword

    def _numbered_name(self, character: Character) -> str:
        return public_name(character if character.met else self._dealt.get(character.id, character))

    def _health_note(self, sheet: Sheet) -> str:
        """Return what the players are told of an enemy's health, in words or numbers."""
        shown_as = self._campaign.settings.enemy_health
        if shown_as == "numbers" and sheet.health is not None:
            return hit_points_of(sheet)
        note = self._sensed(sheet)
        if shown_as == "word" and not note and sheet.health is not None:
            return next(word for least, word in _HEALTH_WORDS if sheet.health >= least)
        return note

    def _badge(self, sheet: Sheet, held: Applied, with_rounds: bool) -> Badge:
        condition = sheet.game.system.condition(held.name)
        label = self.wording()(condition.label)
        return Badge(
            label, condition_icon(self._campaign, held.name), held.rounds if with_rounds else None
        )

    def _naming_the_known(self, sheet: Sheet) -> Sheet:
        return naming_only(sheet, partial(may_name, self._campaign))

    def _heroes(self) -> tuple[Character, ...]:
        return self._campaign.find(Character, role="hero", side="party")

    def _sensed(self, sheet: Sheet) -> str:
        """Return the first thing that any hero's senses tell of a creature."""
        for sense in sheet.game.system.senses:
            party = (self.apparent(hero.id) for hero in self._heroes())
            sensing = (not hero.out and holds(sense.viewer, hero) for hero in party)
            if holds(sense.of, sheet) and any(sensing):
                return self.wording()(sense.text.fill(self._naming_the_known(sheet)))
        return ""


def hit_points_of(sheet: Sheet) -> str:
    """Return hit points as they are shown, such as "7/12", or nothing in a game without them."""
    if not sheet.game.system.has_hit_points:
        return ""
    numbers = (max(0, as_number(sheet.value(member) or 0)) for member in ("hp", "max_hp"))
    return "/".join(map(show_value, numbers))


def _resources(sheet: Sheet) -> tuple[str, ...]:
    try:
        shown = (each for each in sheet.game.system.resources if applies(each.when, sheet))
        return tuple(each.text.fill(sheet) for each in shown)
    except Refusal:
        return ()
