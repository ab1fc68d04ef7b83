"""vtt new and vtt info."""

from argparse import Namespace
from typing import Any

from rules.dice.values import show_value
from rules.errors import Refusal, suggest
from rules.loading.trial_run import mistakes_and_warnings_in
from rules.numbers import listed, plural
from rules.sheets.sheet import SHARED_ID, Sheet
from ui.cli.games import shared_json, values_json
from ui.cli.reply import Reply, warn
from vtt.campaign.campaign import Campaign
from vtt.queries.cutouts import cutouts_on
from vtt.queries.floors import passages_on
from vtt.records.characters import Character
from vtt.records.notes import Note, RollTable
from vtt.records.scenes import Light, Scene, Wall
from vtt.records.sounds import Sound
from vtt.session.demo import create_demo
from vtt.session.opening import create_campaign, open_campaign
from vtt.text.found_tables import dice_and_rows
from vtt.text.running_time import running_time


def run_new(options: Namespace) -> Reply:
    """Make a campaign, and warn of any mistakes in a system of the GM's own."""
    path = options.campaign
    campaign = create_demo(path) if options.demo else create_campaign(path, options.system)
    with campaign:
        if campaign.settings.system_text:
            for mistake in mistakes_and_warnings_in(campaign.system_text):
                warn(str(mistake))
        return Reply(f"Made {path}, for {campaign.game.system.name}.", _campaign_json(campaign))


def run_info(options: Namespace) -> Reply:
    """List a campaign's characters, scenes, tables and sounds, and count its notes."""
    with open_campaign(options.campaign) as campaign:
        if campaign.rules_trouble:
            warn(f"Its rules are off. {campaign.rules_trouble}")
        data = _campaign_json(campaign)
        lines = [f"{campaign.settings.name} ({campaign.game.system.name})"]
        lines += _shared_lines(campaign.sheet(SHARED_ID))
    lines.append(plural(len(data["characters"]), "character"))
    lines += [f"  {_character_line(each)}" for each in data["characters"]]
    lines.append(plural(len(data["scenes"]), "scene"))
    lines += [f"  {_scene_line(scene)}" for scene in data["scenes"]]
    lines.append(plural(len(data["notes"]), "note"))
    lines.append(plural(len(data["tables"]), "table"))
    for each in data["tables"]:
        lines.append(
            f"  {each['name']}: {each['dice'] or 'all at once'}, {plural(each['rows'], 'row')}"
        )
    lines.append(plural(len(data["sounds"]), "sound"))
    for each in data["sounds"]:
        lines.append(f"  {each['name']}: {each['kind']}, {running_time(each['seconds'])}")
    return Reply("\n".join(lines), data)


def _shared_lines(sheet: Sheet) -> list[str]:
    """Return the shared sheet's name and its values, less notes. Most games have none."""
    lines = [sheet.name] if sheet.specs else []
    for key, field in sheet.specs.items():
        value = sheet.value(key)
        if field.type != "notes" and value is not None and show_value(value):
            lines.append(f"  {field.label}: {show_value(value)}")
    return lines


def _character_line(character: dict[str, Any]) -> str:
    name, values = character["name"], character["values"]
    if "hp" not in values:
        return str(name)
    return f"{name}: {values['hp']} of {values['max_hp']} hit points"


def scene_called(campaign: Campaign, name: str | None) -> Scene:
    """Return the scene of that name, in any case, or the current one if no name is given."""
    scenes = campaign.find(Scene)
    if (current := campaign.current_scene()) is None:
        raise Refusal(f"{campaign.path} has no scene.")
    if name is None:
        return current
    by_name = {each.name.casefold(): each for each in scenes}
    by_name |= {each.name: each for each in scenes}
    if found := by_name.get(name.strip()) or by_name.get(name.strip().casefold()):
        return found
    hint = suggest(name, by_name) or f" It has {listed([each.name for each in scenes])}."
    raise Refusal(f"{campaign.path} has no scene called “{name}”.{hint}")


def _campaign_json(campaign: Campaign) -> dict[str, Any]:
    shared = campaign.sheet(SHARED_ID)
    return {
        "system": campaign.settings.system,
        **shared_json(shared),
        "characters": [character_json(campaign, each) for each in campaign.find(Character)],
        "scenes": [scene_json(campaign, scene) for scene in campaign.find(Scene)],
        "notes": [note_json(note) for note in campaign.find(Note)],
        "tables": [table_json(table) for table in campaign.find(RollTable)],
        "sounds": [sound_json(sound) for sound in campaign.find(Sound)],
    }


def character_json(campaign: Campaign, character: Character) -> dict[str, Any]:
    sheet = campaign.sheet(character.id)
    return {
        "name": character.name,
        "role": character.role,
        "size": character.size,
        "values": values_json(sheet),
        "conditions": [each.name for each in sheet.conditions],
    }


def note_json(note: Note) -> dict[str, Any]:
    return {"title": note.name, "folder": note.folder}


def sound_json(sound: Sound) -> dict[str, Any]:
    seconds = round(sound.seconds, 3)
    return {"name": sound.name, "seconds": seconds, "kind": sound.kind, "folder": sound.folder}


def table_json(table: RollTable) -> dict[str, Any]:
    dice, rows = dice_and_rows(table.text)
    return {"name": table.name, "dice": "" if table.encounter else dice, "rows": rows}


def scene_json(campaign: Campaign, scene: Scene) -> dict[str, Any]:
    def cells(x: float, y: float) -> list[float]:
        return [_rounded(value) for value in scene.grid.in_cells((x, y))]

    columns, rows = cells(scene.width, scene.height)
    sheets = ((campaign.sheet(each.character_id), each) for each in campaign.tokens(scene.id))
    props = [(sheet.name, token.at) for sheet, token in sheets if sheet.prop]
    props += [(each.name, each.pose.at) for each in cutouts_on(campaign, scene.id)]
    return {
        "name": scene.name,
        "grid": scene.grid.kind,
        "light": scene.ambient,
        "animated": scene.video is not None,
        "columns": columns,
        "rows": rows,
        "cell_px": _rounded(scene.grid.cell),
        "cell_length": scene.grid.span,
        "walls": [
            {"from": cells(wall.x1, wall.y1), "to": cells(wall.x2, wall.y2), "kind": wall.kind}
            for wall in campaign.find(Wall, scene_id=scene.id)
        ],
        "lights": [
            {"at": cells(each.x, each.y), "range": cells(each.reach, 0)[0], "color": each.color}
            for each in campaign.find(Light, scene_id=scene.id)
        ],
        "building": scene.storey.building if scene.storey else None,
        "floor": scene.storey.level if scene.storey else None,
        "links": [
            {"at": cells(*each.entrance.at), "to": campaign.get(Scene, each.exit.scene_id).name}
            for each in passages_on(campaign, scene.id)
        ],
        "tokens": [
            {"name": campaign.get(Character, token.character_id).name, "at": cells(*token.at)}
            for token in campaign.tokens(scene.id)
        ],
        "props": [{"name": name, "at": cells(*at)} for name, at in props],
    }


def _scene_line(scene: dict[str, Any]) -> str:
    counts = ", ".join(plural(len(scene[f"{noun}s"]), noun) for noun in ("wall", "light", "token"))
    size = f"{scene['columns']:g} by {scene['rows']:g} cells"
    return f"{scene['name']}: {size}, {scene['light']}, {counts}"


def _rounded(value: float) -> float:
    """Round away the noise of going to pixels and back."""
    rounded = round(value, 9)
    return int(rounded) if rounded == int(rounded) else rounded
