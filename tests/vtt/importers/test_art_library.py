"""Finding pictures in folders, searching them, and matching them to characters."""

import os
from random import Random

import pytest

from rules.errors import Cancelled, Refusal
from tests.art import BLUE, shape
from vtt.importers import art_folders, art_index, art_thumbnails
from vtt.importers.art_folders import ArtFile, survey
from vtt.importers.art_index import ArtIndex
from vtt.importers.portrait_matching import is_portraits, match_portraits


def files(*paths):
    return [ArtFile(each, each.rpartition("/")[2], each.rpartition("/")[0]) for each in paths]


def test_a_survey_survives_loops_litter_and_missing_folders(tmp_path, monkeypatch):
    for name in ("Pack/Beds/cot.PNG", "Pack/._cot.png", "Pack/__MACOSX/a.png", "Pack/list.csv"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(b"")
    (tmp_path / "Elsewhere").mkdir()
    (tmp_path / "Elsewhere" / "oak.tree.webp").write_bytes(b"")
    pack = tmp_path / "Pack"
    if os.name == "posix":
        for link, to in (("Beds/up", pack), ("self.png", "self.png"), ("lost.png", "nowhere")):
            (pack / link).symlink_to(to)
        (pack / "Trees").symlink_to(tmp_path / "Elsewhere")
        os.mkfifo(pack / "pipe.png")
    found = survey([pack, tmp_path / "Gone", pack / "Beds", tmp_path / "Elsewhere"])
    assert [each.name for each in found.pictures] == ["cot", "oak.tree"]
    assert found.pictures[0].folders == "Pack/Beds"
    assert (found.missing, found.others) == ([tmp_path / "Gone"], ["list.csv"])
    assert not is_portraits(found) and is_portraits(survey([pack / "Beds" / "cot.PNG"]))
    with pytest.raises(Cancelled):
        survey([pack], lambda: True)
    monkeypatch.setattr(art_folders, "MOST_PICTURES", 1)
    assert survey([pack]).is_cut_short


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("table", ["Table 2", "table-10", "OakTable_2x1", "Stable", "stool"]),
        ("TABLES oak", ["OakTable_2x1"]),
        ("2x1", ["OakTable_2x1"]),
        ("shelves", ["Bookshelf"]),
        ("fauteuil dore", ["Fauteuil dore\u0301"]),
        ("tav sto", ["stool"]),
        ("кров", ["Кровать"]),
        ("dragon", []),
    ],
)
def test_a_search_finds_names_first_and_then_folders_and_parts_of_words(query, names):
    index = ArtIndex(
        files(
            *("Inn/table-10", "Inn/Table 2", "Inn/OakTable_2x1", "Tavern/Tables/stool"),
            *("Farm/Stable", "Inn/Bookshelf", "Inn/Fauteuil dore\u0301", "Inn/Кровать"),
        )
    )
    found = index.search(query)
    assert ([each.name for each in found.first(99)], found.count) == (names, len(names))
    assert index.search(" ,").count == 8
    assert ArtIndex().search(query).first(9) == []


def test_a_search_agrees_with_reading_every_name(monkeypatch):
    monkeypatch.setattr(art_index, "_MANY", 20)
    rng = Random(2)

    def words(most):
        return " ".join("".join(rng.choices("abc", k=rng.randint(1, 4))) for _ in range(most))

    index = ArtIndex(files(*(f"{words(2)}/{words(rng.randint(1, 3))}" for _ in range(300))))
    for _ in range(60):
        query = words(rng.randint(1, 2))

        def fits(text, query=query):
            return all(any(w.startswith(q) for w in text.split()) for q in query.split())

        named = [each for each in index.files if fits(each.name)]
        named.sort(key=lambda each: len(each.name.split()) != len(query.split()))
        rest = [f for f in index.files if fits(f"{f.name} {f.folders}") and not fits(f.name)]
        found, most = index.search(query), rng.randint(1, 300)
        assert (found.first(most), found.count) == ((named + rest)[:most], len(named + rest))


def test_a_thumbnail_is_made_once_and_again_when_its_file_changes(tmp_path, monkeypatch, home):
    (path := tmp_path / "rug.png").write_bytes(shape(size=(600, 300)))
    made, make = [], art_thumbnails.make_small_copy
    monkeypatch.setattr(art_thumbnails, "make_small_copy", lambda *a: made.append(1) or make(*a))
    first = art_thumbnails.thumbnail_of(str(path))
    assert (art_thumbnails.thumbnail_of(str(path)), len(made)) == (first, 1)
    (cached,) = home.rglob("*.png")
    cached.write_bytes(first[:40])
    assert art_thumbnails.thumbnail_of(str(path)) == first
    path.write_bytes(shape(BLUE))
    assert art_thumbnails.thumbnail_of(str(path)) != first
    for damaged in (b"", b"text", shape()[:70], b"<svg/>"):
        path.write_bytes(damaged)
        with pytest.raises(Refusal):
            art_thumbnails.thumbnail_of(str(path))
    with pytest.raises(Refusal):
        art_thumbnails.thumbnail_of(str(tmp_path / "gone.png"))


def test_portraits_are_matched_by_name_and_doubtful_ones_are_not():
    expected = {
        "aria": "Aria Swiftwind",
        "GoblinBoss_token": "Goblin Boss",
        "goblin_01": "Goblin",
        "goblin_02": None,
        "Thorin/portrait": "Thórin",
        "owl bear": "Owlbear",
        "Kaelthas the bold (final)": "Kael’thas",
        "Gelatinus cube": "Gelatinous Cube",
        "red dragon": None,
        "guard 2": "Guard 2",
        "rat": None,
        "IMG_0042": None,
    }
    names = [
        *filter(None, expected.values()),
        "Young red dragon",
        "Adult red dragon",
        "Guard 1",
        "Pirate",
    ]
    given = files(*expected)
    matched = match_portraits(given, dict(enumerate(names)))
    assert {f.path: names[matched[f]] if f in matched else None for f in given} == expected
