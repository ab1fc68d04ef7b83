"""What is counted of one fight of the lab."""

from collections.abc import Mapping

from vtt.lab.battle import Battle
from vtt.lab.sheet_pool import PooledSheet
from vtt.lab.tally import Result, Tally, Toll

_SETBACKS: dict[Result, int] = {"party": 0, "draw": 1, "enemy": 2}


def count_fight(
    tally: Tally, battle: Battle, result: Result, at_last_blow: Mapping[int, PooledSheet]
) -> Toll:
    """Add a fight that has been ended to a tally, and return how badly it went.

    What was spent is read from the sheets `at_last_blow`, as the game's end may give it back.
    """
    prepared = battle.prepared
    party = prepared.members["party"]
    dead = 0
    down = 0
    lacking = 0.0
    for character_id, place in prepared.places.items():
        last = at_last_blow.get(character_id)
        if last is None:  # it was all over before this one came
            continue
        has_turned = battle.side_of(character_id) != prepared.first_sides[character_id]
        is_dead = battle.sheets[character_id].out or (has_turned and character_id in battle.died)
        is_down = has_turned or character_id in battle.downed
        if is_dead:
            tally.deaths[place] += 1
        if is_down:
            tally.downs[place] += 1
        if character_id in battle.fled:
            tally.fled[place] += 1
        for label, amount in last.spent.items():
            tally.spent[place, label] += amount
        if character_id in party:
            dead += is_dead
            down += is_down
            lacking += 1 - (1 if last.health is None else last.health)
    toll = Toll(_SETBACKS[result], dead, down, round(10 * lacking / len(party)))
    tally.wins[result] += 1
    tally.tolls[toll] += 1
    return toll
