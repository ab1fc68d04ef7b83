"""What the players hold on their phones."""

import pytest

from rules.errors import Refusal
from tests.helpers import at, picture, put
from tests.platforms import takes_an_open_file_away
from vtt.operations import handouts, moves, notes
from vtt.operations.characters import add_character, delete_character
from vtt.operations.deliveries import deliver, deliver_line, pictures_of, take_back
from vtt.records.characters import Token
from vtt.records.deliveries import DeliveredPicture, Delivery
from vtt.session.opening import create_campaign, open_campaign
from vtt.store.backups import BackupFolder
from vtt.store.file_uses import used_files


@pytest.fixture
def mara(campaign, scene):
    return put(campaign, scene, "Mara", at(1, 1))


def test_a_delivery_is_passed_by_undo_and_keeps_what_there_is_to_redo(campaign, mara):
    moves.move_tokens(campaign, {mara.id: at(2, 1)})
    campaign.undo()
    click = deliver_line(campaign, mara.character_id, "You hear a click")
    campaign.redo()
    assert campaign.get(Token, mara.id).at == at(2, 1)
    campaign.undo()
    assert campaign.get(Token, mara.id).at == at(1, 1)
    assert campaign.find(Delivery) == (click,)


def test_a_note_keeps_its_pictures_until_it_is_taken_back(campaign, mara):
    seal = handouts.add_handout(campaign, "Seal", picture())
    letter = notes.add_note(campaign, "Letter", "![[Seal]]")
    sent = deliver(campaign, mara.character_id, letter, letter.text)
    handouts.delete_handout(campaign, seal.id)
    notes.delete_note(campaign, letter.id)
    assert pictures_of(campaign, sent) == {"Seal": seal.picture}
    assert seal.picture in used_files(campaign.database)
    take_back(campaign, [sent.id])
    assert campaign.find(DeliveredPicture) == campaign.find(Delivery) == ()
    assert seal.picture not in used_files(campaign.database)


def test_numbers_count_only_what_one_holder_got_and_a_repeat_moves_up(campaign, scene, mara):
    other = put(campaign, scene, "Tobin", at(2, 1)).character_id
    for hero_id, line in [(other, "A"), (mara.character_id, "B"), (other, "C"), (other, "A")]:
        deliver_line(campaign, hero_id, line)
    held = [(each.name, each.number) for each in campaign.find(Delivery)]
    assert held == [("B", 1), ("C", 2), ("A", 3)]


@pytest.mark.parametrize("line", ["  ", "%%all secret%%", "x" * 501])
def test_a_line_that_is_empty_or_too_long_is_refused(campaign, mara, line):
    with pytest.raises(Refusal):
        deliver_line(campaign, mara.character_id, line)
    assert campaign.find(Delivery) == ()


@takes_an_open_file_away
def test_a_delivery_outlives_its_hero_and_the_file_and_is_in_the_closing_backup(tmp_path):
    path = tmp_path / "night.campaign"
    with create_campaign(path, "ava") as campaign:
        hero = add_character(campaign, "hero", "Mara")
        seal = handouts.add_handout(campaign, "Seal", picture())
        recovery = campaign.keep()
        recovery.back_up(lambda share: True)
        sent = deliver(campaign, hero.id, seal)
        handouts.delete_handout(campaign, seal.id)
        delete_character(campaign, hero.id)
        path.unlink()
        recovery.look()
        assert campaign.database.path.exists()
        last = deliver_line(campaign, hero.id, "You hear a click")
        path = campaign.database.path
    newest = BackupFolder.of(path).backups()[-1]
    newest.restore(restored := tmp_path / "restored.campaign")
    for each in (path, restored):
        with open_campaign(each) as campaign:
            assert campaign.find(Delivery) == (sent, last)
            assert campaign.files.read_apart(sent.picture)
