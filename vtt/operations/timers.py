"""Moving the clock, and playing all that falls due on the way, each at its own time.

In a fight the rounds move the clock, and what falls due waits for the GM to apply it.
"""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.combat.timers import DueTimer
from rules.combat.turn_requests import RunAction
from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.operations.applying import run_automatic
from vtt.operations.log import write_log
from vtt.operations.settings import add_wait, advance_clock
from vtt.operations.sheets import save_sheet
from vtt.operations.turns import play_steps, turn_cycle
from vtt.queries.characters import in_play, scene_of
from vtt.queries.timers import (
    TURNS_PARAM,
    Due,
    due_now,
    idle_turn_end,
    idle_turn_starts,
    next_due_time,
    turns_at_once,
)
from vtt.records.characters import Character, Fight
from vtt.secrecy.sheets import is_secret_condition
from vtt.text.durations import show_clock

_MOST_ACTIONS = 2000  # at one go; the clock then stops, and the GM can let it go on


def move_clock(campaign: Campaign, scene_id: int | None, seconds: int, cup: Cup) -> None:
    """Move the clock by hand, in place of any wait that was left. Going back undoes nothing."""
    with campaign.step("Move the clock"):
        drop_wait(campaign)
        if seconds < 0:
            advance_clock(campaign, seconds)
        else:
            add_wait(campaign, seconds)
            go_on(campaign, scene_id, cup)


def pass_idle_turn(campaign: Campaign, scene_id: int | None, cup: Cup) -> None:
    """Move the clock to the next turn, in a game whose turns go on outside a fight."""
    if (end := idle_turn_end(campaign)) is None:
        raise Refusal("There is no fight on this scene. Start one in the Initiative pane.")
    with campaign.step("Next turn"):
        title = f"A new turn: {show_clock(end)}"
        write_log(campaign, title, scene_id=scene_id, public=True, public_title="A new turn")
        move_clock(campaign, scene_id, end - campaign.settings.clock, cup)


def go_on(campaign: Campaign, scene_id: int | None, cup: Cup) -> None:
    """Play all that is due, and let any time pass that still has to.

    It stops after a roll that comes with an offer, such as luck, so that the offer can be taken.
    """
    with campaign.step("Apply what fell due"):
        if campaign.settings.wait < 0:  # a correction has made a rest shorter
            advance_clock(campaign, campaign.settings.wait)
            add_wait(campaign, -campaign.settings.wait)
        _Wait(campaign, scene_id, cup).play()


def apply_due(campaign: Campaign, scene_id: int | None, dues: Iterable[Due], cup: Cup) -> None:
    """Play some of the timers that have run out, as often as they have. No time passes."""
    chosen = {(due.character_id, due.condition) for due in dues}
    with campaign.step("Apply what fell due"):
        wait = _Wait(campaign, scene_id, cup)
        wait.play_timers(lambda timer: (timer.character_id, timer.condition) in chosen)


def drop_wait(campaign: Campaign) -> None:
    """Leave the clock where it has stopped, and end what was to fill the time, such as a rest."""
    if not campaign.settings.wait:
        return
    system = campaign.game.system
    with campaign.step("Stop the clock"):
        add_wait(campaign, -campaign.settings.wait)
        for character in campaign.find(Character):
            kept = [
                held for held in character.conditions if not system.condition(held.name).waiting
            ]
            if len(kept) < len(character.conditions):
                save_sheet(campaign, campaign.sheet(character.id).with_conditions(kept))


def postpone(campaign: Campaign, dues: Iterable[Due], seconds: int) -> None:
    """Make timers that have run out fall due again that long from now."""
    if seconds <= 0:
        raise Refusal("Postpone it by more than nothing.")
    later = campaign.settings.clock + seconds
    with campaign.step("Postpone what fell due"):
        for due in dues:
            sheet = campaign.sheet(due.character_id)
            conditions = (
                replace(held, due=later) if held.name == due.condition else held
                for held in sheet.applied
            )
            save_sheet(campaign, sheet.with_conditions(conditions))


