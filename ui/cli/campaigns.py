"""vtt new, vtt import and vtt info."""

from argparse import Namespace
from typing import Any

from rules.errors import Refusal, suggest
from rules.loading.trial_run import mistakes_in
from rules.numbers import listed, plural
from ui.cli.games import values_json
from ui.cli.reply import Reply, complain, warn
from vtt.campaign.campaign import Campaign
from vtt.importers.files import files_to_import, read_file
from vtt.operations.imports import Batch
from vtt.records import Character, Light, Scene, Wall
from vtt.session.demo import create_demo
from vtt.session.opening import create_campaign, open_campaign
from vtt.store.backups import BackupFolder


def run_new(options: Namespace) -> Reply:
    path = options.campaign
    with create_demo(path) if options.demo else create_campaign(path, options.system) as campaign:
        for mistake in mistakes_in(campaign.system_text) if campaign.settings.system_text else ():
            warn(str(mistake))
        return Reply(f"Made {path}, for {campaign.game.system.name}.", _contents(campaign))


def run_import(options: Namespace) -> Reply:
    """One bad file does not stop the others."""
    outcomes = []
    failed = False
    path = options.campaign
    with open_campaign(path) as campaign, BackupFolder.of(path).claimed(path):
        batch = Batch(campaign, files_to_import(options.files))
        for path in batch.paths:
            try:
                outcome = batch.passed_over(path) or batch.take(
                    path, read_file(path, campaign.game)
                )
            except Refusal as refusal:
                complain(str(refusal))
                failed = True
                continue
            outcomes.append(outcome)
            for remark in outcome.remarks:
                warn(f"{path.name}: {remark}.")
        data = {
            "scenes": [_scene(campaign, each.scene) for each in outcomes if each.scene],
            "characters": [_character(campaign, c) for each in outcomes for c in each.characters],
        }
    return Reply(
        "\n".join(f"{each.path.name}: {each.said}" for each in outcomes), data, int(failed)
    )


def run_info(options: Namespace) -> Reply:
    with open_campaign(options.campaign) as campaign:
        if campaign.rules_trouble:
            warn(f"Its rules are off. {campaign.rules_trouble}")
        data = _contents(campaign)
        lines = [f"{campaign.settings.name} ({campaign.game.system.name})"]
    lines.append(plural(len(data["characters"]), "character"))
    for each in data["characters"]:
        lines.append(
            f"  {each['name']}: {each['values']['hp']} of {each['values']['max_hp']} hit points"
        )
    lines.append(plural(len(data["scenes"]), "scene"))
    return Reply("\n".join(lines + [f"  {_scene_line(scene)}" for scene in data["scenes"]]), data)


def scene_called(campaign: Campaign, name: str | None) -> Scene:
    scenes = campaign.find(Scene)
    if (current := campaign.current_scene()) is None:
        raise Refusal(f"{campaign.path} has no scene.")
    if name is None:
        return current
    by_name = {form(each.name): each for form in (str.casefold, str) for each in scenes}
    if found := by_name.get(name.strip()) or by_name.get(name.strip().casefold()):
        return found
    hint = suggest(name, by_name) or f" It has {listed([each.name for each in scenes])}."
    raise Refusal(f"{campaign.path} has no scene called “{name}”.{hint}")


def _contents(campaign: Campaign) -> dict[str, Any]:
    return {
        "system": campaign.settings.system,
        "characters": [_character(campaign, each) for each in campaign.find(Character)],
        "scenes": [_scene(campaign, scene) for scene in campaign.find(Scene)],
    }


def _character(campaign: Campaign, character: Character) -> dict[str, Any]:
    return {"name": character.name, "values": values_json(campaign.sheet(character.id))}


def _scene(campaign: Campaign, scene: Scene) -> dict[str, Any]:
    def cells(x: float, y: float) -> list[float]:
        return [_tidy(value) for value in scene.grid.in_cells((x, y))]

    columns, rows = cells(scene.width, scene.height)
    return {
        "name": scene.name,
        "grid": scene.grid.kind,
        "light": scene.ambient,
        "columns": columns,
        "rows": rows,
        "cell_px": _tidy(scene.grid.cell),
        "walls": [
            {"from": cells(wall.x1, wall.y1), "to": cells(wall.x2, wall.y2), "kind": wall.kind}
            for wall in campaign.find(Wall, scene_id=scene.id)
        ],
        "lights": [
            {"at": cells(each.x, each.y), "range": cells(each.reach, 0)[0], "color": each.color}
            for each in campaign.find(Light, scene_id=scene.id)
        ],
        "tokens": [
            {"name": campaign.get(Character, token.character_id).name, "at": cells(*token.at)}
            for token in campaign.tokens(scene.id)
        ],
    }


def _scene_line(scene: dict[str, Any]) -> str:
    counts = ", ".join(plural(len(scene[f"{noun}s"]), noun) for noun in ("wall", "light", "token"))
    size = f"{scene['columns']:g} by {scene['rows']:g} cells"
    return f"{scene['name']}: {size}, {scene['light']}, {counts}"


def _tidy(value: float) -> float:
    """Without the noise of going to pixels and back."""
    rounded = round(value, 9)
    return int(rounded) if rounded == int(rounded) else rounded
