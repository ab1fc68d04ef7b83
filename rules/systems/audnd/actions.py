"""The actions that the system file leaves without steps."""

from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Emit, OpenDoor, Outcome, Ruling, Say
from rules.systems.audnd import afterlife, growth
from rules.systems.audnd.combat import AudndAttack, blows_for, grenade
from rules.systems.audnd.exchange import ExchangeRule
from rules.systems.audnd.fighter import can, carried, rule
from rules.systems.toolkit import Simple, healed, number, set_items, text, use_one
from rules.words import slug


def heal(attempt: Attempt) -> Action[Outcome]:
    actor = attempt.actor
    patient = attempt.cast["target"]
    blows = blows_for(attempt)
    if patient.out:
        yield Say(lambda: "It is too late for that")
        return blows.outcome(False)
    surgery = can(actor, "surgery") and bool(attempt.scope.find("hospital"))
    amount = rule(actor, "kit_heals") + 5 * can(actor, "first_aid") + 5 * surgery
    amount = yield Ruling("Healing", max(0, amount + number(attempt.scope, "modifier")))
    if kit := carried(actor, "first_aid_kit"):
        yield use_one(actor, kit)
    blows.set(patient, hp=(hp := healed(patient, amount)))
    blows.take_off(patient, "infected")
    if patient.who != actor.who and (hp > number(patient, "hp") or patient.value("infected")):
        blows.add(actor, "xp", rule(actor, "xp_healing"))
    return blows.outcome()


def reload(attempt: Attempt) -> Action[Outcome]:
    actor = attempt.actor
    kind = text(attempt.scope, "gun")
    holds = rule(actor, f"{kind}_holds")
    guns = [i for i in actor.items("items") if slug(i.name) == kind and number(i, "loaded") < holds]
    spare = carried(actor, "pistol_clip" if kind == "pistol" else "shotgun_shell")
    if not guns or spare is None:
        yield Say(lambda: "Nothing to load")
        return Outcome(False)
    gun = min(guns, key=lambda item: number(item, "loaded"))
    loaded = holds if kind == "pistol" else number(gun, "loaded") + 1
    changes = {id(gun): {"loaded": loaded}, id(spare): {"quantity": number(spare, "quantity") - 1}}
    items = [{**item.stored, **changes.get(id(item), {})} for item in actor.items("items")]
    yield set_items(actor, "items", (item for item in items if item.get("quantity") != 0))
    return Outcome()


def door(attempt: Attempt) -> Action[Outcome]:
    opens = not attempt.actor.value("zombie") or can(attempt.actor, "memories_of_life")
    yield Say(lambda: "It opens" if opens else "It only paws at it")
    if opens:
        yield Emit(OpenDoor(attempt.actor.who.key))
    return Outcome(opens)


def fester(attempt: Attempt) -> Action[Outcome]:
    blows = blows_for(attempt)
    if attempt.actor.value("infected") and not attempt.actor.stopped_by:
        yield from blows.wound(None, attempt.actor, 1)
    return blows.outcome()


_SIMPLE = (
    heal,
    reload,
    fester,
    door,
    grenade,
    afterlife.rise,
    afterlife.lose_control,
    afterlife.regain_control,
    growth.roll_level,
    growth.take_class,
)
RULES = {
    **dict.fromkeys(("attack", "grapple", "syringe"), AudndAttack),
    **{play.__name__: partial(Simple, play) for play in _SIMPLE},
    "exchange": ExchangeRule,
    "shop": growth.Shop,
    "learn": growth.Learn,
}
