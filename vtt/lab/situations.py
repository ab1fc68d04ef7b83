"""What a fight of the lab tells an action, as the map and the turn order do at the table."""

from msgspec.structs import replace

from rules.actions.barrier_kinds import Barrier
from rules.combat.allowance import spent_by
from rules.combat.attack_choice import ActionChoice
from rules.combat.order_kinds import card_held
from rules.sheets.sheet import Sheet
from vtt.board.aiming import strike_of
from vtt.board.effects import others_in_area
from vtt.board.melee import allies_beside
from vtt.board.obscuring import obscured_from
from vtt.board.spares import spare_targets
from vtt.geometry.areas import AreaTemplate
from vtt.lab.battle import Battle
from vtt.lab.prepared_match import Situation


def situation_of(
    battle: Battle,
    choice: ActionChoice,
    actor_id: int,
    target_id: int | None,
    clock: int,
    area: AreaTemplate | None = None,
) -> Situation:
    """Return all that an action reads of a fight. `area` is where its shape is placed."""
    reads = battle.prepared.reads[choice.action]
    board = battle.board
    token = battle.token_of(actor_id)
    target = None
    distance = 0
    barrier: Barrier = ""
    if target_id is not None:
        target = battle.sheets[target_id]
        centre = battle.token_of(target_id)
        distance = round(board.distance(token, centre))
        barrier = board.barrier(token, centre)
    situation = Situation(
        battle.sheets[actor_id],
        target,
        _in_area(battle, choice, actor_id, target_id) if reads.area else (),
        distance,
        battle.planner.surroundings(board, token).engaged if reads.engaged else 0,
        clock if reads.clock else 0,
        barrier,
    )
    if reads.area and battle.system.actions[choice.action].may_have_shape:
        situation = _with_victims(battle, choice, situation, area)
    if reads.door and (door := board.door_beside(token)):
        situation = replace(situation, door=door.door_state)
    if target_id is not None and battle.prepared.flows[choice.action].aimed_loop:
        spares = spare_targets(board, token, battle.token_of(target_id))
        situation = replace(situation, spares=spares)
    if situation.others or situation.spares or situation.area or reads.more:
        return _with_the_rest(battle, choice.action, situation)
    return situation


def _with_victims(
    battle: Battle, choice: ActionChoice, situation: Situation, area: AreaTemplate | None
) -> Situation:
    """Return a situation with the fighters whom its action's shape strikes, if it has one."""
    attempt = battle.prepared.attempt(choice, situation.actor, situation.target)
    actor = battle.token_of(situation.actor.who.id)
    target = battle.token_of(situation.target.who.id) if situation.target else None
    strike = strike_of(battle.board, actor, attempt, area, target, battle.sheet)
    if strike is None:
        return situation
    area, catch = strike
    victims = [battle.sheets[each] for each in catch.victims if each in battle.sheets]
    return replace(
        situation,
        area=area,
        target=next(iter(victims), None),
        others=tuple(victims[1:]),
        distance=catch.distance,
        barrier=catch.barrier,
    )


def _with_the_rest(battle: Battle, action: str, situation: Situation) -> Situation:
    """Return a situation with what few actions read: other sheets, places and the turn order."""
    prepared = battle.prepared
    words = prepared.flows[action].words
    board = battle.board
    if "shared" in words:
        situation = replace(situation, shared=battle.shared)
    if not prepared.character_fields.isdisjoint(words):
        naming = [*situation.cast, *filter(None, [situation.shared])]
        situation = replace(situation, linked=battle.named_by(*naming))
    if situation.spares:
        linked = dict.fromkeys([*situation.linked, *map(battle.sheet, situation.spares)])
        situation = replace(situation, linked=tuple(linked))
    placed = [situation.target] if situation.area and situation.target else []
    if measured := [*placed, *situation.others, *situation.linked]:
        token = battle.token_of(situation.actor.who.id)
        found = (battle.token_of(each.who.id) for each in measured)
        around = [each for each in found if each.scene_id == token.scene_id]
        situation = replace(
            situation,
            distances=tuple((at.character_id, round(board.distance(token, at))) for at in around),
            offsets=tuple((at.character_id, board.grid.steps(token.at, at.at)) for at in around),
        )
    ids = [each.who.id for each in situation.cast]
    if "allies_beside" in words:
        actor, *others = map(battle.token_of, ids)
        others = [each for each in others if each.scene_id == actor.scene_id]
        beside = tuple((each.character_id, allies_beside(board, actor, each)) for each in others)
        situation = replace(situation, allies_beside=beside)
    if "obscured" in words and board.zones:
        actor, *others = map(battle.token_of, ids)
        here = (each for each in others if each.scene_id == actor.scene_id)
        situation = replace(situation, obscured=obscured_from(board, actor, here))
    if "spent" in words:
        spent = tuple((each, tuple(spent_by(battle.order, each).items())) for each in ids)
        situation = replace(situation, spent=spent)
    if "card" in words:
        cards = tuple((each, card_held(battle.system.turns, battle.order, each)) for each in ids)
        situation = replace(situation, cards=cards)
    return situation


def _in_area(
    battle: Battle, choice: ActionChoice, actor_id: int, target_id: int | None
) -> tuple[Sheet, ...]:
    """Return the sheets of those in an action's area."""
    sheets = battle.sheets

    def party_heroes() -> list[int]:
        heroes = (each for each, sheet in sheets.items() if sheet.who.hero)
        return [each for each in heroes if battle.side_of(each) == "party"]

    target = None if target_id is None else sheets[target_id]
    area = battle.system.actions[choice.action].area
    if not ((area and area.party) or battle.prepared.radius(choice, sheets[actor_id], target)):
        return ()
    attempt = battle.prepared.attempt(choice, sheets[actor_id], target)
    around = battle.board, battle.token_of(actor_id if target_id is None else target_id)
    inside = others_in_area(attempt, battle.sheet, party_heroes, around)
    return tuple(sheets[each] for each in inside if each in sheets)
