import pytest

from rules.editing.completion import names_in_text
from rules.editing.draft import Draft
from rules.errors import Refusal
from rules.loading.system_files import read_system, shipped_ids, system_text

GAME = """id = "own"
name = "Own"
house_rules.grit = { label = "Gritty", type = "flag" }

[fields]
grit = { label = "Toughness", default = 2 }  # @grit in a comment stays
guard = { label = "Guard", formula = "@grit + @rule.grit + sum(@kit.grit)" }

[fields.kit]
label = "Kit"
type = "list"
summary = [{ text = "{@grit} of {@owner.grit}" }]
fields.name = { label = "Name", type = "text" }
fields.grit = { label = "Sturdiness" }
presets = [{ name = "Rope", grit = 1 }]

[conditions.weak]
label = "Weak"
changes = { grit = "@value - 1" }

[tables.luck]
rows = [{ upto = 3, name = "Bad" }, { name = "Good" }]

[[sheet]]
fields = ["grit", "guard"]

[[sheet]]
tab = "Kit"
fields = ["kit"]

[actions.push]
label = "Push"
target = "required"
params.tool = { label = "Tool", type = "item", of = "kit" }
steps = [
    { do = "roll", name = "first", dice = "d6 + @actor.grit + @tool.grit" },
    { do = "change", who = "target", field = "grit", to = "@first" },
    { do = "change", who = "tool", field = "grit", to = "0" },
    { do = "lookup", name = "row", table = "luck", dice = "d6" },
    { do = "condition", name = "weak", when = "not @actor.weak" },
]

[[ready_made]]
name = "Ann"
role = "hero"
values = { grit = 3, kit = [{ name = "Rope", grit = 4 }] }
"""


def replaced(*pairs):
    text = GAME
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


def test_a_renamed_field_is_followed_by_its_uses_and_not_by_its_namesakes():
    assert Draft(GAME).renamed(("fields", "grit"), "vim").text == replaced(
        (
            'grit = { label = "Toughness", default = 2',
            'vim = { label = "Toughness", default = 2, was = "grit"',
        ),
        ('"@grit +', '"@vim +'),
        ("owner.grit", "owner.vim"),
        ("actor.grit", "actor.vim"),
        ("changes = { grit", "changes = { vim"),
        ('["grit"', '["vim"'),
        ('"target", field = "grit"', '"target", field = "vim"'),
        ("{ grit = 3", "{ vim = 3"),
    )


def test_a_renamed_field_of_an_item_is_followed():
    assert Draft(GAME).renamed(("fields", "kit", "fields", "grit"), "vim").text == replaced(
        ('grit = { label = "Sturdiness"', 'vim = { label = "Sturdiness", was = "grit"'),
        ("kit.grit", "kit.vim"),
        ("tool.grit", "tool.vim"),
        ("{@grit}", "{@vim}"),
        ('"Rope", grit', '"Rope", vim'),
        ('"tool", field = "grit"', '"tool", field = "vim"'),
    )


@pytest.mark.parametrize("path", [("conditions", "weak"), ("tables", "luck"), ("fields", "kit")])
def test_other_parts_are_renamed_whole(path):
    draft = Draft(GAME).renamed(path, "other")
    assert draft.mistakes() == []
    assert draft.text.count(path[1]) == (path[0] != "tables")  # in `was`


def test_was_grows_with_each_renaming():
    draft = Draft(GAME).renamed(("fields", "guard"), "a").renamed(("fields", "a"), "b")
    assert draft.at(("fields", "b", "was")) == ["guard", "a"]
    assert draft.renamed(("fields", "b"), "guard").at(("fields", "guard", "was")) == ["a", "b"]


@pytest.mark.parametrize("key", ["weak", "hero", "Big", "1st", ""])
def test_a_key_that_is_taken_or_misspelt_is_refused(key):
    with pytest.raises(Refusal):
        Draft(GAME).renamed(("fields", "grit"), key)


def test_a_key_is_made_from_any_name():
    keys = [Draft(GAME).free_key(("fields",), each) for each in ("Grit", "Dextérité", "6th", "力")]
    assert keys == ["grit_2", "dexterite", "n6th", "value"]


def test_a_removed_field_leaves_the_sheet_and_the_characters():
    draft = Draft(GAME).without(("fields", "kit"))
    assert draft.at(("sheet",)) == [{"fields": ["grit", "guard"]}]
    assert draft.at(("ready_made", 0, "values")) == {"grit": 3}
    assert "There is no list “kit”" in draft.mistakes()[0].cause


def test_those_who_carry_a_preset_follow_its_name():
    draft = Draft(GAME).with_preset(("fields", "kit", "presets", 0), {"name": "Cord"})
    assert draft.text == replaced(("Rope", "Cord"))


@pytest.mark.parametrize("game", shipped_ids())
def test_a_field_that_is_added_to_a_shipped_game_and_removed_leaves_no_trace(game):
    draft = Draft(system_text(game))
    added = draft.changed(("fields", "zest"), {"label": "Zest"}).on_section("zest", 0)
    assert added.system.sheet[0].fields[-1] == "zest"
    assert added.without(("fields", "zest")).text == draft.text


def offered(old, new):
    text = replaced((old, new))
    names = names_in_text(text.replace("|", ""), text.index("|"), read_system(GAME))
    return {each.key: each.label for each in names}


def test_a_field_is_offered_the_sheet_and_an_item_its_own():
    names = offered('"@grit +', '"@| +')
    assert list(names.items())[:3] == [("grit", "Toughness"), ("kit", "Kit"), ("weak", "Weak")]
    assert "actor" not in names
    assert offered("{@grit}", "{@|}") == {
        "name": "Name",
        "grit": "Sturdiness",
        "owner": "whose it is",
    }
    assert offered("@rule.grit", "@rule.|") == {"grit": "Gritty"}
    assert offered("@owner.grit", "@owner.tough|") == {"grit": "Toughness"}


def test_a_step_is_offered_the_parameters_and_only_earlier_steps():
    names = offered('"@first"', '"@|"')
    assert (names["tool"], names["first"]) == ("Tool", "from the roll step")
    assert "row" not in names
    assert offered('"@first"', '"@tool.g|"') == {"grit": "Sturdiness"}


def test_names_are_offered_while_the_file_cannot_be_read():
    step = '"not @actor.weak" },\n'
    assert set(offered(step, step + '    { do = "say", text = "{@row.|\n')) == {"name", "upto"}
    assert "guard" in offered(
        "[[ready_made]]", '[actions.new]\nsuccess = "@target.|\n[[ready_made]]'
    )
    assert offered("# @grit", "# @|") == {}


def test_a_key_in_quotes_follows_too():
    text = replaced(("sum(@kit.grit)", "lookup(@kit, 'Rope', 'grit')"))
    draft = Draft(text).renamed(("fields", "kit", "fields", "grit"), "vim")
    assert "lookup(@kit, 'Rope', 'vim')" in draft.text


def test_an_example_is_worked_into_the_tables_that_the_file_has():
    example = 'unit = "m"\n[fields]\ngrit.default = 5\n[[sheet]]\nfields = ["grit"]'
    draft, gone = Draft(GAME).with_example(example)
    assert gone == [("fields", "grit", "default")]
    assert draft.text == replaced(
        ('"flag" }\n', '"flag" }\nunit = "m"\n'),
        ("default = 2", "default = 5"),
        ('["kit"]\n', '["kit"]\n\n[[sheet]]\nfields = ["grit"]\n'),
    )
