import time

import pytest

from tests.helpers import at, contents, picture, put, reveal, wall_up
from vtt.campaign.links import by_name
from vtt.exporters.log import whole_log
from vtt.media.portraits import Portrait
from vtt.operations import characters, notes, sheets
from vtt.operations.copy_records import copy_records
from vtt.operations.handouts import add_handout
from vtt.operations.log import begin_night, write_log, write_story
from vtt.operations.portraits import set_portrait
from vtt.operations.roll_tables import save_table
from vtt.records.characters import Character
from vtt.records.log import LogEntry
from vtt.records.notes import Handout, Note, Pin, RollTable
from vtt.records.scenes import FogTile, Wall
from vtt.secrecy.notes import for_players
from vtt.session.opening import create_campaign


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("A %%b%% c %%d\n\ne%% f", "A  c  f"),
        ("A %%never closed\n\nb", "A"),
        ("[[a %%b]] c%% d", "[[a  d"),
        ("`%%b%%` \\%%c%%", "`` \\"),
        ("[[Vampire]] is a Vampire. %%![[Plan]]%%", "Count is a Count."),
        ("the vampire, VAMPIRES, _Vampire_, vampirism", "the Count, Counts, _Count_, vampirism"),
        ("old\nKing Cole and **Old King** Cole", "Stranger and **Stranger**"),
        ("[[Vampire|your host]], [[The vampire’s tomb]]", "your host, The Count’s tomb"),
    ],
)
def test_the_players_get_no_secret_of_a_note(campaign, text, told):
    characters.set_alias(
        campaign, [characters.add_character(campaign, "monster", "Vampire").id], "Count"
    )
    characters.set_alias(
        campaign, [characters.add_character(campaign, "monster", "Old King Cole").id], "Stranger"
    )
    assert for_players(campaign, text) == told


def test_story_text_keeps_its_secrets(campaign):
    write_story(campaign, "The door opens. %%It is a mimic.%%")
    (line,) = campaign.newest(LogEntry, 1)[0].lines
    assert (line.public, "mimic" in line.text) == ("The door opens.", True)


def test_a_table_brings_its_monsters_and_tables_to_another_campaign(campaign, tmp_path):
    characters.add_character(campaign, "monster", "Ogre")
    inner = save_table(campaign, RollTable(0, "Cave", "2 [[Ogre]]\n[[Road]]"))
    outer = save_table(campaign, RollTable(0, "Road", "[[Cave]]\n[[Nobody]]"))
    with create_campaign(tmp_path / "other.campaign", "ava") as other:
        copy_records(other, campaign, [outer, inner])
        assert sorted(by_name(other)) == ["cave", "ogre", "road"]


def test_links_follow_a_new_name_in_the_same_step(campaign):
    hero = characters.add_character(campaign, "hero", "Mara")
    note = notes.add_note(campaign, "Plot", "[[mara]] and [[Marat]]")
    characters.rename_character(campaign, hero.id, "Mira")
    assert campaign.get(Note, note.id).text == "[[Mira]] and [[Marat]]"
    campaign.undo()
    assert campaign.get(Note, note.id) == note


def test_a_long_silence_or_the_gm_starts_a_game_night(campaign, monkeypatch):
    for hours, title in ((0, "Éa"), (5, "Secret"), (200, "Éb")):
        monkeypatch.setattr(time, "time", lambda hours=hours: 1.8e9 + 3600 * hours)
        write_log(campaign, title, public=title != "Secret")
    begin_night(campaign)
    assert [each.night for each in campaign.find(LogEntry)] == [1, 1, 2, 3]
    assert [each.title for each in campaign.newest(LogEntry, 9, words=("é",))] == ["Éb", "Éa"]
    told, whole = (whole_log(campaign, secrets) for secrets in (False, True))
    assert told.count("## Game night") == 3 and "Secret" not in told and "Secret" in whole


@pytest.mark.parametrize("game", ["ava", "outbreak"])
def test_a_scene_is_copied_whole_to_another_campaign(campaign, scene, tmp_path, game):
    wall_up(campaign, scene, (1, 1), (2, 1), kind="door")
    reveal(campaign, scene, (0, 0), (500, 500))
    hero, _ = (put(campaign, scene, name, at(i, 3)) for i, name in enumerate(("Mara", "Stays")))
    put(campaign, scene, "Ghoul", at(5, 5), "monster", attack=7)
    set_portrait(campaign, hero.character_id, Portrait(face := picture()))
    add_handout(campaign, "Plan", picture(9, 9))
    notes.pin_note(campaign, notes.add_note(campaign, "Key", "![[plan]]").id, scene.id, at(1, 1))
    with create_campaign(tmp_path / "other", game) as other:
        empty = contents(other)
        mara, copy = copy_records(
            other, campaign, [scene, campaign.get(Character, hero.character_id)]
        )
        sheets_ = [other.sheet(token.character_id) for token in other.tokens(copy.id)]
        assert [each.name for each in sheets_] == ["Mara", "Ghoul 1"]
        assert sheets_[1].stored.get("attack") == (7 if game == "ava" else None)
        assert other.files.read(mara.picture) == face
        assert [len(other.find(kind)) for kind in (Wall, Pin, Note, Handout, FogTile)] == [1] * 5
        other.undo()
        assert contents(other) == empty


def test_a_duplicate_scene_has_monsters_of_its_own(campaign, scene):
    ghoul = put(campaign, scene, "Ghoul", at(5, 5), "monster")
    (copy,) = copy_records(campaign, campaign, [scene])
    sheets.type_value(campaign, campaign.tokens(copy.id)[0].character_id, "hp", "1")
    assert (copy.name, campaign.sheet(ghoul.character_id).health) == (f"{scene.name} 2", 1)
