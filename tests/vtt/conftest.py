import pytest

from vtt.operations.scenes import add_blank_scene


@pytest.fixture
def scene(campaign):
    return add_blank_scene(campaign)
