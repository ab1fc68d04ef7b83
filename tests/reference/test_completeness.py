"""Every key, function and name of the language has one heading, and an example that uses it."""

import re
import tomllib
from collections import Counter

from msgspec import inspect

from rules.dice.functions import ARITY, LIST_FUNCTIONS, NUMBER_FUNCTIONS
from rules.dice.scanner import FUNCTIONS
from rules.loading.references import names_at
from rules.loading.system_files import read_system
from rules.schema.fields import Field
from rules.schema.system import System
from tests.reference.pages import ENTRIES, HEADED

SCHEMA = inspect.type_info(System)
OPERATORS = ("and", "or", "not")

# It has all that gives formulas a further name, and each of its own keys starts with "my".
WITH_EVERY_NAME = """
id = "all"
name = "All"
sheet = []
turns = { allowance = { my_part = 1 }, deck = "my_deck" }
tables.my_deck.rows = [{ name = "Ace" }]
fields.my_list = { label = "List", type = "list", fields.name = { label = "Name", type = "text" } }
shared.fields.my_number = { label = "Number" }
conditions.my_state = { label = "State" }

[actions.my_action]
label = "Action"
target = "required"
at_door = true
steps = [{ do = "say", text = "Done" }]
"""
PLACES_OF_FORMULAS = [
    ("fields", "my_list", "show"),
    ("fields", "my_list", "checks", 0, "that"),
    ("conditions", "my_state", "changes", "my_list"),
    ("conditions", "my_state", "sets", "my_list"),
    ("turns", "move"),
    ("actions", "my_action", "success"),
]


def tables_in(kind):
    """The kinds of table that a key of this type can hold."""
    match kind:
        case inspect.StructType():
            return [kind]
        case inspect.UnionType():
            return [table for each in kind.types for table in tables_in(each)]
        case inspect.ListType():
            return tables_in(kind.item_type)
        case inspect.DictType():
            return tables_in(kind.value_type)
    return []


def name_of_table(table, key):
    """A field is the same wherever it stands, and so is a step."""
    return "fields.KEY" if table.cls is Field else table.tag or key


def name_of_key(table, table_name, field):
    if table.tag and field.name == "when":
        return "STEP.when"
    name = f"{table_name}.{field.encode_name}".lstrip(".")
    is_by_key = isinstance(field.type, inspect.DictType) and tables_in(field.type)
    return f"{name}.KEY" if is_by_key else name


def keys_of_schema():
    """Each key as a heading has it, with its type."""
    found = {}
    seen = set()
    waiting = [(SCHEMA, "")]
    while waiting:
        table, name = waiting.pop()
        if name in seen:
            continue
        seen.add(name)
        if table.tag:
            found |= {name: None, f"STEP.{table.tag_field}": None}
        for field in table.fields:
            key = name_of_key(table, name, field)
            found[key] = field.type
            waiting += [(each, name_of_table(each, key)) for each in tables_in(field.type)]
    return found


def keys_used(data, table=SCHEMA, name=""):
    if table.tag:
        yield from (name, f"STEP.{table.tag_field}")
    for field in table.fields:
        if field.encode_name not in data:
            continue
        yield (key := name_of_key(table, name, field))
        value = data[field.encode_name]
        parts = value
        if key.endswith(".KEY"):  # by each key stands a table, or a list of them
            lists = (each if isinstance(each, list) else [each] for each in value.values())
            parts = [part for each in lists for part in each]
        for part in parts if isinstance(parts, list) else [parts]:
            for inner in tables_in(field.type) if isinstance(part, dict) else ():
                if inner.tag == part.get(inner.tag_field):
                    yield from keys_used(part, inner, name_of_table(inner, key))


def functions():
    names = {*FUNCTIONS, *ARITY, *LIST_FUNCTIONS, *NUMBER_FUNCTIONS}
    return {each if each in OPERATORS else f"{each}()" for each in names}


def names():
    system = read_system(WITH_EVERY_NAME)
    known = {name for path in PLACES_OF_FORMULAS for name in names_at(system, path)}
    return {f"@{each}" for each in known - {"name"} if not each.startswith("my")}


def formulas_of(entry):
    return " ".join(re.findall(r'"([^"]*)"', entry.example))


def test_the_headings_are_the_keys_functions_and_names_once_each():
    headed = Counter(key for entry in ENTRIES for key in entry.keys)
    assert headed == Counter({*keys_of_schema(), *functions(), *names()})


def test_each_key_is_used_by_its_example():
    unused = [
        key for key in keys_of_schema() if key not in keys_used(tomllib.loads(HEADED[key].example))
    ]
    assert unused == []


def test_each_function_is_used_by_its_example():
    def is_used(function):
        pattern = rf"\b{function}\b" if function in OPERATORS else rf"\b{function[:-2]}\("
        return re.search(pattern, formulas_of(HEADED[function]))

    assert [each for each in functions() if not is_used(each)] == []


def test_each_name_is_used_by_its_example():
    def is_used(name):
        return re.search(rf"@(target\.)?{name[1:]}\b", formulas_of(HEADED[name]))

    assert [each for each in names() if not is_used(each)] == []


def test_each_word_that_a_key_can_be_is_explained():
    def words_of(kind):
        if isinstance(kind, inspect.UnionType):
            return [word for each in kind.types for word in words_of(each)]
        return filter(None, kind.values) if isinstance(kind, inspect.LiteralType) else []

    unexplained = [
        (key, word)
        for key, kind in keys_of_schema().items()
        for word in words_of(kind)
        if f"`{word}`" not in HEADED[key].text
    ]
    assert unexplained == []
