import pytest

from tests.vtt.places.pits import Pits


@pytest.fixture
def make_pits(tmp_path):
    made = []

    def make(game):
        made.append(Pits(tmp_path / f"pits{len(made)}.campaign", game))
        return made[-1]

    yield make
    for each in made:
        each.campaign.close()


@pytest.fixture
def pits(make_pits):
    return make_pits("d20")
