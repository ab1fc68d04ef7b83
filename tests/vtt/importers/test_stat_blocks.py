"""The language of `[imports]`, on a small game: its checker, its limits, and files of blocks."""

import json
from itertools import combinations_with_replacement

import pytest

from rules.editing.draft import Draft
from rules.errors import Refusal
from rules.loading.import_checks import import_faults
from rules.loading.system_files import read_system
from tests.reference.pages import BASE_GAME
from tests.reference.terminal import GAME, write_game
from vtt.importers.files import contents_of
from vtt.importers.sources import sources_in
from vtt.importers.stat_blocks import readers
from vtt.importers.stat_blocks.plain_text import plain_text
from vtt.importers.stat_blocks.reading import read_pasted
from vtt.importers.stat_blocks.ways import ways_in
from vtt.media.pictures import unwatched
from vtt.operations import sheets
from vtt.operations.imports import Batch
from vtt.queries.characters import library
from vtt.records.notes import Note
from vtt.session.opening import create_campaign


def game(clauses="", more=""):
    return rf"""{BASE_GAME}
[imports]
formats = [
    {{ label = "a line", starts = '(?m)^\w+: HP', use = "line" }},
    {{ label = "Keeper", has = ["title", "life"], use = "json" }},
]
readers.json = [{{ name = "{{.title}}", set = {{ max_hp = "{{.life}}" }}, needed = true }}]
readers.line = [
    {{ match = '(?<who>\w+): HP (?<life>\d+)', name = "{{who}}", set = {{ max_hp = "{{life}}" }} }},
    {{ match = 'strong', set = {{ strength = 5 }} }},
    {clauses}
]
{more}
"""


@pytest.mark.parametrize(
    ("clause", "more", "message"),
    [
        ("{ match = '(a' }", "", "no sound pattern: missing )"),
        ("{ match = '{nope}' }", "", "no pattern or table of words “nope”"),
        ("{ match = '{a}' }", "patterns.a = 'x{a}'", "“a” holds itself"),
        ("{ match = '(x{999}){999}' }", "", "counts in braces"),
        ("{ match = 'x(?R)' }", "", "cannot call itself"),
        ('{ set = { strenght = "1" } }', "", "Did you mean strength?"),
        ('{ set = { strength = "{lfie}" } }', "", "Did you mean life?"),
        ('{ set = { strength = "lots" } }', "", "Strength needs a number"),
        ('{ set = { strength = "{who|w}" } }', 'words.w = { a = "x" }', "needs a number"),
        ('{ set = { strength = "{who|w}" } }', "", "no table of words or list “w”"),
        ('{ set = { strength = "= {life} +" } }', "", "In “= {life} +”"),
        ('{ set = { weapons = "Bow" } }', "", "Use “add”"),
        ('{ append = { strength = "1" } }', "", "is no text"),
        ('{ add = "weapons", use = "b" }', "readers.b = [{ set.hp = 1 }]", "no field “hp”"),
        ('{ add = "strength" }', "", "no list “strength”"),
        ('{ like = "Bow" }', "", "need “add”"),
        ("{ each = 'a', every = 'b' }", "", "only one of"),
        ('{ use = "lien" }', "", "Did you mean line?"),
        ('{ use = "b" }', 'readers.b = [{ use = "line" }]', "in a circle"),
    ],
)
def test_a_mistake_is_named_by_the_checker_and_stops_an_import(clause, more, message):
    system = read_system(game(clause, more))
    assert message in " ".join(each.cause for each in import_faults(system))
    with pytest.raises(Refusal, match="have a mistake"):
        read_pasted("Ogre: HP 9", system, unwatched)


def test_a_pattern_that_would_run_for_ever_is_stopped(monkeypatch):
    monkeypatch.setattr(readers, "PATTERN_SECONDS", 0.02)
    system = read_system(game("{ match = '(a|aa)+$' }"))
    with pytest.raises(Refusal, match="clause 3 of the game’s reader “line” takes too long"):
        read_pasted(f"Ogre: HP 9 {'a' * 80}!", system, unwatched)


