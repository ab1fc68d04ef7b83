"""Many copies at once: scattering them, springing them on the party, and their turn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from msgspec.structs import replace

from rules.actions.cup import Cup, Line
from rules.actions.requests import Outcome
from rules.combat.tactics import Tactics
from rules.dice.evaluate import show_value
from rules.dice.prepare import prepare
from rules.dice.roll import random_faces, roll
from rules.errors import Refusal
from rules.numbers import plural, show_number
from vtt.board.reach import free_places
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations.actions import resolve_action
from vtt.operations.fights import join_fight, leave_fight
from vtt.operations.log import write_log
from vtt.operations.moves import move_tokens
from vtt.operations.spawning import MAX_SPAWN, add_copy
from vtt.operations.tokens import set_hidden
from vtt.queries.planner import Advance, attack_from, enemies_of, name_of_movers
from vtt.queries.situations import call_on_map
from vtt.records import Character, Replay, Token
from vtt.secrecy.public_names import public_name
from vtt.secrecy.visibility import may_tell_of, tokens_in_view
from vtt.text.names import group_name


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
        free_places(campaign.board(scene_id), near, 2 * count - 1, monster.size)
    )
    if len(others) < count - 1:
        raise Refusal(f"There is room for only {len(others) + 1} there.")
    tokens = []
    name = f"{count} {group_name([monster.name])}" if count > 1 else monster.name
    with campaign.step(f"Place {name}") as edit:
        monster = replace(monster, horde=edit.new_id() if count > 1 else None)
        for x, y in (first, *rng.sample(others, count - 1)):
            copy = add_copy(campaign, scene_id, monster, monster.name)
            tokens.append(Token(edit.new_id(), scene_id, copy.id, x, y, monster.size, hidden))
            edit.add(tokens[-1])
    return tokens


def spring(campaign: Campaign, token_ids: Sequence[int], cup: Cup) -> None:
    """Shows them, and brings them into the fight as one horde. With no fight, it starts one."""
    tokens = [
        t
        for each in token_ids
        if not campaign.sheet((t := campaign.get(Token, each)).character_id).out
    ]
    if not tokens:
        raise Refusal("None of them can fight.")
    scene_id = tokens[0].scene_id
    members = [campaign.get(Character, t.character_id) for t in tokens]
    with campaign.step(f"Reveal {group_name(each.name for each in members)}") as edit:
        set_hidden(campaign, [each.id for each in tokens], False)
        copies = [each for each in members if each.role == "copy"]
        hordes = {each.horde for each in copies}
        if len(copies) > 1 and (len(hordes) > 1 or None in hordes):
            leave_fight(campaign, scene_id, [each.id for each in copies], cup)
            horde = edit.new_id()
            edit.put(*(replace(each, horde=horde) for each in copies))
        joining = [each.id for each in members]
        fight = campaign.fight(scene_id)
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


@dataclass(frozen=True)
class _Blow:
    """One attack of a horde's turn."""

    attacker: int
    victim: int
    outcome: Outcome
    public: bool


def advance_horde(campaign: Campaign, plan: Sequence[Advance], cup: Cup) -> list[str]:
    """Play a horde's turn, and return a line for each victim.

    One whose target has fallen turns on another in reach.
    """
    scene_id = plan[0].token.scene_id
    tactics = Tactics()
    name = name_of_movers(campaign, plan)
    blows: list[_Blow] = []
    hit_points: dict[int, str] = {}  # of each victim, before
    with campaign.step(f"Advance {name}"):
        for each in (one for one in plan if len(one.way) > 1):
            stops = [(x - each.token.x, y - each.token.y) for x, y in each.way[1:-1]]
            move_tokens(campaign, {each.token.id: each.way[-1]}, stops=stops)
        for each in (one for one in plan for _ in range(one.times)):
            token = campaign.get(Token, each.token.id)
            attacker = token.character_id
            attack = attack_from(campaign, tactics, token, enemies_of(campaign, token))
            if attack and (victim := attack[0].target) and not campaign.sheet(attacker).stopped_by:
                hit_points.setdefault(victim, show_value(campaign.sheet(victim).value("hp") or 0))
                seen = may_tell_of(campaign, scene_id, attacker, victim)
                public = seen and not campaign.rolls_in_secret
                deed = call_on_map(campaign, scene_id, attack[0])
                outcome = resolve_action(campaign, scene_id, deed, cup)
                blows.append(_Blow(attacker, victim, outcome, public))
        lines = [_summary(campaign, victim, blows, had) for victim, had in hit_points.items()]
        if lines:
            _log_attacks(campaign, scene_id, f"Attacks by {name}", lines, blows)
    return [line.text for line in lines]


def _log_attacks(
    campaign: Campaign, scene_id: int, title: str, lines: list[Line], blows: list[_Blow]
) -> None:
    """Log the summary. The players' names and counts only the attacks that they saw."""
    seen = [blow for blow in blows if blow.public]
    attackers = sorted({blow.attacker for blow in seen})
    names = [public_name(campaign.get(Character, each)) for each in attackers]
    public_title = f"Attacks by {group_name(names) if len(names) > 1 else ''.join(names)}"
    victims = dict.fromkeys(blow.victim for blow in seen)
    retold = tuple(Line("", "summary", _tally(campaign, victim, seen)) for victim in victims)
    replay = Replay((), retold=retold)
    write_log(campaign, title, lines, scene_id, bool(seen), replay, public_title)


def _summary(campaign: Campaign, victim: int, blows: list[_Blow], had: str) -> Line:
    sheet = campaign.sheet(victim)
    text = _tally(campaign, victim, blows)
    if (left := show_value(sheet.value("hp") or 0)) != had:
        text += f". Hit points {had} → {left}"
        if sheet.stopped_by:
            text += f", {sheet.stopped_by.lower()}"
    return Line(text, "summary")


def _tally(campaign: Campaign, victim: int, blows: list[_Blow]) -> str:
    """Say how many of the attacks on one victim hit, and for how much."""
    outcomes = [blow.outcome for blow in blows if blow.victim == victim]
    hits = sum(outcome.success for outcome in outcomes)
    text = f"{campaign.sheet(victim).name}: {hits} of {plural(len(outcomes), 'attack')} hit"
    if hits:
        text += f", for {show_number(sum(outcome.damage for outcome in outcomes))}"
    return text
