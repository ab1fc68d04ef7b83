"""What a character can do: skills that work, weapons, and the chance to hit."""

from functools import lru_cache

from rules.numbers import Number, show_number
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values
from rules.systems.toolkit import number, text
from rules.words import slug

DAY = 86_400
GUNS = ("pistol", "shotgun", "flare_gun")
UNARMED = ("punch", "claws", "bite")
ZOMBIE_WEAPONS = ("claws", "bite", "axe", "crowbar", "knife")
SLOW_TO_DRAW = ("shotgun", "axe")
EASY_TO_DRAW = ("knife", "syringe")
_FIREARMS = ("basic_firearms_training", 25)
_HAND_TO_HAND = ("hand_to_hand_combat", 15)
# For each weapon, the skills that add to its chance to hit, with their percentage points.
_BONUSES = {
    "pistol": (_FIREARMS, ("pistol_training", 25), ("advanced_pistol_training", 10)),
    "shotgun": (_FIREARMS, ("shotgun_training", 25), ("advanced_shotgun_training", 10)),
    "flare_gun": (_FIREARMS,),
    "axe": (_HAND_TO_HAND, ("axe_proficiency", 15)),
    "crowbar": (_HAND_TO_HAND,),
    "knife": (_HAND_TO_HAND, ("knife_combat", 15)),
    "punch": (_HAND_TO_HAND,),
    "claws": (("vigour_mortis", 10), ("death_grip", 15)),
    "bite": (("vigour_mortis", 10), ("neck_lurch", 10)),
}

Parts = list[tuple[Number, str]]  # the terms of a sum, each with its reason


def house_rule(sheet: Sheet, key: str) -> Number:
    return number(sheet.game.rules, key)


def skill(sheet: Sheet, name: str) -> Values | None:
    """Return a skill on the sheet by its slug, whether or not it works now."""
    return _skills_by_slug(sheet).get(name)


@lru_cache(maxsize=256)
def _skills_by_slug(sheet: Sheet) -> dict[str, Values]:
    return {slug(each.name): each for each in reversed(sheet.items("skills"))}


def can(sheet: Sheet, name: str) -> bool:
    """Return whether someone has a skill and it works now.

    A zombie's skills work for a zombie, and a survivor's for a survivor.
    """
    known = skill(sheet, name)
    return known is not None and (text(known, "tree") == "zombie") == bool(sheet.value("zombie"))


def carried(sheet: Sheet, name: str) -> Values | None:
    """Return a carried item by its slug. Of two like guns, it is the one with more in it."""
    named = (item for item in sheet.items("items") if slug(item.name) == name)
    alike = (item for item in named if number(item, "quantity") > 0)
    return max(alike, key=lambda item: number(item, "loaded"), default=None)


def bare_hands(sheet: Sheet) -> str:
    return "claws" if sheet.value("zombie") else "punch"


def is_held_by_another(target: Sheet, attacker: Sheet) -> bool:
    """Return whether the target is in a grapple with someone other than the attacker."""
    return bool(target.value("grappled")) and target.causes("grappled") != (attacker.who.id,)


def _has_death_grip(holder: Sheet, victim: Sheet) -> bool:
    """Return whether one holds another without being held in return, as only Death Grip does."""
    holds = holder.who.id in victim.causes("grappled")
    return holds and victim.who.id not in holder.causes("grappled")


