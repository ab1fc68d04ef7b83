"""Who fights: those on a scene, or two sides from the library."""

from collections.abc import Mapping

from vtt.campaign.campaign import Campaign
from vtt.lab.match import Fighter, Match
from vtt.queries.lengths import cell_span
from vtt.records import Character, Scene


def scene_match(campaign: Campaign, scene_id: int) -> Match:
    """Those in its fight or, if it has none, all who are on it. They are as they are now."""
    grid = campaign.get(Scene, scene_id).grid
    fight = campaign.fight(scene_id)
    sides: dict[str, list[Fighter]] = {"party": [], "enemy": [], "neutral": []}
    for token in campaign.tokens(scene_id):
        who = campaign.get(Character, token.character_id)
        if not campaign.sheet(who.id).out and (fight is None or who.key in fight.turns.members):
            x, y = (int(each) for each in grid.in_cells(token.at))
            sides[who.side].append(_fighter(who, who.name, (x, y)))
    party = tuple(sides["party"])
    enemies = tuple(sides["enemy"])
    span = cell_span(campaign, scene_id)
    return Match(campaign.system_text, campaign.settings.house_rules, party, enemies, span)


def library_match(
    campaign: Campaign, party: Mapping[int, int], enemies: Mapping[int, int], apart: int
) -> Match:
    """So many of each character, in two lines that are that many cells apart."""

    def line(counts: Mapping[int, int], x: int) -> tuple[Fighter, ...]:
        named = [
            (who, f"{who.name} {number + 1}" if count > 1 else who.name)
            for who, count in ((campaign.get(Character, key), n) for key, n in counts.items())
            for number in range(count)
        ]
        return tuple(_fighter(*each, (x, y - len(named) // 2)) for y, each in enumerate(named))

    return Match(
        campaign.system_text, campaign.settings.house_rules, line(party, 0), line(enemies, apart)
    )


def _fighter(who: Character, name: str, at: tuple[int, int]) -> Fighter:
    return Fighter(name, who.role == "hero", who.inputs, who.conditions, at)
