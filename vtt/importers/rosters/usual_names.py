"""What people usually call a roster's columns, and which of a game's columns a heading means."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from rules.schema.system import System
from rules.sheets.fields import NUMERIC
from rules.words import slug
from vtt.importers.rosters.answers import Role
from vtt.importers.rosters.columns import (
    CURRENT_HIT_POINTS,
    HIT_POINTS,
    MOST_HIT_POINTS,
    NAME,
    ROLE,
    SIZE,
    columns_by_name,
    speed_field,
)
from vtt.importers.rosters.rows import CellValue
from vtt.importers.rosters.tables import as_heading, is_number


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Each word on the right is another way to write the one on the left.
_SPELLINGS = {
    "strength": "str",
    "dexterity": "dex",
    "constitution": "con",
    "intelligence": "int",
    "wisdom": "wis",
    "charisma": "cha chr",
    "willpower": "wil will wp",
    "armour": "armor",
    "armour_class": "ac aac armorclass armourclass",
    "defence": "defense def",
    "attack": "atk",
    "damage": "dmg",
    "hit_points": "hp hps hitpoints",
    "max": "maximum",
    "max_hit_points": "maxhp hpmax",
    "current": "cur curr now remaining",
    "bonus": "mod modifier",
    "level": "lvl lv",
    "initiative": "init",
    "speed": "spd",
    "experience": "xp exp",
    "proficiency": "prof",
    "notes": "note",
}
_PLAIN_WORDS = {each: word for word, others in _SPELLINGS.items() for each in others.split()}
# A heading of one group means the game's field that is earliest in it.
_ALIKE = (
    _words("armour_class armour defence"),
    _words("speed move movement mv pace walk walking_speed walk_speed speed_walk base_speed"),
    _words("notes description desc comment comments remarks"),
    _words("training proficiency_bonus proficiency pb"),
    _words("experience experience_points"),
    _words("initiative initiative_bonus"),
    _words("usual_damage damage"),
)
_HIT_POINTS = _words("hit_points health life life_points hits hit_protection pv")
_HIT_DICE = _words("hit_points_roll hit_points_formula hit_points_dice hit_dice hd")
_NAMES = _words("nom nombre nome naam navn namn nimi nazwa имя")
_HEROES = _words("hero heroes pc pcs player players party adventurer adventurers")
_MONSTERS = _words(
    "monster monsters creature creatures npc npcs enemy enemies foe foes beast beasts bestiary"
    " villain villains adversary adversaries mob mobs"
)
_ANYONE = _words("character characters char combatant combatants")
_ROLES = _words("pc_npc npc_pc pc_or_npc hero_or_monster hero_monster")
_SIZES = _words("size creature_size size_category")
_KINDS = _words("type kind category meta size_type creature_type")  # may hold a role, or a size
_CHALLENGES = _words("cr challenge challenge_rating challenge_level challengerating cr_xp")
# Of a nested heading: last parts that only say "its number", and parts that only group others.
_AMOUNTS = _words("value average avg score total base flat")
_GROUPS = _words(
    "abilities ability ability_scores scores stats statistics attributes characteristics"
    " system data details traits combat defences defenses"
)
_PART_OF_ANOTHER_THING = re.compile("sav|skill|action|attack|weapon|spell|sense|bonus|token|resist")


class Closeness(IntEnum):
    """How surely a heading means a column. The surest is the least."""

    EXACT = 0
    USUAL = 1
    LIKELY = 2
    POSSIBLE = 3
    IF_ALL_FITS = 4  # only if nearly all of its cells can be read so


@dataclass(frozen=True)
class Meaning:
    """A column of the game that a heading may stand for."""

    column_id: str
    closeness: Closeness


@lru_cache(maxsize=2048)
def plain_heading(heading: str) -> str:
    """Return a heading in one spelling: "maxHP" and "Maximum hit points" give the same."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][A-Za-z])", " ", heading)
    return "_".join(_PLAIN_WORDS.get(word, word) for word in slug(spaced).split("_"))


def _cores(heading: str) -> Iterator[str]:
    """Yield a heading's plain form, and then that without what only qualifies or groups it."""
    yield plain_heading(heading)
    parts = [plain_heading(each) for each in re.sub(r"\(.*?\)|\[.*?\]", "", heading).split(".")]
    parts = [each for each in dict.fromkeys(parts) if each]
    while len(parts) > 1 and parts[0] in _GROUPS:
        del parts[0]
    words = "_".join(parts).split("_")
    yield "_".join(words)
    yield "_".join(word for word in words if word not in _AMOUNTS)


def is_challenge(heading: str) -> bool:
    return any(core in _CHALLENGES for core in _cores(heading))


def is_hit_dice(heading: str) -> bool:
    return any(core in _HIT_DICE for core in _cores(heading))


def role_named_in(text: str) -> Role | None:
    """Return whom a title such as "Forest monsters" speaks of, if only of one kind."""
    words = set(re.split(r"[_\d]+", plain_heading(text)))
    if words.isdisjoint(_HEROES) == words.isdisjoint(_MONSTERS):
        return None
    return "monster" if words.isdisjoint(_HEROES) else "hero"


