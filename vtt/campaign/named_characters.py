"""Emptying the fields that name a character, in the step that deletes that character."""

from msgspec.structs import replace

from rules.schema.system import System
from rules.sheets.named_characters import redirected
from vtt.campaign.game_versions import settings_of
from vtt.records.characters import Character
from vtt.store.editing import Edit, Editor


def forget_deleted(campaign: Editor, system: System, edit: Edit) -> None:
    """Make each field that names one whom the step has deleted name nobody."""
    removed = (change.before for change in edit.changes if change.after is None)
    deleted = {record.id for record in removed if isinstance(record, Character)}
    if not deleted or not system.character_fields:
        return

    def if_left(character_id: int) -> int | None:
        return None if character_id in deleted else character_id

    for character in campaign.find(Character):
        inputs = redirected(system.fields, character.inputs, if_left)
        if inputs != character.inputs:
            edit.put(replace(character, inputs=inputs))
    settings = settings_of(campaign)
    shared = redirected(system.shared.fields, settings.shared, if_left)
    if shared != settings.shared:
        edit.put(replace(settings, shared=shared))
