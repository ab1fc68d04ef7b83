"""Which form is for which part of a system file."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from rules.editing.draft import Draft
from rules.loading.spans import Path
from ui.system_editor.forms.condition_form import ConditionForm
from ui.system_editor.forms.field_form import FieldForm
from ui.system_editor.forms.item_form import ItemForm, lists_of
from ui.system_editor.forms.part_form import PartForm
from ui.system_editor.forms.table_form import TableForm

FormMaker = Callable[[QWidget, Draft], PartForm]


def form_to_change(path: Path) -> FormMaker | None:
    """Return what makes the form of the part at a path, if such a part has one."""
    match path:
        case ("conditions", str(key)):
            return partial(ConditionForm, key=key)
        case ("tables", str(key)):
            return partial(TableForm, key=key)
        case (*of, "presets", int(place)):
            return partial(ItemForm, of=tuple(of), place=place)
        case (*_, "fields" | "house_rules", str(key)):
            return partial(FieldForm, home=path[:-1], key=key)
    return None


def new_item_form(parent: QWidget, draft: Draft, near: Path) -> PartForm:
    """Return the form of an item for the list that `near` is in, or else for the first.

    A game with no list needs one first.
    """
    lists = list(lists_of(draft))
    if not lists:
        form = FieldForm(parent, draft, kind="list")
        form.hint.say("Items belong to a list, such as Weapons or Gear. Make one first.")
        return form
    return ItemForm(parent, draft, next((of for of in lists if near[: len(of)] == of), lists[0]))
