"""Many copies at once: scattering them, springing them on the party, and their turn."""

import math
from collections import defaultdict
from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from rules.actions.cup import Cup, Line
from rules.dice.evaluate import show_value
from rules.dice.prepare import prepare
from rules.dice.roll import random_faces, roll
from rules.errors import Refusal
from rules.numbers import Number, plural, show_number
from rules.tactics import Tactics
from vtt.advancing import Advance, attack_from, called, enemies_of
from vtt.campaign import Campaign
from vtt.grid import Point
from vtt.names import group_name
from vtt.operations.actions import resolve_action
from vtt.operations.copies import MAX_SPAWN, add_copy
from vtt.operations.fights import join_fight, leave_fight
from vtt.operations.log import write_log
from vtt.operations.moves import move_tokens
from vtt.operations.tokens import set_hidden
from vtt.reach import free_places
from vtt.records import Character, Replay, Token
from vtt.seen import is_known, tokens_in_view
from vtt.surroundings import deed_on_map


def scatter(
    campaign: Campaign,
    scene_id: int,
    character_id: int,
    near: Point,
    how_many: str,
    hidden: bool,
    rng: Random,
) -> list[Token]:
    """`how_many` is a number or dice. Several are one horde."""
    monster = campaign.get(Character, character_id)
    try:
        count = math.floor(roll(prepare(how_many.strip() or "1"), random_faces(rng)).total)
    except Refusal as reason:
        raise Refusal(f"How many is a number or dice, such as 2d6. {reason}") from None
    if not 1 <= count <= MAX_SPAWN:
        raise Refusal(f"That comes to {count:,}. From 1 to {MAX_SPAWN} can be placed at once.")
    first, *others = dict.fromkeys(
        free_places(campaign, scene_id, near, 2 * count - 1, monster.size)
    )
    if len(others) < count - 1:
        raise Refusal(f"There is room for only {len(others) + 1} there.")
    tokens, name = [], f"{count} {group_name([monster.name])}" if count > 1 else monster.name
    with campaign.step(f"Place {name}") as edit:
        monster = replace(monster, horde=edit.new_id() if count > 1 else None)
        for x, y in (first, *rng.sample(others, count - 1)):
            copy = add_copy(campaign, scene_id, monster, monster.name)
            tokens.append(Token(edit.new_id(), scene_id, copy.id, x, y, monster.size, hidden))
            edit.add(tokens[-1])
    return tokens


def horde_of(campaign: Campaign, tokens: Sequence[Token]) -> list[Token]:
    """One token stands for its whole horde. Several stand for themselves."""
    horde = campaign.get(Character, tokens[0].character_id).horde
    if len(tokens) > 1 or horde is None:
        return list(tokens)
    everyone = campaign.tokens(tokens[0].scene_id)
    return [each for each in everyone if campaign.get(Character, each.character_id).horde == horde]


def spring(campaign: Campaign, token_ids: Sequence[int], cup: Cup) -> None:
    """Shows them, and brings them into the fight as one horde. With no fight, it starts one."""
    tokens = [
        t
        for each in token_ids
        if not campaign.sheet((t := campaign.get(Token, each)).character_id).out
    ]
    if not tokens:
        raise Refusal("None of them can fight.")
    scene_id, members = (
        tokens[0].scene_id,
        [campaign.get(Character, t.character_id) for t in tokens],
    )
    with campaign.step(f"Reveal {group_name(each.name for each in members)}") as edit:
        set_hidden(campaign, [each.id for each in tokens], False)
        copies = [each for each in members if each.role == "copy"]
        hordes = {each.horde for each in copies}
        if len(copies) > 1 and (len(hordes) > 1 or None in hordes):
            leave_fight(campaign, scene_id, [each.id for each in copies], cup)
            horde = edit.new_id()
            edit.put(*(replace(each, horde=horde) for each in copies))
        joining, fight = [each.id for each in members], campaign.fight(scene_id)
        if fight is None:
            shown = tokens_in_view(campaign, scene_id)
            joining += [
                each.character_id
                for each in campaign.tokens(scene_id)
                if not (sheet := campaign.sheet(each.character_id)).out
                and (sheet.who.hero or (each.id in shown and not each.hidden))
            ]
        if fight is None or not set(map(str, joining)) <= set(fight.turns.members):
            join_fight(campaign, scene_id, dict.fromkeys(joining), cup)


def advance_horde(campaign: Campaign, plan: Sequence[Advance], cup: Cup) -> list[str]:
    """Gives a line for each victim. One whose target has fallen turns on another in reach."""
    scene_id, tactics = plan[0].token.scene_id, Tactics()
    name = called(campaign, plan)
    blows: dict[int, list[tuple[bool, Number]]] = defaultdict(list)
    hit_points, public = dict[int, str](), not campaign.rolls_in_secret
    with campaign.step(f"Advance {name}"):
        for each in (one for one in plan if len(one.way) > 1):
            stops = [(x - each.token.x, y - each.token.y) for x, y in each.way[1:-1]]
            move_tokens(campaign, {each.token.id: each.way[-1]}, stops=stops)
        for each in (one for one in plan for _ in range(one.times)):
            token = campaign.get(Token, each.token.id)
            attack = attack_from(campaign, tactics, token, enemies_of(campaign, token))
            if (
                attack
                and (victim := attack[0].target)
                and not campaign.sheet(token.character_id).stopped_by
            ):
                hit_points.setdefault(victim, show_value(campaign.sheet(victim).value("hp") or 0))
                public &= all(is_known(campaign, scene_id, i) for i in (victim, token.character_id))
                outcome = resolve_action(
                    campaign, scene_id, deed_on_map(campaign, scene_id, attack[0]), cup
                )
                blows[victim].append((outcome.success, outcome.damage))
        lines = [_summary(campaign, victim, blows[victim], hit_points[victim]) for victim in blows]
        if lines:
            write_log(campaign, f"Attacks by {name}", lines, scene_id, public, Replay(()))
    return [line.text for line in lines]


def _summary(campaign: Campaign, victim: int, blows: list[tuple[bool, Number]], had: str) -> Line:
    sheet, (hits, damage) = campaign.sheet(victim), map(sum, zip(*blows, strict=True))
    told = f"{sheet.name}: {hits} of {plural(len(blows), 'attack')} hit"
    text = told = told + f", for {show_number(damage)}" * bool(hits)
    if (left := show_value(sheet.value("hp") or 0)) != had:
        text += f". Hit points {had} → {left}" + f", {sheet.stopped_by.lower()}" * bool(
            sheet.stopped_by
        )
    return Line(text, "summary", told)
