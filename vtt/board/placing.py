"""The zone that an action leaves on a board."""

from rules.actions.happenings import Place
from rules.sheets.applied import Tie
from vtt.board.board import Board
from vtt.board.zones import carried_to
from vtt.geometry.areas import AreaTemplate
from vtt.records.zones import Trigger, Zone


def zone_for(
    wanted: Place, board: Board, shape: AreaTemplate | None, clock: int, zone_id: int
) -> Zone | None:
    """Return the zone of an action's shape, or None if there is no shape or no map to lay it on."""
    caster = next((each for each in board.tokens if each.character_id == wanted.who), None)
    if shape is None or caster is None or not board.has_places:
        return None
    trigger = Trigger(wanted.action, dict(wanted.params), wanted.on_enter, wanted.on_turn)
    return Zone(
        zone_id,
        board.scene.id,
        name=wanted.name,
        color=wanted.color,
        shape=carried_to(shape, caster, back=True) if wanted.aura else shape,
        hidden=caster.hidden and not wanted.aura,
        blocks_sight=wanted.blocks_sight,
        slows=wanted.slows,
        trigger=trigger if trigger.action and (trigger.on_enter or trigger.on_turn) else None,
        caster=wanted.who,
        aura=wanted.aura,
        spared=board.presence(caster).side if wanted.spares_allies else None,
        until=clock + wanted.seconds if wanted.seconds else None,
        tie=Tie(wanted.kept_by) if wanted.kept_by else None,
    )
