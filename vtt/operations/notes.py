"""Notes, and their pins on maps."""

from msgspec.structs import replace

from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.queries.notes import notes_under
from vtt.records.notes import Note, Pin
from vtt.records.scenes import Scene
from vtt.text.names import clean_name, storable, unique
from vtt.text.note_markup import MAX_TEXT


def checked_text(text: str) -> str:
    """Return a note's or table's text as it can be stored, or refuse one that is too long."""
    if len(text) > MAX_TEXT:
        raise Refusal(f"That is over {MAX_TEXT:,} characters, and was not saved. Split it in two.")
    return storable(text)


def clean_folder(path: str) -> str:
    """Return a folder's path, such as "Places/Harbour", with its spaces and slashes tidied."""
    return "/".join(clean_name(name) for name in path.split("/") if storable(name).strip())


def add_note(campaign: Campaign, name: str = "", text: str = "", folder: str = "") -> Note:
    with campaign.step("New note") as edit:
        name = name or unique("New note", (each.name for each in campaign.find(Note)))
        note = Note(edit.new_id(), clean_name(name), checked_text(text), clean_folder(folder))
        edit.add(note)
    return note


def rename_note(campaign: Campaign, note_id: int, name: str) -> None:
    with campaign.step("Rename a note") as edit:
        edit.put(replace(campaign.get(Note, note_id), name=clean_name(name)))


def move_note(campaign: Campaign, note_id: int, folder: str) -> None:
    with campaign.step("Move a note") as edit:
        edit.put(replace(campaign.get(Note, note_id), folder=clean_folder(folder)))


def write_note(campaign: Campaign, note_id: int, text: str) -> None:
    with campaign.step(f"Write in {campaign.get(Note, note_id).name}") as edit:
        edit.put(replace(campaign.get(Note, note_id), text=checked_text(text)))


def delete_note(campaign: Campaign, note_id: int) -> None:
    note = campaign.get(Note, note_id)
    with campaign.step(f"Delete the note {note.name}") as edit:
        edit.delete(*campaign.find(Pin, note_id=note_id), note)


def delete_folder(campaign: Campaign, folder: str) -> None:
    """Delete all the notes under a folder, with their pins."""
    notes = notes_under(campaign, folder)
    ids = {note.id for note in notes}
    with campaign.step(f"Delete the folder {folder}") as edit:
        edit.delete(*(pin for pin in campaign.find(Pin) if pin.note_id in ids), *notes)


def pin_note(campaign: Campaign, note_id: int | None, scene_id: int, at: Point) -> Pin:
    """Pin a note on a map. Without a note's id, make a new one to pin."""
    with campaign.step("Pin a note") as edit:
        note_id = note_id or add_note(campaign).id
        x, y = _nearest_on_map(campaign, scene_id, at)
        pin = Pin(edit.new_id(), scene_id, note_id, x, y)
        edit.add(pin)
    return pin


def move_pin(campaign: Campaign, pin_id: int, at: Point) -> None:
    with campaign.step("Move a pin") as edit:
        pin = campaign.get(Pin, pin_id)
        x, y = _nearest_on_map(campaign, pin.scene_id, at)
        edit.put(replace(pin, x=x, y=y))


def remove_pins(campaign: Campaign, *pin_ids: int) -> None:
    with campaign.step("Remove a pin") as edit:
        edit.delete(*(campaign.get(Pin, each) for each in pin_ids))


def _nearest_on_map(campaign: Campaign, scene_id: int, at: Point) -> Point:
    scene = campaign.get(Scene, scene_id)
    return min(max(at[0], 0), scene.width), min(max(at[1], 0), scene.height)
