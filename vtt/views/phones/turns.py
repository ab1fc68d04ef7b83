"""The turn order and the party for phones. They are made from the players' view alone."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from vtt.drawables.phones.table import OwnTurn, PhoneOrder, PhoneRow, PhoneTurns
from vtt.drawables.players import Hero, PlayersView, TurnOrderView, TurnRow
from vtt.drawables.presentation import PresentationSettings
from vtt.drawables.served import ServedFile
from vtt.drawables.values import Badge, CharacterView

FaceMaker = Callable[[CharacterView], ServedFile | None]

# An exact share, such as 7/23, would tell an enemy's hit points, which a drawn bar does not.
_HEALTH_STEPS = 20


def phone_turns(view: PlayersView, settings: PresentationSettings, face: FaceMaker) -> PhoneTurns:
    """Return what the table's overlays show. One that is turned off may be a secret."""
    turns = _shown_order(view, settings)
    order = None
    if turns:
        rows = tuple(_turn_row(row, turns.phase, face) for row in turns.rows)
        order = PhoneOrder(turns.round, turns.phase, rows)
    party = view.party if settings.side_of("party") else ()
    shared = view.shared if settings.side_of("shared") else None
    return PhoneTurns(order, tuple(_hero_row(hero, face) for hero in party), shared)


def own_turn(view: PlayersView, settings: PresentationSettings, hero_id: int) -> OwnTurn | None:
    """Return when a hero seems to act, or None if it is in no order that is shown."""
    turns = _shown_order(view, settings)
    if turns is None:
        return None
    for place, row in enumerate(turns.rows):
        if hero_id not in row.heroes:
            continue
        if row.acting:
            return OwnTurn("now", place, f"{turns.round}.{turns.phase}")
        return OwnTurn("next" if row.next else "later", place, "")
    return None


def _shown_order(view: PlayersView, settings: PresentationSettings) -> TurnOrderView | None:
    return view.turns if settings.side_of("turns") else None


def _turn_row(row: TurnRow, phase: int, face: FaceMaker) -> PhoneRow:
    to_come = [str(each) for each in row.phases if each <= phase and not row.look.out]
    phases = f"{'Phases' if to_come[1:] else 'Phase'} {', '.join(to_come)}" if to_come else ""
    told = _row(row.look, (row.card or phases, row.look.note), face)
    return replace(told, acting=row.acting, next=row.next)


def _hero_row(hero: Hero, face: FaceMaker) -> PhoneRow:
    return _row(hero.look, (hero.hit_points, *hero.resources), face)


def _row(look: CharacterView, details: Iterable[str], face: FaceMaker) -> PhoneRow:
    health = look.health and math.ceil(look.health * _HEALTH_STEPS) / _HEALTH_STEPS
    conditions = tuple(_condition(each) for each in look.badges if each.label)
    return PhoneRow(
        look.name, face(look), health, tuple(filter(None, details)), conditions, look.out
    )


def _condition(badge: Badge) -> str:
    return f"{badge.label} ({badge.rounds})" if badge.rounds else badge.label
