"""One fight of the lab, played again to be watched."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from rules.actions.fates import by_victim
from rules.actions.log_lines import Line
from rules.actions.report import describe
from rules.actions.requests import Action
from rules.actions.sampler import Decide, Played, deciding, first_option, play_out
from rules.actions.telling_cup import TellingCup
from rules.combat.attack_choice import ActionChoice
from rules.combat.order import Order
from rules.combat.turn_requests import KeepSheet, TellLostTurn, TellRound, TurnRequest
from rules.numbers import plural
from rules.sheets.sheet import Sheet
from vtt.board.board import Board
from vtt.board.turn_plan import Climb, Move
from vtt.geometry.grid import Point
from vtt.lab.arena import Arena
from vtt.lab.match import Match
from vtt.lab.prepared_match import PreparedMatch, Situation
from vtt.lab.tally import RESULTS, Result
from vtt.lab.workers import dice_of
from vtt.records.characters import Token

T = TypeVar("T")


@dataclass(frozen=True)
class Moment:
    """A fight just after something has happened in it: a move, an action, a new round."""

    round: int
    acting: tuple[int, ...]  # character ids
    board: Board  # with the doors as they are, and each character's side
    sheets: Mapping[int, Sheet]  # by character id, of all who fight; bystanders have none
    title: str  # of the log's entry
    lines: tuple[Line, ...] = ()
    way: tuple[Point, ...] = ()  # of a move: where it starts, each corner, and where it ends
    target: int | None = None  # of an action, as a character id

    @property
    def tokens(self) -> tuple[Token, ...]:
        return self.board.tokens


def record_fight(match: Match, seed: int, number: int) -> list[Moment]:
    """Return the very fight that has that number, from its line-up to its end."""
    arena = _RecordingArena(PreparedMatch(match), dice_of(seed, number))
    arena.play()
    return arena.moments


class _RecordingArena(Arena):
    """An arena that writes the table's log. It draws from its dice just as any other does."""

    def __init__(self, prepared: PreparedMatch, rng: Random) -> None:
        super().__init__(prepared, rng)
        self.moments: list[Moment] = []
        self._faces = Random(0)
        self._told: dict[int, Sheet] = dict(self.sheets)  # as the log has them so far
        self._thrown: tuple[str, list[Line]] = "", []  # the last action's title and lines
        self._tell("The fight begins")

    def _tell(self, title: str, lines: Iterable[Line] = (), acting: Iterable[int] = ()) -> None:
        """Add a moment, with lines on all that has changed on the sheets since the last."""
        lines = (*lines, *self._changes())
        self._told = dict(self.sheets)
        moment = Moment(self.order.round, tuple(acting), self.board, self._told, title, lines)
        self.moments.append(moment)

    def _changes(self) -> list[Line]:
        changed = (each for who, each in self.sheets.items() if self._told.get(who, each) != each)
        return [line for each in changed for line in describe(self._told[each.who.id], each)]

    def _cup(self, decide: Decide = first_option) -> TellingCup:
        return TellingCup(self._rng, self._faces, decide)

    def _roll_for_order(self, rolling: Action[T]) -> T:
        cup = self._cup()
        result = cup.play(rolling)
        if cup.lines:
            self._tell("Initiative", cup.lines)
        return result

    def _carry_out(self, request: TurnRequest) -> Order | None:
        answer = super()._carry_out(request)
        if isinstance(request, TellRound):
            self._tell(f"Round {request.order.round}")
        elif isinstance(request, TellLostTurn):
            label = self.system.condition(request.condition.name).label.lower()
            title = f"{request.sheet.name} is {label}, and misses an action"
            self._tell(title, acting=[request.sheet.who.id])
        elif isinstance(request, KeepSheet) and request.ran_down and self._changes():
            self._tell("A condition ends")
        return answer

    def _throw(self, choice: ActionChoice, situation: Situation) -> Played:
        attempt = self.prepared.attempt_in(choice, situation)
        cup = self._cup(deciding(attempt, self.prepared.policy))
        played = play_out(attempt, cup)
        self._thrown = attempt.title, by_victim(cup.lines)
        return played

    def _play(
        self, choice: ActionChoice, situation: Situation, clock: int, zone_id: int | None = None
    ) -> None:
        board = self.board
        super()._play(choice, situation, clock, zone_id)
        title, lines = self._thrown
        is_chosen = self.system.actions[choice.action].offered
        if is_chosen or lines or self._changes() or self.board is not board:
            rows = choice.params.get("rows", ())
            self._tell(title, lines, [row[0] for row in rows] or [situation.actor.who.id])
            if situation.target:
                self.moments[-1] = replace(self.moments[-1], target=situation.target.who.id)

    def _move(self, move: Move) -> None:
        super()._move(move)
        who = move.token.character_id
        self._tell(f"{self.sheets[who].name} moves {plural(move.route.cells, 'cell')}", (), [who])
        if self.token_of(who).at == move.route.arrived.at:  # or a zone has stopped it
            self.moments[-1] = replace(self.moments[-1], way=move.route.way)

    def _climb(self, climb: Climb) -> None:
        super()._climb(climb)
        who = climb.token.character_id
        self._tell(f"{self.sheets[who].name} comes out on {self.board.scene.name}", (), [who])

    def _open_door(self, token: Token) -> None:
        super()._open_door(token)
        who = token.character_id
        self._tell(f"{self.sheets[who].name} opens a door", (), [who])

    def _with_latecomers(self, order: Order) -> Order:
        earlier = set(self.sheets)
        order = super()._with_latecomers(order)
        for who in sorted(self.sheets.keys() - earlier):
            self._tell(f"{self.sheets[who].name} joins the fight", (), [who])
        return order

    def leave(self, token: Token) -> None:
        super().leave(token)
        self._tell(f"{self.sheets[token.character_id].name} flees")

    def _end(self, result: Result) -> None:
        super()._end(result)
        rounds = plural(self.order.round, "round")
        self._tell(f"The fight ends after {rounds}", [Line(RESULTS[result], "summary")])
