"""A horde's turn in a campaign, as the board's planner would play it, for the GM to look over."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.combat.attack_choice import Attack, Tactics, Turn
from rules.combat.movement import notice_range
from rules.combat.order import Used
from rules.combat.order_kinds import card_held, order_kind
from rules.errors import Refusal
from rules.sheets.sheet import SHARED_ID, Sheet
from vtt.board.planner import Planner, Target, TurnPlan, enemies_of
from vtt.board.routes import RouteFinder
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.queries.allowances import used_by
from vtt.queries.characters import horde_of
from vtt.queries.lengths import cell_span
from vtt.records import ActionCall, Character, Token
from vtt.text.names import group_name, unnumbered


@dataclass(frozen=True)
class Advance:
    """One token's plan, and what the preview shows of it."""

    plan: TurnPlan
    token: Token
    way: tuple[Point, ...]  # from where it stands
    call: ActionCall | None = None  # its first attack
    times: int = 0
    damage: float = 0  # the mean of all of its attacks


class CampaignFighters:
    """The planner's `Fighters` on a scene of an open campaign."""

    def __init__(self, campaign: Campaign, scene_id: int) -> None:
        self._campaign = campaign
        self._scene_id = scene_id

    def sheet(self, character_id: int) -> Sheet:
        return self._campaign.sheet(character_id)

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
    acting = (
        each for each in campaign.tokens(fight.scene_id) if fight.turns.acts(each.character_id)
    )
    return [
        each.id for each in acting if campaign.get(Character, each.character_id).side == first.side
    ]


def plan_advance(campaign: Campaign, token_ids: Sequence[int]) -> list[Advance]:
    """Plan the turn of those of these tokens that can act. They must be of one side."""
    chosen = [campaign.get(Token, each) for each in token_ids]
    movers = [each for each in chosen if not campaign.sheet(each.character_id).stopped_by]
    if not movers:
        sheets = (campaign.sheet(each.character_id) for each in chosen[:3])
        why = "".join(f"{each.name} cannot act: {each.stopped_by.lower()}. " for each in sheets)
        raise Refusal(f"{why}Select one of the group that is to advance.")
    board = campaign.board(movers[0].scene_id)
    if len({board.presence(token).side == "party" for token in movers}) > 1:
        raise Refusal("Select one side only.")
    may_wander = any(notice_range(campaign.sheet(each.character_id)) for each in movers)
    if not (may_wander or enemies_of(board, movers[0])):
        raise Refusal("They have no enemy on this map.")
    turns = [(token, used_by(campaign, token) or Used(0)) for token in movers]
    planner = planner_for(campaign, movers)
    fighters = CampaignFighters(campaign, board.scene.id)
    plans = planner.plan(board, fighters, turns)
    return [_preview(plan, planner.forecast(plan, board, fighters)) for plan in plans]


def planner_for(campaign: Campaign, movers: Sequence[Token]) -> Planner:
    """Return a planner for one turn of these tokens. Those of one name share their odds."""
    scene_id = movers[0].scene_id
    moving = {token.character_id for token in movers}
    firsts: dict[str | int, Sheet] = {}

    def stand_in(sheet: Sheet) -> Sheet:
        if sheet.who.id in moving:
            return firsts.setdefault(unnumbered(sheet.name), sheet)
        return firsts.setdefault(sheet.who.id, sheet)

    tactics = Tactics(cell_span(campaign, scene_id), campaign.settings.clock, stand_in)
    routes = RouteFinder(campaign.board(scene_id))
    return Planner(campaign.game.system, tactics, routes, opens_doors=True)


def name_of_movers(campaign: Campaign, plan: Sequence[Advance]) -> str:
    names = [campaign.sheet(each.token.character_id).name for each in plan]
    return group_name(names) if len(names) > 1 else names[0]


def _preview(plan: TurnPlan, attacks: Sequence[tuple[Attack, Target]]) -> Advance:
    token = plan.token
    way = plan.route.way if plan.route else (token.at,)
    if not attacks:
        return Advance(plan, token, way)
    first, target = attacks[0]
    call = ActionCall(
        first.choice.action,
        actor=token.character_id,
        target=target.token.character_id,
        params=dict(first.choice.params),
        distance=target.distance,
    )
    damage = sum(attack.mean_damage for attack, _ in attacks)
    return Advance(plan, token, way, call, times=len(attacks), damage=damage)
