import shutil
from pathlib import Path

import pytest

from tests.vtt.between_fights.camp import Camp, make_camp
from vtt.session.opening import open_campaign


@pytest.fixture(scope="session")
def camp_file(tmp_path_factory):
    return make_camp(tmp_path_factory.mktemp("camp") / "Camp.campaign")


@pytest.fixture
def camp(camp_file, tmp_path):
    with open_campaign(Path(shutil.copy(camp_file, tmp_path))) as campaign:
        yield Camp(campaign)
