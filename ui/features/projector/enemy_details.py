"""What the players are told of an enemy: its name and its health."""

from functools import partial
from typing import get_args

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QCheckBox

from rules.numbers import listed
from ui.canvas.gm_canvas import GmCanvas
from ui.features.projector import submenus
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.popup import Popup
from ui.kit.widgets import LineEntry, column, no_mnemonic
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.characters import set_alias
from vtt.operations.settings import set_enemy_health
from vtt.records.characters import Character
from vtt.records.settings import EnemyHealth
from vtt.text.names import unnumbered

_HEALTH_LABELS = ("as the rules allow", "as a word", "as a bar", "in numbers")


class EnemyDetails(QObject):
    """The commands that give a character a public name, and set how enemies' health is shown."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        commands.add(
            Command(
                "alias",
                "Public name…",
                self._ask_alias,
                enabled=lambda: focus.character_id,
                menu=menus.PLAYERS_ENEMIES.at(1),
            ),
            *(
                Command(
                    f"health_{how}",
                    f"Show enemies’ health {words}",
                    partial(live.do, set_enemy_health, how),
                    checked=partial(self._shows_health, how),
                    menu=submenus.HEALTH,
                )
                for how, words in zip(get_args(EnemyHealth), _HEALTH_LABELS, strict=True)
            ),
        )

    def _shows_health(self, how: EnemyHealth) -> bool:
        return self._live.campaign.settings.enemy_health == how

    def _ask_alias(self) -> None:
        """Ask for the public name of the selected characters, or of all that share their names."""
        campaign = self._live.campaign
        if (character := campaign.maybe(Character, self._focus.character_id)) is None:
            return
        chosen = self._focus.selected_characters or [character.id]
        stems = list(dict.fromkeys(unnumbered(campaign.sheet(each).name) for each in chosen))
        namesakes = [each.id for each in campaign.find(Character) if unnumbered(each.name) in stems]
        entry = LineEntry("Public name")
        entry.setText(character.alias)
        everyone = QCheckBox(no_mnemonic(f"Every {listed(stems)}"))
        everyone.setChecked(True)  # the library's too, so that a later copy is not given away

        def keep() -> None:
            set_alias(campaign, namesakes if everyone.isChecked() else chosen, entry.text())

        form = column(entry, everyone) if len(namesakes) > len(chosen) else entry
        Popup(self._canvas, f"The players call {character.name}", form, "Set", keep).open(entry)
