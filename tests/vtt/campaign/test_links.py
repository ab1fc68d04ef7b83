"""Where a note's links lead, and how they follow a renaming."""

import pytest

from vtt.campaign.links import Links, linkable
from vtt.operations import characters, notes
from vtt.operations.roll_tables import save_table
from vtt.queries.notes import note_called
from vtt.records.notes import Note, RollTable
from vtt.text.note_markup import parts_of_piece


@pytest.fixture(autouse=True)
def vault(campaign):
    for folder in ("V/North", "V/South", "V"):
        notes.add_note(campaign, "Inn", "", folder)
    notes.add_note(campaign, "Old mill", '---\naliases: [Mill, "Wheel, the"]\n---\n', "V/North")
    notes.add_note(campaign, "Keep", "---\naliases:\n  - Fort\n  - Inn\n---\n", "V/South")
    notes.add_note(campaign, "Room #3 and/or 4")


def destinations(campaign, note_id):
    note = campaign.get(Note, note_id)
    links = Links(linkable(campaign))
    return [links.follow(part, note) for part in parts_of_piece(note.text) if part.kind == "link"]


@pytest.mark.parametrize(
    ("link", "title", "heading"),
    [
        ("[[inn]]", "South/Inn", ""),
        ("[[North/Inn#The bar|there]]", "North/Inn", "The bar"),
        ("[[North/Inn.md\\|there]]", "North/Inn", ""),
        ("[[V/Inn]]", "V/Inn", ""),
        ("[there](../Inn.md)", "V/Inn", ""),
        ("[there](/Inn.md)", "V/Inn", ""),
        ("[there](../North/Inn.md#The%20bar)", "North/Inn", "The bar"),
        ("[there](Old%20mill.md)", "Old mill", ""),
        ("[there][1]\n\n[1]: <Old mill.md>", "Old mill", ""),
        ("[[Nowhere/Old mill]]", "Old mill", ""),
        ("[[Wheel, the]]", "Old mill", ""),
        ("[[fort#Gate]]", "Keep", "Gate"),
        ("[[#Top]]", "Here", "Top"),
        ("[[Room #3 and/or 4#Exits]]", "Room #3 and/or 4", "Exits"),
    ],
)
def test_a_link_leads_to_its_note_and_still_does_after_a_renaming(campaign, link, title, heading):
    source = notes.add_note(campaign, "Here", link, "V/South")
    meant = note_called(campaign, title)
    for name in (meant.name, "Quite (new)", "Inn" if meant.name == "Inn" else "Keep 2"):
        notes.rename_note(campaign, meant.id, name)
        target = destinations(campaign, source.id)[0]
        assert (target.record.id, target.heading) == (meant.id, heading)


def test_a_renaming_leaves_the_links_to_a_namesake_alone(campaign):
    source = notes.add_note(campaign, "A", "[[Inn]] %%[[North/Inn|x]]%% [[Mill]]", "V/South")
    notes.rename_note(campaign, note_called(campaign, "North/Inn").id, "Keep")
    assert campaign.get(Note, source.id).text == "[[Inn]] %%[[V/North/Keep|x]]%% [[Mill]]"


def test_a_moved_note_s_links_lead_where_they_did(campaign):
    source = notes.add_note(campaign, "A", "[[Inn]] [[Keep]]", "V/South")
    before = destinations(campaign, source.id)
    notes.move_note(campaign, source.id, " V / North/")
    assert campaign.get(Note, source.id).folder == "V/North"
    assert destinations(campaign, source.id) == before


def test_a_table_follows_its_monster_past_a_note_of_that_name(campaign):
    monster = characters.add_character(campaign, "monster", "Keep")
    table = save_table(campaign, RollTable(0, "Foes", "2 [[Keep]]"))
    characters.rename_character(campaign, monster.id, "Golem")
    assert campaign.get(RollTable, table.id).text == "2 [[Golem]]"


def test_a_web_address_leads_nowhere(campaign):
    source = notes.add_note(campaign, "A", "[a](https://example.org/Keep.md)")
    assert destinations(campaign, source.id) == [None]
