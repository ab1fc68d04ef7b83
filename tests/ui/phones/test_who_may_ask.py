"""A phone reads and steers its own hero alone, a screen none, and each only as the GM allows."""

import json
from typing import NamedTuple, get_args

import pytest

from rules.loading.system_files import system_text
from tests.helpers import at, contents, picture, reveal
from tests.ui.phones.tapped_table import LINK
from vtt.operations import characters, handouts, scenes, settings, sheets, tokens
from vtt.operations.deliveries import deliver, deliver_line
from vtt.records.characters import Character
from vtt.records.log import LogEntry
from vtt.server import requests
from vtt.session.opening import create_campaign

PAPER = 'paper = { flag = "on_paper", fields = ["max_hp"] }\n'
RULES = """
[fields.on_paper]
label = "On paper"
type = "flag"

[fields.hooded]
label = "Hooded"
type = "flag"
by_player = true

[fields.tools]
label = "Tools"
type = "list"
held = "in_hand"
fields.name = { label = "Name", type = "text" }
fields.in_hand = { label = "In hand", type = "flag" }

[[sheet]]
fields = ["on_paper", "hooded", "tools"]

[actions.bargain]
label = "Bargain"
steps = [{ do = "choose", name = "way", options = ["Own tone", "Own threat"] }]

[actions.pray]
label = "Pray"
steps = [{ do = "choose", name = "gift", wait = false, options = ["Own luck"] }]
"""
PRIVATE = "Own "  # begins each text that is for Mara's player alone
LOCKPICK = {"list": "tools", "place": 1, "name": "Own lockpick"}
SAVE = {"action": "save", "params": {"bonus": "strength_bonus"}}
OWN_PARTS = "sheet", "question", "offer", "result", "own_way", "own_token", "own_handouts"


class Case(NamedTuple):
    """A request that works from Mara's phone, once that has made the earlier ones."""

    needs: str
    fields: dict  # a part's name stands for its number
    earlier: tuple = ()
    on_paper: bool = False


ROLLING = (("RollFreely", {"text": "d6"}),)
PICKED_UP = (("PickUp", {}),)
LED = (*PICKED_UP, ("Lead", {"to": at(2, 4)}))
ASKED = {"question": "question"}
CASES = {
    "TakeHarm": Case("sheet", {"amount": 1, "heals": False}),
    "AdjustValue": Case("sheet", {"key": "gold", "by": 1}),
    "PickValue": Case("sheet", {"key": "hooded", "value": True}),
    "TakeInHand": Case("sheet", {"item": LOCKPICK}),
    "AddItem": Case("sheet", {"key": "gear", "name": "Rope"}),
    "RemoveItem": Case("sheet", {"item": LOCKPICK}),
    "PickUp": Case("move", {}),
    "Lead": Case("move", {"to": at(2, 4)}, PICKED_UP),
    "Drop": Case("move", {"at": at(2, 4)}, LED),
    "LetGo": Case("move", {}, LED),
    "PrepareRoll": Case("roll", {"action": "attack", "params": {}}),
    "MakeRoll": Case("roll", SAVE),
    "RollFreely": Case("roll", {"text": "d6"}),
    "DropRoll": Case("roll", ASKED, ROLLING),
    "SendFaces": Case("dice", ASKED | {"faces": [[6, 4]]}, ROLLING),
    "SendTotal": Case("dice", ASKED | {"total": 15}, (("MakeRoll", SAVE),), on_paper=True),
    "SendChoice": Case(
        "choose", ASKED | {"option": 1}, (("MakeRoll", {"action": "bargain", "params": {}}),)
    ),
    "TakeOffer": Case(
        "choose", {"offer": "offer", "option": 0}, (("MakeRoll", {"action": "pray", "params": {}}),)
    ),
    "Ping": Case("ping", {"at": at(5, 5)}),  # the last, since it goes by itself after a while
}
OF_NO_HERO = {"Confirm", "Join", "Measure"}


@pytest.fixture
def table(start, tapped, tmp_path):
    """Mara has gear, a note and handouts that Bram's player must not learn of."""
    (tmp_path / "own.toml").write_text(PAPER + system_text("d20") + RULES, encoding="utf-8")
    with create_campaign(tmp_path / "Own.campaign", str(tmp_path / "own.toml")) as campaign:
        scene = scenes.add_blank_scene(campaign)
        reveal(campaign, scene, (0, 0), (700, 700))
        settings.set_real_dice(campaign, "heroes")
        mara, bram = (characters.add_character(campaign, "hero", n).id for n in ("Mara", "Bram"))
        tokens.place_character(campaign, scene.id, mara, at(2, 2))
        tokens.place_character(campaign, scene.id, bram, at(4, 2))
        tools = [{"name": "Own hammer", "in_hand": True}, {"name": LOCKPICK["name"]}]
        sheets.set_list(campaign, mara, "tools", tools)
        sheets.set_list(campaign, mara, "weapons", [{"name": "Own dagger"}])
        sheets.type_value(campaign, mara, "notes", "Own plan")
        deliver_line(campaign, mara, "Own message")
        deliver(campaign, mara, handouts.add_handout(campaign, "Letter", picture()))
    table = tapped(start(campaign.path))
    for name, hero in (("Mara", "Mara"), ("Bram", "Bram"), ("screen", None)):
        table.tap(name, hero)
    table.gm.window.projector.presenter.show_scene(scene.id)
    table.gm.window.projector.change(reduced_motion=True)
    table.rest()
    return table


