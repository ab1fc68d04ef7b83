"""AUDnD's smaller rules, and all of its Python rules by the key of their action."""

from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Outcome, Rule, Say
from rules.systems.audnd import afterlife, growth, scents, searching
from rules.systems.audnd.blows import Blows
from rules.systems.audnd.combat import AudndAttack, grenade
from rules.systems.audnd.exchange import ExchangeRule
from rules.systems.audnd.fighter import carried, house_rule
from rules.systems.toolkit import SimpleRule, number, set_items, text
from rules.words import slug


class Reload(Rule):
    """The rule of reloading the emptiest gun of a kind: a clip fills a pistol, a shell adds one."""

    def __init__(self, attempt: Attempt) -> None:
        self._actor = attempt.actor
        self._kind = text(attempt.scope, "gun")
        self._capacity = house_rule(self._actor, f"{self._kind}_holds")
        guns = (item for item in self._actor.items("items") if slug(item.name) == self._kind)
        self._gun = min(guns, key=lambda item: number(item, "loaded"), default=None)
        self._spare_name = "pistol_clip" if self._kind == "pistol" else "shotgun_shell"
        self._spare = carried(self._actor, self._spare_name)

    def unmet(self) -> list[str]:
        if self._gun is None:
            return [f"{self._actor.name} has no {self._kind}."]
        if number(self._gun, "loaded") >= self._capacity:
            return [f"The {self._kind} is full."]
        if self._spare is None:
            return [f"{self._actor.name} has no {self._spare_name.replace('_', ' ')}."]
        return []

    def play(self) -> Action[Outcome]:
        gun = self._gun
        spare = self._spare
        if gun is None or spare is None or self.unmet():
            yield Say(lambda: "Nothing to load")
            return Outcome(False)
        loaded = self._capacity if self._kind == "pistol" else number(gun, "loaded") + 1
        left = number(spare, "quantity") - 1
        changes = {id(gun): {"loaded": loaded}, id(spare): {"quantity": left}}
        items = [
            {**item.stored, **changes.get(id(item), {})} for item in self._actor.items("items")
        ]
        yield set_items(self._actor, "items", (item for item in items if item.get("quantity") != 0))
        return Outcome()


def fester(attempt: Attempt) -> Action[Outcome]:
    """Take the hit point that an infection costs someone who can still act."""
    blows = Blows(attempt)
    if attempt.actor.value("infected") and not attempt.actor.stopped_by:
        yield from blows.wound(None, attempt.actor, 1)
    return blows.outcome()


def let_go(attempt: Attempt) -> Action[Outcome]:
    """End every Tangling Grasp by or on someone who has moved."""
    blows = Blows(attempt)
    blows.take_off(attempt.actor, "grasped")
    blows.release(attempt.actor, "grasped")
    yield from ()
    return blows.outcome()


# Each function is named for the key of its action.
_SIMPLE = (
    fester,
    let_go,
    grenade,
    afterlife.rise,
    afterlife.lose_control,
    afterlife.regain_control,
    growth.roll_level,
    growth.take_class,
)
RULES = {
    **dict.fromkeys(("attack", "grapple", "syringe"), AudndAttack),
    **{play.__name__: partial(SimpleRule, play) for play in _SIMPLE},
    "exchange": ExchangeRule,
    "reload": Reload,
    "search": searching.Search,
    "scent": scents.Scent,
    "shop": growth.Shop,
    "learn": growth.Learn,
}
