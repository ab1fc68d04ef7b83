"""Whatever a phone may legally ask, the window answers it, and nothing is lost."""

from random import Random
from typing import get_args

from PySide6.QtWidgets import QApplication

from tests.helpers import contents
from tests.ui.phones.odd_requests import DICE, OddRequests, as_sent
from tests.vtt.session.phones.rolling_table import RollingTable
from vtt.operations import settings
from vtt.queries.tray_rolls import tray_rolls
from vtt.server.publishing import to_json
from vtt.server.requests import AnyRequest, RollFreely

SERIES = {"PrepareRoll": ["MakeRoll"], "PickUp": ["Lead", "Drop"]}
ANSWERS = {"faces": "SendFaces", "total": "SendTotal", "option": "SendChoice"}
CHANGE_NOTHING = {"Ping", "PickUp", "Lead", "LetGo", "PrepareRoll", "DropRoll", "Measure"}


class OddPhone:
    """A phone whose requests go straight to the window, with no wait for the server's limits."""

    def __init__(self, start, share, path, game):
        fight = RollingTable(path, game)
        fight.fight()
        self.hero, name = fight.hero, fight.name(fight.hero)
        for device in list(fight.guest_list.guests):
            fight.guest_list.remove(device)
        fight.campaign.close()
        self.gm = gm = start(path)
        table = share(gm)
        self.device = table.id_of(table.device(name))
        self.wiring = table.wiring
        gm.window.projector.presenter.show_scene(gm.window.focus.scene_id)
        gm.window.projector.change()

    def parts(self):
        held = self.gm.window.context.hands.move_of(self.token_id, "devices")
        way = {"points": [held.end]} if held else None
        return self.wiring.phones.parts_for(self.hero) | {"own_way": way}

    @property
    def token_id(self):
        return self.gm.window.focus.token_of(self.hero).id

    def ask(self, request):
        reply = as_sent(self.wiring.router.answer(self.device, request))
        QApplication.processEvents()
        self.wiring.rolling.prompt.cancel()
        return reply


def test_each_request_is_one_step_or_leaves_even_redo_alone(start, share, tmp_path):
    phone = OddPhone(start, share, tmp_path / "odd.campaign", "abde")
    campaign = phone.gm.campaign
    chance = Random("abde")
    odd = OddRequests(chance, phone.parts)
    kinds = {each.__name__ for each in get_args(AnyRequest)} - {"Confirm", "Join"}
    assert odd.makers.keys() == kinds
    made_steps = set()

    def leave_something_to_redo():
        settings.advance_clock(campaign, 1)
        campaign.undo()

    def try_out(kind):
        before = contents(campaign)
        to_redo = campaign.history.next(undone=True)
        request = odd.make(kind)
        reply = phone.ask(request)
        if kind == "PrepareRoll":
            odd.form = reply.get("value")
        if campaign.history.next(undone=True) != to_redo:
            assert "value" in reply and kind not in CHANGE_NOTHING, request
            made_steps.add(kind)
            campaign.undo()
        assert contents(campaign) == before, request

    for real_dice in ("nobody", "heroes"):
        settings.set_real_dice(campaign, real_dice)
        leave_something_to_redo()
        for first in chance.sample([*sorted(kinds), *["PrepareRoll"] * 3] * 2, 2 * len(kinds)):
            for kind in (first, *SERIES.get(first, ())):
                try_out(kind)
            for _ in range(4):
                if question := phone.wiring.phones.dice.questions.view(phone.hero):
                    try_out(ANSWERS[question.asks])
    assert len(made_steps) > 4

    # No free roll swells the phones' log, or shows in the GM's tray.
    settings.set_real_dice(campaign, "nobody")
    if waiting := phone.wiring.phones.dice.jobs.job_of(phone.hero):
        phone.wiring.phones.dice.jobs.call_off(waiting)
    replies = [phone.ask(RollFreely(text)) for text in DICE]
    assert sum("value" in each for each in replies) > 10
    assert len(to_json(phone.wiring.phones.parts_for_all()["log"])) < 60_000
    assert tray_rolls(campaign, 1) == []
