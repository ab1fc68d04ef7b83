import pytest

from tests.vtt.areas.blasts import Blasts


@pytest.fixture
def table(tmp_path):
    made = Blasts(tmp_path)
    yield made
    made.campaign.close()
