"""Foundry's packs, adventures, modules and worlds."""

import json
from random import Random

import pytest

from rules.errors import Refusal
from tests.helpers import picture
from tests.platforms import needs_links
from tests.vtt.importers import leveldb
from tests.vtt.importers.test_foundry import made, wall
from vtt.importers.foundry_leveldb import checksum, read_leveldb
from vtt.importers.foundry_packs import drafts_of_pack, foundry_drafts, scene_files_of
from vtt.media.pictures import unwatched

MANIFEST = {"id": "inn", "title": "The Inn", "packs": []}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def lines(*documents):
    return "".join(json.dumps(each, ensure_ascii=False) + "\r\n" for each in documents).encode()


def of_file(path):
    return list(foundry_drafts(path, path.read_bytes(), unwatched))


def of_module(folder):
    return [each for pack in scene_files_of(folder) for each in drafts_of_pack(pack, unwatched)]


def told(found):
    return [str(each) if isinstance(each, Refusal) else each.name for each in found]


def test_later_lines_replace_and_delete_and_a_bad_one_is_named(tmp_path):
    data = lines(
        made(_id="a", name="Old"),
        made(_id="b", name="Gone"),
        {"$$indexCreated": {"fieldName": "name"}},
        made(_id="c", name="Bent", walls=[{"c": [1, 2]}]),
        made(_id="d", name="#[CF_tempEntity]"),
        made(_id="a", name="New", description="one\u2028line"),
        {"$$deleted": True, "_id": "b"},
    )
    cut, new, bent = told(of_file(write(tmp_path / "scenes.db", data + b'{"_id": "e", "na')))
    assert (cut, new) == ("line 8 is cut short or damaged", "New")
    assert bent.startswith("in the scene “Bent”, its data is not as")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("wrap", [list, lambda scenes: {"name": "Tale", "scenes": scenes}])
def test_a_list_or_an_adventure_gives_each_scene(tmp_path, wrap, encoding):
    text = json.dumps(wrap([made(name="Hall"), made(name="Pit")]), indent=1)
    assert told(of_file(write(tmp_path / "a.json", text.encode(encoding)))) == ["Hall", "Pit"]


@pytest.mark.parametrize(
    "data",
    [
        b'[{"name": "Orc", "grid": 1}]',
        b'{"width": 5, "grid": 5, "pixelsPerTile": 70}',
        b'{\n"width": 5,\n"grid": 5,',
        b"name,width,grid",
    ],
)
def test_other_files_are_left_to_other_readers(tmp_path, data):
    assert foundry_drafts(tmp_path / "a.json", data, unwatched) is None


def test_a_pack_of_too_many_scenes_or_of_none_is_refused(tmp_path):
    many = write(tmp_path / "a.db", lines(*[made()] * 1001))
    emptied = write(tmp_path / "b.db", lines(made(_id="a"), {"$$deleted": True, "_id": "a"}))
    assert told(of_file(many) + of_file(emptied)) == [
        "it has over 1,000 scenes",
        "it holds no scenes",
    ]


def test_a_modules_pictures_are_found_anywhere_and_told_apart_by_their_folders(tmp_path):
    sources = ["inn/day/map.png", "inn/night/map.png", "x/yard.png", "x/map.png", "day/loft.webm"]
    scenes = [made(img=f"modules/{each}") for each in [*sources, "x/rat.webm"]]
    write(tmp_path / "packs/maps.db", lines(*scenes))
    write(tmp_path / "packs/monsters.db", lines({"name": "Rat"}))
    files = ["a/day/map.png", "a/night/map.png", "b/c/Yard.png", "a/day/loft.png", "tokens/rat.png"]
    for width, name in enumerate(files, 10):
        write(tmp_path / name, picture(width, 10))
    assert scene_files_of(tmp_path) == [tmp_path / "packs/maps.db"]
    widths = [each.picture and each.picture.width for each in of_module(tmp_path)]
    assert widths == [10, 11, 12, None, 13, None]


