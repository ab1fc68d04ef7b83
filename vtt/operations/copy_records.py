"""Copies of scenes and the like, within a campaign or from another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, TypeVar

from msgspec.structs import replace

from rules.actions.typed_damage import read_damage
from rules.errors import Cancelled, Refusal
from rules.numbers import plural
from rules.schema.fields import Field
from rules.schema.system import System
from rules.sheets.applied import with_other_keepers
from rules.sheets.fields import default, fits
from rules.sheets.named_characters import redirected
from rules.sheets.renaming import Renaming
from vtt.campaign.campaign import Campaign
from vtt.campaign.game_versions import saved_outline
from vtt.campaign.links import by_name, plain_name
from vtt.media.files import Unreadable
from vtt.operations.buildings import free_building_name
from vtt.queries.soundtrack import playable, sound_used_by
from vtt.queries.tripwires import trap_actions
from vtt.records.base import Record, files_of
from vtt.records.characters import Character, Token, is_token_copy
from vtt.records.notes import Handout, Note, Pin, RollTable
from vtt.records.scenes import Scene, Stage, Storey, Wall
from vtt.records.sounds import Sound
from vtt.records.soundtrack import Playlist
from vtt.records.tripwires import Halt, Harm, Tripwire
from vtt.records.zones import Zone
from vtt.store.editing import Edit
from vtt.text.names import unique
from vtt.text.note_markup import parts_of

Portable = Character | Scene | Note | RollTable | Sound | Playlist
R = TypeVar("R", bound=Record)


def copy_records(
    campaign: Campaign, source: Campaign, chosen: Sequence[Portable]
) -> list[Portable]:
    """Copy records of `source`, which may be the campaign itself, under names that are free.

    A scene brings all that is on it but its fight, and the tokens of heroes who stay behind.
    """

    @cache
    def bring(key: str) -> None:
        with _naming_damage(source, key):
            campaign.files.add_file(source.files.to_copy(key))

    return _copy(campaign, source, chosen, bring)


def bringing_files(
    campaign: Campaign, source: Campaign, chosen: Sequence[Portable]
) -> Iterator[float]:
    """Bring the files that `copy_records` will need, and yield the share that is done.

    After this the copy itself is quick. The files are found by a copy that is taken back.
    """
    keys: set[str] = set()
    with suppress(Cancelled), campaign.step(""):
        _copy(campaign, source, chosen, keys.add)
        raise Cancelled
    files = [source.files.to_copy(key) for key in keys]
    total = sum(file.size for file in files)
    done = 0
    for file in files:
        with _naming_damage(source, file.key):
            for share in campaign.files.adding_file(file):
                yield (done + share * file.size) / total
        done += file.size


@contextmanager
def _naming_damage(source: Campaign, key: str) -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise source.files.damaged(key) from None


def _copy(
    campaign: Campaign, source: Campaign, chosen: Sequence[Portable], bring: Callable[[str], None]
) -> list[Portable]:
    """Copy records, and call `bring` with the key of each file of another campaign they use."""
    what = chosen[0].name if len(chosen) == 1 else plural(len(chosen), "thing")
    with campaign.step(f"Copy {what}") as edit:
        copier = _Copier(campaign, source, edit, bring)
        copies: list[Portable] = []
        # Scenes and tables go last, so that they refer to the copies of the others.
        for record in sorted(chosen, key=lambda each: isinstance(each, Scene | RollTable)):
            if isinstance(record, Sound | Playlist):
                copies.append(replace(record, id=copier.brought_sound(record.id)))
                continue
            if copier.has_copied(record):
                continue
            taken = (each.name for each in campaign.find(type(record)) if not is_token_copy(each))
            copies.append(copier.copy(replace(record, name=unique(record.name, taken))))
        copier.redirect_fields()
        copier.redirect_passages()
        copier.stack_floors()
    return [campaign.get(type(each), each.id) for each in copies]


class _Copier:
    """Adds copies of records to a step, with new ids and with all that they refer to."""

    def __init__(
        self, campaign: Campaign, source: Campaign, edit: Edit, bring: Callable[[str], None]
    ) -> None:
        self._bring = bring
        self._campaign = campaign
        self._source = source
        self._same_campaign = source is campaign
        self._edit = edit
        self._new_ids: dict[int, int] = {}  # by the original's id
        self._characters: list[Character] = []  # the copies
        self._storeys: dict[int, Storey] = {}  # those of the originals, by the copy's id
        self._entrances: list[Token] = []  # the copies that lead somewhere
        # Two campaigns of one game may have different versions of it.
        self._renaming = Renaming(saved_outline(source), saved_outline(campaign))

    def copy(self, record: Portable) -> Portable:
        """Copy a record and what it needs, and return the copy."""
        if isinstance(record, Scene):
            return self._copy_scene(record)
        if isinstance(record, Character):
            return self._copy_character(record)
        if isinstance(record, Note):
            self._copy_handouts_in(record)
        copy = self._add(record)
        if isinstance(record, RollTable):
            self._copy_links_in(record)
        return copy

    def has_copied(self, record: Portable) -> bool:
        return record.id in self._new_ids

    def redirect_fields(self) -> None:
        """Make the copies' fields name the copy of a character, where that was copied too.

        One who stays behind in another campaign becomes nobody.
        """

        def copy_of(old: int) -> int | None:
            return self._new_ids.get(old, old if self._same_campaign else None)

        for copy in self._characters:
            inputs = redirected(self._campaign.game.system.fields, copy.inputs, copy_of)
            conditions = with_other_keepers(copy.conditions, copy_of)
            if (inputs, conditions) != (copy.inputs, copy.conditions):
                self._edit.put(replace(copy, inputs=inputs, conditions=conditions))

    def redirect_passages(self) -> None:
        """Make passages lead to the copies of their far ends.

        One whose far end stays behind leads to that still, unless it is in another campaign.
        """
        for token in self._entrances:
            assert token.leads_to is not None
            stays = token.leads_to if self._same_campaign else None
            self._edit.put(replace(token, leads_to=self._new_ids.get(token.leads_to, stays)))

    def stack_floors(self) -> None:
        """Make floors of one building that were copied together a building of their own."""
        buildings: dict[str, dict[int, int]] = {}
        for scene_id, storey in self._storeys.items():
            buildings.setdefault(storey.building, {})[scene_id] = storey.level
        for name, levels in buildings.items():
            building = free_building_name(self._campaign, name)
            for scene_id, level in levels.items() if len(levels) > 1 else ():
                copy = self._campaign.get(Scene, scene_id)
                self._edit.put(replace(copy, storey=Storey(building, level)))

    def _new_id(self, old: int | None) -> int | None:
        """Return the id that stands for an old one among the copies: always the same."""
        if old is None:
            return None
        if old not in self._new_ids:
            self._new_ids[old] = self._edit.new_id()
        return self._new_ids[old]

    def _add(self, record: R, **changes: Any) -> R:
        """Add a copy of one record with those fields changed, and bring its files and its sound."""
        if not self._same_campaign:
            for key in files_of(record):
                self._bring(key)
            if (sound_id := sound_used_by(record)) is not None:
                changes["sound_id"] = self.brought_sound(sound_id)
        copy = replace(record, id=self._new_id(record.id), **changes)
        self._edit.add(copy)
        return copy

    def _copy_character(self, character: Character) -> Character:
        """Copy a character with the values that fit this campaign's game, and on its clock."""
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
        shift = here.clock - there.clock
        held = tuple(replace(each, due=each.due + shift) if each.due else each for each in held)
        horde = self._new_id(character.horde)
        copy = self._add(character, inputs=inputs, conditions=held, horde=horde)
        self._characters.append(copy)
        return copy

    def _copy_handouts_in(self, note: Note) -> None:
        """Copy the pictures that a note shows, unless they are here already."""
        here = by_name(self._campaign, Handout)
        there = by_name(self._source, Handout)
        names = {plain_name(part.text) for part in parts_of(note.text) if part.kind == "picture"}
        for name in names & (there.keys() - here.keys()):
            self._add(there[name])

    def _copy_links_in(self, table: RollTable) -> None:
        """Copy the monsters and tables that a table leads to, unless they are here already."""
        there = by_name(self._source, RollTable, Character)
        names = (plain_name(part.text) for part in parts_of(table.text) if part.kind == "link")
        for name in names:
            linked = there.get(name)
            if isinstance(linked, RollTable | Character) and name not in by_name(self._campaign):
                self.copy(linked)

    def _copy_scene(self, scene: Scene) -> Scene:
        stage = scene.stage and Stage(scene.stage.title)
        copy = self._add(scene, watcher=None, stage=stage, storey=None)
        if scene.storey:
            self._storeys[copy.id] = scene.storey
        walls = []  # added all at once, since there can be very many
        for record in self._source.records_on(scene.id):
            if isinstance(record, Wall):
                wall_id = self._new_id(record.id)
                door_id = self._new_id(record.door_id)
                walls.append(replace(record, id=wall_id, scene_id=copy.id, door_id=door_id))
            elif isinstance(record, Pin):
                self._copy_pin(record, copy.id)
            elif isinstance(record, Token):
                self._copy_token(record, copy.id)
            elif isinstance(record, Zone):
                self._copy_zone(record, copy.id)
            elif not isinstance(record, Halt):
                self._add(record, scene_id=copy.id)
        self._edit.add(*walls)
        return copy

    def _copy_pin(self, pin: Pin, scene_id: int) -> None:
        """Copy a pin, and its note too if that is in another campaign."""
        note = self._source.get(Note, pin.note_id)
        self._add(pin, scene_id=scene_id, note_id=self._brought(note))

    def _copy_zone(self, zone: Zone, scene_id: int) -> None:
        """Copy a zone on this campaign's clock, unless it needs a caster who was not copied."""
        if zone.caster is not None and zone.caster in self._new_ids:
            zone = zone.cast_by(self._new_ids[zone.caster])
        elif zone.tie or zone.aura:
            return
        else:
            zone = replace(zone, caster=None)
        if zone.tripwire:
            zone = replace(zone, tripwire=self._copy_tripwire(zone.tripwire))
        shift = self._campaign.settings.clock - self._source.settings.clock
        self._add(zone, scene_id=scene_id, until=zone.until and zone.until + shift, struck=None)

    def _copy_tripwire(self, tripwire: Tripwire) -> Tripwire:
        """Return a tripwire for the copies of its lurkers, with its note and its encounter here."""
        return replace(
            tripwire,
            harm=tripwire.harm and self._copy_harm(tripwire.harm),
            note=self._brought(self._source.maybe(Note, tripwire.note)),
            encounter=self._brought(self._source.maybe(RollTable, tripwire.encounter)),
            lurkers=tuple(filter(None, map(self._new_id, tripwire.lurkers))),
        )

    def _copy_harm(self, harm: Harm) -> Harm:
        if self._campaign.settings.system == self._source.settings.system:
            return harm
        return _harm_in(self._campaign.game.system, self._source.game.system, harm)

    def _brought(self, record: Note | RollTable | None) -> int | None:
        """Return a record's id in this campaign, and copy it if it is in another."""
        if record is None:
            return None
        if not (self._same_campaign or self.has_copied(record)):
            self.copy(record)
        return self._new_ids.get(record.id, record.id)

    def brought_sound(self, sound_id: int) -> int:
        """Return the id here of another campaign's sound or playlist, copied if it is not here."""
        record = playable(self._source, sound_id) or self._source.get(Sound, sound_id)
        changes: dict[str, Any] = {}
        same: Sequence[Record]
        if isinstance(record, Playlist):
            tracks = changes["tracks"] = tuple(map(self.brought_sound, record.tracks))
            playlists = self._campaign.find(Playlist)
            same = [each for each in playlists if (each.name, each.tracks) == (record.name, tracks)]
        else:
            same = self._campaign.find(Sound, file=record.file)
        if same:
            return same[0].id
        if record.id not in self._new_ids:
            name = unique(record.name, (each.name for each in self._campaign.find(type(record))))
            self._add(record, name=name, **changes)
        return self._new_ids[record.id]

    def _copy_token(self, token: Token, scene_id: int) -> None:
        """Copy a token, unless it is of a hero who stays behind in another campaign."""
        character = self._source.get(Character, token.character_id)
        if character.role == "copy":
            self._copy_character(character)
        if self._same_campaign or self.has_copied(character):
            character_id = self._new_ids.get(character.id, character.id)
            copy = self._add(token, scene_id=scene_id, character_id=character_id)
            if copy.leads_to is not None:
                self._entrances.append(copy)


def _harm_in(ours: System, theirs: System, harm: Harm) -> Harm:
    """Return another game's harm as this one can do it: at the least, its dice as plain damage."""
    their_params = theirs.actions[harm.action].params if harm.action in theirs.actions else {}
    damage = harm.damage
    if harm.action and harm.action == theirs.trap:
        dice = (key for key, field in their_params.items() if field.type == "dice")
        damage = next((str(harm.params.get(key, default(their_params[key]))) for key in dice), "")
    try:
        read_damage(ours, damage, heals=False, given={})
    except Refusal:  # it names a type of damage that this game lacks, or is empty
        damage = _dice_of(theirs, damage) if ours.damage or ours.has_hit_points else ""
    if harm.action not in trap_actions(ours) or harm.action in (ours.trap, theirs.trap):
        return Harm(damage=damage)
    params = _shared_values(harm.params, their_params, ours.actions[harm.action].params)
    return replace(harm, params=params, damage=damage)


def _dice_of(system: System, damage: str) -> str:
    """Return typed damage without the words that follow its amount."""
    try:
        typed = read_damage(system, damage, heals=False, given={})
    except Refusal:
        return ""
    return f"+{typed.amount}" if typed.heals else typed.amount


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
