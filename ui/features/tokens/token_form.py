"""Size, colour, height, facing and aura, for all selected tokens. Only what is changed is set."""

from PySide6.QtWidgets import QWidget

from ui.kit import theme
from ui.kit.forms import form_of, number_entry, tick, typed_number
from ui.kit.pickers import Swatch
from ui.kit.popup import Popup
from ui.kit.widgets import Label, row
from vtt.campaign.campaign import Campaign
from vtt.operations import tokens
from vtt.operations.characters import set_color
from vtt.queries.characters import name_of_tokens
from vtt.queries.colors import HERO_COLORS, color_of
from vtt.records.characters import Aura, Character, Token
from vtt.records.scenes import Scene


def ask_token_details(parent: QWidget, campaign: Campaign, chosen: list[Token]) -> None:
    """Open the form for these tokens, filled in from the last of them."""
    shown = chosen[-1]
    ids = [each.id for each in chosen]
    whose = [each.character_id for each in chosen]
    thing = campaign.get(Character, shown.character_id).thing
    size = number_entry("Size")
    height = number_entry("Elevation", "0")
    reach = number_entry("Aura", "0")
    size.setText(f"{shown.size:g}")
    height.setText(f"{shown.elevation:g}" if shown.elevation else "")
    reach.setText(f"{shown.aura.cells:g}" if shown.aura else "")
    color = Swatch(shown.aura.color if shown.aura else "#5ca8ff", "Colour of the aura")
    character = campaign.get(Character, shown.character_id)
    was_rim = color_of(campaign, character) or theme.SIDES[character.side]
    rim = Swatch(was_rim, "Colour of the rim", HERO_COLORS)
    secret = tick("Only you", bool(shown.aura and shown.aura.secret))
    pointing = tick("Show it (the , and . keys turn)", shown.pointing)
    blocks = tick("Nobody can stand on it", bool(thing and thing.blocks))

    typed: set[QWidget] = set()
    for entry in (size, height, reach):
        entry.textEdited.connect(lambda _, entry=entry: typed.add(entry))

    def aura() -> Aura | None:
        cells = typed_number(reach)
        return Aura(cells, color.color, secret.isChecked()) if cells else None

    def save() -> None:
        """Set what was changed, in one step."""
        with campaign.step(f"Change {name_of_tokens(campaign, ids)}"):
            if size in typed:
                tokens.set_size(campaign, whose, typed_number(size, 1))
            if rim.color != was_rim:
                set_color(campaign, whose, rim.color)
            if height in typed:
                tokens.set_elevation(campaign, ids, typed_number(height))
            if reach in typed or aura() != shown.aura:
                tokens.set_aura(campaign, ids, aura())
            if pointing.isChecked() != shown.pointing:
                tokens.set_pointing(campaign, ids, pointing.isChecked())
            if thing and blocks.isChecked() != thing.blocks:
                tokens.set_blocking(campaign, whose, blocks.isChecked())

    unit = campaign.game.system.unit or campaign.get(Scene, shown.scene_id).grid.unit or "cells"
    form = form_of(
        ("Size", row(size, Label("cells wide", "muted"), None)),
        ("Elevation", row(height, Label(unit, "muted"), None)),
        ("Aura", row(reach, Label("cells", "muted"), color, secret)),
        ("Facing", pointing),
        ("Colour", row(rim, None)),
    )
    if thing:
        form.addRow(Label("Solid", "muted"), blocks)
    Popup(parent, name_of_tokens(campaign, ids), form, "Set", save).open(size)
