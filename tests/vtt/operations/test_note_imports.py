"""Importing Markdown files and vaults, for the first time and again."""

import shutil
from unicodedata import normalize

import pytest

from rules.errors import Cancelled, Refusal
from tests.helpers import contents, picture
from tests.platforms import needs_links
from tests.vtt.vaults import LOOT, import_folder, read_folder, store, write_files
from vtt.campaign.links import Links, linkable
from vtt.importers import notes as reader
from vtt.importers.notes import is_vault, read_notes
from vtt.media.pictures import unwatched
from vtt.operations import characters, notes
from vtt.operations.note_imports import storing_notes
from vtt.operations.roll_tables import save_table
from vtt.queries.notes import note_called, pictures_in
from vtt.records.notes import Handout, Note, RollTable
from vtt.secrecy.notes import for_players
from vtt.text.found_tables import dice_and_rows
from vtt.text.note_markup import parts_of_piece

RED = picture(color=(255, 0, 0))
BLUE = picture(color=(0, 0, 255))
VAULT = {
    "Start.md": "Go to [[Inn]]. ![[map.png|300]]",
    "North/Inn.md": f"# Cellar\n\n{LOOT}",
    "North/Empty.md": "",
    "art/map.png": RED,
}


@pytest.fixture
def vault(tmp_path):
    return tmp_path / "Vault"


def texts(campaign):
    return {f"{each.folder}/{each.name}": each.text for each in campaign.find(Note)}


def shown_in(campaign, title):
    """The records that a note's pictures and table links lead to."""
    note = note_called(campaign, title)
    links = Links(linkable(campaign))
    parts = (part for part in parts_of_piece(note.text) if part.kind == "picture")
    return [target.record for part in parts if (target := links.follow(part, note))]


def test_a_vault_comes_in_by_folder_as_one_step(campaign, vault):
    before = contents(campaign)
    assert import_folder(campaign, vault, VAULT) == "3 notes, 1 table and 1 picture added"
    assert texts(campaign).keys() == {"Vault/Start", "Vault/North/Inn", "Vault/North/Empty"}
    assert texts(campaign)["Vault/Start"] == VAULT["Start.md"]
    (table,) = shown_in(campaign, "Inn")
    assert dice_and_rows(table.text) == ("d4", 4)
    campaign.undo()
    assert contents(campaign) == before


def test_a_vault_is_known_by_obsidian_s_folder(vault):
    assert not is_vault(write_files(vault, VAULT))
    assert is_vault(write_files(vault, {".obsidian/app.json": "{}"}))


