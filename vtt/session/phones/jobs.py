"""The jobs that players have begun from their phones, while they wait for a die or a choice."""

from collections.abc import Callable, Sequence
from functools import partial

from rules.actions.answers import Answer
from rules.actions.cup import Cup, RollingJob
from rules.actions.requests import Choose, Roll
from rules.actions.waiting import Waiting
from vtt.campaign.campaign import Campaign
from vtt.operations.by_players import players_step
from vtt.queries.situations import rolls_real_dice
from vtt.secrecy.prompts import PublicWaiting, UnforeseenWaiting
from vtt.server.requests import Permission
from vtt.session.phones.results import PhoneResults
from vtt.session.players_requests import Declined

MayAnswer = Callable[[int, Permission], bool]  # is given a hero's id


def permission_for(request: Roll | Choose) -> Permission:
    return "choose" if isinstance(request, Choose) else "dice"


class PlayersJob:
    """One player's job. Like the GM's, it is run again from its start after each answer."""

    def __init__(
        self,
        campaign: Campaign,
        hero_id: int,
        play: RollingJob,
        known: Sequence[Answer] = (),
        results: PhoneResults | None = None,  # if the phone is to show what comes of it
    ) -> None:
        self.hero_id = hero_id
        self.title = ""  # for the GM. Loose dice have none.
        self.cup = Cup(real=partial(rolls_real_dice, campaign), known=known, asks_choices=True)
        self.waiting: Waiting | None = None
        self.is_answered = False
        self.is_with_gm = False
        self._campaign = campaign
        self._play = play
        self._results = results

    def play(self, cup: Cup) -> None:
        if self._results:
            self._results.play_for(self.hero_id, self._play_as_one_step, cup)
        else:
            self._play_as_one_step(cup)
        self.waiting = None

    def _play_as_one_step(self, cup: Cup) -> None:
        with players_step(self._campaign, self.hero_id) as edit:
            try:
                self._play(cup)
            finally:
                self.title = edit.label

    def run(self) -> None:
        """Play as far as the answers go. A refusal ends the job."""
        self._run_once()
        # A pause for a die that a secret adds would tell of it, so the program throws that.
        while isinstance(self.waiting, UnforeseenWaiting) and isinstance(
            self.waiting.request, Roll
        ):
            self.cup.tell(self.waiting, "")
            self._run_once()

    def _run_once(self) -> None:
        self.waiting = None
        self.cup.rewind()
        try:
            self.play(self.cup)
        except Waiting as waiting:
            self.waiting = waiting

    def wants_of(self, hero_id: int) -> Roll | Choose | None:
        return self.waiting.request if self.waiting and hero_id == self.hero_id else None

    def is_typing_for(self, hero_id: int) -> bool:
        return False

    def take_sent(self, hero_id: int, answer: str) -> None:
        assert self.waiting is not None
        self.cup.tell(self.waiting, answer)
        self.is_answered = True
        self.run()


class PhoneJobs:
    """At most one waiting job for each hero. Its own phone answers it, or else the GM does."""

    def __init__(self, campaign: Campaign, results: PhoneResults, may_answer: MayAnswer) -> None:
        self._campaign = campaign
        self._results = results
        self._may_answer = may_answer
        self._jobs: list[PlayersJob] = []  # the earliest first

    def start(self, hero_id: int, play: RollingJob) -> None:
        """Run a job, and keep it if it has to wait. It must check afresh at each run that it may.

        A refusal at the first run is raised here.
        """
        self._run(PlayersJob(self._campaign, hero_id, play))

    def start_roll(self, hero_id: int, play: RollingJob, known: Sequence[Answer] = ()) -> None:
        """Start a job whose result the phone is to show."""
        self.check_free(hero_id)
        self._run(PlayersJob(self._campaign, hero_id, play, known, self._results))

    def _run(self, job: PlayersJob) -> None:
        job.run()
        if job.waiting:
            self.check_free(job.hero_id)
            self._jobs = [*(each for each in self._jobs if each.waiting), job]

    def check_free(self, hero_id: int) -> None:
        if self.job_of(hero_id):
            raise Declined("Your last roll is not finished")

    def job_of(self, hero_id: int) -> PlayersJob | None:
        return next((each for each in self._jobs if each.waiting and each.hero_id == hero_id), None)

    def needs_gm(self, job: PlayersJob) -> bool:
        waiting = job.waiting
        if job.is_with_gm or not isinstance(waiting, PublicWaiting):
            return True
        who = waiting.request.who
        is_own = who is not None and who.id == job.hero_id and who.id in waiting.questions
        return not (is_own and self._may_answer(job.hero_id, permission_for(waiting.request)))

    def next_for_gm(self) -> PlayersJob | None:
        return next((each for each in self._jobs if each.waiting and self.needs_gm(each)), None)

    def with_players(self) -> list[PlayersJob]:
        """Return the jobs that wait for their own players' answers."""
        return [each for each in self._jobs if each.waiting and not self.needs_gm(each)]

    def call_off(self, job: PlayersJob) -> None:
        """End a job that the GM's prompt has let go of, and tell its player if it is unfinished."""
        if job.waiting:
            job.waiting = None
            self._results.tell(job.hero_id, "The GM has called that off")
