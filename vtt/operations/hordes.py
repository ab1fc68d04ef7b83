"""Many copies at once: scattering them, springing them on the party, and their turn."""

import math
from collections.abc import Mapping, Sequence
from random import Random

import msgspec
from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.actions.happenings import OpenDoor
from rules.actions.log_lines import Line
from rules.actions.report import value_changes
from rules.actions.requests import Outcome, Strike
from rules.combat.opportunities import by_occasion
from rules.dice.prepare import prepare
from rules.dice.roll import random_faces, roll
from rules.errors import Refusal
from rules.numbers import plural, show_number
from rules.sheets.sheet import Sheet
from vtt.board.arrivals import MAX_SPAWN
from vtt.board.reach import free_places
from vtt.board.site_planner import SitePlanner
from vtt.board.turn_plan import Act, Climb, Move, Swing
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations.actions import resolve_action
from vtt.operations.fights import join_fight, leave_fight
from vtt.operations.halts import leave_with_new_halts
from vtt.operations.happenings import carry_out
from vtt.operations.log import write_log
from vtt.operations.moves import move_tokens, resume_move
from vtt.operations.spawning import add_copy
from vtt.operations.tokens import set_hidden
from vtt.operations.travel import take_passage
from vtt.operations.turns import fight_on
from vtt.queries.characters import may_fight
from vtt.queries.exchanges import off_guard_params
from vtt.queries.floors import board_for
from vtt.queries.hordes import (
    Advance,
    CampaignFighters,
    Steering,
    name_of_movers,
    plan_advance,
    steering_for,
)
from vtt.queries.opportunities import open_opportunities
from vtt.queries.situations import attempt_of, call_on_map
from vtt.records.characters import Character, Token
from vtt.records.log import ActionCall, Replay
from vtt.records.tripwires import CutAdvance, Halt
from vtt.secrecy.public_names import public_name
from vtt.secrecy.visibility import may_tell_of, tokens_in_view
from vtt.text.names import counted_names, group_name


def scatter(
    campaign: Campaign,
    scene_id: int,
    character_id: int,
    near: Point,
    how_many: str,
    hidden: bool,
    rng: Random,
) -> list[Token]:
    """Place copies of a monster on free cells around a point, as one horde if they are several.

    `how_many` is a number or dice.
    """
    monster = campaign.get(Character, character_id)
    try:
        count = math.floor(roll(prepare(how_many.strip() or "1"), random_faces(rng)).total)
    except Refusal as reason:
        raise Refusal(f"How many is a number or dice, such as 2d6. {reason}") from None
    if not 1 <= count <= MAX_SPAWN:
        raise Refusal(f"That comes to {count:,}. From 1 to {MAX_SPAWN} can be placed at once.")
    places = free_places(campaign.board(scene_id), near, 2 * count - 1, monster.size)
    first, *others = dict.fromkeys(places)
    if len(others) < count - 1:
        raise Refusal(f"There is room for only {len(others) + 1} there.")
    tokens = []
    name = f"{count} {group_name([monster.name])}" if count > 1 else monster.name
    with campaign.step(f"Place {name}") as edit:
        monster = replace(monster, horde=edit.new_id() if count > 1 else None)
        for x, y in (first, *rng.sample(others, count - 1)):
            copy = add_copy(campaign, scene_id, monster, monster.name)
            token = Token(edit.new_id(), scene_id, copy.id, x, y, size=monster.size, hidden=hidden)
            edit.add(token)
            tokens.append(token)
    return tokens


def spring(campaign: Campaign, token_ids: Sequence[int], cup: Cup) -> None:
    """Reveal tokens, and bring them into the fight as one horde. With no fight, start one."""
    chosen = (campaign.get(Token, each) for each in token_ids)
    tokens = [token for token in chosen if not campaign.sheet(token.character_id).out]
    if not tokens:
        raise Refusal("None of them can fight.")
    scene_id = tokens[0].scene_id
    members = [campaign.get(Character, token.character_id) for token in tokens]
    verb = "Reveal" if any(token.hidden for token in tokens) else "Bring in"
    with campaign.step(f"{verb} {group_name(each.name for each in members)}") as edit:
        set_hidden(campaign, [each.id for each in tokens], False)
        copies = [each for each in members if each.role == "copy"]
        hordes = {each.horde for each in copies}
        if len(copies) > 1 and (len(hordes) > 1 or None in hordes):
            leave_fight(campaign, scene_id, [each.id for each in copies], cup)
            horde = edit.new_id()
            edit.put(*(replace(each, horde=horde) for each in copies))
        joining = [each.id for each in members]
        fight = campaign.fight(scene_id)
        if not campaign.game.system.has_turns:
            return
        if fight is None:
            joining += _heroes_and_those_in_view(campaign, scene_id)
        if fight is None or not set(joining) <= set(fight.turns.members):
            join_fight(campaign, scene_id, dict.fromkeys(joining), cup)


