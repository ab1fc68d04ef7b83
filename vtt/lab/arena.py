"""One fight, played to its end by the game's own actions and turn order."""

from random import Random
from typing import Any, cast

from msgspec.structs import replace

from rules.actions.requests import SetSide
from rules.actions.sampler import SamplingCup
from rules.combat.order import Order, Used, join
from rules.combat.phases import phases_of
from rules.sheets.sheet import Sheet
from vtt.lab.ground import apart, towards
from vtt.lab.match import Tally
from vtt.lab.sheet_pool import FightingWay, PooledSheet, SheetPool

MOST_ROUNDS = 300
_IDLE_ROUNDS = 5  # in which nobody moves or attacks
_MOST_DEEDS = 20  # in a turn


class Arena:
    def __init__(self, cast_: SheetPool, seed: str) -> None:
        self._cast = cast_
        self._rng = Random(seed)
        self._turns = cast_.game.system.turns
        self._sheets = cast_.sheets()
        self._places = list(cast_.places)
        self._sides = ["party"] * len(cast_.match.party) + ["enemy"] * len(cast_.match.enemies)
        self._due: dict[tuple[int, str], int] = {}
        self._round = self._lively = 0
        self._tally = Tally()
        self._fresh_turn = Used(0)
        self._foes: dict[int, tuple[int, int, int] | None] = {}  # until someone moves or falls

    def play(self) -> Tally:
        # Shuffled, or a tie in initiative would always favour the party.
        order = self._rng.sample(range(len(self._sheets)), len(self._sheets))
        if not self._turns.phases:
            slots = (
                SamplingCup(self._rng)
                .play(join(Order(), {i: self._sheets[i] for i in order}, {}, {}))
                .slots
            )
            order = [slot.id for slot in slots]
        winner = self._winner()
        while not winner and self._round < min(MOST_ROUNDS, self._lively + _IDLE_ROUNDS):
            winner = self._play_round(order)
        tally = self._tally
        winner = winner or "draw"
        tally.wins[winner] += 1
        tally.rounds[self._round] += 1
        for who, sheet in enumerate(self._sheets):
            own = "party" if who < len(self._cast.match.party) else "enemy"
            if sheet.out or self._sides[who] != own or winner not in (own, "draw"):
                tally.deaths[who] += 1
        return tally

    def _play_round(self, order: list[int]) -> str:
        self._round += 1
        self._run_timers()
        before = list(self._sheets)
        phased = self._turns.phases is not None
        for who in self._by_phase(order) if phased else order:
            if (sheet := self._sheets[who]).out or (phased and sheet.stopped_by):
                continue
            self._take_turn(who)
            if not phased:
                self._run_down(who, sheet)
            if not self._foes and (winner := self._winner()):
                return winner
        for who in order if phased else ():
            self._run_down(who, before[who])
        return self._winner()

    def _by_phase(self, order: list[int]) -> list[int]:
        marks = [
            (-phase, -self._turns.initiative.number(sheet), place, who)
            for place, who in enumerate(order)
            if not (sheet := self._sheets[who]).out
            for phase in phases_of(sheet)
        ]
        return [mark[-1] for mark in sorted(marks)]

    def _winner(self) -> str:
        left = {
            side for side, sheet in zip(self._sides, self._sheets, strict=True) if not sheet.beaten
        }
        return "" if {"party", "enemy"} <= left else next(iter(left - {"neutral"}), "draw")

    def _take_turn(self, who: int) -> None:
        owing = self._sheets[who].taking_turns
        self._automatic(who, self._turns.turn_start)
        if owing and self._sheets[who].taking_turns:
            sheet, then = self._sheets[who].with_turn_lost()
            self._keep([sheet])
            self._automatic(who, then)
            return
        used: Used | None = self._fresh_turn
        for _ in range(_MOST_DEEDS):
            if used is None or self._sheets[who].stopped_by:
                break
            used = self._act(who, used)

    def _act(self, who: int, used: Used) -> Used | None:
        """Attacks if it can, else makes ready to, else closes in. None ends the turn."""
        if who not in self._foes:
            self._foes[who] = self._nearest(who)
        if (foe := self._foes[who]) is None:
            return None
        (target, distance, engaged) = foe
        actor = self._sheets[who]
        allowance = self._turns.allowance
        if way := self._cast.attack(actor, *foe):
            if used is not self._fresh_turn and used.lacks(way.costs, allowance):
                return None
            self._keep(self._outcome(way, actor, self._sheets[target], distance, engaged))
            if (spent := actor.ammunition - self._sheets[who].ammunition) > 0:
                self._tally.ammunition[who] += spent
            self._lively = self._round
            return used.paid(way.costs) if way.costs and way.costs != allowance else None
        for way in (self._cast.plain[key] for key in self._cast.readying(actor)):
            if not used.lacks(way.costs, allowance):
                ready = self._outcome(way, actor)
                if self._cast.attack(cast(PooledSheet, ready[0]), *foe):
                    self._keep(ready)
                    return used.paid(way.costs)
        return self._close_in(who, target, engaged, used)

    def _nearest(self, who: int) -> tuple[int, int, int] | None:
        """The nearest opponent who still stands, how far that is, and how many are adjacent."""
        foes = [
            (sheet.beaten, apart(self._places[who], self._places[each]), each)
            for each, sheet in enumerate(self._sheets)
            if self._sides[each] not in (self._sides[who], "neutral") and not sheet.out
        ]
        beaten, distance, target = min(foes, default=(True, 0, 0))
        return None if beaten else (target, distance, sum(away <= 1 for _, away, _ in foes))

    def _close_in(self, who: int, target: int, engaged: int, used: Used) -> Used | None:
        turns = self._turns
        here = self._places[who]
        most, free = self._cast.moves(self._sheets[who], engaged)
        cells = (
            min(most, free) if used.lacks(turns.move_costs, turns.allowance) else most
        ) - used.moved
        taken = {
            cell for cell, sheet in zip(self._places, self._sheets, strict=True) if not sheet.out
        }
        if cells <= 0 or (there := towards(here, self._places[target], cells, taken)) == here:
            return None
        self._places[who] = there
        self._lively = self._round
        self._foes.clear()
        self._automatic(who, turns.on_move)
        moved = used.moved + apart(here, there)
        return replace(used.paid(turns.move_costs if moved > free else {}), moved=moved)

    def _outcome(self, way: FightingWay, *situation: Any) -> list[Sheet]:
        self._tally.actions += 1
        sheets, happenings = self._cast.rehearsed(way, *situation).play(self._rng)
        for each in happenings:
            if isinstance(each, SetSide):
                self._sides[int(each.who)] = each.side
                self._foes.clear()
        return sheets

    def _automatic(self, who: int, action: str) -> None:
        if action:
            self._keep(self._outcome(self._cast.plain[action], self._sheets[who]))

    def _keep(self, sheets: list[Sheet]) -> None:
        for sheet in cast("list[PooledSheet]", sheets):
            was = self._sheets[int(sheet.who.key)]
            self._sheets[int(sheet.who.key)] = sheet
            if (was.out, was.beaten) != (sheet.out, sheet.beaten):
                self._foes.clear()

    def _run_down(self, who: int, before: Sheet) -> None:
        sheet = self._sheets[who]
        if any(each.rounds for each in sheet.applied):
            marked = (replace(each, fresh=each not in before.applied) for each in sheet.applied)
            self._keep([sheet.with_conditions(marked).run_down()])

    def _run_timers(self) -> None:
        """Those of the living, as soon as they fall due."""
        seconds = self._turns.round_seconds
        due = {}
        clock = (self._round - 1) * seconds
        for who, sheet in enumerate(self._sheets):
            for name, timer in sheet.timers:
                lasts = int(timer.seconds.number(sheet))
                # A new one began in the round that has just ended.
                if (when := self._due.get((who, name), max(0, clock - seconds) + lasts)) <= clock:
                    if not timer.repeats:
                        self._keep([self._sheets[who].without_condition(name)])
                    self._automatic(who, timer.then)
                    when += lasts
                due[who, name] = when
        self._due = due
