"""Taking stairs and the like. Nobody does so by stepping on them: it is always asked for."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from rules.numbers import listed
from vtt.board.passages import (
    CELLS_TO_TAKE,
    Passage,
    able_to_reach,
    come_out,
    way_in,
    with_the_dragged,
)
from vtt.campaign.campaign import Campaign
from vtt.operations.exploring import explore
from vtt.operations.log import write_log
from vtt.operations.meeting import meet_newcomers
from vtt.operations.opening_opportunities import open_for_passage
from vtt.operations.whereabouts import carry_over
from vtt.operations.zone_actions import walk_through_zones
from vtt.queries.allowances import allowances, cells_left, used_by
from vtt.queries.characters import name_of_tokens
from vtt.queries.floors import passage_from, where_it_leads
from vtt.queries.melee import what_holds
from vtt.records.characters import Token
from vtt.secrecy.visibility import watchers


def take_passage(
    campaign: Campaign, entrance_id: int, token_ids: Sequence[int], cup: Cup
) -> list[str]:
    """Take tokens through a passage, and return what the rules would object to.

    Those who are locked, or who could not walk to it, stay behind, and that is said too.
    """
    passage = passage_from(campaign, campaign.get(Token, entrance_id))
    if passage is None:
        raise Refusal("It leads nowhere yet. Right-click it to say where it leads.")
    board = campaign.board(passage.entrance.scene_id)
    chosen = [each for each in board.tokens if each.id in token_ids and each not in passage]
    what = campaign.sheet(passage.entrance.character_id).name.lower()
    if not chosen:
        raise Refusal(f"Nobody is left to take the {what}.")
    going = able_to_reach(board, [each for each in chosen if not each.locked], passage.entrance)
    if not going:
        raise Refusal(f"{_names(campaign, chosen)} cannot get to the {what}.")
    who = name_of_tokens(campaign, [each.id for each in going])
    with campaign.step(f"Take {who} by the {what}"):
        objections = [each for token in going for each in _pay(campaign, token)]
        for token in going:
            open_for_passage(campaign, token)
        going = with_the_dragged(board, going, campaign.sheet)
        _go_through(campaign, passage, going, cup)
    if staying := [each for each in chosen if each not in going]:
        objections.append(f"{_names(campaign, staying)} could not get to the {what}.")
    return objections


def party_before(campaign: Campaign, passage: Passage) -> list[int]:
    """Return the ids of the party's living tokens that have yet to go through a passage."""
    board = campaign.board(passage.entrance.scene_id)
    party = board.living("party")
    if passage.exit.scene_id != passage.entrance.scene_id:
        return [each.id for each in party]
    before, beyond = (able_to_reach(board, party, end) for end in passage)

    def is_through(token: Token) -> bool:
        to_entrance, to_exit = (board.distance(token, end) for end in passage)
        return token in beyond and (token not in before or to_exit < to_entrance)

    return [each.id for each in party if not is_through(each)]


def _go_through(campaign: Campaign, passage: Passage, going: Sequence[Token], cup: Cup) -> None:
    scene_id = passage.exit.scene_id
    title = f"{_names(campaign, going)}: {where_it_leads(campaign, passage)}"
    # The players are not told: it would name a scene, and perhaps a hidden way.
    write_log(campaign, title, scene_id=passage.entrance.scene_id)
    arrived = come_out(campaign.board(scene_id), passage.exit, going)
    carry_over(campaign, arrived, cup)
    company = {each.id for each in arrived}
    with campaign.step("Arrive") as edit:
        for token in arrived:
            walk_through_zones(campaign, token, way_in(token), cup, company, lifted=True)
            edit.put(token)
    if any(each.id in company for each in watchers(campaign, campaign.board(scene_id).scene)):
        explore(campaign, scene_id)
    meet_newcomers(campaign, scene_id)


def _pay(campaign: Campaign, token: Token) -> list[str]:
    """Charge the passage to a token's move, if it is acting, and return any objections."""
    objections = list(filter(None, [what_holds(campaign, token)]))
    turns = campaign.game.system.turns
    fight = campaign.fight(token.scene_id)
    used = used_by(campaign, token)
    if not (fight and used and turns.move):
        return objections
    if cells_left(campaign, token) < CELLS_TO_TAKE and not objections:
        objections.append(f"{campaign.sheet(token.character_id).name} had no move left.")
    costs = allowances(campaign, token).costs_of(turns, used, CELLS_TO_TAKE)
    paid = replace(used.paid(costs), moved=used.moved + CELLS_TO_TAKE, way=used.way or ((0, 0),))
    with campaign.step("Move") as edit:
        edit.put(replace(fight, turns=fight.turns.with_used(token.character_id, paid)))
    return objections


def _names(campaign: Campaign, tokens: Sequence[Token]) -> str:
    return listed([campaign.sheet(each.character_id).name for each in tokens])
