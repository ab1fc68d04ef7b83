"""Keeps bars and deaths from running ahead of the blows that cause them."""

from collections.abc import Mapping
from dataclasses import replace

from vtt.drawables.cues import Vitals
from vtt.drawables.players import Hero, PlayersView
from vtt.drawables.values import CharacterView


def with_vitals(view: PlayersView, vitals: Mapping[str, Vitals]) -> PlayersView:
    """Return a view in which those who are named have that health, wherever they appear."""
    if not vitals:
        return view

    def look_of(look: CharacterView) -> CharacterView:
        was = vitals[look.name].look if look.name in vitals else look
        return replace(
            look, health=was.health, badges=was.badges, out=was.out, down=was.down, note=was.note
        )

    def card_of(hero: Hero) -> Hero:
        was = vitals.get(hero.look.name)
        if not (was and was.hit_points):
            return hero
        most = hero.hit_points.partition("/")[2]
        return replace(hero, look=look_of(hero.look), hit_points=f"{was.hit_points}/{most}")

    turns = view.turns
    if turns:
        rows = tuple(replace(row, look=look_of(row.look)) for row in turns.rows)
        turns = replace(turns, rows=rows)
    pieces = tuple(replace(piece, look=look_of(piece.look)) for piece in view.pieces)
    return replace(view, pieces=pieces, turns=turns, party=tuple(map(card_of, view.party)))