class Vocabulary:
    """The headings that mean something in one game, be it shipped or the GM's own."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._exact = {name: column.id for name, column in columns_by_name(system).items()}
        self._fields = {plain_heading(name): each for name, each in self._exact.items()}
        self._usual: dict[str, list[Meaning]] = {}
        self._add_own_columns()
        if system.has_hit_points:
            self._add_hit_points()
        self._add_fields()

    def meanings(self, heading: str) -> list[Meaning]:
        """Return the columns that a heading may stand for, the surest first."""
        exact = self._exact.get(slug(heading))
        if exact and exact != CURRENT_HIT_POINTS:
            return [Meaning(exact, Closeness.EXACT)]
        for core in _cores(heading):
            if core in self._usual:
                return self._usual[core]
        group, _, last = heading.rpartition(".")
        if not group or _PART_OF_ANOTHER_THING.search(plain_heading(group)):
            return []
        inner = self._usual.get(plain_heading(last), [])
        ids = [each.column_id for each in inner if self._is_number(each.column_id)]
        return [Meaning(each, Closeness.IF_ALL_FITS) for each in ids]

    def header_fit(self, row: Sequence[CellValue]) -> int:
        """Return how like a header a row is, or 0 if it names neither the name nor two others."""
        found: dict[str, Closeness] = {}
        for heading in map(as_heading, row):
            if is_challenge(heading):
                found["challenge"] = Closeness.USUAL
            for each in self.meanings(heading)[:1]:
                if each.closeness < found.get(each.column_id, Closeness.IF_ALL_FITS):
                    found[each.column_id] = each.closeness
        if found.get(NAME) == Closeness.EXACT:
            return 2 * len(found) + 1
        # "Monster" is also what a row may say of its role.
        if len(found) > 1 or (NAME in found and not any(map(is_number, row))):
            return 2 * len(found)
        return 0

    def bonus_of(self, column_id: str) -> str | None:
        """Return the column of the bonus that follows from a score, if the game has one."""
        return self._fields.get(f"{plain_heading(column_id.partition(':')[2])}_bonus")

    def _is_number(self, column_id: str) -> bool:
        way, _, key = column_id.partition(":")
        return way != "own" and self._system.fields[key].type in NUMERIC

    def _add(self, names: Sequence[str], column_id: str, closeness: Closeness) -> None:
        """Give names a meaning, unless they have one."""
        for name in names:
            self._usual.setdefault(name, [Meaning(column_id, closeness)])

    def _add_own_columns(self) -> None:
        self._add(["name", *_NAMES], NAME, Closeness.USUAL)
        for word in (*_ANYONE, *_MONSTERS, *_HEROES):
            # Beside a character's name, a player's is the person at the table.
            closeness = Closeness.POSSIBLE if word.startswith("player") else Closeness.LIKELY
            self._add([word, f"{word}_name", f"{word}name", f"{word}_s_name"], NAME, closeness)
        self._add(_ROLES, ROLE, Closeness.USUAL)
        self._add(_SIZES, SIZE, Closeness.USUAL)
        for name in _KINDS:
            self._usual[name] = [Meaning(each, Closeness.IF_ALL_FITS) for each in (ROLE, SIZE)]

    def _add_hit_points(self) -> None:
        label = plain_heading(self._system.fields["hp"].label)
        for name in (label, *_HIT_POINTS):
            closeness = Closeness.USUAL if name in (label, "hit_points") else Closeness.LIKELY
            self._add([name], HIT_POINTS, closeness)
            self._add([f"max_{name}", f"{name}_max"], MOST_HIT_POINTS, closeness)
            self._add([f"current_{name}", f"{name}_current"], CURRENT_HIT_POINTS, closeness)
        self._add(_HIT_DICE, HIT_POINTS, Closeness.IF_ALL_FITS)

    def _add_fields(self) -> None:
        for name, column_id in self._fields.items():
            if column_id != CURRENT_HIT_POINTS:
                self._usual[name] = [Meaning(column_id, Closeness.USUAL)]
        inputs = {
            name: column_id
            for name, column_id in self._fields.items()
            if column_id.startswith("plain:") and column_id != CURRENT_HIT_POINTS
        }
        if speed := speed_field(self._system):
            inputs.setdefault("speed", f"plain:{speed}")
        for group in _ALIKE:
            if meant := next((inputs[name] for name in group if name in inputs), None):
                self._add(group, meant, Closeness.LIKELY)
        for short, meant_ids in self._abbreviations().items():
            if len(meant_ids) == 1:
                self._add([plain_heading(short)], meant_ids.pop(), Closeness.POSSIBLE)

    def _abbreviations(self) -> dict[str, set[str]]:
        """Return the numbers that are typed in, by their labels' first letters and initials."""
        found: dict[str, set[str]] = {}
        for key, spec in self._system.fields.items():
            if spec.type not in NUMERIC or spec.formula or key in ("hp", "max_hp"):
                continue
            words = slug(spec.label).split("_")
            shorts = [words[0][:3], words[0][:4]]
            if len(words) > 1:
                shorts = ["".join(word[:1] for word in words)]
            for short in shorts:
                found.setdefault(short, set()).add(f"plain:{key}")
        return found
