"""Making heroes of the few numbers that their players read out from paper."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rules.errors import Refusal
from rules.sheets.fields import read_field
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations.characters import add_character
from vtt.operations.tokens import place_character
from vtt.records.characters import Character


def add_paper_heroes(
    campaign: Campaign, rows: Sequence[tuple[str, Mapping[str, str]]]
) -> list[Character]:
    """Add a hero for each name and its typed values, as one step. A mistake adds nobody."""
    paper = campaign.game.system.paper
    if paper is None:
        raise Refusal(f"{campaign.game.system.name} has no sheets on paper.")
    if not rows:
        raise Refusal("Type a hero’s name first.")
    with campaign.step("New heroes on paper") as edit:
        heroes = []
        for name, typed in rows:
            if not name.strip():
                raise Refusal("A row has numbers, and no name.")
            hero = add_character(campaign, "hero", name)
            heroes.append(_filled_in(campaign, replace(hero, inputs={paper.flag: True}), typed))
            edit.put(heroes[-1])
    return heroes


def _filled_in(campaign: Campaign, hero: Character, typed: Mapping[str, str]) -> Character:
    fields = campaign.game.system.fields
    try:
        for key, text in typed.items():
            if not text.strip():
                raise Refusal(f"{fields[key].label} is missing.")
            hero = replace(hero, inputs={**hero.inputs, key: read_field(fields[key], text)})
        for problem in campaign.sheet_of(hero).field_problems():
            if problem.key in typed:
                raise Refusal(problem.message)
    except Refusal as refusal:
        raise Refusal(f"{hero.name}: {refusal}") from None
    return hero


def place_together(
    campaign: Campaign, scene_id: int, character_ids: Sequence[int], near: Point
) -> None:
    """Put characters on the free places nearest to a point, as one step."""
    with campaign.step("Place the heroes"):
        for each in character_ids:
            place_character(campaign, scene_id, each, near)
