"""Changing the game that a campaign plays. No value is ever removed from a character."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from rules.errors import Refusal
from rules.fields import fits
from rules.spec import Field
from rules.systems import read_system, to_carry
from vtt.campaign import Campaign
from vtt.records import Character, Fight


def change_system(campaign: Campaign, text: str) -> list[str]:
    """Gives the labels of the fields that are gone, whose values wait unseen."""
    new = read_system(text)
    with campaign.step("Change the game’s rules") as edit:
        old, settings = campaign.game.system, campaign.settings
        if (old.turns.phases is None) != (new.turns.phases is None) and campaign.find(Fight):
            raise Refusal("End the fight first: its turn order is of another kind.")
        rules = _renamed(settings.house_rules, old.house_rules, new.house_rules)
        edit.put(replace(settings, system=new.id, system_text=to_carry(text), house_rules=rules))
        for each in campaign.find(Character):
            edit.put(replace(each, inputs=_renamed(each.inputs, old.fields, new.fields)))
    kept = new.fields.keys() | _former_keys(old.fields, new.fields).values()
    return [field.label for key, field in old.fields.items() if key not in kept]


def _former_keys(old: Mapping[str, Field], new: Mapping[str, Field]) -> dict[str, str]:
    """A new key was the one that its `was` names, or else a vanished one with the same label.

    Going back to the text before a renaming is one too.
    """
    gone = {field.label: key for key, field in old.items() if key not in new}
    found = {key: f.was or gone.get(f.label, "") * (key not in old) for key, f in new.items()}
    found |= {f.was: key for key, f in old.items() if key not in new and f.was in new.keys() - old}
    return {key: was for key, was in found.items() if was}


def _renamed(
    stored: Mapping[str, Any], old: Mapping[str, Field], new: Mapping[str, Field]
) -> dict[str, Any]:
    values, former = dict(stored), _former_keys(old, new)
    for key, was in former.items():
        fresh = key not in old or old[key].was != was
        if fresh and was in stored and (was in old or key not in stored):
            values[key] = stored[was]
    for key, field in new.items():
        if field.type == "list" and fits(field, values.get(key)):
            before = old.get(key) or old.get(former.get(key, ""), field)
            values[key] = [_renamed(item, before.fields, field.fields) for item in values[key]]
    return values
