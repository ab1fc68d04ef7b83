"""Follows the players' views one after another, and says what has happened between them."""

import time
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import msgspec

from vtt.campaign.campaign import Campaign
from vtt.drawables.cues import Beat
from vtt.drawables.players import PlayersView, PublicRoll, Tone
from vtt.records.log import HealthChange
from vtt.secrecy.areas import seen_fill
from vtt.store.editing import Notice
from vtt.views.cue_sounds import is_correction
from vtt.views.cues import action_beats, banner_beats, burst_beat, door_beats, witnessed_in
from vtt.views.players import PlayersViewBuilder
from vtt.views.sightings import Sightings, fallen, health_changes, sightings_in

_NEWS_KEPT = 20


class _News(msgspec.Struct, frozen=True):
    """The card of a change that no public roll tells of, and how it left those whom it names."""

    card: PublicRoll
    about: Sightings

    def stands(self, now: Sightings) -> bool:
        return all(now.get(who, was).state == was.state for who, was in self.about.items())


class Announcer:
    """Makes the effects of each change, and keeps the card of the latest action from going stale.

    It compares only what the players were shown, so a typed change needs no code of its own.
    """

    def __init__(self, campaign: Campaign, builder: PlayersViewBuilder) -> None:
        self._campaign = campaign
        self._builder = builder
        self._scene_id: int | None = None
        self._view = PlayersView()
        self._seen: Sightings = {}
        self._acting = frozenset[int]()
        self._news = deque[_News](maxlen=_NEWS_KEPT)

    def take_in(self, scene_id: int | None, view: PlayersView, notice: Notice | None) -> list[Beat]:
        """Note a fresh view, and return the effects of the step that led to it, if one did."""
        before = self._view
        seen_before = self._seen
        acted = self._acting
        self._acting = self._builder.order.acting
        fight = self._campaign.fight(scene_id)
        # The marker falls back when whoever is acting goes out of sight, and that is no new turn.
        is_their_turn = fight is not None and any(map(fight.turns.acts, self._acting))
        passed = is_their_turn and acted.isdisjoint(self._acting)
        is_same_scene = scene_id == self._scene_id
        self._scene_id = scene_id
        self._view = view
        self._seen = {}
        if scene_id is not None:
            self._seen = sightings_in(self._campaign, self._builder, scene_id, view)
        if scene_id is None or not is_same_scene:
            self._news.clear()
            went_with_a_turn = notice and not notice.replayed and before.turns
            return list(banner_beats(before.turns, view.turns, passed)) if went_with_a_turn else []
        if notice and notice.replayed:
            return []
        if _time_of(view.roll) <= _time_of(before.roll):
            self._note_news(seen_before)
        if notice is None:
            return []
        fill_of = partial(seen_fill, self._campaign, scene_id)
        beats = [
            *door_beats(before.lines, view.lines),
            *action_beats(witnessed_in(notice, scene_id), seen_before, self._seen, fill_of),
            *banner_beats(before.turns, view.turns, passed),
        ]
        if is_correction(notice):
            return [tuple(replace(cue, silent=True) for cue in beat) for beat in beats]
        return beats

    def burst(self, character_ids: Iterable[int]) -> Beat:
        """Return a burst round those of the characters who are in the latest view."""
        return burst_beat(character_ids, self._seen)

    def with_news(self, view: PlayersView) -> PlayersView:
        """Return the latest view, with any later news in place of its roll."""
        for news in reversed(self._news):
            if news.card.time >= _time_of(view.roll) and news.stands(self._seen):
                return replace(view, roll=news.card)
        return view

    def _note_news(self, before: Sightings) -> None:
        now = self._seen
        changes = [each for each in health_changes(before, now) if each.amount]
        dead = fallen(before, now)
        lines = [_in_words(each, now[each.who].name) for each in changes]
        lines += [f"{now[who].name} falls" for who in dead]
        if not lines:
            return
        about = {who: now[who] for who in (*(each.who for each in changes), *dead)}
        verdict = lines.pop() if len(about) == 1 else ""
        outcomes = frozenset(range(len(lines)))
        tone: Tone = "failure" if dead else "plain"
        card = PublicRoll(time.time(), "", tuple(lines), outcomes, verdict=verdict, tone=tone)
        self._news.append(_News(card, about))


def _time_of(roll: PublicRoll | None) -> float:
    return roll.time if roll else 0


def _in_words(change: HealthChange, name: str) -> str:
    if change.heals:
        return f"{name} heals {change.amount}"
    return f"{name} takes {change.amount} damage"
