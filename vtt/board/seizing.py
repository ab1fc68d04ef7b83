"""Which of its opportunities a fighter takes whom nobody steers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rules.actions.occasions import params_with
from rules.combat.attack_choice import Tactics
from rules.combat.opportunities import can_take
from rules.combat.opportunity import Opportunity
from vtt.board.board import Board
from vtt.board.leaving import as_it_left
from vtt.board.surroundings import Fighters, Target
from vtt.board.turn_plan import Act
from vtt.records.characters import Token


def token_on(board: Board, character_id: int | None) -> Token | None:
    return next((each for each in board.tokens if each.character_id == character_id), None)


def parting_blow(
    tactics: Tactics,
    board: Board,
    fighters: Fighters,
    alternatives: Sequence[Opportunity],
    left: Mapping[str, int],
) -> tuple[Opportunity, Act] | None:
    """Return the most harmful of the attacks that are open on one who has left a reach."""
    token = token_on(board, alternatives[0].who)
    mover = token_on(board, alternatives[0].about)
    if token is None or mover is None or fighters.sheet(mover.character_id).stopped_by:
        return None
    actor = fighters.sheet(token.character_id)
    victim = fighters.sheet(mover.character_id)
    turn = fighters.fresh_turn(token.character_id)._replace(occasion="leaving")
    blows = []
    for each in alternatives:
        distance = round(board.distance(token, as_it_left(board, mover, each).token(mover.id)))
        spec = actor.game.system.actions[each.action]
        choice = tactics.choice(each.action, params_with(spec, each.item))
        attempt = replace(
            turn.telling(tactics.attempt(each.action, actor)),
            params=choice.params,
            target=victim,
            distance=distance,
        )
        if can_take(attempt, left):
            harm = tactics.mean_damage(choice, attempt)
            blows.append(
                (each, Act(token, choice, attempt.costs, Target(mover, distance), "attack", harm))
            )
    return max(blows, key=lambda blow: blow[1].mean_damage, default=None)
