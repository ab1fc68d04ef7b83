"""The dice and choices that each hero's phone is asked for, by the GM's prompts or its own job."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from rules.actions.requests import Choose, Roll
from rules.actions.waiting import Waiting
from rules.errors import Refusal
from vtt.drawables.phones.rolls import PhoneQuestion
from vtt.secrecy.prompts import PublicQuestion, PublicWaiting
from vtt.session.phones.jobs import MayAnswer, PhoneJobs, PlayersJob, permission_for
from vtt.session.phones.results import PhoneResults
from vtt.session.phones.sent_answers import Face, faces_answer, question_view, total_answer
from vtt.session.players_requests import Declined
from vtt.views.looks import Looks

GONE = "That is no longer asked"


class Prompt(Protocol):
    """Whatever runs a job, and waits for its answers."""

    waiting: Waiting | None

    def wants_of(self, hero_id: int) -> Roll | Choose | None: ...

    def is_typing_for(self, hero_id: int) -> bool: ...

    def take_sent(self, hero_id: int, answer: str) -> None: ...


class _Asked(NamedTuple):
    prompt: Prompt
    true: Roll | Choose
    public: PublicQuestion
    view: PhoneQuestion


class PhoneQuestions:
    """Numbers the open questions, so that an answer to one that has changed is declined."""

    def __init__(
        self, jobs: PhoneJobs, results: PhoneResults, looks: Looks, may_answer: MayAnswer
    ) -> None:
        self.gms_prompts: Callable[[], Sequence[Prompt]] = tuple  # the latest last
        self._jobs = jobs
        self._results = results
        self._looks = looks
        self._may_answer = may_answer
        self._counts = Counter[int]()
        self._views: dict[int, dict[object, PhoneQuestion]] = {}

    def view(self, hero_id: int) -> PhoneQuestion | None:
        """Return the question to show. One that the table waits for comes before a player's own."""
        return next((each.view for each in self._open(hero_id)), None)

    def is_waiting_for_gm(self, hero_id: int) -> bool:
        job = self._jobs.job_of(hero_id)
        return job is not None and self._jobs.needs_gm(job)

    def answer_with_faces(self, hero_id: int, number: int, faces: Sequence[Face]) -> None:
        """Go on with real dice, or raise `DieWanted`. With none, the program rolls."""
        asked = self._find(hero_id, number, ("faces",) if faces else ("faces", "total"))
        expected = asked.public.expected
        assert isinstance(expected, Roll)
        assert isinstance(asked.true, Roll)
        self._send(hero_id, asked, faces_answer(expected, asked.true, faces) if faces else "")

    def answer_with_total(
        self, hero_id: int, number: int, total: int | None, natural: int | None
    ) -> None:
        asked = self._find(hero_id, number, ("total",))
        if natural not in (None, *asked.view.naturals) or (total is None and natural is None):
            raise Declined("Type the total")
        self._send(hero_id, asked, total_answer(total, natural))

    def choose(self, hero_id: int, number: int, place: int) -> None:
        asked = self._find(hero_id, number, ("option",))
        expected = asked.public.expected
        assert isinstance(expected, Choose)
        assert isinstance(asked.true, Choose)
        if place >= len(expected.options):
            raise Declined(GONE)
        option = expected.options[place]
        if option not in asked.true.options:
            if isinstance(asked.prompt, PlayersJob):
                asked.prompt.is_with_gm = True
            raise Refusal(f"{expected.who.name} chose “{option}”, which a secret rules out.")
        self._send(hero_id, asked, option)

    def drop(self, hero_id: int, number: int) -> None:
        """End a player's own job. Once a die has fallen that would load the dice."""
        asked = self._find(hero_id, number, ("faces", "total", "option"))
        if not asked.view.can_drop:
            raise Declined("This roll has to be finished")
        asked.prompt.waiting = None

    def _find(self, hero_id: int, number: int, kinds: Sequence[str]) -> _Asked:
        for asked in self._open(hero_id):
            if asked.view.number == number and asked.view.asks in kinds:
                return asked
        raise Declined(GONE)

    def _send(self, hero_id: int, asked: _Asked, answer: str) -> None:
        prompt = asked.prompt
        if prompt.is_typing_for(hero_id):
            raise Declined("The GM is typing that in")
        views = self._views[hero_id].items()
        self._views[hero_id] = {key: view for key, view in views if view is not asked.view}
        self._results.expect(hero_id, lambda: prompt.waiting is not None)
        prompt.take_sent(hero_id, answer)

    def _open(self, hero_id: int) -> list[_Asked]:
        """Return what a hero is asked. A question keeps its number while it reads the same."""
        prompts = list(reversed(self.gms_prompts()))
        own = self._jobs.job_of(hero_id)
        if own and not self._jobs.needs_gm(own):
            prompts.append(own)
        earlier = self._views.get(hero_id, {})
        views = self._views[hero_id] = {}
        found = []
        for prompt in prompts:
            waiting = prompt.waiting
            true = prompt.wants_of(hero_id)
            if not (isinstance(waiting, PublicWaiting) and true and hero_id in waiting.questions):
                continue
            public = waiting.questions[hero_id]
            expected = public.expected
            if not self._may_answer(hero_id, permission_for(expected)):
                continue
            if isinstance(expected, Choose) != isinstance(true, Choose):
                continue
            options = expected.options if isinstance(expected, Choose) else ()
            key = prompt, waiting.key, public.title, public.words, options
            can_drop = own is not None and prompt is own and public.is_first and not own.is_answered
            views[key] = earlier.get(key) or self._new_view(hero_id, public, can_drop)
            found.append(_Asked(prompt, true, public, views[key]))
        return found

    def _new_view(self, hero_id: int, public: PublicQuestion, can_drop: bool) -> PhoneQuestion:
        self._counts[hero_id] += 1
        looks = self._looks
        number = self._counts[hero_id]
        return question_view(
            public, number, can_drop, lambda text: looks.spoken(looks.wording()(text))
        )
