"""The GM's answer to a move that waits at a tripwire: springing it, or letting them pass."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.combat.movement import can_move
from vtt.board.zones import footprint_of
from vtt.campaign.campaign import Campaign
from vtt.operations.halts import as_it_stands
from vtt.operations.hordes import resume_advance, spring
from vtt.operations.log import write_log
from vtt.operations.moves import resume_move
from vtt.operations.roll_tables import draw_from, place_drawn
from vtt.operations.tokens import set_hidden
from vtt.operations.trap_harm import harm_by_trap
from vtt.operations.travel import resume_travel
from vtt.queries.characters import name_of_tokens
from vtt.queries.tripwires import lurkers_of, only_slows, tripwire_of
from vtt.records.characters import Character, Token
from vtt.records.notes import RollTable
from vtt.records.tripwires import Halt
from vtt.records.zones import Zone


def let_pass(campaign: Campaign, halt_id: int, cup: Cup) -> list[str]:
    """Finish a halted move as if its first tripwire were not there. Return what there is to say."""
    halt = campaign.get(Halt, halt_id)
    trip = halt.trips[0]
    with campaign.step(f"Let {name_of_tokens(campaign, trip.token_ids)} pass"):
        return _go_on(campaign, replace(halt, passed=(*halt.passed, trip.zone_id)), cup)


def spring_tripwire(campaign: Campaign, halt_id: int, cup: Cup) -> list[str]:
    """Have a halt's first tripwire do all that it does, and return what there is to say.

    The move goes on, unless the tripwire stops it or one who is caught cannot go on.
    """
    halt = campaign.get(Halt, halt_id)
    trip = halt.trips[0]
    zone = campaign.get(Zone, trip.zone_id)
    tripwire = tripwire_of(zone)
    caught = [campaign.get(Token, each) for each in trip.token_ids]
    with campaign.step(f"Spring {zone.name}") as edit:
        title = f"{zone.name} is sprung on {name_of_tokens(campaign, trip.token_ids)}"
        write_log(campaign, title, scene_id=zone.scene_id)
        is_spent = tripwire.once or only_slows(tripwire)
        edit.put(
            replace(
                zone,
                tripwire=replace(tripwire, armed=tripwire.armed and not is_spent),
                hidden=zone.hidden and not tripwire.reveals,
                slows=tripwire.slows,
            )
        )
        if tripwire.harm:
            for token in caught:
                harm_by_trap(campaign, zone, token, cup)
        _bring_ambush(campaign, zone, caught[0], cup, Random(halt.id))
        if tripwire.stops or _holds_any(campaign, halt, caught):
            ended = tuple(replace(each, ahead=()) for each in halt.ways)
            halt = replace(halt, ways=ended, travel=None)
        return _go_on(campaign, halt, cup)


def _bring_ambush(campaign: Campaign, zone: Zone, caught: Token, cup: Cup, rng: Random) -> None:
    """Reveal a tripwire's lurkers, place its encounter, and bring them all into the fight."""
    tripwire = tripwire_of(zone)
    tokens = lurkers_of(campaign, zone)
    if table := campaign.maybe(RollTable, tripwire.encounter):
        middle = zone.shape.middle
        is_on_it = footprint_of(campaign.board(zone.scene_id), zone).has(middle)
        near = middle if is_on_it else caught.at
        tokens += place_drawn(
            campaign, draw_from(campaign, table.id, cup), zone.scene_id, near, True, rng
        )
    hordes: dict[int, list[int]] = {}
    for token in tokens:
        if not campaign.sheet(token.character_id).out:  # as an encounter's props are
            horde = campaign.get(Character, token.character_id).horde
            hordes.setdefault(horde or token.id, []).append(token.id)
    # All are shown first, so that all roll their initiative as the fight begins.
    if tokens:
        set_hidden(campaign, [each.id for each in tokens], False)
    for token_ids in hordes.values():
        spring(campaign, token_ids, cup)


def _holds_any(campaign: Campaign, halt: Halt, caught: Sequence[Token]) -> bool:
    """Return whether one of the caught came on its own feet, and cannot go on."""
    were_mobile = {each.token_id for each in halt.ways if each.was_mobile}
    walkers = (each.character_id for each in caught if each.id in were_mobile)
    return not all(campaign.has_sheet(each) and can_move(campaign.sheet(each)) for each in walkers)


def _go_on(campaign: Campaign, halt: Halt, cup: Cup) -> list[str]:
    """Have a halt wait at its next tripwire, or else finish its move and what that is part of."""
    halt = as_it_stands(campaign, replace(halt, trips=halt.trips[1:]))
    with campaign.step("Go on") as edit:
        if halt.trips:
            edit.put(halt)
            return []
        edit.delete(halt)
        if halt.travel:
            return resume_travel(campaign, halt, cup)
        resume = resume_advance if halt.advance else resume_move
        return resume(campaign, halt, cup)
