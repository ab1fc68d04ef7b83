"""What the players know of each one's health at one moment, and how that has changed since."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from rules.numbers import Number, show_number
from vtt.campaign.campaign import Campaign
from vtt.drawables.players import PlayersView
from vtt.drawables.values import CharacterView
from vtt.geometry.grid import Point
from vtt.records.characters import Character, Token
from vtt.records.log import HealthChange
from vtt.secrecy.witnessing import hit_points, knows_hit_points
from vtt.views.players import PlayersViewBuilder


@dataclass(frozen=True)
class Sighting:
    """One character on the players' scene."""

    at: Point
    radius: float
    look: CharacterView
    hit_points: Number | None  # None if they are not shown

    @property
    def state(self) -> tuple[bool, Number | None]:
        return self.look.out, self.hit_points

    @property
    def name(self) -> str:
        return self.look.name

    def after(self, change: HealthChange) -> "Sighting":
        """Return it with a change of health, as far as the players can work that out."""
        if not (change.amount and self.hit_points and self.look.health):
            return self
        amount = Fraction(change.amount)
        left = self.hit_points + (amount if change.heals else -amount)
        health = min(1, max(0, self.look.health * left / self.hit_points))
        return replace(self, look=replace(self.look, health=health), hit_points=left)


Sightings = Mapping[int, Sighting]  # by character id


def sightings_in(
    campaign: Campaign, builder: PlayersViewBuilder, scene_id: int, view: PlayersView
) -> Sightings:
    """Return those who are in a fresh view, and its heroes: the last to fall sees nobody."""
    if view.ground is None:
        return {}
    looks = {piece.id: piece.look for piece in view.pieces}
    for hero in campaign.find(Character, role="hero", side="party"):
        token = campaign.token_of(hero.id, scene_id)
        if token and not token.hidden and token.id not in looks:
            looks[token.id] = builder.looks.look(hero.id)
    found = {}
    for token_id, look in looks.items():
        token = campaign.get(Token, token_id)
        known = None
        if knows_hit_points(campaign, campaign.sheet(token.character_id)):
            known = hit_points(builder.looks.apparent(token.character_id))
        found[token.character_id] = Sighting(
            at=token.at,
            radius=token.size * view.ground.grid.cell / 2,
            look=look,
            hit_points=known,
        )
    return found


def health_changes(before: Sightings, now: Sightings) -> list[HealthChange]:
    """Return each change that the players could read off a number or a bar."""
    changes = []
    for who, seen in now.items():
        was = before.get(who, seen)
        if was.hit_points is not None and seen.hit_points is not None:
            if gain := seen.hit_points - was.hit_points:
                changes.append(HealthChange(who, gain > 0, show_number(max(gain, -gain))))
        elif was.look.health is not None and seen.look.health not in (None, was.look.health):
            changes.append(HealthChange(who, (seen.look.health or 0) > was.look.health))
    return changes


def fallen(before: Sightings, now: Sightings) -> list[int]:
    """Return the ids of those who were seen standing, and are now seen fallen."""
    return [
        who for who, seen in now.items() if seen.look.out and not before.get(who, seen).look.out
    ]
