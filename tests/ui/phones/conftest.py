import pytest

from tests.ui.phones.browser import CHROMIUM, DRIVER, PHONE, Browser, start_chromium
from tests.ui.phones.shared_table import SharedTable
from tests.ui.phones.tapped_table import TappedTable
from tests.unhurried_server import run_without_rates


@pytest.fixture
def share():
    """Turns sharing on in a GM's window."""
    tables = []

    def start(gm, kind=SharedTable):
        tables.append(kind(gm))
        return tables[-1]

    yield start
    for table in tables:
        table.close()


@pytest.fixture
def tapped(share, monkeypatch):
    """Turns sharing on, and keeps all that the devices get."""
    monkeypatch.setattr("ui.features.phones.sharing.run_server", run_without_rates)
    return lambda gm: share(gm, TappedTable)


@pytest.fixture(scope="package")
def chromiums():
    """The browsers that have been started. That is slow, so the tests take turns with them."""
    if not (CHROMIUM and DRIVER):
        pytest.skip("needs chromium and chromedriver on the PATH")
    started = []
    yield started
    for driver in started:
        driver.quit()


@pytest.fixture
def new_browser(chromiums, qtbot):
    """Gives a browser with no cookies. The test fails if a script in it does."""
    browsers = []

    def start(size=PHONE):
        if len(browsers) == len(chromiums):
            chromiums.append(start_chromium())
        browsers.append(Browser(chromiums[len(browsers)], qtbot.waitUntil, size))
        return browsers[-1]

    yield start
    errors = [error for browser in browsers for error in browser.errors()]
    for browser in browsers:
        browser.leave()
    assert errors == []
