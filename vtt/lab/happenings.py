"""Carrying out, in a fight of the lab, what an action does beyond the sheets."""

from msgspec.structs import replace

from rules.actions.happenings import (
    Happening,
    Lure,
    OpenDoor,
    Place,
    Push,
    SetBarricade,
    SetSide,
    Spawn,
    Wait,
)
from vtt.board.allowances import allowance_of
from vtt.board.arrivals import lured_tokens, monster_for, spawning_places
from vtt.board.placing import zone_for
from vtt.board.pushing import pushed_token
from vtt.geometry.areas import AreaTemplate
from vtt.lab.battle import Battle
from vtt.records.characters import Token
from vtt.records.scenes import Wall
from vtt.text.names import numbered


def carry_out(battle: Battle, happening: Happening, area: AreaTemplate | None = None) -> list[int]:
    """Do one happening, and return the ids of any creatures that it brings, which are one horde.

    `area` is its action's.
    """
    match happening:
        case Spawn():
            return _spawn(battle, happening)
        case SetSide(who, side):
            battle.set_side(who, side)
        case Wait(seconds):
            battle.clock += seconds
        case OpenDoor(who):
            door = battle.board.door_beside(battle.token_of(who))
            if door and not (door.open or door.locked or door.barricade):
                _set_door(battle, door, is_open=True, barricade=0)
        case SetBarricade(who, strength):
            if door := battle.board.door_beside(battle.token_of(who)):
                _set_door(battle, door, is_open=False, barricade=strength)
        case Lure(who, lured):
            _lure(battle, battle.token_of(who), lured)
        case Push():
            if pushed := pushed_token(battle.board, battle.system, happening):
                battle.place([pushed])
        case Place():
            zone = zone_for(happening, battle.board, area, battle.clock, next(battle.zone_ids))
            battle.put_zones([zone] if zone else [])
    return []


def _set_door(battle: Battle, door: Wall, is_open: bool, barricade: int) -> None:
    """Change a door, with all of its segments."""
    walls = [
        replace(each, open=is_open, barricade=barricade)
        if each.id == door.id or (door.door_id is not None and each.door_id == door.door_id)
        else each
        for each in battle.board.walls.walls
    ]
    battle.set_walls(battle.prepared.wall_map(battle.board.scene.id, walls))


def _lure(battle: Battle, goal: Token, lured: tuple[int, ...]) -> None:
    board = battle.board

    def move_of(token: Token) -> int:
        engaged = len(board.engaged_with(token))
        return allowance_of(battle.sheets[token.character_id], board.grid, engaged).whole

    battle.place(lured_tokens(board, goal, lured, move_of))


def _spawn(battle: Battle, wanted: Spawn) -> list[int]:
    prepared = battle.prepared
    beside = battle.token_of(wanted.who)
    monster = monster_for(wanted, battle.system, prepared.match.library)
    stem = wanted.name or monster.name
    is_thing = prepared.spawned(monster, stem, 0).out
    creatures = []
    for x, y in spawning_places(battle.board, beside, wanted, monster.size, is_thing):
        taken = (each.name for each in battle.sheets.values())
        name = stem if monster.thing else numbered(stem, taken)
        sheet = prepared.spawned(monster, name, len(battle.sheets))
        token = Token(sheet.who.id, beside.scene_id, sheet.who.id, x, y, monster.size)
        battle.enter(sheet, token, monster.side)
        if not is_thing:
            creatures.append(sheet.who.id)
    return creatures
