import gc
import shutil
from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, settings

from rules.dice.roll import CHANCE
from rules.errors import Refusal
from ui.startup.headless import use_offscreen_platform
from ui.startup.system_libraries import check_system_libraries
from vtt.session.opening import create_campaign, open_campaign
from vtt.text import key_names

use_offscreen_platform()
key_names.PLATFORM = "linux"  # so that messages read the same everywhere; test_keys.py tries macOS
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_configure():
    try:
        check_system_libraries()
    except Refusal as missing:
        pytest.exit(str(missing))


def pytest_collection_finish():
    """Spare the garbage collector all that was imported, and most objects that soon go anyway."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LANTERN_TABLE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def seeded_chance(request, monkeypatch):
    """Give a test the same luck on every run, so that none passes today and fails tomorrow."""
    seeded = Random(request.node.name)
    monkeypatch.setattr(CHANCE, "random", seeded.random)
    monkeypatch.setattr(CHANCE, "getrandbits", seeded.getrandbits)


@pytest.fixture(scope="session")
def real_maps():
    folder = Path(__file__).parents[2] / "shared" / "maps"
    if not folder.is_dir():
        pytest.skip("the real exporters' maps are not in ../shared/maps")
    return folder


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "Test.campaign"
    create_campaign(path, "ava").close()
    return path


@pytest.fixture
def campaign_path(empty_file, tmp_path):
    return Path(shutil.copy(empty_file, tmp_path))


@pytest.fixture
def campaign(campaign_path):
    with open_campaign(campaign_path) as opened:
        yield opened
