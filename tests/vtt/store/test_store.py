import shutil
import sqlite3
from contextlib import closing, suppress
from random import Random

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from rules.errors import Refusal
from tests.helpers import at, contents, dice, put, reveal
from tests.platforms import WINDOWS
from tests.rules.sheets.test_sheet import SMALL
from tests.vtt.random_work import random_operation
from vtt.campaign.integrity import problems_of
from vtt.media.portraits import Portrait
from vtt.operations import (
    characters,
    fights,
    moves,
    scenes,
    sheets,
    tokens,
)
from vtt.operations.portraits import set_portrait
from vtt.records.base import files_of
from vtt.records.characters import Character, Token
from vtt.records.log import LogEntry
from vtt.records.scenes import Scene
from vtt.session.demo import create_demo
from vtt.session.opening import create_campaign, open_campaign
from vtt.store import history, schema


def test_the_migration_builds_the_tables_that_the_code_expects(campaign_path):
    engine = sa.create_engine(f"sqlite:///{campaign_path}", poolclass=sa.NullPool)
    with engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.REVISION
        pragmas = [
            connection.exec_driver_sql(f"PRAGMA {name}").scalar()
            for name in ("journal_mode", "auto_vacuum")
        ]
    assert pragmas == ["delete", 2]


@pytest.mark.parametrize("seed", range(4))
def test_random_work_undo_redo_and_reopening_agree_with_a_list_of_snapshots(tmp_path, seed):
    rng, campaign = Random(seed), create_demo(tmp_path / "demo.campaign")
    states, place = [contents(campaign)], 0

    def record(notice):
        nonlocal place
        place += 1
        states[place:] = [contents(campaign)]

    for _ in range(200):
        move = rng.random()
        if move < 0.2:
            place -= campaign.undo() is not None
        elif move < 0.3:
            place += campaign.redo() is not None
        elif move < 0.35:
            log = campaign.find(LogEntry)
            campaign.close()
            campaign = open_campaign(campaign.path)
            assert campaign.find(LogEntry) == log
        else:
            campaign.listeners.append(record)
            with suppress(Refusal):
                random_operation(campaign, rng)
            campaign.listeners.remove(record)
        assert contents(campaign) == states[place]
    campaign.files.sweep()
    assert list(problems_of(campaign)) == []
    used = set()
    while campaign.undo():
        place -= 1
        used.update(key for kind in states[place].values() for r in kind for key in files_of(r))
    assert all(map(campaign.files.read, used))
    assert (place, contents(campaign)) == (0, states[0])
    campaign.close()


def test_undo_brings_back_a_deleted_enemy_with_its_values_and_turn_and_the_fog(campaign, scene):
    hero, foe = (
        put(campaign, scene, "Mara", at(0, 0)),
        put(campaign, scene, "Ghoul", at(5, 5), "monster"),
    )
    fights.join_fight(campaign, scene.id, {foe.character_id: 9, hero.character_id: 3}, dice())
    sheets.type_value(campaign, foe.character_id, "hp", "3")
    sheets.add_condition(campaign, [foe.character_id], "poisoned", 4)
    before = contents(campaign)
    moves.move_tokens(campaign, {hero.id: at(9, 9)})
    reveal(campaign, scene, (800, 800), (1200, 1200))
    tokens.delete_tokens(campaign, [foe.id], dice())
    assert campaign.maybe(Character, foe.character_id) is None
    assert [campaign.undo().label for _ in range(3)] == [
        "Delete Ghoul 1",
        "Reveal map",
        "Move Mara",
    ]
    assert contents(campaign) == before


def test_a_failed_operation_changes_nothing_and_tells_nobody(campaign, scene):
    token, notices = put(campaign, scene, "Mara", at(0, 0)), []
    before, saved = contents(campaign), campaign.path.read_bytes()
    campaign.listeners.append(notices.append)
    with pytest.raises(ZeroDivisionError), campaign.step("Half done"):
        moves.move_tokens(campaign, {token.id: at(3, 3)})
        _ = 1 / 0
    with pytest.raises(Refusal, match="FOREIGN KEY"), campaign.step("Orphan") as edit:
        edit.delete(scene)
    assert (contents(campaign), campaign.path.read_bytes(), notices) == (before, saved, [])
    moves.move_tokens(campaign, {token.id: at(3, 3)})
    assert len(notices) == 1