def hit_parts(attacker: Sheet, target: Sheet, weapon: str, awareness: str = "alert") -> Parts:
    """Return the terms of the percentage chance to hit: the weapon, skills and the situation."""
    base = bare_hands(attacker) if weapon in ("grapple", "syringe") else weapon
    parts: Parts = [(house_rule(attacker, f"{base}_hit"), base.replace("_", " "))]
    for name, bonus in _BONUSES[base]:
        known = skill(attacker, name)
        if known and can(attacker, name):
            parts.append((bonus, known.name))
    situations = (
        (10, "opening", attacker.who.id in target.causes("open")),
        (10, "grip", weapon == "claws" and _has_death_grip(attacker, target)),
        (10, "grasp", attacker.who.id in target.causes("grasped")),
        (-5, "grappled", weapon in ("knife", "syringe", "claws") and attacker.value("grappled")),
        (10, "unwary", awareness == "unwary" and weapon not in GUNS),
        (10, "unsuspecting", awareness == "unsuspecting" and weapon in GUNS),
    )
    parts += [(bonus, why) for bonus, why, applies in situations if applies]
    if weapon == "grapple":
        parts.append((max(-10, 5 - total(parts)), "to grapple"))
    return parts


def headshot_chance(attacker: Sheet, weapon: str, awareness: str) -> Number:
    """Return the percentage of hits that are headshots. A target off guard raises it."""
    base = 20 if can(attacker, "headshot") else house_rule(attacker, "headshot_chance")
    if awareness == "unsuspecting":
        return base + (5 if weapon in GUNS else 10)
    if awareness == "unwary" and weapon not in GUNS:
        return base + 5
    return base


def total(parts: Parts) -> Number:
    return sum(value for value, _ in parts)


def as_notation(parts: Parts) -> str:
    """Return the terms as a sum in dice notation, each labelled with its reason."""
    return " + ".join(
        f"{show_number(value)} [{why.replace('[', '').replace(']', '')}]" for value, why in parts
    )


def has_fought(zombie: Sheet, other: Sheet, clock: int) -> bool:
    """Return whether a zombie with Scent Trail has fought another within the last day."""
    entries = (entry.partition("@") for entry in text(zombie, "fought").split())
    return any(who == str(other.who.id) and clock - int(when) < DAY for who, _, when in entries)


def sensed_by(zombie: Sheet, sneak: Sheet, clock: int) -> str:
    """Return the scent skill by which a zombie notices someone sneaking up, or "".

    It smells the badly hurt, those it fought in the last day and, by a house rule, any wound.
    """
    hp = number(sneak, "hp")
    recent = has_fought(zombie, sneak, clock)
    bleeding = hp < number(sneak, "max_hp") and zombie.game.rules.find("scent_blood") == "detects"
    scents = {"scent_fear": hp < 25, "scent_trail": recent, "scent_blood": bleeding}
    return next((name for name, smelt in scents.items() if smelt and can(zombie, name)), "")


def cannot_use(sheet: Sheet, weapon: str, engaged: bool) -> list[str]:
    """Return the reasons why someone cannot attack with a weapon now. `engaged` is in melee."""
    name = sheet.name
    label = weapon.replace("_", " ")
    if weapon == "grapple":
        return [f"{name} is in a grapple already."] if sheet.value("grappled") else []
    if sheet.value("zombie") and weapon not in ZOMBIE_WEAPONS:
        return [f"{name} is a zombie, so cannot use: {label}."]
    if not sheet.value("zombie") and weapon in ("claws", "bite"):
        return [f"{name} is not a zombie, so cannot use: {label}."]
    if weapon in UNARMED:
        return []
    item = carried(sheet, weapon)
    if item is None:
        return [f"{name} has no {label}."]
    reasons = {
        f"The {label} is empty.": weapon in GUNS and number(item, "loaded") < 1,
        "Guns cannot be used in melee.": weapon in GUNS and (engaged or sheet.value("grappled")),
        "A syringe needs Lab Experience.": weapon == "syringe" and not can(sheet, "lab_experience"),
    }
    if text(sheet, "in_hand") != weapon:
        struggling = sheet.value("grappled") or (engaged and weapon not in (*EASY_TO_DRAW, *GUNS))
        reasons[f"Drawing the {label} now takes an unarmed hit in an exchange."] = bool(struggling)
        reasons[f"The {label} takes an action to draw."] = weapon in SLOW_TO_DRAW and not struggling
    return [reason for reason, applies in reasons.items() if applies]