def all_kinds(kind):
    """The names of the classes of request under one, that a device can send."""
    if kind.__subclasses__():
        return {name for each in kind.__subclasses__() for name in all_kinds(each)}
    return {kind.__name__} if kind.__module__ == requests.__name__ else set()


def test_each_kind_of_request_has_a_case():
    readable = {each.__name__ for each in get_args(requests.AnyRequest)}
    assert readable == all_kinds(requests.Request) == CASES.keys() | OF_NO_HERO
    assert all_kinds(requests.HeroRequest) == CASES.keys()
    assert {each.needs for each in CASES.values()} == set(requests.PERMISSIONS)


def test_only_a_heros_own_phone_reads_and_acts_for_it_and_only_as_allowed(table):
    gm, campaign, guest_list = table.gm, table.gm.campaign, table.sharing.guest_list
    mara, stranger = gm.id("Mara"), table.stranger()

    def maras():
        parts = [table.part("Mara", each) for each in OWN_PARTS]
        return campaign.get(Character, mara), gm.token("Mara"), parts

    def everything():
        parts = [table.taps[each].device.parts for each in ("Mara", "Bram")]
        return contents(campaign), campaign.newest(LogEntry, 1), parts

    def give_up(name):
        table.ask(name, "LetGo")
        if question := table.part(name, "question"):
            assert table.ask(name, "DropRoll", question=question["number"]) == {"value": None}

    def undo_back_to(step):
        while campaign.history.next(undone=False) != step:
            campaign.undo()
        table.rest()

    # What is no hero's request gives no other seat.
    before = everything()
    assert "problem" in table.ask("Bram", "Measure", width=400, height=400)
    assert table.ask("screen", "Measure", width=400, height=400) == {"value": None}
    for name in ("Bram", "screen"):
        table.taps[name].device.send('{"type":"Confirm"}')
        table.ask(name, "Join", name="Mara")
    assert (everything(), table.sharing.askers) == (before, {})

    # Her parts, and their files.
    private = json.dumps([table.part("Mara", each) for each in OWN_PARTS])
    assert all(PRIVATE + each in private for each in ("plan", "message", "dagger", "lockpick"))
    assert LINK.findall(private)
    for path in LINK.findall(private):
        devices = [tap.device for tap in table.taps.values()]
        assert [each.fetch(path)[0] for each in (*devices, stranger)] == [200, 404, 404, 404]

    first_step = campaign.history.next(undone=False)
    for kind, case in CASES.items():
        if case.on_paper:
            sheets.type_value(campaign, mara, "on_paper", "yes")
        for earlier, fields in case.earlier:
            assert "value" in table.ask("Mara", earlier, **fields), kind
        fields = {
            key: table.part("Mara", key)["number"] if key == value else value
            for key, value in case.fields.items()
        }
        table.news()
        before, hers, step = everything(), maras(), campaign.history.next(undone=False)

        assert table.ask("screen", kind, **fields) == {"problem": "This device cannot do that"}
        assert stranger.ask(kind, **fields) == {"problem": "This device is not admitted"}
        assert table.ask("Bram", kind, hero=mara, **fields) == {"problem": "That could not be read"}
        guest_list.set_allowed(case.needs, False)  # unannounced, so her question stays hers
        assert table.ask("Mara", kind, **fields) == {"problem": "The GM has turned that off"}, kind
        guest_list.set_allowed(case.needs, True)
        assert everything() == before, kind

        table.ask("Bram", kind, **fields)
        assert maras() == hers, kind
        give_up("Bram")
        assert PRIVATE not in str(table.news().get("Bram")), kind
        undo_back_to(step)

        table.news()
        reply = table.ask("Mara", kind, **fields)
        assert reply["value"] or table.news()["Mara"].keys() > {"reply"}, kind
        give_up("Mara")
        undo_back_to(first_step)
        table.news()  # what she has done, the public log may tell
    others = "".join(table.taps["Bram"].device.received + stranger.received)
    assert not any(PRIVATE + each in others for each in ("plan", "message", "dagger", "tone"))
    assert all(name.startswith("screen") for name in table.taps["screen"].device.parts)