@needs_links
def test_a_link_leads_no_reader_out_of_the_module(tmp_path):
    outside = write(tmp_path / "secret.png", picture(10, 10))
    write(tmp_path / "other.db", lines(made(name="Outside")))
    module = tmp_path / "module"
    write(module / "packs/scenes.db", lines(made(img="map.png")))
    write(module / "module.json", MANIFEST | {"packs": [{"path": "../other.db", "type": "Scene"}]})
    (module / "map.png").symlink_to(outside)
    assert [(each.name, each.picture) for each in of_module(module)] == [("Inn", None)]


def test_which_folders_are_modules(tmp_path):
    write(tmp_path / "data/stock.db", b"SQLite format 3\0")
    write(tmp_path / "module.json", {"name": "something else"})
    assert scene_files_of(tmp_path) is None
    write(tmp_path / "module.json", MANIFEST)
    assert scene_files_of(tmp_path) == []
    write(tmp_path / "src/scenes/inn.json", made(img="modules/inn/art/inn.png"))
    write(tmp_path / "art/inn.png", picture(10, 10))
    assert [each.picture.width for each in of_module(tmp_path)] == [10]
    write(tmp_path / "module.json", MANIFEST | {"packs": [{"path": "./x/y.db", "type": "Scene"}]})
    write(tmp_path / "x/y.db", lines(made(name="Packed", img="inn.png")))
    assert [(each.name, each.picture.width) for each in of_module(tmp_path)] == [("Packed", 10)]


def test_a_pack_by_itself_has_its_modules_pictures_only_if_a_manifest_says_where_that_is(tmp_path):
    pack = write(tmp_path / "src/packs/scenes.db", lines(made(img="modules/inn/art/inn.png")))
    write(tmp_path / "art/inn.png", picture(10, 10))
    (plain,) = of_file(pack)
    assert plain.picture is None and "whole folder" in plain.remarks[0]
    write(tmp_path / "module.json", MANIFEST)
    assert [each.picture.width for each in of_file(pack) + of_module(tmp_path)] == [10, 10]


def test_a_modules_source_needs_no_manifest(tmp_path):
    write(tmp_path / "packs/scenes/unique/inn.json", made(img="modules/inn/assets/scenes/inn.png"))
    write(tmp_path / "scenes/inn.png", picture(10, 10))
    assert [each.picture.width for each in of_module(tmp_path)] == [10]


def test_a_pack_that_only_repeats_another_is_passed_over_and_one_that_differs_is_not(tmp_path):
    hall = made(_id="a", name="Hall")
    write(tmp_path / "packs/a.db", lines(hall | {"sort": 5}))
    write(tmp_path / "packs/b.db", lines({"name": "Tale", "scenes": [hall, made(name="Pit")]}))
    assert told(of_module(tmp_path)) == ["Hall", "Pit"]
    write(tmp_path / "packs/a.db", lines(hall | {"walls": [wall(0, 1, 9, 1)]}))
    assert told(of_module(tmp_path)) == ["Hall", "Hall", "Pit"]


def test_notes_are_named_by_their_label_page_or_entry(tmp_path):
    pins = [
        {"text": "Well", "entryId": "e"},
        {"entryId": "e", "pageId": "p"},
        {"entryId": "e"},
        {"entryId": "packed"},
        {"entryId": "lost"},
    ]
    flags = {"inn": {"journals": [{"entryId": "packed", "journalName": "Stable"}]}}
    scene = made(notes=[{"x": 5, "y": -50} | each for each in pins], flags=flags)
    entry = {"_id": "e", "name": "Rooms", "pages": [{"_id": "p", "name": "Kitchen"}]}
    write(tmp_path / "world/data/scenes.db", lines(scene))
    write(tmp_path / "world/data/journal.db", lines(entry))
    adventure = write(tmp_path / "tale.json", {"scenes": [scene], "journal": [entry]})
    for (draft,) in (of_module(tmp_path / "world"), of_file(adventure)):
        names = [each.name for each in draft.notes]
        assert names == ["Well", "Kitchen", "Rooms", "Stable", "Inn, pin 5"]
        assert draft.notes[0].at == (5, 0)


