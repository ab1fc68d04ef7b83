"""vtt import on folders, wildcards, and files that are not what their ending says."""

import io
import zipfile

import pytest

from tests.helpers import picture, save, universal
from tests.vtt.scrawls import two_rooms
from vtt.importers import sources


def zipped(*names):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in names:
            archive.writestr(name, "x")
    return data.getvalue()


def write(folder, files):
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def names(records, key="name"):
    return [each[key] for each in records]


def test_a_folder_s_litter_is_passed_over(vtt, campaign_path, tmp_path):
    litter = ["Thumbs.db", "desktop.ini", "~$party.xlsx", ".git/HEAD", ".DS_Store", "._cave.png"]
    litter += ["__MACOSX/cave.png", "notes.md~", ".trash/Old.md"]
    files = {"cave.png": picture(), "Inn.md": "Warm.", **dict.fromkeys(litter, b"\xd0\xcf\x11\xe0")}
    came = vtt("import --json", campaign_path, write(tmp_path / "Prep", files))
    assert names(came["scenes"]) == ["cave"]
    assert names(came["notes"], "title") == ["Inn"]
    assert "was not imported" not in vtt.err


def test_a_folder_of_nothing_but_litter_says_so(vtt, campaign_path, tmp_path):
    vtt("import", campaign_path, write(tmp_path / "Empty", {"Thumbs.db": "x"}), status=1)
    assert "Empty was not imported: there is nothing in it" in vtt.err


def test_a_wildcard_is_expanded_unless_a_file_has_that_name(vtt, campaign_path, tmp_path):
    files = {"a.png": picture(), "b.png": picture(300, 200), "[ab].png": picture(100, 200)}
    folder = write(tmp_path / "maps", files)
    assert names(vtt("import --json", campaign_path, folder / "?.png")["scenes"]) == ["a", "b"]
    assert names(vtt("import --json", campaign_path, folder / "[ab].png")["scenes"]) == ["[ab]"]
    vtt("import", campaign_path, folder / "*.jpg", status=1)
    assert "*.jpg was not imported" in vtt.err


def test_a_picture_that_a_note_shows_is_no_scene(vtt, campaign_path, tmp_path):
    files = {"Inn.md": "![[host.png]]", "host.png": picture(), "cave.png": picture(300, 200)}
    came = vtt("import --json", campaign_path, write(tmp_path / "Prep", files))
    assert names(came["scenes"]) == ["cave"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Name\tAttack\r\nZed\t4\r\n".encode("utf-16"), "characters"),
        ("Our party\n\nName;Attack\nZed;4\n", "characters"),
        ('[{"name": "Zed", "hp": 4}]', "characters"),
        ("d4\tName\n1\tAnn\n2\tBo\n3\tCy\n4\tDi\n", "tables"),
        ("[Read aloud] The name, and nothing else, is on the door.", "notes"),
        ("Name\n\nShe has none.", "notes"),
    ],
)
def test_a_text_file_is_what_it_holds(vtt, campaign_path, tmp_path, text, kind):
    came = vtt("import --json", campaign_path, write(tmp_path, {"it.txt": text}) / "it.txt")
    assert [key for key, found in came.items() if found] == [kind]


