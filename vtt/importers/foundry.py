"""Makes a map of each floor of a Foundry scene."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from rules.errors import Refusal
from rules.numbers import plural
from vtt.importers.draft import Draft, DraftNote, DraftWall, check_wall_count, validated
from vtt.importers.foundry_art import MAX_TILES, FloorArt
from vtt.importers.foundry_floors import Floor, floors_of, lowest_first
from vtt.importers.foundry_format import FoundryNote, FoundryScene, FoundryWall, value_at
from vtt.importers.foundry_layout import Layout, layout_of
from vtt.importers.foundry_light import FoundryLighting, draft_light, remark_on_light
from vtt.importers.foundry_pictures import PictureFinder
from vtt.importers.foundry_sounds import FloorSounds
from vtt.importers.foundry_stairs import FoundEnd, ends_of
from vtt.importers.foundry_weather import add_weather
from vtt.media.pictures import Watch
from vtt.media.probing import Prober
from vtt.records.scenes import Storey
from vtt.text.markdown import plain_in_markdown

_NOT_TAKEN = {"tokens": "token", "drawings": "drawing", "regions": "region"}


@dataclass(frozen=True)
class Surroundings:
    """What a scene refers to outside itself."""

    name: str  # for a scene that has none
    pictures: PictureFinder
    journal_name: Callable[[str], str]  # of an entry or a page, by its id; "" if it is unknown
    playlist: Callable[[str], Any] = lambda playlist_id: None  # its document, if that is known
    twins: Sequence[Path] = ()  # pictures that are named like the scene's own file
    prober: Prober | None = None  # for its videos and sounds


def drafts_of_scene(document: Any, around: Surroundings, watch: Watch) -> Iterator[Draft]:
    """Yield a map for each floor of a scene, or refuse the scene before the first."""
    scene = validated(document, FoundryScene, "a Foundry scene’s")
    lighting = validated(document, FoundryLighting, "a Foundry scene’s")
    layout = layout_of(scene)
    check_wall_count(len(scene.walls or []))
    if len(scene.tiles or []) > MAX_TILES:
        raise Refusal(f"it has over {MAX_TILES:,} tiles")
    name = (scene.name or "").strip() or around.name
    floors = floors_of(scene, layout.grid.span)
    stacked = lowest_first(scene, floors)
    cellars = sum(each.bottom < 0 for each in floors)
    ends = ends_of(document, stacked, layout)
    for floor in floors:
        is_first = floor is floors[0]
        title = f"{name}: {floor.name}" if len(floors) > 1 else name
        draft = Draft(title, scene.width, scene.height, layout.grid)
        draft.ends = [each.end for each in ends if each.floor is floor]
        if len(floors) > 1:
            place = next(place for place, each in enumerate(stacked) if each is floor)
            draft.storey = Storey(name, place - cellars)
        _add_walls_and_lights(draft, scene, lighting, floor, layout)
        if is_first:  # the floors above and below it are likely under a roof
            add_weather(draft, document.get("weather"))
        notes = [each for each in scene.notes or [] if floor.holds(each)]
        _add_notes(draft, notes, scene, layout, around)
        tiles = [each for each in scene.tiles or [] if floor.holds(each)]
        art = FloorArt(draft, floor, layout, around.pictures, around.prober, watch)
        art.paint(tiles, around.twins if is_first else (), by_anchor=bool(scene.levels))
        sounds = FloorSounds(draft, around.pictures)
        sounds.place(document.get("sounds"), floor, layout, lighting.darkness_level)
        sounds.add_playlist(document, around.playlist)
        sounds.remark_on_missing()
        if is_first:
            _remark_on_the_whole(draft, scene, floors, document, ends)
        yield draft


def _add_walls_and_lights(
    draft: Draft, scene: FoundryScene, lighting: FoundryLighting, floor: Floor, layout: Layout
) -> None:
    lighting = replace(lighting, lights=list(filter(floor.holds, lighting.lights or [])))
    draft.ambient = lighting.ambient
    draft.sight = lighting.sight
    unit_length = layout.grid.cell / layout.grid.span
    lights = [
        draft_light(each, layout.place(each.x, each.y), unit_length, lighting.darkness_level)
        for each in lighting.lamps
    ]
    walls = list(filter(floor.holds, scene.walls or []))
    draft.keep_within_picture(list(_draft_walls(walls, layout)), lights)
    useless = sum(each.kind is None for each in walls)
    draft.remark_left_out({"wall": useless}, "stopping neither sight nor steps")
    if count := sum(each.treats_light_otherwise for each in walls if each.kind):
        draft.remarks.append(f"{plural(count, 'wall')} will treat light as sight, unlike Foundry")
    if layout.is_in_doubt and draft.walls:
        draft.remarks.append("check its walls: this version of Foundry may have them one cell off")
    if scene.padding is None and draft.walls:
        draft.remarks.append("check its walls: its padding is blank, and was taken as none")
    remark_on_light(draft, lighting)


def _draft_walls(walls: Sequence[FoundryWall], layout: Layout) -> Iterator[DraftWall]:
    for number, wall in enumerate(walls):
        if wall.kind is None:
            continue
        a = layout.place(*wall.c[:2])
        b = layout.place(*wall.c[2:])
        if wall.dir == 2:
            a, b = b, a
        is_door = bool(wall.door)
        yield DraftWall(
            a,
            b,
            wall.kind,
            open=is_door and wall.ds == 1,
            door=number if is_door else None,
            locked=is_door and wall.ds == 2,
            see_through=is_door and wall.is_seen_past,
            one_way=wall.dir in (1, 2),
        )


def _add_notes(
    draft: Draft,
    notes: Sequence[FoundryNote],
    scene: FoundryScene,
    layout: Layout,
    around: Surroundings,
) -> None:
    """Pin each note under its label, or the name of its page or entry.

    One in the padding is moved to the picture's edge.
    """
    packed = _packed_journal_names(scene)
    for number, note in enumerate(notes, 1):
        label = (note.text or "").strip()
        page = around.journal_name(note.page_id) if note.page_id else ""
        entry = around.journal_name(note.entry_id) if note.entry_id else ""
        entry = entry or packed.get(note.entry_id or "", "")
        names = list(dict.fromkeys(filter(None, (label, page, entry))))
        x, y = layout.place(note.x, note.y)
        at = min(max(x, 0), draft.width - 1), min(max(y, 0), draft.height - 1)
        name = names[0] if names else f"{draft.name}, pin {number}"
        draft.notes.append(DraftNote(name, "\n\n".join(map(plain_in_markdown, names)), at))


def _packed_journal_names(scene: FoundryScene) -> dict[str, str]:
    """Return the names of entries by their ids, which the Scene Packer module keeps in flags."""
    names = {}
    for flags in scene.flags.values() if isinstance(scene.flags, dict) else ():
        journals = value_at(flags, "journals")
        for each in journals if isinstance(journals, list) else ():
            if isinstance(name := value_at(each, "journalName"), str):
                names[str(value_at(each, "entryId"))] = name.strip()
    return names


def _remark_on_the_whole(
    draft: Draft,
    scene: FoundryScene,
    floors: Sequence[Floor],
    document: dict[str, Any],
    ends: Sequence[FoundEnd],
) -> None:
    nowhere = sum(not any(floor.holds(wall) for floor in floors) for wall in scene.walls or [])
    draft.remark_left_out({"wall": nowhere}, "standing on none of its levels")
    others = {noun: document.get(key) for key, noun in _NOT_TAKEN.items()}
    counts = {noun: len(each) for noun, each in others.items() if isinstance(each, list)}
    for key, _ in {each.origin for each in ends if each.end.leads_to}:
        if _NOT_TAKEN.get(key) in counts:
            counts[_NOT_TAKEN[key]] -= 1
    draft.remark_left_out(counts, "being Foundry’s own")