def test_a_text_that_would_grow_for_ever_is_stopped():
    pairs = ", ".join(["['.+', '{text}{text}{text}']"] * 40)
    with pytest.raises(Refusal, match="over 200,000 characters"):
        read_pasted("Ogre: HP 9", read_system(game(f"{{ replace = [{pairs}] }}")), unwatched)


def test_a_reader_that_fails_leaves_nothing():
    half = """readers.half = [
        { set = { damage = "d6" }, keep = { left = "1" }, report = { odd = "x" } },
        { match = 'never', needed = true }]"""
    system = read_system(
        game('{ add = "weapons", use = "half" }, { set.defence = "{left}" }', half)
    )
    roster = read_pasted("Ogre: HP 9", system, unwatched)
    assert (roster.entries[0].values, roster.remarks) == ({"max_hp": 9}, [])


def test_a_renamed_field_is_still_filled():
    draft = Draft(game()).renamed(("fields", "strength"), "might")
    (ogre,) = read_pasted("Ogre: HP 9, strong", draft.system, unwatched).entries
    assert ogre.values["might"] == 5


def test_ways_are_all_the_combinations():
    def written(names):
        return ", ".join(f"{n} {names.count(n)}".removesuffix(" 1") for n in dict.fromkeys(names))

    assert ways_in("4*[A|B|C]") == list(map(written, combinations_with_replacement("ABC", 4)))
    assert ways_in("[A, 2*B], [|-1*[A|B|D], C]") == ["A, B 2", "B 2, C", "A, B, C"]
    assert [ways_in(each) for each in ("[A", "A]", "2*", "99*[A|B|C|D]", "[" * 999)] == [[]] * 5


def test_plain_text_keeps_the_sign_of_a_number_and_drops_a_bullet():
    text = "> **Hit:** 4 (1d6\n− 1) ﬁre dam-\nage<br>\n\n- 3/day: *ray*\n|--|--|\n| a | b |"
    assert plain_text(text) == "Hit: 4 (1d6\n- 1) fire damage\n3/day: ray\na b"


@pytest.fixture
def campaign(tmp_path):
    write_game(tmp_path, game())
    with create_campaign(tmp_path / "c.campaign", str(tmp_path / GAME)) as campaign:
        yield campaign


def drop(campaign, name, text, encoding="utf-8"):
    (path := campaign.path.parent / name).write_text(text, encoding=encoding)
    (source,) = sources = sources_in([path])
    batch = Batch(campaign, sources)
    return [batch.store(source, each) for each in contents_of(source, campaign.game)]


def test_a_file_of_blocks_is_no_note_and_comes_in_once(campaign):
    drop(campaign, "a.txt", "Beasts\nOgre: HP 9, strong\nRat: HP 1", "utf-16")
    ogre, _ = library(campaign)
    sheets.type_value(campaign, ogre.id, "defence", "3")
    (again,) = drop(campaign, "a.json", json.dumps([{"title": "Ogre", "life": 12}, {"life": 1}]))
    assert again.said == "1 of the same name updated: Ogre"
    assert again.remarks == ["left out 1 entry with no whole stat block"]
    assert [each.name for each in library(campaign)] == ["Ogre", "Rat"]
    sheet = campaign.sheet(ogre.id)
    assert [sheet.value(key) for key in ("hp", "strength", "defence")] == [12, 2, 12]
    assert campaign.find(Note) == ()


def test_an_adventure_is_a_note_and_gives_its_monsters(campaign):
    drop(campaign, "Cave.md", "# Cave\n\nIt is dark.\n\nIt is wet.\n\nOgre: HP 9")
    assert [each.name for each in (*campaign.find(Note), *library(campaign))] == ["Cave", "Ogre"]
