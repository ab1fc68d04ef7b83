"""What is told of a character at a glance: its hit points and its defences."""

from rules.dice.values import show_value
from rules.errors import Refusal
from rules.sheets.fields import NUMERIC
from rules.sheets.sheet import Sheet
from rules.sheets.values import applies

_USUAL_KEYS = ("defence", "defense", "armour_class", "armor_class", "ac", "armour", "armor")


def show_hit_points(sheet: Sheet) -> str:
    """Return a text such as "7/11", or none in a game without hit points."""
    if not sheet.game.system.has_hit_points:
        return ""
    return "/".join(show_value(sheet.value(member) or 0) for member in ("hp", "max_hp"))


def show_defences(sheet: Sheet) -> str:
    """Return the game's `defences`, or without those the first number that is named as one."""
    system = sheet.game.system
    try:
        if system.defences is not None:
            shown = (each for each in system.defences if applies(each.when, sheet))
            return " · ".join(each.text.fill(sheet) for each in shown)
        for key in _USUAL_KEYS:
            field = system.fields.get(key)
            if field and field.type in NUMERIC and applies(field.show, sheet):
                return f"{field.label} {show_value(sheet.value(key) or 0)}"
    except Refusal:
        pass  # the sheet says what is wrong with it
    return ""
