"""Orders, requests and connections that cross."""

import json

from tests.vtt.server.running import closing_code, id_of, new_cookie, request, wait_until
from vtt.server.links import Farewell
from vtt.server.messages import (
    Fault,
    Knocked,
    Presence,
    Publish,
    Reply,
    Requested,
    Stopped,
    TurnAway,
)


def test_a_reply_for_a_link_that_has_gone_reaches_no_other(server):
    device = server.device("all")
    server.answers = False
    device.send(request("Act"))
    wait_until(lambda: server.reported(Requested))
    device.connect()
    late = Reply(server.reported(Requested)[0].number, b'{"value":"late"}')
    server.order(late)
    server.order(late)
    server.answers = True
    device.ask("Act")
    assert device.replies == [{"value": "done"}]


def test_updates_go_on_while_a_request_waits(server):
    device = server.device("all")
    server.answers = False
    device.send(request("Act"))
    for number in range(3):
        server.publish("all", number=number)
        device.wait_for("number", lambda part, wanted=number: part == wanted)


def test_a_new_link_takes_the_place_of_the_old_without_a_word_to_the_window(server):
    cookie = new_cookie()
    old = server.link(cookie)
    old.send(request("Join", name="Kit"))
    wait_until(lambda: server.reported(Knocked))
    before = list(server.reports)
    assert closing_code(server.link(cookie, "/socket?yields")) == Farewell.OPEN_ELSEWHERE
    device = server.stranger(cookie)
    assert closing_code(old) == Farewell.OPEN_ELSEWHERE
    assert device.standing == "asking"
    assert server.reports == before
    server.admit(cookie, "all")
    wait_until(lambda: device.standing == "admitted")


def test_the_gms_answer_holds_for_a_device_that_was_away(server):
    welcome, unwelcome = server.stranger(), server.stranger()
    for device in (welcome, unwelcome):
        device.ask("Join", name="Kit")
        device.hang_up()
    wait_until(lambda: len(server.reported(Presence)) == 2)
    server.admit(welcome.cookie, "all")
    server.order(TurnAway(id_of(unwelcome.cookie)))
    server.settle()
    assert welcome.connect().standing == "admitted"
    assert unwelcome.connect().standing == "turned away"


def test_a_knock_that_crosses_a_refusal_is_taken_back(server):
    device = server.stranger()
    device.ask("Join", name="Kit")
    server.order(TurnAway(id_of(device.cookie)))
    wait_until(lambda: device.standing == "turned away")
    assert server.reports[-1] == Presence(id_of(device.cookie), False)


def test_a_late_confirm_lets_out_nothing_of_an_earlier_standing(server):
    cookie = server.admitted_cookie("all")
    link = server.link(cookie)
    link.recv()
    server.publish("all", note="secret")
    server.order(TurnAway(id_of(cookie)))
    server.settle()
    link.send(request("Confirm"))
    update = json.loads(link.recv())
    assert (update["standing"], update["parts"]) == ("turned away", {})


def test_an_order_that_fails_stops_the_server_and_tells_the_window(server):
    device = server.device("all")
    server.order(Publish("all", {"map": b"1"}, {"map": frozenset(["a missing file"])}))
    wait_until(lambda: not server.thread.is_alive())
    wait_until(lambda: not device.is_connected)
    (fault,) = server.reported(Fault)
    server.reports.remove(fault)
    assert "KeyError" in fault.trace
    assert server.reported(Stopped)