def test_a_step_that_changes_nothing_is_no_undo_step(campaign, scene):
    token = put(campaign, scene, "Mara", at(0, 0))
    moves.move_tokens(campaign, {token.id: at(0, 0)})
    assert campaign.history.next(undone=False).label == "Place Mara"


def test_an_id_is_never_used_again(campaign):
    first = characters.add_character(campaign, "hero")
    campaign.undo()
    assert characters.add_character(campaign, "hero").id > first.id


def test_only_the_last_steps_are_kept(campaign, monkeypatch):
    monkeypatch.setattr(history, "KEPT_STEPS", 3)
    for _ in range(5):
        characters.add_character(campaign, "hero")
    assert [campaign.undo() is not None for _ in range(4)] == [True, True, True, False]
    assert len(campaign.find(Character)) == 2


def test_a_copy_of_the_open_file_has_every_change(campaign, scene, tmp_path):
    put(campaign, scene, '<b>&"; DROP TABLE tokens', at(0, 0))
    name = "copy #%.campaign" if WINDOWS else "copy ?#%.campaign"
    with open_campaign(shutil.copy(campaign.path, tmp_path / name)) as copy:
        assert contents(copy) == contents(campaign)


def test_a_picture_goes_once_nothing_refers_to_it(campaign_path):
    big = Random(0).randbytes(2_500_000)
    with open_campaign(campaign_path) as campaign:
        hero = characters.add_character(campaign, "hero")
        set_portrait(campaign, hero.id, Portrait(big))
        campaign.undo()
    with open_campaign(campaign_path) as campaign:
        campaign.redo()
        assert campaign.files.read(campaign.get(Character, hero.id).picture) == big
        campaign.undo()
        characters.rename_character(campaign, hero.id, "No way back")
    assert campaign_path.stat().st_size < len(big) / 4


def test_another_program_s_change_is_not_written_over(campaign, scene):
    token = put(campaign, scene, "Mara", at(0, 0))
    with open_campaign(campaign.path) as other:
        tokens.set_hidden(other, [token.id], True)
        added = scenes.add_blank_scene(other)
    moves.move_tokens(campaign, {token.id: at(2, 2)})
    assert campaign.get(Token, token.id).hidden
    assert added in campaign.find(Scene)


def test_a_campaign_with_circular_formulas_carries_its_game_saves_and_opens(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "system.toml").write_text(SMALL, encoding="utf-8-sig")
    with create_campaign(tmp_path / "own.campaign", str(tmp_path / "game")) as campaign:
        hero = characters.add_character(campaign, "hero")
        sheets.type_value(campaign, hero.id, "weight", "5/3")
    shutil.rmtree(tmp_path / "game")
    with open_campaign(tmp_path / "own.campaign") as campaign:
        assert (
            campaign.sheet(hero.id).value("e"),
            campaign.sheet(hero.id).value("weight") * 3,
        ) == (4, 5)


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def foreign(path):
    path.unlink()
    run_sql(path, "CREATE TABLE other (x)")


def scribble(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xa5" * (len(data) - 8192))


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda path: path.write_bytes(b""), "not a Lantern Table campaign"),
        (lambda path: path.write_text("my notes " * 50), "not a Lantern Table campaign"),
        (foreign, "not a Lantern Table campaign"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (scribble, "damaged"),
        (lambda path: run_sql(path, "UPDATE settings SET house_rules = '{oops'"), "damaged"),
        (lambda path: run_sql(path, "UPDATE alembic_version SET version_num = '99'"), "newer"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_untouched(campaign_path, spoil, says):
    spoil(campaign_path)
    before = campaign_path.read_bytes()
    with pytest.raises(Refusal, match=says):
        open_campaign(campaign_path)
    with pytest.raises(Refusal, match="already exists"):
        create_campaign(campaign_path, "ava")
    assert campaign_path.read_bytes() == before
    assert list(campaign_path.parent.iterdir()) == [campaign_path]