def _heroes_and_those_in_view(campaign: Campaign, scene_id: int) -> list[int]:
    """Return the ids of the living on a site who would be in a fight that started now."""
    in_view = tokens_in_view(campaign, scene_id)
    found = []
    for token in campaign.tokens(scene_id):
        sheet = campaign.sheet(token.character_id)
        seen = token.id in in_view and not token.hidden
        if may_fight(sheet) and (sheet.who.hero or seen):
            found.append(token.character_id)
    for hero in campaign.find(Character, role="hero", side="party"):
        if campaign.floor_of(hero.id, scene_id) != scene_id and may_fight(campaign.sheet(hero.id)):
            found.append(hero.id)
    return found


class _Blow(msgspec.Struct, frozen=True):
    """One attack of a horde's turn."""

    attacker: int
    victim: int
    outcome: Outcome
    public: bool
    before: Sheet  # the victim's


def advance_horde(
    campaign: Campaign,
    plan: Sequence[Advance],
    cup: Cup,
    steering: Steering | None = None,
    passed: Sequence[int] = (),
    moved: Mapping[int, dict[str, int]] | None = None,
) -> list[str]:
    """Play a horde's turn as it was planned. Return a line for each victim, and each other deed.

    A tripwire that has not been `passed` interrupts it. Those who have `moved` did so before one.
    """
    scene_id = plan[0].token.scene_id
    name = name_of_movers(campaign, plan)
    planner, guide = steering or steering_for(campaign, [each.token for each in plan])
    plans = [each.plan for each in plan]
    fighters = CampaignFighters(campaign, scene_id)
    blows: list[_Blow] = []
    deeds = []
    moved = dict(moved or {})
    with campaign.step(f"Advance {name}"), cup.guided_by(guide):
        for request in planner.carry_out(plans, fighters):
            token = request.token
            if isinstance(request, Move):
                _, *corners, goal = request.route.way
                stops = [(x - token.x, y - token.y) for x, y in corners]
                waiting = campaign.find(Halt)
                move_tokens(campaign, {token.id: goal}, stops=stops, cup=cup, passed=passed)
                moved[token.id] = dict(request.costs)
                deeds += _seize(campaign, scene_id, planner, cup, "leaving")
                members = tuple(each.token.id for each in plan)
                cut = CutAdvance(members, dict(moved), _turn_of(campaign, scene_id))
                if leave_with_new_halts(campaign, waiting, advance=cut):
                    break
            elif isinstance(request, Climb):
                take_passage(campaign, request.passage.entrance.id, [token.id], cup)
            elif isinstance(request, Swing):
                carry_out(campaign, token.scene_id, OpenDoor(token.character_id), secret=False)
            elif not isinstance(request, Act):
                leave_fight(campaign, scene_id, [token.character_id], cup)
            elif request.target and request.purpose == "attack" and not request.target.area:
                blows.extend(_strike(campaign, request, request.target.who, cup))
            else:
                deeds.append(_do(campaign, request, cup))
        victims = dict.fromkeys(blow.victim for blow in blows)
        lines = [_summary(campaign, victim, blows) for victim in victims]
        if lines:
            floor = campaign.floor_of(blows[-1].victim, scene_id) or scene_id
            _log_attacks(campaign, floor, f"Attacks by {name}", lines, blows)
    return [*(line.text for line in lines), *dict.fromkeys(deeds)]


def _turn_of(campaign: Campaign, scene_id: int) -> tuple[int, int] | None:
    fight = campaign.fight(scene_id)
    return fight.turns.turn if fight else None


