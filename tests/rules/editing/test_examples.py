"""An example of the reference works in a game that is not the one it was written for."""

import pytest

from rules.editing.draft import Draft
from rules.editing.examples import with_parts_for
from rules.editing.reference import FOLDER, Reference
from tests.reference.pages import HEADED

BARE = """id = "bare"
name = "Bare"

[fields]
strength = { label = "Brawn" }  # mine

[[sheet]]
fields = ["strength"]
"""


@pytest.mark.parametrize(
    ("key", "needed"),
    [
        ("turns.any_time", ["prone"]),
        ("branch", ["max_hp", "hp", "prone"]),  # and not the action "test", though it has that word
        ("run.name", ["prone", "test"]),
        ("@owner", ["weapons"]),
        ("fields.KEY.formula", []),
    ],
)
def test_an_example_brings_what_it_needs_and_no_more(key, needed):
    example = HEADED[key].example
    ready, brought = with_parts_for(Draft(BARE), example, Reference(FOLDER).base_game)
    done, _ = ready.with_example(example)
    assert [path[1] for path in brought] == needed
    assert done.mistakes() == []
    assert 'strength = { label = "Brawn" }  # mine' in done.text
