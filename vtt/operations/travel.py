"""Taking stairs and the like. Nobody does so by stepping on them: it is always asked for."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from rules.numbers import listed
from vtt.board.passages import (
    CELLS_TO_TAKE,
    Passage,
    able_to_reach,
    come_out,
    is_at,
    way_in,
    way_up_to,
    with_the_dragged,
)
from vtt.board.tripping import Walk
from vtt.campaign.campaign import Campaign
from vtt.operations.exploring import explore
from vtt.operations.halts import leave_with_new_halts
from vtt.operations.log import write_log
from vtt.operations.meeting import meet_newcomers
from vtt.operations.moves import refuse_if_halted, resume_move, walk_ways
from vtt.operations.opening_opportunities import open_for_passage
from vtt.operations.whereabouts import carry_over
from vtt.operations.zone_actions import walk_through_zones
from vtt.queries.allowances import allowances, cells_left, used_by
from vtt.queries.characters import name_of_tokens
from vtt.queries.floors import passage_from, where_it_leads
from vtt.queries.melee import what_holds
from vtt.records.characters import Token
from vtt.records.tripwires import CutTravel, Halt
from vtt.secrecy.known_ground import known_ground
from vtt.secrecy.visibility import watchers


def take_passage(
    campaign: Campaign, entrance_id: int, token_ids: Sequence[int], cup: Cup
) -> list[str]:
    """Walk tokens to a passage and take them through. Return what the rules would object to.

    Those who are locked, or who could not walk to it, stay behind, and that is said too. A tripwire
    on the way halts them all, until the GM answers.
    """
    passage = passage_from(campaign, campaign.get(Token, entrance_id))
    if passage is None:
        raise Refusal("It leads nowhere yet. Right-click it to say where it leads.")
    board = campaign.board(passage.entrance.scene_id)
    chosen = [each for each in board.tokens if each.id in token_ids and each not in passage]
    what = _name_of(campaign, passage)
    if not chosen:
        raise Refusal(f"Nobody is left to take the {what}.")
    free = [each for each in chosen if not each.locked]
    there = [each for each in free if is_at(board, each, passage.entrance)]
    dragged = with_the_dragged(board, there, campaign.sheet)
    walks = _walks_to(campaign, passage, [each for each in free if each not in dragged])
    going = [*there, *(each.token for each in walks)]
    if not going:
        raise Refusal(f"{_names(campaign, chosen)} cannot get to the {what}.")
    travel = CutTravel(entrance_id, tuple(each.id for each in going))
    with campaign.step(f"Take {name_of_tokens(campaign, travel.token_ids)} by the {what}"):
        objections = _travel(campaign, travel, cup, partial(walk_ways, campaign, walks, cup))
    if staying := [each for each in chosen if each not in (*going, *dragged)]:
        objections.append(f"{_names(campaign, staying)} could not get to the {what}.")
    return objections


def resume_travel(campaign: Campaign, halt: Halt, cup: Cup) -> list[str]:
    """Finish a halted walk to a passage, and take those who get there through it."""
    assert halt.travel is not None
    return _travel(campaign, halt.travel, cup, partial(resume_move, campaign, halt, cup))


def _walks_to(campaign: Campaign, passage: Passage, tokens: Sequence[Token]) -> list[Walk]:
    """Return the walks of those who have a way to a passage, the shortest first."""
    for token in tokens:
        refuse_if_halted(campaign, token)
    board = campaign.board(passage.entrance.scene_id)
    known = known_ground(campaign, board.scene.id)
    ways = ((each, way_up_to(board, each, passage.entrance, known)) for each in tokens)
    walks = [Walk(token, way, stays=False) for token, way in ways if way]
    return sorted(walks, key=lambda each: board.grid.length(each.way))


def _travel(
    campaign: Campaign, travel: CutTravel, cup: Cup, walk: Callable[[], list[str]]
) -> list[str]:
    """Walk, and then go through, or leave that with the halt to which the walk has come."""
    waiting = campaign.find(Halt)
    objections = walk()
    if leave_with_new_halts(campaign, waiting, travel=travel):
        return objections
    return list(dict.fromkeys([*objections, *_step_through(campaign, travel, cup)]))


def _step_through(campaign: Campaign, travel: CutTravel, cup: Cup) -> list[str]:
    """Take those of the travellers who stand at their passage through it, if it is still there."""
    entrance = campaign.maybe(Token, travel.entrance_id)
    passage = passage_from(campaign, entrance) if entrance else None
    if passage is None:
        return []
    board = campaign.board(passage.entrance.scene_id)
    here = {each.id: each for each in board.tokens}
    travellers = [here[each] for each in travel.token_ids if each in here]
    going = [each for each in travellers if is_at(board, each, passage.entrance)]
    objections = [each for token in going for each in _pay(campaign, token)]
    for token in going:
        open_for_passage(campaign, token)
    going = with_the_dragged(board, going, campaign.sheet)
    if going:
        _go_through(campaign, passage, going, cup)
    if staying := [each for each in travellers if each not in going]:
        what = _name_of(campaign, passage)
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
    sheet = campaign.sheet(token.character_id)
    if fight and sheet.stopped_by and not (sheet.out or objections):
        objections.append(f"{sheet.name} is {sheet.stopped_by.lower()}, and is carried.")
    used = used_by(campaign, token)
    if not (fight and used and turns.move):
        return objections
    if cells_left(campaign, token) < CELLS_TO_TAKE and not objections:
        objections.append(f"{sheet.name} had no move left.")
    costs = allowances(campaign, token).costs_of(turns, used, CELLS_TO_TAKE)
    paid = replace(used.paid(costs), moved=used.moved + CELLS_TO_TAKE, way=used.way or ((0, 0),))
    with campaign.step("Move") as edit:
        edit.put(replace(fight, turns=fight.turns.with_used(token.character_id, paid)))
    return objections


def _name_of(campaign: Campaign, passage: Passage) -> str:
    return campaign.sheet(passage.entrance.character_id).name.lower()


def _names(campaign: Campaign, tokens: Sequence[Token]) -> str:
    return listed([campaign.sheet(each.character_id).name for each in tokens])
