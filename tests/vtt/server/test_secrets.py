"""Who is given what, and whose requests reach the window."""

import re
from dataclasses import dataclass

import pytest
import websocket

from tests.vtt.server.running import (
    closing_code,
    id_of,
    new_cookie,
    read_to_end,
    request,
    wait_until,
)
from vtt.drawables.served import ServedFile
from vtt.server.links import Farewell
from vtt.server.messages import Fault, Reply, Requested, TurnAway
from vtt.server.switchboard import Switchboard

LETTER = ServedFile(b"the duke is the traitor", "image/png")
PATH = f"/files/{LETTER.name}"


def test_a_device_that_is_not_admitted_gets_nothing_and_does_nothing(server):
    server.publish("all", note="secret", letter=LETTER)
    stranger = server.stranger()
    assert "problem" in stranger.ask("Act")
    stranger.ask("Join", name="Kit")
    server.publish("all", note="another secret")
    assert server.device("all").fetch(PATH)[2] == LETTER.data
    assert "problem" in stranger.ask("Act")
    assert stranger.fetch(PATH)[0] == stranger.fetch(PATH, Cookie="")[0] == 404
    assert "secret" not in "".join(stranger.received)
    assert server.reported(Requested) == []


def test_a_removed_device_loses_all_even_the_requests_that_it_had_sent(server):
    server.publish("all", letter=LETTER)
    device = server.device("all")
    server.answers = False
    for words in ("first", "second", "third"):
        device.send(request("Act", words=words))
    server.settle()
    server.order(TurnAway(id_of(device.cookie)))
    server.publish("all", note="secret")
    server.order(Reply(server.reported(Requested)[0].number, b"{}"))
    wait_until(lambda: len(device.replies) == 3 and device.standing == "turned away")
    assert device.parts == {}
    assert device.fetch(PATH)[0] == 404
    assert device.connect().standing == "turned away"
    assert "problem" in device.ask("Act")
    assert "secret" not in "".join(device.received)
    assert [each.request.words for each in server.reported(Requested)] == ["first"]


def test_a_request_made_as_one_hero_is_not_done_as_another(server):
    device = server.device("Mara")
    server.answers = False
    device.send(request("Act"))
    device.send(request("Act"))
    server.settle()
    server.admit(device.cookie, "Tam")
    server.order(Reply(server.reported(Requested)[0].number, b"{}"))
    server.settle()
    assert len(server.reported(Requested)) == 1
    assert "problem" in device.replies[1]


def test_a_heros_parts_and_files_are_that_heros_alone_and_only_while_shown(server):
    mara, tam = server.device("all", "Mara"), server.device("all", "Tam")
    server.publish("Mara", letter=LETTER)
    server.publish("all", note="public")
    assert mara.fetch(mara.wait_for("letter"))[2] == LETTER.data
    tam.wait_for("note")
    assert tam.fetch(PATH)[0] == 404
    assert "letter" not in "".join(tam.received)

    server.admit(mara.cookie, "all", "Tam")
    mara.wait_for("letter", lambda part: part is None)
    assert mara.fetch(PATH)[0] == 404

    server.publish("Tam", letter=LETTER)
    assert tam.fetch(tam.wait_for("letter"))[0] == 200
    server.publish("Tam", letter=None)
    tam.wait_for("letter", lambda part: part is None)
    assert tam.fetch(PATH)[0] == 404


def test_other_host_names_and_origins_are_refused(server):
    server.publish("all", letter=LETTER)
    device = server.device("all")
    for path in ("/", PATH):
        assert device.fetch(path)[0] == 200
        for host in (f"site.invalid:{server.port}", f"localhost:{server.port}", "127.0.0.1", ""):
            assert device.fetch(path, Host=host)[0] == 421
    for origin in ("http://site.invalid", "null", "http://127.0.0.1", f"{device.origin}0"):
        assert device.fetch(PATH, Origin=origin)[0] == 403
        assert device.fetch("/key", "POST", Origin=origin)[0] == 403
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            server.link(device.cookie, origin=origin)
    assert device.fetch("/key", "POST")[0] == 403
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        server.link(device.cookie, suppress_origin=True)

    for path in ("/", PATH, "/nothing"):
        headers = device.fetch(path)[1]
        assert "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
        assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
        assert headers["Cross-Origin-Resource-Policy"] == "same-origin"
        assert headers["X-Content-Type-Options"] == "nosniff"


def test_no_path_reaches_the_disk(server, tmp_path):
    file = tmp_path / "notes.js"
    file.write_text("secret")
    device = server.device("all")
    assert device.fetch("/link.js")[0] == 200
    for start in ("/", "/files/"):
        for path in (
            file.as_posix(),
            "../" * 12 + file.as_posix(),
            "../__init__.py",
            "%2e%2e%2f__init__.py",
            "..%5c__init__.py",
            "../page/link.js",
            "link.js%00",
            "%C3%A9%ED%A0%80%FF",
        ):
            assert device.fetch(start + path)[0] == 404


def test_keys_are_long_and_random_and_the_window_never_has_one(server):
    device = server.stranger()
    given = [
        device.fetch("/key", "POST", Origin=device.origin, Cookie=cookie)[1]["Set-Cookie"]
        for cookie in ("", "", "lantern-table=short", "lantern-table=")
    ]
    assert len({re.match("lantern-table=([0-9a-f]{64});", each)[1] for each in given}) == 4
    assert all("HttpOnly" in each and "SameSite=Strict" in each for each in given)

    device.ask("Join", name="Kit")
    server.admit(device.cookie, "all")
    server.settle()
    assert device.ask("Act") == {"value": "done"}
    key = device.cookie.partition("=")[2]
    assert key not in repr(server.reports) + "".join(device.received)
    with_the_saved_id = server.stranger(f"lantern-table={id_of(device.cookie)}")
    assert with_the_saved_id.standing == "stranger"
    assert closing_code(server.link("")) == Farewell.NO_KEY


def test_a_fault_is_reported_once_and_without_its_words(server, monkeypatch):
    cookie = new_cookie()

    async def fail(*arguments):
        raise ValueError(cookie)

    monkeypatch.setattr(Switchboard, "_knock", fail)
    for _ in range(3):
        link = server.link(cookie)
        link.send(request("Join", name="Kit"))
        read_to_end(link.sock)
    (fault,) = server.reported(Fault)
    server.reports.remove(fault)
    assert "ValueError" in fault.trace
    assert "_answer" in fault.trace
    assert cookie not in fault.trace


@dataclass
class Handout:
    title: str
    pictures: tuple[ServedFile, ...]
    thumbnail: bytes


def test_odd_text_breaks_no_channel(server):
    device = server.device("all")
    server.publish("all", handout=Handout("Carte d\udce9j\ud800 地図 🐉", (LETTER,), b"\xff"))
    assert device.wait_for("handout") == {
        "title": "Carte d?j? 地図 🐉",
        "pictures": [PATH],
        "thumbnail": "/w==",
    }
    assert device.fetch(PATH)[0] == 200
    for text in (
        "",
        "[]",
        '{"type":"Nothing"}',
        request("Act", words="\ud83d"),
        '{"a":' + "[" * 4000,
    ):
        count = len(device.replies)
        device.send(text)
        wait_until(lambda count=count: len(device.replies) > count)
        assert device.replies[-1] == {"problem": "That could not be read"}
    assert device.ask("Act", words="地図") == {"value": "done"}
