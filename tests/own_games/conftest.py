from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.vtt.operations.two_rooms import two_rooms


@pytest.fixture
def rooms_of(tmp_path):
    """Opens a campaign of one of the games in this folder, with some characters placed."""
    with ExitStack() as stack:

        def open_game(game, **cells):
            rooms = stack.enter_context(two_rooms(tmp_path, str(Path(__file__).parent / game)))
            rooms.place(**cells)
            return rooms

        yield open_game
