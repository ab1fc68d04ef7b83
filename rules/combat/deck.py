"""The turn order in which cards are dealt for every round, the highest acting first."""

from collections.abc import Mapping
from functools import partial

from rules.actions.requests import Action, Roll, Say
from rules.combat.each_round import EachRoundOrder
from rules.combat.order import Order
from rules.dice.nodes import Dice, Literal
from rules.errors import Refusal, suggest
from rules.numbers import Number
from rules.schema.system import System
from rules.sheets.sheet import Sheet


class DeckOrder(EachRoundOrder):
    """Each round is dealt from the whole deck. A card is a table's row, and the last is highest."""

    is_dealt = True

    def show_score(self, system: System, score: Number) -> str:
        names = _card_names(system)
        return names[int(score) - 1] if 1 <= score <= len(names) else ""

    def read_score(self, system: System, text: str, label: str) -> Number:
        """Return the card of that name, or else the only one whose words begin as those typed."""
        names = _card_names(system)
        typed = text.casefold().split()
        same = [each for each in names if each.casefold().split() == typed]
        found = set(same or (each for each in names if _is_short_for(typed, each)))
        if len(found) != 1:
            hint = suggest(text, names) or f" Type a name, such as {names[-1]}."
            raise Refusal(f"{label}: “{text.strip()}” is not one card.{hint}")
        return names.index(found.pop()) + 1

    def _scores(
        self, order: Order, newcomers: Mapping[int, Sheet], told: Mapping[int, Number]
    ) -> Action[dict[int, Number]]:
        """Deal from the cards that nobody holds. Once those are gone, a second deck is opened."""
        held = {slot.number for slot in order.slots} | set(told.values())
        scores: dict[int, Number] = {}
        for slot_id, sheet in newcomers.items():
            if sheet.who.id in told:
                scores[slot_id] = told[sheet.who.id]
                continue
            names = _card_names(sheet.game.system)
            deck = range(1, len(names) + 1)
            if held.issuperset(deck):
                held = set()
            left = [card for card in deck if card not in held]
            drawn = yield Roll("card", Dice(Literal(1), Literal(len(left))), sheet.who, dealt=True)
            card = left[drawn - 1]
            held.add(card)
            scores[slot_id] = card
            yield Say(partial("{}: {}".format, sheet.name, names[card - 1]))
        return scores


def _card_names(system: System) -> list[str]:
    return [str(row["name"]) for row in system.tables[system.turns.deck].rows]


def _is_short_for(typed: list[str], name: str) -> bool:
    """Return whether each typed word begins one of a name's, in order: "q h", Queen of hearts."""
    words = iter(name.casefold().split())
    return all(any(word.startswith(start) for word in words) for start in typed)
