"""Turns what the players have witnessed into effects. It reads nothing that they were not told."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from statistics import fmean

from msgspec.structs import replace as replace_struct

from rules.numbers import show_number
from vtt.drawables.cues import Beat, Cue, CueKind, Vitals
from vtt.drawables.players import TurnOrderView
from vtt.drawables.values import STYLES, AreaFill, Lines
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Point
from vtt.records.log import HealthChange, LogEntry, Witnessed
from vtt.store.editing import Notice
from vtt.views.sightings import Sighting, Sightings, fallen, health_changes

_REACH = 1.6  # times the two radii: a diagonal neighbour is within it
SeenFill = Callable[[AreaTemplate], AreaFill]


def witnessed_in(notice: Notice, scene_id: int) -> list[Witnessed]:
    """Return the public actions of a step, in order. Those at one drawn area are joined."""
    # Before its step, a new entry counts as undone.
    earlier = ((change.before, change.after) for change in notice.changes)
    entries = (now for was, now in earlier if isinstance(was, LogEntry) and was.undone)
    replays = [
        entry.replay
        for entry in entries
        if isinstance(entry, LogEntry) and entry.public and entry.scene_id == scene_id
        if entry.replay and entry.replay.witnessed
    ]
    found = []
    for in_area, run in groupby(replays, lambda each: bool(each.deed and each.deed.in_area)):
        seen = [each.witnessed for each in run if each.witnessed]
        if in_area and len(seen) > 1:
            aims = tuple(aim for each in seen for aim in each.aims)
            changes = tuple(change for each in seen for change in each.changes)
            seen = [Witnessed(aims, any(each.attack for each in seen), True, changes=changes)]
        found += seen
    return found


def action_beats(
    actions: Sequence[Witnessed], before: Sightings, now: Sightings, fill_of: SeenFill
) -> list[Beat]:
    """Return a beat for each action, and one for the changes of health that none accounts for.

    A death joins the last beat that hurt its victim.
    """
    told = {change.who for action in actions for change in action.changes}
    untold = tuple(change for change in health_changes(before, now) if change.who not in told)
    if not (actions or untold or fallen(before, now)):
        return []
    actions = [*actions, Witnessed(changes=untold)]
    actions = [_among(action, now) for action in actions]
    beats = [[*_shape(action, fill_of), *_cues_of(action, now)] for action in actions]
    last_hurt = {each.who: at for at, action in enumerate(actions) for each in action.changes}
    for who in fallen(before, now):
        beats[last_hurt.get(who, -1)].append(_on(now[who], "death"))
    unexplained = (HealthChange(who, False) for who in fallen(before, now) if who not in last_hurt)
    actions[-1] = Witnessed(changes=(*untold, *unexplained))
    for beat, earlier in zip(beats, _vitals_before(actions, before, now), strict=True):
        if beat:
            beat[-1] = replace(beat[-1], earlier=earlier)
    return [tuple(beat) for beat in beats if beat]


def burst_beat(character_ids: Iterable[int], seen: Sightings) -> Beat:
    """Return a burst round those of the characters who are seen, if any is."""
    struck = [seen[who] for who in character_ids if who in seen]
    return (_burst(struck),) if struck else ()


def door_beats(before: Lines, now: Lines) -> list[Beat]:
    """Return a beat for the doors that the players saw one way, and now see the other."""
    if before.rows is now.rows:
        return []
    cues: list[Cue] = []
    ways: dict[CueKind, tuple[str, str]] = {
        "door opens": ("door", "open door"),
        "door shuts": ("open door", "door"),
    }
    for kind, (was, is_now) in ways.items():
        moved = sorted(_doors(before, was) & _doors(now, is_now))
        cues += [Cue(kind, at=end, source=start) for start, end in moved]
    return [tuple(cues)] if cues else []


def banner_beats(
    before: TurnOrderView | None, now: TurnOrderView | None, passed: bool
) -> list[Beat]:
    """Return a beat that announces a new round or turn, if the players' turn order has one.

    `passed` is whether others are acting now. Names cannot tell that: one may change in a turn.
    """
    is_same_phase = before and now and (before.round, before.phase) == (now.round, now.phase)
    if now is None or (is_same_phase and not passed):
        return []
    name = next((row.look.name for row in now.rows if row.acting), "")
    whose = f"{name}’ turn" if name.endswith("s") else f"{name}’s turn"
    is_new_round = before is None or before.round != now.round
    heading = f"Round {now.round}" if is_new_round else ""
    if not (name or heading):
        return []
    return [(Cue("banner", text=whose if name else "", heading=heading),)]


def _vitals_before(
    actions: Sequence[Witnessed], before: Sightings, now: Sightings
) -> Iterator[tuple[Vitals, ...]]:
    """Yield, for each action, how those whose health it changes stood until it landed.

    The screen finds them by name, so namesakes are left out.
    """
    names = Counter(each.name for each in now.values())
    standing = {who: was for who, was in before.items() if who in now and names[now[who].name] == 1}
    for action in actions:
        changes = [change for change in action.changes if change.who in standing]
        yield tuple(_vitals(standing[each.who], now[each.who].name) for each in changes)
        for change in changes:
            standing[change.who] = standing[change.who].after(change)


def _vitals(who: Sighting, name: str) -> Vitals:
    hit_points = "" if who.hit_points is None else show_number(max(0, who.hit_points))
    return Vitals(replace(who.look, name=name), hit_points)


def _doors(lines: Lines, style: str) -> set[tuple[Point, Point]]:
    rows = lines.rows[lines.rows[:, 4] == STYLES.index(style)]
    return {((x1, y1), (x2, y2)) for x1, y1, x2, y2, _ in rows.tolist()}


def _among(action: Witnessed, seen: Sightings) -> Witnessed:
    """Return an action without those who have gone out of sight by the end of its step."""
    return replace_struct(
        action,
        aims=tuple(aim for aim in action.aims if seen.keys() >= set(aim)),
        changes=tuple(change for change in action.changes if change.who in seen),
    )


def _shape(action: Witnessed, fill_of: SeenFill) -> Iterator[Cue]:
    if action.area and (outline := fill_of(action.area).outline):
        yield Cue("shape", action.area.origin, outline=outline)


def _cues_of(action: Witnessed, seen: Sightings) -> Iterator[Cue]:
    """Yield the strokes of one action, and what comes of them."""
    if action.area and (action.area.kind != "circle" or not action.attack):
        pass  # its shape says it all, and a ball of fire would say something else
    elif action.blast and action.aims:
        yield from _blast(seen[action.aims[0][0]], [seen[target] for _, target in action.aims])
    else:
        for actor, target in action.aims:
            if actor != target:
                yield _stroke(seen[actor], seen[target], action.attack)
    targets = {target for _, target in action.aims}
    for change in action.changes:
        yield _health_cue(change, seen[change.who], action.critical and change.who in targets)
    if action.verdict:
        unchanged = targets - {change.who for change in action.changes}
        failed: CueKind = "miss" if action.attack else "failure"
        passed: CueKind = "critical" if action.critical and action.attack else "success"
        for who in sorted(unchanged):
            yield _on(seen[who], passed if action.success else failed, action.verdict)


def _stroke(actor: Sighting, target: Sighting, is_attack: bool) -> Cue:
    kind: CueKind = "link"
    if is_attack:
        is_near = math.dist(actor.at, target.at) <= _REACH * (actor.radius + target.radius)
        kind = "swing" if is_near else "shot"
    return replace(_on(target, kind), source=actor.at)


def _blast(actor: Sighting, struck: Sequence[Sighting]) -> Iterator[Cue]:
    burst = _burst(struck)
    if math.dist(actor.at, burst.at) > actor.radius:
        yield Cue("shot", burst.at, actor.radius, actor.at)
    yield burst


def _burst(struck: Sequence[Sighting]) -> Cue:
    """Return a burst that just holds those who are seen in it: its true size may tell of others."""
    middle = fmean(each.at[0] for each in struck), fmean(each.at[1] for each in struck)
    radius = max(math.dist(middle, each.at) + 2.2 * each.radius for each in struck)
    return Cue("burst", middle, radius)


def _health_cue(change: HealthChange, who: Sighting, critical: bool) -> Cue:
    if change.heals:
        return _on(who, "healed", change.amount and f"+{change.amount}")
    cue = _on(who, "hurt", change.amount and f"−{change.amount}")
    return replace(cue, kind="critical", heading="Critical") if critical else cue


def _on(who: Sighting, kind: CueKind, text: str = "") -> Cue:
    return Cue(kind, who.at, who.radius, text=text)
