import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path
from random import Random

import msgspec
import pytest

from rules.actions.cup import Cup
from rules.errors import Refusal
from tests.helpers import contents, everything, log_text
from tests.vtt.format_samples import FOLDER, GAMES, held_by
from tests.vtt.next_format import pretend_next_format
from vtt.campaign.integrity import problems_of
from vtt.operations import corrections, turns
from vtt.queries.exchanges import plan_exchange
from vtt.queries.timers import running_timers
from vtt.records.characters import Character
from vtt.records.log import LogEntry
from vtt.session.opening import open_campaign
from vtt.store import schema
from vtt.store.backups import BackupFolder

ALL = [f"{format}/{game}" for format in range(1, int(schema.REVISION) + 1) for game in GAMES]


@pytest.fixture
def sample(tmp_path):
    return lambda name: Path(shutil.copy(FOLDER / f"{name}.campaign", tmp_path))


def as_saved(name):
    saved = json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))
    for fight in saved["Fight"]:  # format 1 wrote these ids as text, and had one scene to a fight
        if "scene_id" in fight:
            fight["scene_ids"] = [fight.pop("scene_id")]
        for slot in fight["turns"]["slots"]:
            slot["members"] = [int(each) for each in slot["members"]]
    showing = saved["left off"][-1]
    if showing["camera"] == "shown":  # the default of format 1 gives way to the present one
        showing["camera"] = "action"
    return saved


def trimmed(now, then):
    """Without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: trimmed(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(trimmed, now, then))
    return now


@pytest.mark.parametrize("name", ALL)
def test_a_campaign_of_each_format_opens_whole_and_its_fight_goes_on(sample, name):
    with open_campaign(sample(name)) as campaign:
        assert trimmed(held_by(campaign), as_saved(name)) == as_saved(name)
        assert list(problems_of(campaign)) == []
        scene = campaign.current_scene()
        before = campaign.fight(scene.id)
        turns.next_turn(campaign, scene.id, Cup(Random(1).choice))
        assert campaign.fight(scene.id) != before


@pytest.mark.parametrize("name", [each for each in ALL if not each.endswith("ava")])
def test_its_last_attack_can_still_be_corrected(sample, name):
    with open_campaign(sample(name)) as campaign:
        entry = next(e for e in campaign.newest(LogEntry, 9) if e.replay and e.replay.deed)
        corrections.correct_entry(campaign, entry.id, Cup(Random(1).choice), modifier=2)
        assert campaign.get(LogEntry, entry.id).corrected
        assert log_text(campaign).startswith(entry.title)


def test_the_present_formats_samples_use_every_field_of_every_record(sample):
    unused = {(kind, f) for kind in schema.RECORDS for f in kind.__struct_fields__}
    for game in GAMES:
        with open_campaign(sample(f"{schema.REVISION}/{game}")) as campaign:
            for kind in schema.RECORDS:
                for field in msgspec.structs.fields(kind):
                    made = field.default_factory
                    usual = field.default if made is msgspec.NODEFAULT else made()
                    if any(getattr(each, field.name) != usual for each in campaign.find(kind)):
                        unused.discard((kind, field.name))
    assert unused == set()


def test_their_undo_steps_go_back_to_the_start_and_forward_again(sample):
    with open_campaign(sample(f"{schema.REVISION}/ava")) as campaign:
        before = contents(campaign)
        while campaign.undo():
            pass
        left = {kind.__name__ for kind, records in contents(campaign).items() if records}
        assert left == {"Settings", "Delivery", "DeliveredPicture"}  # which are in no step
        while campaign.redo():
            pass
        assert contents(campaign) == before


def test_an_upgrade_is_backed_up_first_and_keeps_everything(sample, tmp_path, monkeypatch):
    name = f"{schema.REVISION}/ava"
    before = everything(path := sample(name))
    pretend_next_format(tmp_path / "migrations", monkeypatch.setattr)
    for _ in range(2):
        with open_campaign(path) as campaign:
            assert trimmed(held_by(campaign), as_saved(name)) == as_saved(name)
            assert list(problems_of(campaign)) == []
            assert campaign.undo() and campaign.redo()
    assert everything(path)["alembic_version"] == {(schema.REVISION,)}
    (backup,) = BackupFolder.of(path).backups()
    backup.restore(old := tmp_path / "old.campaign")
    assert backup.about.upgrade
    assert everything(old) == before


def test_an_upgrade_drops_undo_steps_that_would_be_misread(sample, tmp_path, monkeypatch):
    with closing(sqlite3.connect(path := sample("1/ava"))) as file, file:
        note = {"id": 1, "name": "Plot", "body": "Under the field's earlier name"}
        changes = zlib.compress(json.dumps([["notes", None, note]]).encode())
        file.execute("UPDATE steps SET changes = ?", [changes])
    pretend_next_format(tmp_path / "migrations", monkeypatch.setattr)
    with open_campaign(path) as campaign:
        assert not campaign.undo()


@pytest.mark.parametrize("last", ["op.execute('DELETE FROM scenes')", "op.execute('nonsense')"])
def test_an_upgrade_that_fails_leaves_the_campaign_as_it_was(sample, tmp_path, monkeypatch, last):
    before = everything(path := sample("1/ava"))
    pretend_next_format(tmp_path / "migrations", monkeypatch.setattr, last)
    with pytest.raises(Refusal, match=r"ava\.campaign could not"):
        open_campaign(path)
    assert everything(path) == before


def test_there_is_no_upgrade_without_its_backup(sample, tmp_path, monkeypatch, home):
    before = (path := sample("1/ava")).read_bytes()
    pretend_next_format(tmp_path / "migrations", monkeypatch.setattr)
    home.write_text("in the way")
    with pytest.raises(Refusal, match="No backup could be made"):
        open_campaign(path)
    assert path.read_bytes() == before


def test_a_newer_releases_campaign_is_refused_untouched(sample):
    with closing(sqlite3.connect(path := sample("1/ava"))) as file, file:
        file.execute("UPDATE alembic_version SET version_num = ?", [int(schema.REVISION) + 1])
    before = path.read_bytes(), path.stat().st_mtime_ns
    with pytest.raises(Refusal, match="saved by a newer Lantern Table"):
        open_campaign(path)
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before


def test_a_melee_of_format_1_keeps_its_holds_its_timers_and_who_has_acted(sample):
    """It was saved after one exchange, in which a Grabber gripped and a grapple was fumbled."""
    with open_campaign(sample("1/audnd-melee")) as campaign:
        ids = {each.name: each.id for each in campaign.find(Character)}
        scene = campaign.current_scene()

        def causes():
            return {
                (name, held.name): held.by
                for name in ("Fireman", "Marksman")
                for held in campaign.sheet(ids[name]).applied
            }

        held = {
            ("Fireman", "grappled"): (ids["Grabber 1"],),
            ("Fireman", "grasped"): (ids["Grabber 1"],),
            ("Marksman", "open"): (ids["Zombie 1"],),
        }
        assert causes() == held
        assert campaign.fight(scene.id).turns.acts(ids["Scientist"])
        assert plan_exchange(campaign, scene.id) == []
        assert running_timers(campaign) == ["Zombie 2, will rise: 8 min 20 s left"]
        assert (campaign.undo() and causes(), campaign.redo() and causes()) == ({}, held)

        entry = next(e for e in campaign.newest(LogEntry, 9) if e.replay and e.replay.deed)
        corrections.correct_entry(campaign, entry.id, Cup(known=entry.replay.answers))
        assert causes() == held
        turns.next_turn(campaign, scene.id, Cup())
        assert len(plan_exchange(campaign, scene.id)) == 4