def test_a_map_saved_as_text_is_a_map(vtt, campaign_path, tmp_path):
    came = vtt("import --json", campaign_path, save(tmp_path / "crypt.txt", universal()))
    assert names(came["scenes"]) == ["crypt"]


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("war.cmpgn", zipped("content.xml", "properties.xml"), "MapTool file. Export each map"),
        ("plot.docx", zipped("word/document.xml"), "Word document. Save it as PDF"),
        ("party.ods", zipped("META-INF/manifest.xml"), "OpenDocument file. Save it as XLSX"),
        ("maps.zip", zipped("cave.png"), "zip archive. Unpack it"),
        ("maps.png", b"Rar!\x1a\x07", "RAR archive. Unpack it"),
        ("inn.dungeondraft_map", b'{"header": {}}', "Export it from there as Universal VTT"),
        ("party.xls", b"\xd0\xcf\x11\xe0", "old Excel file. Save it as XLSX"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(vtt, campaign_path, tmp_path, name, data, words):
    vtt("import", campaign_path, write(tmp_path, {name: data}) / name, status=1)
    assert f"{name} was not imported" in vtt.err
    assert words in vtt.err


def test_too_many_files_are_refused_before_any_is_read(vtt, campaign_path, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_MOST_FILES", 2)
    folder = write(tmp_path / "maps", dict.fromkeys(("a.png", "b.png", "c.png"), picture()))
    vtt("import", campaign_path, folder, status=1)
    assert "At most 2 files" in vtt.err
    assert vtt("info --json", campaign_path)["scenes"] == []


def test_a_role_is_given_to_rows_that_have_none(vtt, campaign_path, tmp_path):
    folder = write(tmp_path, {"cast.csv": "Name,Role,Attack\nZed,hero,4\nRat,,1\n"})
    came = vtt("import --json --role monster", campaign_path, folder / "cast.csv")
    assert names(came["characters"], "role") == ["hero", "monster"]


def test_a_note_is_exported_as_the_players_may_read_it(vtt, campaign_path, tmp_path):
    text = "---\nowner: smugglers\n---\nWarm. <!-- the cook spies -->%%and steals%%\n"
    vtt("import", campaign_path, write(tmp_path, {"Inn.md": text}) / "Inn.md")
    vtt("export --note Inn", campaign_path, tmp_path / "out.md")
    assert (tmp_path / "out.md").read_text(encoding="utf-8").strip() == "Warm."


def test_a_scrawl_s_secret_door_is_exported_only_if_asked(vtt, campaign_path, tmp_path):
    (path := tmp_path / "Crypt.ds").write_bytes(two_rooms().door(4, 1, "Secret door").data())
    vtt("import", campaign_path, path)
    out = tmp_path / "out.dd2vtt"
    vtt("export --scene Crypt", campaign_path, out)
    assert '"secret_door"' not in out.read_text()
    vtt("export --scene Crypt --secrets", campaign_path, out)
    assert '"secret_door"' in out.read_text()


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("bad.csv", "Name,HP\nZed,many\n", "row 2 (Zed): "),
        ("bare.csv", "Imp,4,12\nOrc,9,13\n", "no column is headed Name"),
        ("chat.json", '```json\n[{"name": "Zed", "hp": 4}]\n```', "it has a comment, a Markdown"),
        ("Inn.md", b"# The inn\nIt is warm" + bytes(300), "it is damaged"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(vtt, campaign_path, tmp_path, name, data, reason):
    vtt("import", campaign_path, write(tmp_path, {name: data}) / name, status=1)
    assert f"{name} was not imported: {reason}" in vtt.err


def test_notes_are_reported_under_one_name(vtt, campaign_path, tmp_path):
    write(tmp_path, {"Prep/A.md": "One.", "Prep/B.md": "Two.", "C.md": "Three."})
    said = vtt("import", campaign_path, tmp_path / "Prep", tmp_path / "C.md")
    assert said.splitlines() == ["Prep: 2 notes added", "C.md: 1 note added"]


def test_a_question_in_a_warning_gets_no_full_stop(vtt, campaign_path, tmp_path):
    write(tmp_path, {"party.csv": "Name,HP\nZed,4\nAnn, the Bold,5\n"})
    vtt("import", campaign_path, tmp_path / "party.csv")
    assert "Is there a stray comma in it?\n" in vtt.err


def test_a_known_column_that_cannot_be_read_is_named_among_many_unused(vtt, tmp_path):
    unused = [f"Lore {letter}" for letter in "abcdefghijklmnop"]
    rows = [["Name", "HP", *unused, "AC"], ["Imp", "4", *unused, "as leather"]]
    write(tmp_path, {"imps.csv": "\n".join(map(",".join, rows))})
    vtt("new --system d20", tmp_path / "c.campaign")
    vtt("import", tmp_path / "c.campaign", tmp_path / "imps.csv")
    assert "the column “AC” was left out: Armour needs a number" in vtt.err
