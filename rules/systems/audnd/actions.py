"""AUDnD's smaller rules, and all of its Python rules by the key of their action."""

from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Outcome, Ruling, Say
from rules.systems.audnd import afterlife, growth, places, scents
from rules.systems.audnd.blows import Blows
from rules.systems.audnd.combat import AudndAttack, grenade
from rules.systems.audnd.exchange import ExchangeRule
from rules.systems.audnd.fighter import can, carried, house_rule
from rules.systems.toolkit import SimpleRule, healed, number, set_items, text, use_one
from rules.words import slug


def heal(attempt: Attempt) -> Action[Outcome]:
    """Use a first-aid kit: it heals, more so with First Aid or Surgery, and cures infection.

    Doing someone else some good earns experience.
    """
    actor = attempt.actor
    patient = attempt.cast["target"]
    blows = Blows(attempt)
    if patient.out:
        yield Say(lambda: "It is too late for that")
        return blows.outcome(False)
    surgery = can(actor, "surgery") and bool(attempt.scope.find("hospital"))
    amount = house_rule(actor, "kit_heals")
    if can(actor, "first_aid"):
        amount += 5
    if surgery:
        amount += 5
    amount = yield Ruling("Healing", max(0, amount + number(attempt.scope, "modifier")))
    if kit := carried(actor, "first_aid_kit"):
        yield use_one(actor, kit)
    hp = healed(patient, amount)
    blows.set(patient, hp=hp)
    blows.take_off(patient, "infected")
    if patient.who != actor.who and (hp > number(patient, "hp") or patient.value("infected")):
        blows.add(actor, "xp", house_rule(actor, "xp_healing"))
    return blows.outcome()


def reload(attempt: Attempt) -> Action[Outcome]:
    """Reload the emptiest gun of a kind: a clip fills a pistol, and a shell adds one shot."""
    actor = attempt.actor
    kind = text(attempt.scope, "gun")
    capacity = house_rule(actor, f"{kind}_holds")
    of_kind = (item for item in actor.items("items") if slug(item.name) == kind)
    guns = [gun for gun in of_kind if number(gun, "loaded") < capacity]
    spare = carried(actor, "pistol_clip" if kind == "pistol" else "shotgun_shell")
    if not guns or spare is None:
        yield Say(lambda: "Nothing to load")
        return Outcome(False)
    gun = min(guns, key=lambda item: number(item, "loaded"))
    loaded = capacity if kind == "pistol" else number(gun, "loaded") + 1
    changes = {id(gun): {"loaded": loaded}, id(spare): {"quantity": number(spare, "quantity") - 1}}
    items = [{**item.stored, **changes.get(id(item), {})} for item in actor.items("items")]
    yield set_items(actor, "items", (item for item in items if item.get("quantity") != 0))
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
    heal,
    reload,
    fester,
    let_go,
    grenade,
    places.tag,
    places.make_syringe,
    scents.groan,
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
    "door": places.TryDoor,
    "barricade": places.Barricade,
    "search": places.Search,
    "ransack": places.Ransack,
    "repair": places.Repair,
    "scent": scents.Scent,
    "shop": growth.Shop,
    "learn": growth.Learn,
}
