from contextlib import ExitStack

import pytest

from tests.vtt.turns.skirmish import Table, game


@pytest.fixture
def table_of(tmp_path):
    with ExitStack() as stack:

        def open_table(*parts, **named):
            table = Table(tmp_path, game(*parts, **named))
            stack.enter_context(table.campaign)
            return table

        yield open_table
