"""Campaigns with every kind of content, kept for each format so that later releases open them.

For a new format: python -m tests.vtt.format_samples. An earlier format's are never made again.
"""

import json
import tempfile
from pathlib import Path
from random import Random

import msgspec
from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.combat.order import Used
from rules.loading.system_files import system_text
from rules.sheets.applied import Applied, Tie
from tests.art import lay
from tests.helpers import at, dice, picture, points, read_map, reveal, save, universal, wall_up
from vtt.drawables.presentation import PresentationSettings, Shot
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Grid
from vtt.media.files import IncomingFile
from vtt.media.portraits import make_portrait
from vtt.operations import (
    actions,
    characters,
    corrections,
    cutouts,
    deliveries,
    drawings,
    fights,
    figures,
    handouts,
    hordes,
    lights,
    log,
    moods,
    moves,
    notes,
    passages,
    roll_tables,
    scenes,
    settings,
    sheets,
    stages,
    timers,
    tokens,
    tray_rolls,
    tripwires,
    turns,
    walls,
    zones,
)
from vtt.operations.exploring import explore
from vtt.operations.own_conditions import add_own_condition
from vtt.operations.portraits import set_portrait
from vtt.operations.sound_imports import add_sound
from vtt.queries.situations import call_on_map
from vtt.records.characters import Aura, Character, Eyes, Lamp, Thing, Token
from vtt.records.experience import Award, Foe
from vtt.records.log import ActionCall, TrayRoll
from vtt.records.notes import RollTable
from vtt.records.placed_sounds import CueChoice, PlacedSound
from vtt.records.scenes import Drawing, Scene, Wall
from vtt.records.settings import OwnCondition
from vtt.records.soundtrack import CampaignSound, Pad, Playlist, SceneSound
from vtt.records.tripwires import CutAdvance, CutTravel, CutWay, Halt, Harm, Trip, Tripwire
from vtt.records.zones import Struck, Trigger
from vtt.session.opening import create_campaign
from vtt.session.players_presenter import keep_settings, recall_settings
from vtt.store import schema

FOLDER = Path(__file__).with_name("formats")
GAMES = "ava", "biohazard", "outbreak", "audnd", "abde", "own"


def held_by(campaign):
    """As the program understands it, which a migration must keep so."""
    marks, here = campaign.bookmarks, campaign.current_scene()
    held = {kind.__name__: campaign.find(kind) for kind in schema.RECORDS}
    held["hit points"] = [str(campaign.sheet(c.id).value("hp")) for c in campaign.find(Character)]
    held["left off"] = here.id, marks.camera(here.id), marks.system_draft, recall_settings(campaign)
    return json.loads(msgspec.json.encode(held))


def fight(campaign, cup):
    scene = scenes.add_blank_scene(campaign)
    reveal(campaign, scene, (0, 0), (900, 900))
    characters.add_ready_made(campaign, campaign.game.system.ready_made)
    hero, foe = (
        next(iter(campaign.find(Character, role=role)), None)
        or characters.add_character(campaign, role)
        for role in ("hero", "monster")
    )
    hero = tokens.place_character(campaign, scene.id, hero.id, at(2, 2))
    foes = hordes.scatter(campaign, scene.id, foe.id, at(3, 2), "3", False, Random(1))
    everyone = dict.fromkeys(each.character_id for each in (hero, *foes))
    fights.join_fight(campaign, scene.id, everyone, cup)
    turns.next_turn(campaign, scene.id, cup)
    attack = next(k for k, a in campaign.game.system.actions.items() if a.target == "required")
    call = call_on_map(
        campaign, scene.id, ActionCall(attack, hero.character_id, foes[0].character_id)
    )
    actions.resolve_action(campaign, scene.id, call, cup)
    return scene, hero, foes


