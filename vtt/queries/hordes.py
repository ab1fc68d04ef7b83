"""A horde's turn in a campaign, as the board's planner would play it, for the GM to look over."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import msgspec

from rules.actions.cup import Guide
from rules.combat.attack_choice import Turn
from rules.combat.movement import notice_range
from rules.combat.order import Used
from rules.combat.order_kinds import card_held, order_kind
from rules.combat.play import SENSIBLE
from rules.errors import Refusal
from rules.sheets.sheet import SHARED_ID
from rules.tactics.advice import Adviser
from rules.tactics.rehearsal import Rehearsal
from vtt.board.planner import Planner
from vtt.board.routes import RouteFinder
from vtt.board.site_planner import SitePlanner
from vtt.board.surroundings import allies_of, enemies_of
from vtt.board.turn_plan import Act, TurnPlan
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.queries.allowances import used_by
from vtt.queries.characters import horde_of
from vtt.queries.floors import open_passages, where_it_leads
from vtt.queries.judgement import judgement_at
from vtt.queries.situations import attempt_of, call_on_map
from vtt.records.characters import Character, Side, Token
from vtt.records.log import ActionCall
from vtt.text.names import counted_names, group_name, unnumbered


class Advance(msgspec.Struct, frozen=True):
    """One token's plan, and what the preview shows of it."""

    plan: TurnPlan
    token: Token
    way: tuple[Point, ...]  # from where it stands
    acts: tuple[Act, ...] = ()
    call: ActionCall | None = None  # its first attack

    @property
    def times(self) -> int:
        """How many attacks it makes."""
        return sum(each.purpose == "attack" for each in self.acts)


class Steering(NamedTuple):
    """What plays a horde's turn, and what answers the choices that come up in its actions."""

    planner: SitePlanner
    guide: Guide


class CampaignFighters:
    """The planner's `Fighters` on a scene of an open campaign."""

    def __init__(self, campaign: Campaign, scene_id: int) -> None:
        self._campaign = campaign
        self._scene_id = scene_id
        self.sheet = campaign.sheet

    def fresh_turn(self, character_id: int) -> Turn:
        campaign = self._campaign
        system = campaign.game.system
        fight = campaign.fight(self._scene_id)
        named = self.sheet(character_id).named_characters
        return Turn(
            card=card_held(system.turns, fight.turns, character_id) if fight else 0,
            linked=tuple(self.sheet(each) for each in named if campaign.maybe(Character, each)),
            shared=self.sheet(SHARED_ID) if system.shared.fields else None,
        )


def with_acting_side(campaign: Campaign, token_ids: Sequence[int]) -> Sequence[int]:
    """Return the tokens of a whole side for one of its hordes or loners, if it is its turn.

    Heroes, and a selection of several kinds, stand for themselves.
    """
    tokens = [campaign.get(Token, each) for each in token_ids]
    fight = campaign.fight(tokens[0].scene_id) if tokens else None
    if not (fight and order_kind(campaign.game.system.turns).is_by_sides):
        return token_ids
    first = campaign.get(Character, tokens[0].character_id)
    is_one_group = horde_of(campaign, tokens[:1]) == tokens
    if first.side == "party" or not (is_one_group and fight.turns.acts(first.id)):
        return token_ids
    everyone = (token for each in fight.scene_ids for token in campaign.tokens(each))
    acting = (each for each in everyone if fight.turns.acts(each.character_id))
    return [
        each.id for each in acting if campaign.get(Character, each.character_id).side == first.side
    ]


def plan_advance(
    campaign: Campaign, token_ids: Sequence[int], spent: Mapping[int, dict[str, int]] | None = None
) -> list[Advance]:
    """Plan the turn of those of these tokens that can act. They must be of one side.

    `spent` is what they have paid of it so far, by token id, for when no fight keeps count of that.
    """
    spent = spent or {}
    chosen = [campaign.get(Token, each) for each in token_ids]
    movers = [each for each in chosen if not campaign.sheet(each.character_id).stopped_by]
    if not movers:
        sheets = (campaign.sheet(each.character_id) for each in chosen[:3])
        why = "".join(f"{each.name} cannot act: {each.stopped_by.lower()}. " for each in sheets)
        raise Refusal(f"{why}Select one of the group that is to advance.")
    if len({campaign.get(Character, each.character_id).side == "party" for each in movers}) > 1:
        raise Refusal("Select one side only.")
    planner = steering_for(campaign, movers).planner
    may_wander = any(notice_range(campaign.sheet(each.character_id)) for each in movers)
    if not (may_wander or planner.has_enemy(movers[0])):
        raise Refusal("They have no enemy on this map that can still fight.")
    turns = [
        (token, used_by(campaign, token) or Used(0, spent.get(token.id, {}))) for token in movers
    ]
    fighters = CampaignFighters(campaign, movers[0].scene_id)
    return [
        _preview(plan, _forecast(campaign, planner, plan, fighters))
        for plan in planner.plan(fighters, turns)
    ]


def _forecast(
    campaign: Campaign, planner: SitePlanner, plan: TurnPlan, fighters: CampaignFighters
) -> list[Act]:
    """Return a plan's actions. One who takes stairs chooses its own once it has come out."""
    scene_id = plan.token.scene_id
    if plan.passage:
        return []
    return planner.on(scene_id).forecast(plan, campaign.board(scene_id), fighters)


