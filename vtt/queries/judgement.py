"""The judgement that steers hordes at the table. Its odds are slow to find, so it keeps them.

It serves one thread at a time. A rehearsal fills it in the background, and gives way as soon as
anything else asks for it.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from threading import Lock

from rules.combat.attack_choice import Tactics
from rules.errors import Cancelled
from rules.numbers import Number
from rules.sheets.lazy import lazy
from rules.sheets.sheet import Game, Sheet
from rules.tactics.judgement import Judgement
from rules.tactics.rehearsal import Rehearsal, as_if_unused
from vtt.campaign.campaign import Campaign
from vtt.queries.lengths import cell_span

_MOST_PROFILES = 2000


class _Kept:
    """One game's judgement, and whose turn it is to use it."""

    def __init__(self, game: Game, span: Number) -> None:
        self._game = game
        self._span = span
        self.in_rehearsal = Lock()
        self.times_asked = 0

    @lazy
    def judgement(self) -> Judgement:
        """Made by whoever first uses it, since even reading the game's actions takes a while."""
        return Judgement(self._game, Tactics(self._span, 0, _as_it_is), as_if_unused)


def judgement_at(campaign: Campaign, scene_id: int) -> Judgement:
    """Return the judgement for a scene, once any rehearsal has let go of it."""
    kept = _kept(campaign.game, cell_span(campaign, scene_id))
    kept.times_asked += 1
    with kept.in_rehearsal:
        kept.judgement.tactics.clock = campaign.settings.clock
        kept.judgement.forget_prices()
        if kept.judgement.profiles.of.cache_info().currsize > _MOST_PROFILES:
            kept.judgement.forget_sheets()
    return kept.judgement


def rehearsing(
    campaign: Campaign, scene_id: int, rehearsals: Sequence[Rehearsal]
) -> Callable[[Callable[[], bool]], None]:
    """Return a job that plays rehearsals. It touches no campaign, so any thread can run it."""
    kept = _kept(campaign.game, cell_span(campaign, scene_id))
    times_asked = kept.times_asked
    clock = campaign.settings.clock

    def job(cancelled: Callable[[], bool]) -> None:
        def is_outdated() -> bool:
            return cancelled() or kept.times_asked != times_asked

        with suppress(Cancelled), kept.in_rehearsal:
            for each in takewhile(lambda _: not is_outdated(), rehearsals):
                kept.judgement.tactics.clock = clock
                each.play(kept.judgement, is_outdated)

    return job


@lru_cache(maxsize=1)
def _kept(game: Game, span: Number) -> _Kept:
    return _Kept(game, span)


def _as_it_is(sheet: Sheet) -> Sheet:
    return sheet
