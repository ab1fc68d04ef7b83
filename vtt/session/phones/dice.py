"""All of rolling from phones, put together: the parts that they get, and what they ask for."""

from collections.abc import Callable
from typing import Any

from vtt.campaign.campaign import Campaign
from vtt.drawables.phones.rolls import PhoneOffer, RollForm, RollRef
from vtt.records.log import LogEntry
from vtt.server import requests
from vtt.session.phones.guest_list import GuestList, is_playable
from vtt.session.phones.jobs import PhoneJobs
from vtt.session.phones.offers import PhoneOffers
from vtt.session.phones.questions import PhoneQuestions
from vtt.session.phones.results import PhoneResults
from vtt.session.phones.rolls import PhoneRolls
from vtt.session.phones.sent_answers import DieWanted
from vtt.session.players_presenter import Presenter
from vtt.views.players import PlayersViewBuilder


class PhoneDice:
    """Answers the phones' requests about rolls. Each handler is given the phone's hero's id."""

    def __init__(
        self,
        campaign: Campaign,
        presenter: Presenter,
        builder: PlayersViewBuilder,
        guest_list: GuestList,
    ) -> None:
        self._campaign = campaign
        self._presenter = presenter
        self._guest_list = guest_list
        self.are_phones_asked = True  # or else sharing has stopped, and the GM gets what is left
        self.results = PhoneResults(campaign, builder.looks)
        self.jobs = PhoneJobs(campaign, self.results, self._may_answer)
        self.questions = PhoneQuestions(self.jobs, self.results, builder.looks, self._may_answer)
        self._rolls = PhoneRolls(campaign, presenter, builder)
        self._offers = PhoneOffers(campaign, builder.looks, self._may_show)
        self.handlers: dict[type[requests.HeroRequest], Callable[[int, Any], object]] = {
            requests.PrepareRoll: self._prepare,
            requests.MakeRoll: self._roll,
            requests.RollFreely: self._roll_freely,
            requests.DropRoll: self._drop,
            requests.SendFaces: self._take_faces,
            requests.SendTotal: self._take_total,
            requests.SendChoice: self._take_choice,
            requests.TakeOffer: self._take_offer,
        }

    def offer_for(self, hero_id: int) -> PhoneOffer | None:
        is_free = self._may_answer(hero_id, "choose") and not self.jobs.job_of(hero_id)
        return self._offers.view(hero_id) if is_free else None

    def _prepare(self, hero_id: int, asked: requests.PrepareRoll) -> RollForm:
        ref = RollRef(asked.action, asked.params)
        return self._rolls.form(hero_id, ref, asked.target, asked.values)

    def _roll(self, hero_id: int, asked: requests.MakeRoll) -> None:
        ref = RollRef(asked.action, asked.params)
        self.jobs.start_roll(hero_id, self._rolls.job(hero_id, ref, asked.target, asked.values))

    def _roll_freely(self, hero_id: int, asked: requests.RollFreely) -> None:
        self.jobs.start_roll(hero_id, self._rolls.free_job(hero_id, asked.text))

    def _drop(self, hero_id: int, asked: requests.DropRoll) -> None:
        self.questions.drop(hero_id, asked.question)

    def _take_faces(self, hero_id: int, sent: requests.SendFaces) -> dict[str, int] | None:
        """Answer with real dice. If they call for one more, return its sides."""
        try:
            self.questions.answer_with_faces(hero_id, sent.question, sent.faces)
        except DieWanted as wanted:
            return {"more": wanted.sides}
        return None

    def _take_total(self, hero_id: int, sent: requests.SendTotal) -> None:
        self.questions.answer_with_total(hero_id, sent.question, sent.total, sent.natural)

    def _take_choice(self, hero_id: int, sent: requests.SendChoice) -> None:
        self.questions.choose(hero_id, sent.question, sent.option)

    def _take_offer(self, hero_id: int, asked: requests.TakeOffer) -> None:
        job, known = self._offers.job(hero_id, asked.offer, asked.option)
        self.jobs.start_roll(hero_id, job, known)

    def _may_show(self, hero_id: int, entry: LogEntry) -> bool:
        """Return whether a player may read of an entry. The log holds some back in a blackout."""
        return self._presenter.is_live or self.results.is_result(hero_id, entry)

    def _may_answer(self, hero_id: int, permission: requests.Permission) -> bool:
        guest_list = self._guest_list
        has_phone = self.are_phones_asked and hero_id in guest_list.hero_ids
        return has_phone and guest_list.allows(permission) and is_playable(self._campaign, hero_id)