class _Wait:
    """One run of the clock, from one thing that happens to the next.

    All falls due at the same moments however the time is cut up, so many moves end as one would.
    """

    def __init__(self, campaign: Campaign, scene_id: int | None, cup: Cup) -> None:
        self._campaign = campaign
        self._scene_id = scene_id
        self._cup = cup
        self._cycle = turn_cycle(campaign)
        self._time_passes = campaign.settings.wait > 0
        self._first_answer = len(cup.transcript)
        self._actions = 0
        # A timer that starts again with no time to run would otherwise be played for ever.
        self._played: set[DueTimer] = set()
        # Those to whom a turn did nothing. Until they change, another would do nothing either.
        self._unmoved: dict[int, Character] = {}

    def play(self) -> None:
        self.play_timers(lambda timer: True)
        while self._campaign.settings.wait > 0 and not self._must_stop():
            self._pass_time_to_next_event()
            self.play_timers(lambda timer: True)

    def play_timers(self, is_wanted: Callable[[DueTimer], bool]) -> None:
        """Play the timers that are due, the earliest first, and those that they leave due."""
        while not self._must_stop():
            unplayed = (each for each in due_now(self._campaign) if each not in self._played)
            timer = next(filter(is_wanted, unplayed), None)
            if timer is None:
                return
            self._played.add(timer)
            self._actions += 1
            steps = self._cycle.run_timer(timer, is_secret_condition, idle=self._time_passes)
            play_steps(self._campaign, self._scene_of(timer.character_id), steps, self._cup)

    def _must_stop(self) -> bool:
        answers = self._cup.transcript[self._first_answer :]
        return self._actions >= _MOST_ACTIONS or any(each.options for each in answers)

    def _pass_time_to_next_event(self) -> None:
        """Move the clock to the next timer or turn, or else to the end of the wait."""
        campaign = self._campaign
        start = campaign.settings.clock
        playing = in_play(campaign)
        stops = (start + campaign.settings.wait, next_due_time(campaign))
        end = min(each for each in stops if each is not None)
        turn_starts = idle_turn_starts(campaign, until=end)
        changing = [each for each in playing if self._unmoved.get(each.id) != each]
        turns = min((turns_at_once(campaign, each.id) for each in changing), default=0)
        turns = min(turns, len(turn_starts))
        if turns:
            end = turn_starts[turns - 1]
        advance_clock(campaign, end - start)
        add_wait(campaign, start - end)
        self._pass_rounds(playing, start, end)
        if end in turn_starts:
            for character in in_play(campaign):
                if self._unmoved.get(character.id) != character:
                    self._begin_turns(character, max(1, turns))

    def _pass_rounds(self, playing: list[Character], start: int, end: int) -> None:
        turns = self._campaign.game.system.turns
        rounds = end // turns.round_seconds - start // turns.round_seconds
        if not rounds:
            return
        fighting = {each for fight in self._campaign.find(Fight) for each in fight.turns.members}
        for character in playing:
            if character.conditions or turns.time_passes:
                steps = self._cycle.pass_rounds(character.id, rounds, character.id in fighting)
                play_steps(self._campaign, self._scene_of(character.id), steps, self._cup)

    def _begin_turns(self, character: Character, turns: int) -> None:
        """Play the start of a character's turn, or of several as one action."""
        self._actions += 1
        answers = len(self._cup.transcript)
        for request in self._cycle.begin_idle_turn(character.id):
            assert isinstance(request, RunAction)
            if turns > 1:
                request.params = {TURNS_PARAM: turns}
            run_automatic(self._campaign, self._scene_of(character.id), request, self._cup)
        rolled = len(self._cup.transcript) > answers
        is_settled = turns == 1 and not any(held.rounds for held in character.conditions)
        if is_settled and not rolled and self._campaign.get(Character, character.id) == character:
            self._unmoved[character.id] = character

    def _scene_of(self, character_id: int) -> int | None:
        return scene_of(self._campaign, character_id, self._scene_id)
