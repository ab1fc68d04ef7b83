import pytest

from tests.vtt.play.two_rooms import TwoRooms


@pytest.fixture
def rooms_of(tmp_path):
    """Makes `TwoRooms` in a new campaign of a game, as often as it is called."""
    made = []

    def make(game):
        made.append(TwoRooms(tmp_path / f"{len(made)}.campaign", game))
        return made[-1]

    yield make
    for each in made:
        each.campaign.close()


@pytest.fixture
def rooms(rooms_of):
    return rooms_of("audnd")
