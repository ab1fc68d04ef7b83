import pytest

from tests.vtt.zones.webs import Webs


@pytest.fixture
def webs(tmp_path):
    table = Webs(tmp_path / "webs.campaign")
    yield table
    table.campaign.close()
