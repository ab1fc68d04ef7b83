"""Keeping the moves that wait at a tripwire: as they are halted, and as things change meanwhile."""

from collections.abc import Container, Sequence

from msgspec.structs import replace

from rules.combat.movement import can_move
from vtt.board.board import Board
from vtt.board.tripping import Tripping, live_zones
from vtt.board.zones import is_in, move_cost
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Token
from vtt.records.tripwires import CutAdvance, CutTravel, CutWay, Halt, Trip
from vtt.records.zones import Zone
from vtt.store.history import Change


def halt_for(campaign: Campaign, board: Board, tripping: Tripping, passed: Sequence[int]) -> Halt:
    """Return the halt that a move is about to come to. It has no id yet."""
    ways = []
    for way in tripping.ways:
        token = board.token(way.token_id)
        paid = round(move_cost(board, token, way.gone))
        was_mobile = can_move(campaign.sheet(token.character_id))
        ways.append(replace(way, paid=paid, was_mobile=was_mobile))
    return Halt(0, board.scene.id, tripping.trips, tuple(ways), tuple(passed))


def leave_with_new_halts(
    campaign: Campaign, earlier: Sequence[Halt], **rest: CutAdvance | CutTravel
) -> bool:
    """Leave an `advance` or a `travel` with each halt that is new, and return whether any is."""
    known = {each.id for each in earlier}
    new = [each for each in campaign.find(Halt) if each.id not in known]
    with campaign.step("Wait at a trap") as edit:
        edit.put(*(replace(each, **rest) for each in new))
    return bool(new)


def as_it_stands(campaign: Campaign, halt: Halt) -> Halt:
    """Return a halt without the tokens that are not at their stops, and the zones that are gone."""
    ways = tuple(each for each in halt.ways if _is_at_stop(campaign, halt.scene_id, each))
    waiting = {each.token_id for each in ways}
    trips = []
    for trip in halt.trips:
        zone = campaign.maybe(Zone, trip.zone_id)
        token_ids = tuple(each for each in trip.token_ids if each in waiting)
        if zone and zone.tripwire and token_ids:
            trips.append(Trip(zone.id, token_ids))
    return replace(halt, trips=tuple(trips), ways=ways)


def _is_at_stop(campaign: Campaign, scene_id: int, way: CutWay) -> bool:
    token = campaign.maybe(Token, way.token_id)
    return token is not None and (token.scene_id, token.at) == (scene_id, way.stop)


def keep_halts(campaign: Campaign, changes: Sequence[Change]) -> None:
    """As a step ends, drop the halts that it has overtaken, and halt those whom it has carried in.

    Those are the pushed, the dragged along, and heroes who arrive by stairs or are put down.
    """
    with campaign.step("Wait at a trap") as edit:
        for halt in campaign.find(Halt):
            standing = as_it_stands(campaign, halt)
            if not standing.trips:
                edit.delete(halt)
            elif standing != halt:
                edit.put(standing)
        zones = live_zones(campaign.find(Zone), _dealt_with(changes))
        for zone in zones:
            if tokens := _carried_into(campaign, zone, changes):
                trip = Trip(zone.id, tuple(each.id for each in tokens))
                ways = tuple(CutWay(each.id, (each.at,), ()) for each in tokens)
                edit.add(Halt(edit.new_id(), zone.scene_id, (trip,), ways))


def _dealt_with(changes: Sequence[Change]) -> Container[int]:
    """Return the ids of the zones that a step has itself changed, halted at or let pass."""
    zone_ids = set()
    for change in changes:
        if isinstance(change.record, Zone):
            zone_ids.add(change.record.id)
        for halt in (change.before, change.after):
            if isinstance(halt, Halt):
                zone_ids.update(halt.passed, (trip.zone_id for trip in halt.trips))
    return zone_ids


def _carried_into(campaign: Campaign, zone: Zone, changes: Sequence[Change]) -> list[Token]:
    tokens = []
    for was, now in ((change.before, change.after) for change in changes):
        if not (isinstance(now, Token) and now.scene_id == zone.scene_id):
            continue
        board = campaign.board(zone.scene_id)
        if isinstance(was, Token):
            is_new_here = was.scene_id != now.scene_id or not is_in(board, zone, was)
        else:  # a monster that is placed has always been there
            is_new_here = board.presence(now).side == "party"
        if is_new_here and is_in(board, zone, now):
            tokens.append(now)
    return tokens
