import tomllib
from copy import deepcopy
from random import Random

import pytest

from rules.editing.toml_text import rewritten, with_key_renamed
from rules.loading.spans import path_at, spans_of

MIXED = """# My game
name = 'Mine'  # for now

[fields]
# the body
might = { label = "Might", min = 1 }  # at least one
wits.label = "Wits"

[[sheet]]
fields = [
    "might",  # first
    "wits",
]

# Things
[fields.kit]
label   = "Kit"
fields.name = { label = "Name" }

[[fields.kit.presets]]
name = "Rope"

# The second page
[[sheet]]
fields = ["kit"]
"""


def after(change):
    data = tomllib.loads(MIXED)
    change(data)
    return rewritten(MIXED, data)


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        (lambda d: d.update(name='A "b"'), "'Mine'", r'"A \"b\""'),
        (lambda d: d["fields"]["might"].update(max=9), "min = 1 }", "min = 1, max = 9 }"),
        (lambda d: d["fields"]["might"].update(min=True), "min = 1", "min = true"),
        (lambda d: d["fields"]["might"].pop("min"), ", min = 1", ""),
        (lambda d: d["fields"]["might"].pop("label"), 'label = "Might", ', ""),
        (lambda d: d["fields"]["wits"].update(min=2), '"Wits"\n', '"Wits"\nwits.min = 2\n'),
        (lambda d: d["fields"].pop("wits"), 'wits.label = "Wits"\n', ""),
        (lambda d: d["fields"].update(a={"min": 0}), '"Wits"\n', '"Wits"\na = { min = 0 }\n'),
        (lambda d: d["fields"]["kit"].update(label="Gear"), '"Kit"', '"Gear"'),
        (
            lambda d: d["fields"]["kit"]["fields"].update(cost={"label": "Cost"}),
            '"Name" }\n',
            '"Name" }\nfields.cost = { label = "Cost" }\n',
        ),
        (
            lambda d: d["fields"]["kit"]["presets"].append({"name": "Lamp"}),
            '"Rope"\n',
            '"Rope"\n\n[[fields.kit.presets]]\nname = "Lamp"\n',
        ),
        (lambda d: d["sheet"][0]["fields"].append("a"), '"wits",\n', '"wits",\n    "a",\n'),
        (lambda d: d["sheet"][0]["fields"].pop(), '    "wits",\n', ""),
        (lambda d: d["sheet"].pop(), '[[sheet]]\nfields = ["kit"]\n', ""),
        (
            lambda d: d.update(tables={"luck": {"rows": [{"upto": 1}, {}]}}),
            '["kit"]\n',
            '["kit"]\n\n[tables.luck]\nrows = [\n    { upto = 1 },\n    {},\n]\n',
        ),
    ],
)
def test_a_change_touches_nothing_else(change, old, new):
    assert MIXED.count(old) == 1
    assert after(change) == MIXED.replace(old, new)


def test_a_key_is_renamed_in_every_header_that_has_it():
    assert with_key_renamed(MIXED, ("fields", "kit"), "gear") == MIXED.replace(".kit", ".gear")


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for each in value.values() if isinstance(value, dict) else value:
            yield from containers(each)


def test_any_change_comes_out_right_and_keeps_the_comments_on_their_own_lines():
    dice = Random(1)
    values = [1, "é\n#'", [], {}, [{"a": 1}], {"a": {"b": [1]}, "c d": False}]
    for _ in range(60):
        text = MIXED
        for _ in range(4):
            data = tomllib.loads(text)
            part = dice.choice(list(containers(data)))
            keys = list(part) if isinstance(part, dict) else range(len(part))
            if keys and dice.random() < 0.4:
                del part[dice.choice(keys)]
            elif isinstance(part, dict):
                part[dice.choice([*keys, "new"])] = deepcopy(dice.choice(values))
            else:
                part.insert(dice.randint(0, len(part)), deepcopy(part[0]) if part else 1)
            text = rewritten(text, data)
            assert tomllib.loads(text) == data
        assert all(each in text for each in MIXED.split("\n") if each.startswith("#"))


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ('[a]\nb = { c = "@|\nd = 1', ("a", "b", "c")),
        ('[a]\nb = { c = "@\nd = 1|', ("a", "d")),
        ('[a]\nb = [{ c = 1 },\n  { d = "|"\n[e]', ("a", "b", 1, "d")),
        ("[a]\nb = [1,\n[e.f]\ng|", ("e", "f", "g")),
        ("[[a]]\n[[a]]\nb = 1\n|\n", ("a", 1)),
    ],
)
def test_the_place_of_the_cursor_is_found_in_a_half_typed_text(text, path):
    assert path_at(spans_of(text.replace("|", "")), text.index("|")) == path
