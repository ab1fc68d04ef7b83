"""The items that an action's parameter can pick from a sheet's list, and those that it names."""

from collections.abc import Sequence

from rules.errors import Refusal, suggest
from rules.numbers import listed
from rules.schema.fields import Field
from rules.schema.formulas import holds
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values
from rules.words import slug, without_brackets

_MOST_NAMED = 8


def items_to_pick(owner: Sheet, param: Field, with_presets: bool = False) -> list[Values]:
    """Return the items that a parameter can pick from, the preferred ones first.

    A preset need not be owned yet.
    """
    items = owner.items(param.list_key)
    if with_presets or param.type == "preset":
        spec = owner.specs[param.list_key]
        presets = (Values(spec.fields, each, {"owner": owner}) for each in spec.presets)
        items = list({slug(item.name): item for item in (*presets, *items)}.values())
    usable = (item for item in items if holds(param.where, item))
    return sorted(usable, key=lambda item: not holds(param.prefer, item))


def items_named(
    options: Sequence[Values], wanted: str | Sequence[str], owner: Sheet, action_label: str
) -> list[Values]:
    """Return those of the options that have these names. A name that none has is refused."""
    by_name = {form(item.name): item for form in (slug, str) for item in reversed(options)}
    picked = []
    for name in [wanted] if isinstance(wanted, str) else wanted:
        item = by_name.get(name) or by_name.get(slug(name)) or _but_for_brackets(options, name)
        if item is None:
            hint = suggest(name, (slug(each.name) for each in options)) or _on_offer(options)
            raise Refusal(f"{owner.name} has no “{name}” for {action_label}.{hint}")
        if item not in picked:
            picked.append(item)
    return picked


def _on_offer(options: Sequence[Values]) -> str:
    """Return a sentence that names the options, if they are few."""
    names = list(dict.fromkeys(each.name for each in options))
    return f" Try {listed(names, 'or')}." if 0 < len(names) <= _MOST_NAMED else ""


def _but_for_brackets(options: Sequence[Values], name: str) -> Values | None:
    """Return the only option whose name differs in nothing but an aside or a plural's s.

    So "bite" names "Bite (2/Day)", and "claw" names "Claws".
    """

    def bare(text: str) -> str:
        return slug(without_brackets(text)).removesuffix("s")

    fitting = [each for each in options if bare(each.name) == bare(name)]
    is_sure = len(fitting) == 1 and not ("(" in name and "(" in fitting[0].name)
    return fitting[0] if is_sure else None