def resume_advance(campaign: Campaign, halt: Halt, cup: Cup) -> list[str]:
    """Finish the move that halted a horde, and then the rest of its turn, if it still is that."""
    advance = halt.advance
    assert advance is not None
    waiting = campaign.find(Halt)
    resume_move(campaign, halt, cup)
    is_halted_again = leave_with_new_halts(campaign, waiting, advance=advance)
    if is_halted_again or _turn_of(campaign, halt.scene_id) != advance.turn:
        return []
    tokens = filter(None, (campaign.maybe(Token, each) for each in advance.token_ids))
    able = [each.id for each in tokens if not campaign.sheet(each.character_id).stopped_by]
    if not able:
        return []
    try:
        plan = plan_advance(campaign, able, advance.moved)
    except Refusal:
        return []  # nothing is left for them to do
    for each in plan:
        if each.token.id in advance.moved:
            each.plan.route = None
    return advance_horde(campaign, plan, cup, passed=halt.passed, moved=advance.moved)


def seize_opportunities(
    campaign: Campaign, scene_id: int, cup: Cup, steering: Steering | None = None
) -> list[str]:
    """Have all who are no heroes take their opportunities, and return a line for each."""
    holders = (each.opportunity.who for each in open_opportunities(campaign, scene_id))
    tokens = filter(None, (campaign.locate(each, scene_id) for each in holders))
    sides = {campaign.get(Character, token.character_id).side: token for token in tokens}
    lines = []
    with campaign.step("Play the monsters’ offers"):
        for planner, guide in (
            [steering] if steering else (steering_for(campaign, [each]) for each in sides.values())
        ):
            with cup.guided_by(guide):
                lines += _seize(campaign, scene_id, planner, cup)
    return lines or ["No monster has a use for what is on offer."]


def _seize(
    campaign: Campaign, scene_id: int, planner: SitePlanner, cup: Cup, only: str = ""
) -> list[str]:
    """Play the opportunities that a planner takes, or `only` those of one kind."""
    fight = campaign.fight(scene_id)
    fighters = CampaignFighters(campaign, scene_id)
    lines = []
    for alternatives in by_occasion(fight.turns.opportunities if fight else ()):
        if only not in ("", alternatives[0].on):
            continue
        order = fight_on(campaign, scene_id).turns
        floor = campaign.floor_of(alternatives[0].who, scene_id) or scene_id
        board = board_for(campaign, floor, alternatives[0])
        if seized := planner.on(floor).seize(board, fighters, order, alternatives):
            lines.append(_do(campaign, seized[1], cup))
    return lines


def _do(campaign: Campaign, act: Act, cup: Cup) -> str:
    """Play an action that is no single attack, and return what it was. It has its own log entry."""
    call = _call(campaign, act, act.target.who if act.target else None)
    attempt = attempt_of(campaign, call)
    title = attempt.title
    struck = [each.name for each in attempt.victims]
    outcome = resolve_action(campaign, act.token.scene_id, call, cup)
    if call.area:
        return f"{title}: {counted_names(struck)}" if struck else title
    return title if outcome.success else f"{title}, and fails"


def _call(campaign: Campaign, act: Act, target: int | None) -> ActionCall:
    scene_id = act.token.scene_id
    call = ActionCall(act.choice.action, act.token.character_id, target, dict(act.choice.params))
    call = replace(call, params=call.params | off_guard_params(campaign, scene_id, call))
    call = replace(call, area=act.target.area if act.target else None)
    return call_on_map(campaign, scene_id, call)


def _strike(campaign: Campaign, act: Act, victim: int, cup: Cup) -> list[_Blow]:
    """Play an attack, and return it, or each of its blows if it has several."""
    scene_id = act.token.scene_id
    call = _call(campaign, act, victim)
    before = {each: campaign.sheet(each) for each in (victim, *call.spares)}
    seen = [each for each in before if may_tell_of(campaign, scene_id, call.actor, each)]
    outcome = resolve_action(campaign, scene_id, call, cup)
    strikes = outcome.strikes or [Strike(victim, outcome.success, outcome.damage)]
    is_told = not campaign.rolls_in_secret
    return [
        _Blow(call.actor, who, Outcome(success, damage), is_told and who in seen, before[who])
        for who, success, damage in strikes
        if who in before
    ]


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


def _summary(campaign: Campaign, victim: int, blows: list[_Blow]) -> Line:
    """Return the GM's line about one victim: the hits, and what they did to its values."""
    sheet = campaign.sheet(victim)
    text = _tally(campaign, victim, blows)
    had = next(blow.before for blow in blows if blow.victim == victim)
    if changes := ", ".join(value_changes(had, sheet)):
        text += f". {changes[0].upper()}{changes[1:]}"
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
