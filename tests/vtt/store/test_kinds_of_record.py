"""A new kind of record is looked after by what it says of itself, with no list to add it to."""

import json
import shutil
from contextlib import closing

import msgspec
import pytest
import sqlalchemy as sa

from vtt.campaign.integrity import problems_of
from vtt.media.pictures import key_of
from vtt.operations.copy_records import copy_records
from vtt.operations.scenes import add_blank_scene, delete_scenes
from vtt.records.base import FileKey, OnScene, file_fields
from vtt.records.log import LogEntry
from vtt.records.scenes import Scene
from vtt.session.opening import open_campaign
from vtt.store import history, schema
from vtt.store.backups import BackupFolder
from vtt.store.database import Database

DRIP = b"drip, drip"
ECHO = b"drip"


class Noise(OnScene, frozen=True):
    name: str
    recording: FileKey
    echo: FileKey | None = None
    picture: str = "no stored file, whatever its field is called"


NOISES = sa.Table(
    "noises",
    sa.MetaData(),
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("scene_id", sa.Integer),
    *(sa.Column(name, sa.Text) for name in ("name", "recording", "echo", "picture")),
)


@pytest.fixture
def campaign_path(campaign_path, monkeypatch):
    """An empty campaign, as the schema and a migration for sounds would leave it."""
    monkeypatch.setitem(schema.RECORDS, Noise, NOISES)
    monkeypatch.setitem(history._KINDS, NOISES.name, Noise)
    with closing(Database(campaign_path)) as database, database.transaction():
        NOISES.create(database.connection)
    return campaign_path


def add_sound(campaign):
    scene = add_blank_scene(campaign)
    recording = campaign.files.add(DRIP)
    echo = campaign.files.add(ECHO)
    with campaign.step("Add a sound") as edit:
        sound = Noise(edit.new_id(), scene.id, "Cave", recording, echo)
        edit.add(sound)
    return sound


def test_its_files_outlast_closing_while_others_are_swept(campaign_path):
    with open_campaign(campaign_path) as campaign:
        sound = add_sound(campaign)
        campaign.files.add(b"unused")
        campaign.history.clear()
    with open_campaign(campaign_path) as campaign:
        assert set(campaign.files.keys()) == {sound.recording, sound.echo}
        assert not list(problems_of(campaign))


def test_it_goes_with_its_scene_and_undo_brings_it_back_with_its_files(campaign_path):
    with open_campaign(campaign_path) as campaign:
        sound = add_sound(campaign)
        delete_scenes(campaign, [sound.scene_id])
        assert not campaign.find(Noise)
    with open_campaign(campaign_path) as campaign:
        campaign.undo()
        assert campaign.find(Noise) == (sound,)
        assert campaign.files.read(sound.recording) == DRIP


def test_it_is_copied_with_its_scene_and_brings_its_files(campaign, tmp_path):
    other_path = shutil.copy(campaign.path, tmp_path / "Other.campaign")
    sound = add_sound(campaign)
    with open_campaign(other_path) as other:
        (scene,) = copy_records(other, campaign, [campaign.get(Scene, sound.scene_id)])
        (copy,) = other.find(Noise, scene_id=scene.id)
        assert other.files.read(copy.recording) == DRIP
        assert other.files.read(copy.echo) == ECHO


def test_the_loss_of_its_file_is_told_by_the_check_and_by_a_restore(campaign, tmp_path):
    add_sound(campaign)
    campaign.database.delete(schema.chunks, [key_of(DRIP)])
    (problem,) = problems_of(campaign)
    assert "Cave" in problem
    backup = BackupFolder.of(campaign.path).take(campaign.path)
    assert [use.name for use in backup.restore(tmp_path / "Restored.campaign")] == ["Cave"]


@pytest.mark.parametrize("kind", schema.RECORDS)
def test_each_kind_says_what_it_is_in_a_way_that_the_store_can_see(kind):
    fields = kind.__struct_fields__
    assert issubclass(kind, OnScene) == ("scene_id" in fields and kind is not LogEntry)
    # A key inside a tuple or a nested value would not be found, and its file would be swept away.
    assert json.dumps(msgspec.json.schema(kind)).count('"stored file"') == len(file_fields(kind))
    if file_fields(kind):
        assert "name" in fields  # by which the GM is told of a lost file
