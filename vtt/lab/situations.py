"""What a fight of the lab tells an action, as the map and the turn order do at the table."""

from typing import Protocol

from rules.combat.allowance import spent_by
from rules.combat.attack_choice import ActionChoice
from rules.combat.order import Order
from rules.combat.order_kinds import card_held
from rules.sheets.sheet import Sheet
from vtt.board.board import Board
from vtt.board.effects import others_in_area
from vtt.board.surroundings import Target
from vtt.lab.prepared_match import PreparedMatch, Situation
from vtt.lab.sheet_pool import PooledSheet
from vtt.records import Token


class _Fight(Protocol):
    """A fight as it stands."""

    sheets: dict[int, PooledSheet]
    shared: Sheet | None
    board: Board
    order: Order

    def token_of(self, character_id: int) -> Token: ...


class Situations:
    """Works out the situation of each action of one fight."""

    def __init__(self, prepared: PreparedMatch, fight: _Fight) -> None:
        self._prepared = prepared
        self._fight = fight

    def of(
        self, choice: ActionChoice, token: Token, target: Target | None, clock: int
    ) -> Situation:
        """Return all that an action reads of the fight."""
        fight = self._fight
        flow = self._prepared.flows[choice.action]
        situation = Situation(
            fight.sheets[token.character_id],
            fight.sheets[target.token.character_id] if target else None,
            self._others(choice, token, target.token if target else None) if flow.spec.area else (),
            target.distance if target else 0,
            self._prepared.planner.surroundings(fight.board, token).engaged,
            clock if flow.reads_clock else 0,
            shared=fight.shared if "shared" in flow.words else None,
        )
        if not self._prepared.character_fields.isdisjoint(flow.words):
            naming = [*situation.cast, *filter(None, [situation.shared])]
            situation = situation._replace(linked=self.named_by(*naming))
        if situation.others or situation.linked:
            ids = (each.who.id for each in (*situation.others, *situation.linked))
            apart = ((each, fight.board.distance(token, fight.token_of(each))) for each in ids)
            distances = tuple((each, round(cells)) for each, cells in apart)
            situation = situation._replace(distances=distances)
        if "spent" in flow.words:
            ids = (each.who.id for each in situation.cast)
            spent = tuple((each, tuple(spent_by(fight.order, each).items())) for each in ids)
            situation = situation._replace(spent=spent)
        if "card" in flow.words:
            ids = (each.who.id for each in situation.cast)
            cards = tuple((each, card_held(flow.system.turns, fight.order, each)) for each in ids)
            situation = situation._replace(cards=cards)
        return situation

    def named_by(self, *sheets: Sheet) -> tuple[Sheet, ...]:
        """Return the other fighters whom the fields of these sheets name."""
        if not self._prepared.character_fields:
            return ()
        fighters = self._fight.sheets
        named = dict.fromkeys(each for sheet in sheets for each in sheet.named_characters)
        found = (fighters[each] for each in named if each in fighters)
        return tuple(each for each in found if each not in sheets)

    def _others(
        self, choice: ActionChoice, actor: Token, target: Token | None
    ) -> tuple[Sheet, ...]:
        """Return the sheets of those in an action's area."""
        sheet_of = self._fight.sheets.__getitem__
        attempt = self._prepared.attempt(
            choice, sheet_of(actor.character_id), sheet_of(target.character_id) if target else None
        )
        around = self._fight.board, target or actor
        inside = others_in_area(attempt, sheet_of, self._party_heroes, around)
        return tuple(map(sheet_of, inside))

    def _party_heroes(self) -> list[int]:
        heroes = (each for each, sheet in self._fight.sheets.items() if sheet.who.hero)
        return [each for each in heroes if self._fight.board.presences[each].side == "party"]
