"""Keeps bars and deaths from running ahead of the blows that cause them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from vtt.drawables.cues import Vitals
from vtt.drawables.players import Hero, PlayersView, TurnRow
from vtt.drawables.values import CharacterView, TokenView

_Shown = TypeVar("_Shown", TurnRow, TokenView)


def with_vitals(view: PlayersView, vitals: Mapping[str, Vitals]) -> PlayersView:
    """Return a view in which those who are named have that health, wherever they appear."""
    if not vitals:
        return view

    def look_of(look: CharacterView) -> CharacterView:
        was = vitals[look.name].look
        return replace(
            look, health=was.health, badges=was.badges, out=was.out, down=was.down, note=was.note
        )

    def card_of(hero: Hero) -> Hero:
        was = vitals.get(hero.look.name)
        if not (was and was.hit_points):
            return hero
        most = hero.hit_points.partition("/")[2]
        return replace(hero, look=look_of(hero.look), hit_points=f"{was.hit_points}/{most}")

    def as_it_was(shown: _Shown) -> _Shown:
        return replace(shown, look=look_of(shown.look)) if shown.look.name in vitals else shown

    turns = view.turns
    if turns:
        turns = replace(turns, rows=tuple(map(as_it_was, turns.rows)))
    pieces = tuple(map(as_it_was, view.pieces))
    return replace(view, pieces=pieces, turns=turns, party=tuple(map(card_of, view.party)))