def steering_for(campaign: Campaign, movers: Sequence[Token], everyone: bool = False) -> Steering:
    """Return what plays one turn of these tokens, sensibly.

    It decides nothing for a hero, nor for the other side, unless it is for `everyone`, as the lab.
    """
    scene_id = movers[0].scene_id
    board = campaign.board(scene_id)
    sides: tuple[Side, ...] = ("party", "enemy") if everyone else (board.presence(movers[0]).side,)

    def is_steered(character_id: int) -> bool:
        character = campaign.maybe(Character, character_id)
        is_present = campaign.locate(character_id, scene_id) is not None
        is_ours = character is not None and is_present and character.side in sides
        return is_ours and (everyone or not campaign.sheet(character_id).who.hero)

    judgement = judgement_at(campaign, scene_id)
    plays = dict.fromkeys(sides, SENSIBLE)
    site = campaign.site(scene_id)
    peopled = [each for each in site if campaign.tokens(each)]
    planner_on = partial(
        Planner, judgement, plays=plays, opens_doors=True, leaves_heroes=not everyone
    )
    planners = {each: planner_on(RouteFinder(campaign.board(each))) for each in peopled}
    planner = SitePlanner(planners, campaign.board, open_passages(campaign, site))
    return Steering(planner, Adviser(judgement, is_steered).guide)


def rehearsals_of(campaign: Campaign, token_ids: Sequence[int]) -> list[Rehearsal]:
    """Return a rehearsal for each kind of fighter among those of these tokens that can act."""
    found = {}
    for token in (campaign.get(Token, each) for each in token_ids):
        sheet = campaign.sheet(token.character_id)
        kind = token.scene_id, unnumbered(sheet.name)
        if kind in found or sheet.stopped_by:
            continue
        board = campaign.board(token.scene_id)
        allies, enemies = (
            tuple(campaign.sheet(each.character_id) for each in side(board, token))
            for side in (allies_of, enemies_of)
        )
        turn = CampaignFighters(campaign, token.scene_id).fresh_turn(token.character_id)
        found[kind] = Rehearsal(sheet, allies, enemies, turn)
    return list(found.values())


def name_of_movers(campaign: Campaign, plan: Sequence[Advance]) -> str:
    names = [campaign.sheet(each.token.character_id).name for each in plan]
    return group_name(names) if len(names) > 1 else names[0]


def _preview(plan: TurnPlan, acts: Sequence[Act]) -> Advance:
    token = plan.token
    way = plan.route.way if plan.route else (token.at,)
    if plan.readying:
        acts = [Act(token, plan.readying, plan.readying_costs), *acts]
    if plan.dash:
        acts = [Act(token, plan.dash, plan.dash_costs), *acts]
    if plan.rising:
        acts = [Act(token, plan.rising, {}), *acts]
    attacks = [(each, each.target) for each in acts if each.purpose == "attack" and each.target]
    if not attacks:
        return Advance(plan, token, way, tuple(acts))
    first, target = attacks[0]
    call = ActionCall(
        first.choice.action,
        actor=token.character_id,
        target=target.who,
        params=dict(first.choice.params),
        distance=target.distance,
    )
    return Advance(plan, token, way, tuple(acts), call)


def advance_in_words(campaign: Campaign, plan: Sequence[Advance]) -> list[str]:
    """Return the lines of a preview: how many move, what each does, and to whom."""
    moving = sum(len(each.way) > 1 or bool(each.plan.passage) for each in plan)
    lines = [f"{moving} of {len(plan)} will move." if moving else "Nobody will move."]
    passages = (each.plan.passage for each in plan if each.plan.passage)
    for where, count in Counter(where_it_leads(campaign, each) for each in passages).items():
        lines[0] += f" {count} will go {where}, and attack anyone in reach there."
    if holding := sum(each.plan.aim == "hold" for each in plan):
        lines[0] += f" {holding} will hold a narrow place."
    if idle := sum(each.plan.aim == "advance" and not _does_much(each) for each in plan):
        lines[0] += f" {idle} can attack nobody yet."
    attacks = defaultdict(list)
    others = Counter[str]()
    for act in (act for each in plan for act in each.acts):
        deed = name_of_deed(campaign, act)
        if act.target and act.target.area:
            others[f"{deed} on {counted_names(_caught_by(campaign, act))}"] += 1
        elif act.purpose == "attack" and act.target:
            attacks[act.target.who].append((deed, act.mean_damage))
        else:
            others[f"{deed} on {campaign.sheet(act.target.who).name}" if act.target else deed] += 1
    lines += _counted(others)
    for victim, blows in attacks.items():
        deeds = Counter(deed for deed, _ in blows)
        what = ", ".join(_counted(deeds))
        mean = sum(damage for _, damage in blows)
        lines.append(f"{campaign.sheet(victim).name}: {what}, mean damage {mean:.1f}")
    return lines


def _caught_by(campaign: Campaign, act: Act) -> list[str]:
    """Return the names of those in the shape that an act places."""
    area = act.target.area if act.target else None
    call = ActionCall(
        act.choice.action, act.token.character_id, None, dict(act.choice.params), area
    )
    attempt = attempt_of(campaign, call_on_map(campaign, act.token.scene_id, call))
    return [each.name for each in attempt.victims]


def name_of_deed(campaign: Campaign, act: Act) -> str:
    """Return an action's label, with what it is done with: "Cast at foe (Fire Bolt)"."""
    system = campaign.game.system
    picks = act.choice.params.values()
    means = [
        name
        for each in picks
        for name in (each if isinstance(each, list) else [system.choice_label(each)])
    ]
    label = system.actions[act.choice.action].label
    return f"{label} ({', '.join(means)})" if means else label


def _counted(deeds: Counter[str]) -> list[str]:
    return [f"{deed} × {count}" if count > 1 else deed for deed, count in deeds.items()]


def _does_much(advance: Advance) -> bool:
    acts = any(each.purpose in ("attack", "hinder", "help") for each in advance.acts)
    return acts or advance.plan.passage is not None