def test_a_text_file_is_a_table_if_it_reads_as_one(campaign, vault):
    files = {"Finds.txt": "1 Rope\n2 Salt\n3 Oil\n4 Tar\n", "Letter.txt": "Dear Ann,\nCome soon.\n"}
    import_folder(campaign, vault, files)
    assert [each.name for each in campaign.find(RollTable)] == ["Finds"]
    assert [each.name for each in campaign.find(Note)] == ["Letter"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_note_is_read_as_it_was_saved(campaign, vault, encoding):
    text = "# Le château\nSøren’s café is près de la forêt, où il a été élevé.\n"
    import_folder(campaign, vault, {"A.md": text.replace("\n", "\r\n").encode(encoding)})
    assert texts(campaign) == {"/A": text}


@pytest.mark.parametrize(
    "written",
    [
        "![[Old café.png]]",
        "![[old CAFÉ.png|300]]",
        "![[art/Old café.png#right|120x80]]",
        "![](../art/Old%20caf%C3%A9.png)",
        '![A café](</art/Old café.png> "title")',
        "![x][it]\n\n[it]: <Old café.png>",
        "[![](art/Old%20café.png)](Other.md)",
        "| a |\n|---|\n| ![[Old café.png\\|50]] |",
    ],
)
def test_a_picture_becomes_a_handout_however_it_is_named(campaign, vault, written):
    name = normalize("NFD", "art/Old café.png")
    bundle = read_folder(write_files(vault, {"Town/A.md": written, name: RED, "other.png": BLUE}))
    store(campaign, bundle)
    (handout,) = campaign.find(Handout)
    text = note_called(campaign, "A").text
    for version in (text, for_players(campaign, text)):
        assert list(pictures_in(campaign, version).values()) == [handout.picture]
    assert (bundle.used, bundle.remarks) == ({(vault / name).resolve()}, [])


def test_pictures_and_tables_of_one_name_stay_with_their_own_notes(campaign, vault):
    characters.add_character(campaign, "monster", "Loot")
    files = {
        "A/One.md": f"![[map.png]]\n\n## Loot\n{LOOT}",
        "A/map.png": RED,
        "B/Two.md": f"![[map.png]]\n\n## Loot\n{LOOT.replace('Rope', 'Gold')}",
        "B/map.png": BLUE,
    }
    import_folder(campaign, vault, files)
    first_map, first_table = shown_in(campaign, "One")
    second_map, second_table = shown_in(campaign, "Two")
    assert first_map.picture != second_map.picture
    assert "Rope" in first_table.text and "Gold" in second_table.text


def test_dice_roller_s_code_rolls_the_table_that_it_names(campaign, vault):
    files = {"A.md": "Search: `dice: [[Hoards#^loot]]`", "Hoards.md": f"{LOOT}^loot\n"}
    import_folder(campaign, vault, files)
    assert shown_in(campaign, "A") == list(campaign.find(RollTable)) != []


@pytest.mark.parametrize("lead", ["> ", ""])
def test_a_table_s_link_opens_no_secret(campaign, vault, lead):
    rows = "".join(f"{lead}{line}\n" for line in LOOT.splitlines())
    text = f"Dust.\n\n> [!secret]\n{rows}{lead}spy\n\n%%\n{LOOT}%%"
    import_folder(campaign, vault, {"A.md": text})
    told = for_players(campaign, note_called(campaign, "A").text)
    assert told.split() == for_players(campaign, text).split()


@needs_links
def test_no_note_leads_out_of_its_folder(campaign, vault, tmp_path):
    write_files(tmp_path, {"out.png": RED, "out.md": "private"})
    text = f"![](../out.png) ![[{tmp_path / 'out.png'}]] ![[link.png]] ![[up/out.png]]"
    write_files(vault, {"A.md": text})
    (vault / "link.png").symlink_to(tmp_path / "out.png")
    (vault / "up").symlink_to(tmp_path)
    (vault / "B.md").symlink_to(tmp_path / "out.md")
    bundle = read_notes(vault, [vault / "A.md", vault / "B.md"], unwatched)
    assert ([each.name for each in bundle.files], bundle.pictures) == (["A"], [])
    assert "outside its folder" in bundle.remarks[0] and "4 pictures" in bundle.remarks[1]


def test_a_lone_note_s_pictures_are_sought_only_close_by(vault):
    text = "![[near.png]] ![[far.png]] ![](a/b/c/named.png)"
    pictures = {"a/near.png": RED, "a/b/c/far.png": RED, "a/b/c/named.png": BLUE}
    bundle = read_folder(write_files(vault, {"A.md": text, **pictures}))
    assert [each.name for each in bundle.pictures] == ["near.png", "named.png"]


def test_a_bad_file_is_named_and_the_rest_come_in(campaign, vault):
    bad = {"Long.md": "word " * 50_000, "Photo.md": RED, "cut.png": RED[:40]}
    bundle = read_folder(write_files(vault, {"A.md": "![[cut.png]]", **bad}))
    assert store(campaign, bundle) == "1 note added"
    assert [remark.partition(" was left out")[0] for remark in bundle.remarks] == [
        "Long.md",
        "Photo.md",
        "the picture cut.png",
    ]


@pytest.mark.parametrize("limit", ["MOST_FILES", "MOST_TEXT_BYTES"])
def test_too_much_is_refused_before_anything_is_read(vault, monkeypatch, limit):
    monkeypatch.setattr(reader, limit, 2)
    files = list(write_files(vault, VAULT).rglob("*.md"))
    with pytest.raises(Refusal, match="at most"):
        read_notes(vault, files, lambda share: pytest.fail("it began to read"))


def test_a_cancelled_import_leaves_nothing(campaign, vault):
    before = contents(campaign)
    bundle = read_folder(write_files(vault, VAULT))
    with pytest.raises(Cancelled):
        read_notes(vault, list(vault.rglob("*.md")), lambda share: share < 0.5)
    storing = storing_notes(campaign, bundle)
    assert [next(storing), next(storing)] == [0, 0.5]
    storing.close()
    assert contents(campaign) == before


def test_an_edit_during_an_import_is_a_step_of_its_own(campaign, vault):
    storing = storing_notes(campaign, read_folder(write_files(vault, VAULT)))
    next(storing)
    notes.add_note(campaign, "Meanwhile")
    list(storing)
    campaign.undo()
    assert texts(campaign) == {"/Meanwhile": ""}


def test_the_same_vault_again_changes_nothing_even_from_elsewhere(campaign, vault, tmp_path):
    import_folder(campaign, vault, VAULT)
    before = contents(campaign)
    assert import_folder(campaign, vault) == "4 here already"
    import_folder(campaign, shutil.copytree(vault, tmp_path / "Stick" / "Vault"))
    import_folder(campaign, shutil.copytree(vault, tmp_path / "Vault (copy)"))
    store(campaign, read_notes(vault / "North", [vault / "North" / "Inn.md"], unwatched))
    assert contents(campaign) == before


def test_what_changed_on_disk_is_updated_and_what_the_gm_wrote_is_kept(campaign, vault):
    import_folder(campaign, vault, {"Disk.md": "a", "Here.md": "b", "Both.md": "c"})
    for title in ("Here", "Both"):
        notes.write_note(campaign, note_called(campaign, title).id, "mine")
    for _ in range(2):
        said = import_folder(campaign, vault, {"Disk.md": "a2", "Both.md": "c2", "New.md": "d"})
        assert "Both changed both here and on disk" in said and "Here" not in said
        assert {each.name: each.text for each in campaign.find(Note)} == {
            "Disk": "a2",
            "Here": "mine",
            "Both": "mine",
            "New": "d",
        }


def test_a_table_is_updated_unless_the_gm_has_changed_it(campaign, vault):
    import_folder(campaign, vault, VAULT)
    import_folder(campaign, vault, {"North/Inn.md": VAULT["North/Inn.md"].replace("Tar", "Wax")})
    (table,) = campaign.find(RollTable)
    assert "Wax" in table.text
    mine = save_table(campaign, RollTable(table.id, "Mine", "1 Gold\n2 Lead"))
    import_folder(campaign, vault, VAULT)
    assert shown_in(campaign, "Inn") == list(campaign.find(RollTable)) == [mine]


def test_an_import_that_was_undone_can_be_made_again(campaign, vault):
    for text in ("first", "second"):
        import_folder(campaign, vault, {"A.md": text})
        campaign.undo()
        import_folder(campaign, vault)
        assert texts(campaign) == {"/A": text}


def test_a_note_renamed_here_keeps_its_name_and_new_links_find_it(campaign, vault):
    import_folder(campaign, vault, {"Inn.md": "Ale", "A.md": "[[Inn]]"})
    notes.rename_note(campaign, note_called(campaign, "Inn").id, "Tavern")
    said = import_folder(campaign, vault, {"A.md": "[[Inn]] again", "B.md": "[[Inn#Bar]]"})
    assert texts(campaign) == {
        "Vault/Tavern": "Ale",
        "Vault/A": "[[Tavern]] again",
        "Vault/B": "[[Tavern#Bar]]",
    }
    assert "changed both" not in said


def test_a_note_moved_within_its_vault_moves_here(campaign, vault):
    import_folder(campaign, vault, {"Inn.md": "Ale", "Old/A.md": "Dust"})
    (vault / "Old").rename(vault / "New")
    import_folder(campaign, vault)
    assert texts(campaign) == {"Vault/Inn": "Ale", "Vault/New/A": "Dust"}


def test_another_folder_of_the_same_name_overwrites_nothing(campaign, tmp_path):
    for adventure in ("Crypt", "Marsh"):
        files = {"Start.md": f"{adventure} begins", "End.md": f"{adventure} ends"}
        import_folder(campaign, tmp_path / adventure / "Notes", files)
    assert len({each.text for each in campaign.find(Note)}) == 4


@pytest.mark.parametrize(
    "button", ["`dice: [[Finds^loot]]`", "`dice: [[Finds#^loot]]`]]`", "`dice: [[#^loot]]` "]
)
def test_dice_roller_s_button_is_a_table_s_one_link_and_not_its_name(campaign, vault, button):
    import_folder(campaign, vault, {"Finds.md": f"# In the well\n{button}\n\n{LOOT}^loot\n"})
    assert [each.name for each in campaign.find(RollTable)] == ["In the well"]
    above_the_table = note_called(campaign, "Finds").text.partition("|")[0]
    assert above_the_table.strip() == "# In the well\n![[In the well]]"


def test_a_table_of_challenge_ratings_is_not_rolled_on(campaign, vault):
    rows = ["CR|Damage", "-|-", "1/4 or lower|1d4 acid", "1/2|1d6 acid", "1 or higher|2d8 acid"]
    import_folder(campaign, vault, {"Sapling.md": "\n".join(f"|{row}|" for row in rows)})
    assert not campaign.find(RollTable)


def test_tables_that_share_one_button_each_get_a_link(campaign, vault):
    rows = "|Day|Night|Who|\n|-|-|-|\n|1-4|1-2|Elves|\n|5-6|3-6|Bats|\n^met\n"
    import_folder(campaign, vault, {"Road.md": f"`dice: [[Road^met]]`\n\n{rows}"})
    tables = campaign.find(RollTable)
    assert len(tables) == 2
    assert {each.id for each in shown_in(campaign, "Road")} == {each.id for each in tables}


def test_the_players_get_a_linked_picture_without_its_address(campaign, vault):
    import_folder(campaign, vault, {"A.md": "[![](face.png)](Traitor.md)", "face.png": RED})
    assert for_players(campaign, note_called(campaign, "A").text) == "![[face.png]]"


def test_the_report_counts_the_faults_of_a_table_that_it_does_not_name(vault):
    rows = "".join(f"|{number}|Find|\n" for number in range(1, 31))
    bundle = read_folder(write_files(vault, {"Finds.md": f"|d20|What|\n|-|-|\n{rows}"}))
    assert bundle.remarks[-1] == "the table Finds: it has 8 more faults, which its editor lists"
