"""Whether a hero may move while the table waits for dice."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rules.actions.waiting import Footing, Waiting
from vtt.campaign.campaign import Campaign
from vtt.queries.situations import call_on_map
from vtt.records.log import ActionCall
from vtt.secrecy.prompts import PublicWaiting


class SpoilsRoll(Exception):
    """A move would change a roll that has been begun."""


@contextmanager
def resting_on(
    campaign: Campaign, scene_id: int | None, calls: Sequence[ActionCall]
) -> Iterator[None]:
    """Note on any question that comes up meanwhile that, of the map, only these calls matter.

    Of an area that was drawn, the calls do not say where it lies, so nothing is noted.
    """
    try:
        yield
    except Waiting as waiting:
        if not any(each.in_area for each in calls):
            cast = frozenset(who for each in calls for who in each.cast)
            waiting.footing = Footing(
                cast, lambda: [call_on_map(campaign, scene_id, each) for each in calls]
            )
        raise


@contextmanager
def sparing(campaign: Campaign, awaited: Sequence[Waiting], mover_id: int) -> Iterator[None]:
    """Raise `SpoilsRoll` if a move that is made meanwhile bears on any of these questions.

    It must be within the move's step, which is then taken back.
    """
    footings = [each.footing for each in awaited if each.footing]
    cast = {who for each in footings for who in each.cast}
    # A secret roll holds a hero up only if it would be changed, or trying a step would tell of it.
    public = (each.footing for each in awaited if isinstance(each, PublicWaiting))
    takes_part = any(each and mover_id in each.cast for each in public)
    if len(footings) < len(awaited) or takes_part or not all(map(campaign.has_sheet, cast)):
        raise SpoilsRoll
    before = [each.read() for each in footings]
    yield
    if [each.read() for each in footings] != before:
        raise SpoilsRoll
