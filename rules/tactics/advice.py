"""How sensible fighters answer what comes up in the middle of an action: a choice, or luck.

Each option is weighed by the exact odds of the rest of the action, as in a duel of its two parties.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, NamedTuple

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Choose, Emit, Offer, Outcome, Request, Say
from rules.actions.sampler import Decision, SamplingCup, first_option
from rules.errors import Refusal
from rules.tactics.endings import endings_from
from rules.tactics.judgement import Judgement
from rules.tactics.profiles import Figure, Profile
from rules.tactics.prospects import Prospect, prospect_of
from rules.tactics.strength import Stakes

_Trail = tuple[Any, ...]  # the answers to all of an action's requests so far
_WORTH_SPENDING = 1.0  # of a turn of the fighter's: what an offer must gain, as most cost something


class _Picked(NamedTuple):
    """The answer to a decision, without the names that its options hold."""

    place: int | None
    among: int


class _Strayed(Exception):
    """Raised when an action asks something else of figures than it did of the fighters."""


class _Advised(Exception):
    """Raised to stop a replay at the decision that it was for."""

    def __init__(self, option: str | None) -> None:
        self.option = option


class Adviser:
    """Decides for those of whom `is_sensible` holds, by character id. The rest are left alone."""

    def __init__(self, judgement: Judgement, is_sensible: Callable[[int], bool]) -> None:
        self._judgement = judgement
        self._is_sensible = is_sensible
        self._prospects: dict[Hashable, Sequence[Prospect] | None] = {}

    def guide(self, attempt: Attempt) -> Action[Outcome]:
        """Play an attempt, with advice on each choice and offer for its driver to follow."""
        action = attempt.play()
        trail: list[Any] = []
        answer = None
        while True:
            try:
                request = action.send(answer)
            except StopIteration as done:
                outcome: Outcome = done.value
                return outcome
            if isinstance(request, Choose | Offer):
                answer = yield replace(request, advice=self._advice(attempt, tuple(trail), request))
                place = None if answer is None else request.options.index(answer)
                trail.append(_Picked(place, len(request.options)))
            else:
                answer = yield request
                trail.append(answer)

    def policy(self, decision: Decision) -> str | None:
        """Decide for the lab, as `guide` would advise."""
        attempt = decision.attempt
        if isinstance(decision.request, Offer) and decision.request.planned:
            return self._advice(attempt, (), decision.request)
        parties = (attempt.actor, attempt.target) if attempt.target else ()
        if not any(self._is_sensible(each.who.id) for each in parties):
            return first_option(decision.request)

        def stop(request: Choose | Offer, earlier: object) -> str | None:
            raise _Advised(first_option(request))

        try:
            SamplingCup(Random(0), decision.earlier, stop).play(self.guide(decision.attempt))
        except _Advised as advised:
            return advised.option
        return first_option(decision.request)

    def _advice(self, attempt: Attempt, trail: _Trail, request: Choose | Offer) -> str | None:
        """Return the option that gains most for a sensible party to it, if any gains enough.

        An offer does not say whose it is. It is taken to be for whoever gains by it.
        """
        if isinstance(request, Offer) and request.planned:
            whose, takes = request.planned
            is_taken = takes and attempt.target is not None and self._is_sensible(whose)
            return request.options[0] if is_taken else None
        parties = [attempt.actor, *filter(None, [attempt.target])]
        chooser = request.who.id if isinstance(request, Choose) else None
        deciders = [
            place
            for place, each in enumerate(parties)
            if self._is_sensible(each.who.id) and chooser in (None, each.who.id)
        ]
        if len(parties) < 2 or parties[0].who == parties[1].who or not deciders:
            return None
        pair = [self._judgement.profiles.of(each) for each in parties]
        prospects = self._of_options(attempt, pair, trail, request)
        if not prospects:
            return None
        best = None
        most = _WORTH_SPENDING if isinstance(request, Offer) else 0
        for place in deciders:
            as_it_is, *worths = self._worths(prospects, pair, place)
            for option, worth in zip(request.options, worths, strict=True):
                if worth - as_it_is > most:
                    best, most = option, worth - as_it_is
        return best or (request.options[0] if isinstance(request, Choose) else None)

    def _worths(
        self, prospects: Sequence[Prospect], pair: Sequence[Profile], place: int
    ) -> list[float]:
        """Return what each prospect is worth to one of the two parties, in its turns."""
        own, other = pair[place], pair[1 - place]
        stakes = Stakes(self._judgement.threats, [own], [other])
        is_hostile = any(each.target.may_hinder for each in prospects)
        for_other = stakes.for_enemy if is_hostile else stakes.for_friend
        fates = [(each.actor, each.target) for each in prospects]
        return [
            (stakes.for_friend(fate[place], own) + for_other(fate[1 - place], other))
            / stakes.of_turn(own)
            for fate in fates
        ]

    def _of_options(
        self, attempt: Attempt, pair: Sequence[Profile], trail: _Trail, request: Choose | Offer
    ) -> Sequence[Prospect] | None:
        """Return the prospect if nobody decides, then that of each option.

        Forms serve for most decisions. They may have luck that the fighters have spent.
        """
        count = len(request.options)
        first = 0 if isinstance(request, Choose) else None
        for view in (_form_of, self._judgement.profiles.with_all_numbers):
            actor, target = map(view, pair)
            near = self._judgement.repertoire.as_far_as(attempt.action, attempt.distance)
            key = attempt.action, repr(attempt.params), actor, target, near, trail, count
            if key not in self._prospects:
                self._prospects[key] = None
                trial = self._judgement.repertoire.attempt_like(attempt, actor, target)
                with suppress(_Strayed, Refusal):
                    self._prospects[key] = [
                        self._prospect(trial, actor, target, (*trail, _Picked(place, count)))
                        for place in (first, *range(count))
                    ]
            if prospects := self._prospects[key]:
                return prospects
        return None

    def _prospect(self, trial: Attempt, actor: Figure, target: Figure, trail: _Trail) -> Prospect:
        endings = endings_from(trial, partial(_resumed, trial, trail))
        return prospect_of(self._judgement.profiles, trial, endings, actor, target)


def _form_of(profile: Profile) -> Figure:
    return profile.form


def _resumed(attempt: Attempt, trail: _Trail) -> Action[Outcome]:
    """Play an attempt whose first requests have been answered already."""
    action = attempt.play()
    left = list(reversed(trail))
    answer = None
    while True:
        try:
            request = action.send(answer)
        except StopIteration as done:
            if left:
                raise _Strayed from None
            outcome: Outcome = done.value
            return outcome
        if not left:
            answer = yield request
        elif (answer := _as_answer(request, left.pop())) is None and isinstance(request, Emit):
            yield request


def _as_answer(request: Request, given: Any) -> Any:
    """Return an answer of the trail as the request takes it."""
    if isinstance(request, Choose | Offer) != isinstance(given, _Picked):
        raise _Strayed
    if not isinstance(request, Choose | Offer):
        if isinstance(request, Say | Emit) != (given is None):
            raise _Strayed
        return given
    if given.among != len(request.options):
        raise _Strayed
    return None if given.place is None else request.options[given.place]
