"""What a character can do: skills that work, weapons, and the chance to hit."""

from rules.numbers import Number, show_number
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values
from rules.systems.toolkit import number, text
from rules.words import slug

GUNS = ("pistol", "shotgun", "flare_gun")
UNARMED = ("punch", "claws", "bite")
SLOW_TO_DRAW = ("shotgun", "axe")
EASY_TO_DRAW = ("knife", "syringe")
_FIREARMS = ("basic_firearms_training", 25)
_HAND_TO_HAND = ("hand_to_hand_combat", 15)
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

Parts = list[tuple[Number, str]]


def rule(sheet: Sheet, key: str) -> Number:
    return number(sheet.game.rules, key)


def skill(sheet: Sheet, name: str) -> Values | None:
    return next((each for each in sheet.items("skills") if slug(each.name) == name), None)


def can(sheet: Sheet, name: str) -> bool:
    """A zombie's skills work for a zombie, and a survivor's for a survivor."""
    known = skill(sheet, name)
    return known is not None and (text(known, "tree") == "zombie") == bool(sheet.value("zombie"))


def carried(sheet: Sheet, name: str) -> Values | None:
    """Of two like guns, the one with more in it."""
    alike = (i for i in sheet.items("items") if slug(i.name) == name and number(i, "quantity") > 0)
    return max(alike, key=lambda item: number(item, "loaded"), default=None)


def bare_hands(sheet: Sheet) -> str:
    return "claws" if sheet.value("zombie") else "punch"


def holds(holder: Sheet, how: str, victim: Sheet) -> bool:
    """A grip or a grasp stands only while both still say so."""
    mutual = (
        text(holder, f"{how}_on") == victim.who.key and text(victim, f"{how}_by") == holder.who.key
    )
    return mutual and (how != "grip" or bool(victim.value("grappled")))


def hit_parts(attacker: Sheet, target: Sheet, weapon: str, awareness: str = "alert") -> Parts:
    """Each percentage point of the chance, with where it comes from."""
    base = bare_hands(attacker) if weapon in ("grapple", "syringe") else weapon
    parts: Parts = [(rule(attacker, f"{base}_hit"), base.replace("_", " "))]
    for name, bonus in _BONUSES[base]:
        if can(attacker, name) and (known := skill(attacker, name)):
            parts.append((bonus, known.name))
    situations = (
        (10, "opening", text(target, "open_to") == attacker.who.key),
        (10, "grip", weapon == "claws" and holds(attacker, "grip", target)),
        (10, "grasp", holds(attacker, "grasp", target)),
        (-5, "grappled", weapon in ("knife", "syringe", "claws") and attacker.value("grappled")),
        (10, "unwary", awareness == "unwary" and weapon not in GUNS),
        (10, "unsuspecting", awareness == "unsuspecting" and weapon in GUNS),
    )
    parts += [(bonus, why) for bonus, why, applies in situations if applies]
    if weapon == "grapple":
        parts.append((max(-10, 5 - total(parts)), "to grapple"))
    return parts


def headshot_chance(attacker: Sheet, weapon: str, awareness: str) -> Number:
    base = 20 if can(attacker, "headshot") else rule(attacker, "headshot_chance")
    if awareness == "unsuspecting":
        return base + (5 if weapon in GUNS else 10)
    return base + 5 * (awareness == "unwary" and weapon not in GUNS)


def total(parts: Parts) -> Number:
    return sum(value for value, _ in parts)


def as_notation(parts: Parts) -> str:
    return " + ".join(
        f"{show_number(value)} [{why.replace('[', '').replace(']', '')}]" for value, why in parts
    )


def sensed_by(zombie: Sheet, sneak: Sheet, clock: int) -> str:
    """The scent that keeps someone from sneaking up, if any."""
    hp = number(sneak, "hp")
    times = dict(each.partition("@")[::2] for each in text(zombie, "fought").split())
    recent = sneak.who.key in times and clock - int(times[sneak.who.key]) < 86_400
    bleeding = hp < number(sneak, "max_hp") and zombie.game.rules.find("scent_blood") == "detects"
    scents = {"scent_fear": hp < 25, "scent_trail": recent, "scent_blood": bleeding}
    return next((name for name, smelt in scents.items() if smelt and can(zombie, name)), "")


def cannot_use(sheet: Sheet, weapon: str, engaged: bool) -> list[str]:
    name = sheet.name
    label = weapon.replace("_", " ")
    if weapon == "grapple":
        return [f"{name} is in a grapple already."] * bool(sheet.value("grappled"))
    if (weapon in ("claws", "bite")) != bool(sheet.value("zombie")):
        return [
            f"{name} is {'' if sheet.value('zombie') else 'not '}a zombie, so cannot use: {label}."
        ]
    if weapon in UNARMED:
        return []
    if (item := carried(sheet, weapon)) is None:
        return [f"{name} has no {label}."]
    reasons = {
        f"The {label} is empty.": weapon in GUNS and number(item, "loaded") < 1,
        "Guns cannot be used in melee.": weapon in GUNS and engaged,
        "A syringe needs Lab Experience.": weapon == "syringe" and not can(sheet, "lab_experience"),
    }
    if text(sheet, "in_hand") != weapon:
        struggling = sheet.value("grappled") or (engaged and weapon not in (*EASY_TO_DRAW, *GUNS))
        reasons[f"Drawing the {label} now takes an unarmed hit in an exchange."] = bool(struggling)
        reasons[f"The {label} takes an action to draw."] = weapon in SLOW_TO_DRAW and not struggling
    return [reason for reason, applies in reasons.items() if applies]