@pytest.fixture
def pack(tmp_path):
    older = {
        "!folders!f": {"name": "Maps"},
        "!scenes!a": made(name="Old", walls=["w"]),
        "!scenes!b": made(name="Gone"),
        "!scenes.walls!a.w": wall(0, 1, 9, 1),
        "!scenes.walls!a.x": wall(0, 2, 9, 2),
        "!scenes.notes!a.n": {"x": 1, "y": 1, "entryId": "e", "pageId": "p"},
    }
    scene = made(name="Hall", img="hall.png", walls=["x"], notes=["n"], thumb="x" * 70_000)
    return leveldb.write_pack(
        tmp_path / "packs/scenes", older, {"!scenes!a": scene, "!scenes!b": None}
    )


def test_a_leveldb_pack_is_read_as_it_now_stands_and_not_its_old_db_file(tmp_path, pack):
    write(tmp_path / "packs/scenes.db", lines(made(name="Stale")))
    write(pack / "000002.ldb", leveldb.table({"!scenes!z": made(name="Discarded")}, 0))
    write(tmp_path / "maps/hall.png", picture(10, 10))
    journal = {"!journal!e": {"pages": ["p"]}, "!journal.pages!e.p": {"_id": "p", "name": "Oven"}}
    leveldb.write_pack(tmp_path / "packs/lore", journal)
    (hall,) = of_module(tmp_path)
    assert (hall.name, hall.picture.width, hall.notes[0].name) == ("Hall", 10, "Oven")
    assert [each.a for each in hall.walls] == [(0, 2)]
    (alone,) = of_module(pack)
    assert (alone.name, alone.picture) == ("Hall", None)


def test_a_leveldb_pack_without_its_manifest_is_read_and_one_without_a_table_is_not(tmp_path, pack):
    table = pack / "000005.ldb"
    assert "whole folder" in told(of_file(table))[0]
    table.rename(pack / "000003.ldb")
    assert told(of_module(tmp_path)) == [
        "its file 000005.ldb is missing. In Foundry, right-click each scene and choose Export Data"
    ]
    (pack / "MANIFEST-000004").unlink()
    assert told(of_module(tmp_path)) == ["Hall"]


def test_damage_to_a_leveldb_table_is_refused_and_never_misread(pack):
    whole = read_leveldb(pack, b"!")
    table = pack / "000005.ldb"
    sound = table.read_bytes()
    rng = Random(1)
    refused = 0
    for _ in range(60):
        data = bytearray(sound)
        data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        table.write_bytes(data)
        try:
            assert read_leveldb(pack, b"!") == whole
        except Refusal:
            refused += 1
    assert refused > 45


def test_snappys_copies_are_unpacked_and_a_huge_block_is_refused_unread(pack):
    def with_copies(data):
        """Its run of 75 letters as one, and three copies: one of each form."""
        before, after = data.split(b"a" * 75)
        copies = bytes([7 * 4 + 1, 1, 59 * 4 + 2, 12, 0, 2 * 4 + 3, 70, 0, 0, 0])
        plain = [leveldb.snappy(each)[1:] for each in (before + b"a", after)]
        return leveldb.varint(len(data)) + plain[0] + copies + plain[1]

    write(pack / "000005.ldb", leveldb.table({"!k": "a" * 75}, 1, with_copies))
    assert read_leveldb(pack, b"!k") == {b"!k": b'"' + b"a" * 75 + b'"'}
    write(pack / "000005.ldb", leveldb.table({"!k": 1}, 1, lambda _: leveldb.varint(10**10)))
    with pytest.raises(Refusal, match="over 200 MB"):
        read_leveldb(pack, b"!k")


def test_the_checksum_is_crc_32c():
    stored = checksum(b"123456789") - 0xA282EAD8 & 0xFFFFFFFF
    assert (stored >> 17 | stored << 15) & 0xFFFFFFFF == 0xE3069283
