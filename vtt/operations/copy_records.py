"""Copies of scenes and the like, within a campaign or from another."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from rules.numbers import plural
from rules.schema.system import Field
from rules.sheets.fields import fits
from rules.sheets.renaming import Renaming
from vtt.campaign.campaign import Campaign
from vtt.campaign.game_versions import saved_outline
from vtt.campaign.links import by_name, plain_name
from vtt.records import (
    Character,
    Drawing,
    FogTile,
    Handout,
    Light,
    Note,
    Pin,
    Record,
    RollTable,
    Scene,
    Wall,
)
from vtt.store.editing import Edit
from vtt.text.names import unique
from vtt.text.note_markup import parts_of

Portable = Character | Scene | Note | RollTable
R = TypeVar("R", bound=Record)


def copy_records(
    campaign: Campaign, source: Campaign, chosen: Sequence[Portable]
) -> list[Portable]:
    """A scene brings all that is on it but its fight, and the tokens of heroes who stay behind."""
    what = chosen[0].name if len(chosen) == 1 else plural(len(chosen), "thing")
    with campaign.step(f"Copy {what}") as edit:
        copier = _Copier(campaign, source, edit)
        copies = []
        for each in sorted(chosen, key=lambda one: isinstance(one, Scene | RollTable)):
            if copier.has_brought(each):
                continue
            names = (o.name for o in campaign.find(type(each)) if getattr(o, "role", "") != "copy")
            copies.append(copier.copy(replace(each, name=unique(each.name, names))))
    return copies


class _Copier:
    def __init__(self, campaign: Campaign, source: Campaign, edit: Edit) -> None:
        self._campaign = campaign
        self._source = source
        self._edit = edit
        self._ids: dict[int, int] = {}
        # Two campaigns of one game may have different versions of it.
        self._renaming = Renaming(saved_outline(source), saved_outline(campaign))

    def copy(self, record: Portable) -> Portable:
        if isinstance(record, Scene):
            return self._scene(record)
        if isinstance(record, Character):
            return self._character(record)
        if isinstance(record, Note):
            self._pictures_of(record)
        if isinstance(record, RollTable):
            copy = self._add(record)
            self._named_in(record)
            return copy
        return self._add(record)

    def has_brought(self, record: Portable) -> bool:
        return record.id in self._ids

    def _new(self, old: int | None) -> int | None:
        """The same new id for the same old one."""
        if old is not None and old not in self._ids:
            self._ids[old] = self._edit.new_id()
        return None if old is None else self._ids[old]

    def _add(self, record: R, **changes: Any) -> R:
        if (key := getattr(record, "picture", None)) and self._source is not self._campaign:
            self._campaign.pictures.add(self._source.pictures.read(key), key)
        self._edit.add(copy := replace(record, id=self._new(record.id), **changes))
        return copy

    def _character(self, character: Character) -> Character:
        here = self._campaign.settings
        there = self._source.settings
        inputs = self._renaming.values(character.inputs)
        held = self._renaming.conditions(character.conditions)
        if here.system != there.system:
            ours = self._campaign.game.system
            theirs = self._source.game.system
            inputs = _shared_values(character.inputs, theirs.fields, ours.fields)
            lacking = theirs.conditions.keys() - ours.conditions.keys()
            held = tuple(each for each in character.conditions if each.name not in lacking)
        character = replace(character, inputs=inputs, conditions=held)
        conditions = tuple(
            replace(each, due=each.due and each.due - there.clock + here.clock)
            for each in character.conditions
        )
        return self._add(character, conditions=conditions, horde=self._new(character.horde))

    def _pictures_of(self, note: Note) -> None:
        here, there = (by_name(each, Handout) for each in (self._campaign, self._source))
        names = {plain_name(part.text) for part in parts_of(note.text) if part.kind == "picture"}
        for name in names & there.keys() - here.keys():
            self._add(there[name])

    def _named_in(self, table: RollTable) -> None:
        """The monsters and tables that it leads to, unless they are here already."""
        there = by_name(self._source, RollTable, Character)
        for part in parts_of(table.text):
            found = there.get(name := plain_name(part.text)) if part.kind == "link" else None
            if isinstance(found, RollTable | Character) and name not in by_name(self._campaign):
                self.copy(found)

    def _scene(self, scene: Scene) -> Scene:
        source = self._source
        within = self._source is self._campaign
        copy = self._add(scene, watcher=None)
        walls = (
            replace(w, id=self._new(w.id), scene_id=copy.id, door_id=self._new(w.door_id))
            for w in source.find(Wall, scene_id=scene.id)
        )
        self._edit.add(*walls)
        for kind in (Light, Drawing, FogTile):
            for each in source.find(kind, scene_id=scene.id):
                self._add(each, scene_id=copy.id)
        for pin in source.find(Pin, scene_id=scene.id):
            if not within and pin.note_id not in self._ids:
                self.copy(source.get(Note, pin.note_id))
            self._add(pin, scene_id=copy.id, note_id=self._ids.get(pin.note_id, pin.note_id))
        for token in source.tokens(scene.id):
            if (character := source.get(Character, token.character_id)).role == "copy":
                self._character(character)
            if within or character.id in self._ids:
                whose = self._ids.get(character.id, character.id)
                self._add(token, scene_id=copy.id, character_id=whose)
        return copy


def _shared_values(
    stored: Mapping[str, Any], theirs: Mapping[str, Field], ours: Mapping[str, Field]
) -> dict[str, Any]:
    """Return the values of another game's sheet whose key and type this game has too."""
    shared = {}
    for key, value in stored.items():
        if key not in theirs or key not in ours or theirs[key].type != ours[key].type:
            continue
        field = ours[key]
        if field.type == "list" and fits(field, value):
            shared[key] = [_shared_values(each, theirs[key].fields, field.fields) for each in value]
        elif field.type != "choice" or value in field.choices:
            shared[key] = value
    return shared
