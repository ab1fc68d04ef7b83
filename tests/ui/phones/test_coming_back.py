"""The page's link, in a real browser: whatever breaks it, it comes back or says why not."""

import shutil

import pytest

from tests.device import LOOPBACK
from tests.vtt.server.conftest import start  # noqa: F401
from tests.vtt.server.running import new_cookie, wait_until
from vtt.server import page
from vtt.server.links import Link
from vtt.server.messages import Admit, Knocked

# The page's retries come sooner. Its wait through a silence ends only when the test says.
CLOCK = """
    const later = setTimeout;
    window.setTimeout = (step, time) => {
        if (time === 12000) window.endSilence = step;
        return later(step, {1500: 100, 6000: 100, 12000: 1e6}[time] || time);
    };
"""


@pytest.fixture
def phone(new_browser):
    browser = new_browser()
    script = browser.command("Page.addScriptToEvaluateOnNewDocument", source=CLOCK)
    yield browser
    browser.command("Page.removeScriptToEvaluateOnNewDocument", **script)
    browser.command("Emulation.setFocusEmulationEnabled", enabled=False)


@pytest.fixture
def drop_wifi(monkeypatch):
    """Has all that is sent on the links of this moment lost, with no word to either end."""
    links, dead, send = set(), set(), Link.send

    async def send_if_alive(link, message):
        links.add(link)
        if link not in dead:
            await send(link, message)

    monkeypatch.setattr(Link, "send", send_if_alive)
    return lambda: dead.update(links)


def wait_for_part(phone, name, value):
    wait_until(lambda: phone.run("return window.link && link.part(arguments[0])", name) == value)


def test_a_page_comes_back_by_itself(start, phone, drop_wifi, monkeypatch, tmp_path):  # noqa: F811
    server = start()
    phone.open(server.port)
    phone.tap("#join-as-player")
    wait_until(lambda: server.reported(Knocked))
    admit = Admit(server.reported(Knocked)[0].device, frozenset(["all"]))
    server.order(admit)
    server.publish("all", note="before sleep", gone="soon")
    wait_for_part(phone, "note", "before sleep")
    phone.run("window.isTheSamePage = true")

    phone.command("Page.setWebLifecycleState", state="frozen")
    drop_wifi()
    server.publish("all", note="after sleep", gone=None)
    phone.command("Page.setWebLifecycleState", state="active")
    phone.command("Emulation.setFocusEmulationEnabled", enabled=True)  # which shows it again
    wait_for_part(phone, "note", "after sleep")
    wait_for_part(phone, "gone", None)

    drop_wifi()
    server.publish("all", note="after a silence")
    phone.run("link.ask({type: 'Act'}, (reply) => { window.reply = reply; }); endSilence()")
    assert "Check whether" in phone.run("return reply.problem")
    wait_for_part(phone, "note", "after a silence")

    cookie = phone.driver.get_cookie("lantern-table")
    other_tab = server.stranger(f"lantern-table={cookie['value']}")
    phone.wait_for_text("Open in another tab")
    tries = "return performance.getEntriesByName(location.href + 'key').length"
    before = phone.run(tries)
    wait_until(lambda: phone.run(tries) > before + 1)
    assert other_tab.is_connected
    phone.tap("#offline")
    wait_until(lambda: not other_tab.is_connected)

    def restart(server, note):
        server.stop()
        wait_for_part(phone, "connection", "lost")
        server = start(LOOPBACK, server.port)
        server.order(admit)
        server.publish("all", note=note)
        wait_for_part(phone, "note", note)
        return server

    server = restart(server, "after a restart")
    assert phone.run("return window.isTheSamePage")

    monkeypatch.setattr(page, "_FOLDER", shutil.copytree(page._FOLDER, tmp_path / "page"))
    (tmp_path / "page" / "later.css").write_text("p {}")
    server = restart(server, "after an upgrade")
    assert not phone.run("return window.isTheSamePage")

    phone.run("""
        link.on("note", () => { throw new Error("broken"); });
        link.onUpdate(() => { throw new Error("broken"); });
        link.on("note", (note) => { window.heard = note; });
    """)
    for note in ("one", "two"):
        server.publish("all", note=note)
        wait_until(lambda note=note: phone.run("return window.heard") == note)
    wait_until(lambda: any("broken" in error for error in phone.errors()))
    phone.leave()
    phone.errors()


def test_a_page_says_why_it_is_kept_out(start, phone, monkeypatch):  # noqa: F811
    server = start(MOST_STRANGERS=1)
    other = server.stranger(new_cookie())
    with monkeypatch.context() as blocked:
        blocked.setattr("aiohttp.web.Response.set_cookie", lambda *_, **__: None)
        phone.open(server.port)
        phone.wait_for_text("blocks cookies")
    phone.wait_for_text("Too many devices")
    other.hang_up()
    phone.wait_for_text("Join as a player")
