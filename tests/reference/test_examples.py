import pytest

from tests.reference.pages import ENTRIES, EXAMPLES
from tests.reference.terminal import GAME, printed, transcript_now, write_game


@pytest.mark.parametrize("entry", EXAMPLES, ids=lambda entry: entry.name)
def test_an_example_is_sound_and_prints_what_its_page_says(entry, tmp_path):
    write_game(tmp_path, entry.game)
    assert printed(tmp_path, "check", GAME) == f"{GAME} is sound.\n"
    assert transcript_now(tmp_path, entry.transcript) == entry.transcript


def test_no_command_stands_apart_from_an_example():
    assert [entry.name for entry in ENTRIES if entry.transcript and not entry.example] == []
