"""A fight that phones are watching, with no window and no server."""

import json

import msgspec

from rules.actions.cup import Cup
from rules.errors import Refusal
from tests.helpers import at, reveal, wall_up
from vtt.operations import characters, fights, scenes, settings, tokens
from vtt.records.characters import Character
from vtt.records.log import LogEntry
from vtt.server import requests
from vtt.session.opening import create_campaign
from vtt.session.phones.guest_list import Guest, GuestList
from vtt.session.phones.presenter import PhonePresenter
from vtt.session.players_presenter import Presenter
from vtt.session.players_requests import WAIT, Declined
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


class RollingTable:
    """Heroes stand down from (2, 2), beside a horde. Its third is behind a wall, at (3, 1)."""

    def __init__(self, path, game, heroes=(), monster=""):
        self.campaign = campaign = create_campaign(path, game)
        with campaign.step("Set up"):
            self.scene = scenes.add_blank_scene(campaign)
            reveal(campaign, self.scene, (0, 0), (1500, 1000))
            wall_up(campaign, self.scene, (0, 2), (6, 2))
            settings.advance_clock(campaign, 3600)
            ids = [self._add("hero", name) for name in heroes or ("", "")]
            self.heroes = [self._place(each, 2, 2 + row) for row, each in enumerate(ids)]
            self.kind = self._add("monster", monster)
            self.horde = [self._place(self.kind, *cell) for cell in ((3, 2), (9, 7), (3, 1))]
        self.hero = self.heroes[0]
        builder = PlayersViewBuilder(GmViewBuilder(campaign))
        self.presenter = Presenter(campaign, builder)
        campaign.listeners.append(self.presenter.follow)
        self.presenter.set_screen("devices", "open")
        self.presenter.show_scene(self.scene.id)
        self.guest_list = GuestList(campaign)
        for each in self.heroes:
            self.guest_list.admit(str(each), Guest("Kit", each))
        self.phones = PhonePresenter(campaign, self.presenter, builder, self.guest_list)
        self.dice = self.phones.dice
        self.told_gm = []

    def _add(self, role, name):
        ready = self.campaign.game.system.ready_made
        fitting = [each for each in ready if each.role == role and name in ("", each.name)]
        if fitting:
            return characters.add_ready_made(self.campaign, fitting[:1])[0].id
        return characters.add_character(self.campaign, role, name or role.title()).id

    def _place(self, character_id, column, row):
        token = tokens.place_character(self.campaign, self.scene.id, character_id, at(column, row))
        return token.character_id

    def fight(self):
        """Start a fight, which the first hero begins where totals set the order."""
        totals = {each: 20 - place for place, each in enumerate(self.heroes + self.horde)}
        fights.join_fight(self.campaign, self.scene.id, totals, Cup())

    def name(self, character_id):
        return self.campaign.get(Character, character_id).name

    @property
    def last_entry(self):
        return self.campaign.newest(LogEntry, 1)[0]

    def part(self, name, hero=None):
        return as_sent(self.phones.parts_for(hero or self.hero)[name])

    def ask(self, kind, hero=None, **fields):
        """Return the reply that a hero's phone gets."""
        request = requests.read_request(json.dumps({"type": kind, **fields}))
        handler = self.dice.handlers[type(request)]
        try:
            self.phones.check_may(hero or self.hero, request.needs)
            return {"value": as_sent(handler(hero or self.hero, request))}
        except Declined as declined:
            return {"problem": str(declined)}
        except Refusal as refusal:
            self.told_gm.append(str(refusal))
            return {"problem": WAIT}

    def form(self, action, params=None, at="", hero=None, **values):
        """Return an action's form, aimed at the one with that public name."""
        filled = {"action": action, "params": params or {}, "values": values}
        form = self.ask("PrepareRoll", hero, **filled)["value"]
        if not at:
            return form
        (key,) = [each["key"] for each in form["targets"] if each["name"] == at]
        return self.ask("PrepareRoll", hero, target=key, **filled)["value"]

    def roll(self, action, params=None, at="", hero=None, **values):
        target = self.form(action, params, at, hero, **values)["target"]
        filled = {"action": action, "params": params or {}, "values": values}
        return self.ask("MakeRoll", hero, target=target, **filled)

    def throw(self, *faces, hero=None):
        """Answer the question that a phone shows with the faces of its dice."""
        question = self.part("question", hero)
        sent = list(zip(question["dice"], faces, strict=False))
        return self.ask("SendFaces", hero, question=question["number"], faces=sent)


def as_sent(view):
    return json.loads(msgspec.json.encode(view))