def all_the_rest(campaign, scene, hero, foes, cup, scratch):
    who, foe = hero.character_id, foes[1]
    settings.set_house_rule(campaign, "starting_points", "33")
    settings.set_real_dice(campaign, "heroes")
    settings.set_enemy_health(campaign, "bar")
    settings.set_theme(campaign, "modern")
    settings.save_favourite(campaign, "Stats", "4d6kh3")
    timers.move_clock(campaign, scene.id, 3600, cup)

    door = {"bounds": points((2, 1), (3, 1)), "closed": True}
    lamp = {"position": {"x": 2, "y": 2}, "range": 3, "color": "ffff8000", "intensity": 0.5}
    plan = universal(line_of_sight=[points((1, 1), (2, 1))], portals=[door], lights=[lamp])
    draft = read_map(save(scratch / "Crypt.dd2vtt", plan))
    crypt = scenes.add_scene(campaign, draft, "Act 2", pinned=False)
    scenes.set_grid(campaign, crypt.id, Grid(21.5, 2, 3, "hex-flat", False, 5, "ft", "#ff0000"))

    video = campaign.files.add(picture(7, 7))
    with campaign.step("Make a map move") as edit:
        edit.put(replace(campaign.get(Scene, crypt.id), video=video, video_turns=1))

    wall_up(campaign, scene, (1, 1), (7, 1), (7, 7), (1, 7), (1, 1))
    for row, kind in enumerate(("secret_door", "window", "curtain", "fence", "door")):
        last = wall_up(campaign, scene, (9, row), (10, row), kind=kind)
    walls.swing_door(campaign, last.id)
    locked = wall_up(campaign, scene, (3, 1), (4, 1), kind="door")
    walls.lock_door(campaign, locked.id, True)
    lights.set_sight(campaign, scene.id, True)
    lights.set_ambient(campaign, scene.id, "dark")
    lights.set_watcher(campaign, scene.id, hero.id)
    lights.set_senses(campaign, [who], Eyes(12, 2), Lamp(2, 4, "#ffa64d", flicker=False))
    light = lights.add_light(campaign, scene.id, at(5, 5), Lamp(1, 2, cone=60, flicker=True))
    lights.move_light(campaign, light.id, at(5, 4), 90)
    lights.switch_light(campaign, light.id)
    weather = {"rain": 0.1, "snow": 0.2, "mist": 0.3, "embers": 0.4, "lightning": 0.5}
    moods.change_mood(campaign, scene.id, **weather, wind=0.6, wind_direction=45.0)
    moods.change_mood(campaign, scene.id, tint="color", tint_color="#102030", tint_strength=0.25)
    moods.mark_enclosed_indoors(campaign, scene.id)

    moves.move_tokens(campaign, {hero.id: (100, 450)})
    with campaign.step("Go round a corner") as edit:
        edit.put(replace(campaign.get(Token, hero.id), way=(at(2, 4),)))
    tokens.set_size(campaign, [foe.character_id], 2)
    tokens.set_elevation(campaign, [foe.id], 10)
    tokens.turn_tokens(campaign, [foe.id], 45)
    tokens.set_pointing(campaign, [foe.id], True)
    tokens.set_aura(campaign, [foe.id], Aura(2, "#5cff8a", True))
    tokens.set_locked(campaign, [foe.id], True)
    tokens.set_hidden(campaign, [foes[2].id], True)
    tokens.add_token(campaign, scene.id, at(6, 6), "Barrel", Thing("barrel", True), None)
    with campaign.step("Stop halfway through a wait") as edit:
        edit.put(replace(campaign.settings, wait=600, turns_from=12, shared={"loot": 3}))
        edit.put(replace(campaign.get(Character, who), idle_turn=Used(3600).paid({"action": 1})))
        edit.put(
            replace(campaign.get(Wall, locked.id), barricade=2, see_through=True, one_way=True)
        )
    with campaign.step("Remember experience") as edit:
        fled, slain = Foe(9001, "Wolf 1", 50, False), Foe(9002, "Wolf 2", 50, True)
        edit.put(replace(campaign.fight(scene.id), removed=(slain,)))
        edit.add(Award(edit.new_id(), (fled,), (fled.id,), (who,), 25))
    characters.set_alias(campaign, [foe.character_id], "Shadow")
    set_portrait(campaign, who, make_portrait(picture(8, 8)))
    characters.set_color(campaign, [who], "#12abef")
    add_own_condition(campaign, [who], OwnCondition("Soaked", "water", True), None)
    sheets.add_condition(campaign, [foe.character_id], "Stunned", 2)

    cart = lay(campaign, scene, (0.5, 3, 2.5, 5), tier="over", notched=True)
    cutouts.pose_cutouts(campaign, {cart.id: replace(cart.pose, angle=30, flipped=True)})
    cutouts.lock_cutouts(campaign, [cart.id], True)
    lay(campaign, scene, (3, 5, 4, 6), hidden=True)
    idol = tokens.add_token(
        campaign, scene.id, at(2, 4), "Idol", Thing("shape"), make_portrait(picture(8, 8))
    )
    figures.draw_from_above(campaign, [idol.character_id], True)
    characters.set_color(campaign, [idol.character_id], "#aa8800")
    explore(campaign, scene.id)

    sketch = Drawing(0, scene.id, "text", (at(2, 6),), "#ffffff", 30, True, "Þórr’s well")
    drawings.add_drawing(campaign, sketch)
    add_sound(campaign, "Drip", IncomingFile.of_bytes(b"drip"), 1.5, "effect", "Caves")
    letter = handouts.add_handout(campaign, "Letter", picture(9, 9))
    note = notes.add_note(campaign, '<b>&"; DROP', "See [[Crypt]] and ![[Letter]]. %%A trap.%%")
    with campaign.step("File a note") as edit:
        edit.put(replace(note, folder="Act 2"))
    deliveries.deliver(campaign, who, note, "See Crypt and ![[Letter]].", letters=3)
    idols_own = campaign.get(Character, idol.character_id)
    deliveries.deliver(campaign, None, idols_own, "An idol")
    notes.pin_note(campaign, note.id, scene.id, at(4, 4))
    roll_tables.save_table(campaign, RollTable(0, "Weather", "1-4 rain\n5-6 fog"))
    roll_tables.save_encounter(campaign, "Ambush", [foe.character_id])

    ring = AreaTemplate("circle", (0, 0), (200, 0), cut=True, heights=(-2, 2))
    zone = zones.keep_shape(campaign, scene.id, ring, hidden=True)
    with campaign.step("Cast a spell") as edit:
        caster = campaign.get(Character, who)
        edit.put(replace(caster, conditions=(*caster.conditions, Applied("Focus", keeps=True))))
        zone = replace(zone, blocks_sight=True, slows=True, aura=True, spared="party", until=9000)
        trigger = Trigger("sting", {"dc": 12}, on_turn=False)
        zone = replace(zone, trigger=trigger, struck=Struck((1, 9), (who,)), tie=Tie("Focus"))
        edit.put(zone.cast_by(who))

    pit = tripwires.add_trap(campaign, scene.id, at(9, 9))
    with campaign.step("Step on a trap") as edit:
        token = campaign.tokens(scene.id)[0]
        harm = Harm("save", {"dc": 12}, "2d6", half=True)
        tripwire = Tripwire("all", False, False, False, True, True, harm, 1, (token.id,), 2)
        edit.put(replace(pit, tripwire=tripwire))
        way = CutWay(token.id, (at(1, 1), token.at), (at(9, 10),), paid=2, was_mobile=False)
        advance = CutAdvance((token.id,), {token.id: {"action": 1}}, (1, 9))
        trips = (Trip(pit.id, (token.id,)),)
        travel = CutTravel(token.id, (token.id,))
        edit.add(Halt(edit.new_id(), scene.id, trips, (way,), (zone.id,), advance, travel))

    passages.add_passage(campaign, "Trapdoor", (scene.id, at(12, 12)), (crypt.id, (30, 30)))

    with campaign.step("Choose music") as edit:
        playlist = Playlist(edit.new_id(), "Travel", (9003, 9004), shuffle=True)
        edit.add(playlist, SceneSound(edit.new_id(), scene.id, "music", playlist.id, 0.5))
        edit.add(CampaignSound(edit.new_id(), "fight", playlist.id, 0.75))
        edit.add(PlacedSound(edit.new_id(), scene.id, 9003, 150, 250, 800, 0.5, False, False))
        edit.add(CueChoice(edit.new_id(), "dice", 9003), CueChoice(edit.new_id(), "hit", None))
        edit.add(Pad(edit.new_id(), 3, 9003, 0.25))

    inn = stages.add_stage(campaign)
    stages.set_title(campaign, inn.id, "The inn")
    stages.toggle_speaker(campaign, campaign.tokens(inn.id)[0].id)

    log.begin_night(campaign)
    log.write_story(campaign, "They came back.")
    entry = tray_rolls.roll_in_tray(campaign, scene.id, TrayRoll("2d6+@level", who), dice(3, 4))
    corrections.correct_entry(campaign, entry.id, dice(5, 6))
    tray_rolls.roll_in_tray(campaign, scene.id, TrayRoll("d6", who, by_player=True), dice(2))
    campaign.look_at(scene.id)
    campaign.bookmarks.keep_camera(scene.id, [0, 0, 900, 800])
    campaign.bookmarks.keep_system_draft('name = "Half written"')
    keep_settings(
        campaign, PresentationSettings(scene.id, "held", Shot(1, 2, 900), exhibit=letter.id)
    )


def make(path, scratch):
    game, cup = path.stem, Cup(Random(4).choice)
    if game == "own":
        text = system_text("d20").replace('id = "d20"', 'id = "own"')
        (scratch / "system.toml").write_text(text, encoding="utf-8")
    with create_campaign(path, str(scratch) if game == "own" else game) as campaign:
        played = fight(campaign, cup)
        if game == "ava":
            all_the_rest(campaign, *played, Cup(Random(4).choice), scratch)
        log.write_story(campaign, "This is left to redo.")
        campaign.undo()
        text = json.dumps(held_by(campaign), ensure_ascii=False)
    path.with_suffix(".json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    for each in GAMES:
        with tempfile.TemporaryDirectory() as folder:
            make(FOLDER / schema.REVISION / f"{each}.campaign", Path(folder))
