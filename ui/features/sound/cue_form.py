"""The dialog in which the sounds of dice, blows and doors are replaced or turned off."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QDialog

from ui.features.sound.cue_player import CuePlayer
from ui.features.sound.drops import Arrivals
from ui.kit.forms import combo, form_of
from ui.kit.widgets import Label, button, column, icon_button, row
from ui.workspace.context import FeatureContext
from vtt.drawables.cues import CueSound
from vtt.operations.placed_sounds import choose_cue_sound, restore_cue_sound, silence_cue_sounds
from vtt.records.placed_sounds import CueChoice
from vtt.records.sounds import Sound
from vtt.store.editing import Notice

_LABELS: dict[CueSound, str] = {
    "dice": "Dice",
    "hit": "A hit",
    "miss": "A miss",
    "door opens": "A door opens",
    "door shuts": "A door shuts",
}
# The entries of each list that are no sound of the library. Those have their ids.
_DEFAULT = "Default"
_OFF = "Off"
_FROM_FILE = "From a file…"


class CueForm(QDialog):
    """A list of choices for each default sound, with a button that plays the chosen one."""

    def __init__(self, context: FeatureContext, player: CuePlayer, arrivals: Arrivals) -> None:
        super().__init__(context.window)
        self._live = context.live
        self._arrivals = arrivals
        self.setWindowTitle("Dice, blows and doors")
        self.choices: dict[CueSound, QComboBox] = {}
        rows = []
        for cue, label in _LABELS.items():
            box = self.choices[cue] = combo(label, {})
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(24)
            box.activated.connect(lambda _, cue=cue: self._choose(cue))
            trial = partial(player.try_out, cue)
            rows.append((label, row(box, icon_button("play", f"Try it: {label.lower()}", trial))))
        about = Label("They play for what the players see on their screen.", "muted")
        all_off = button("Turn all off", partial(self._live.do, silence_cue_sounds))
        buttons = row(all_off, None, button("Close", self.close))
        self.setLayout(column(about, form_of(*rows), buttons, spacing=12, margins=(16, 14)))
        self.finished.connect(self.deleteLater)
        self._live.changed.connect(self._follow_campaign)
        self._display()

    def _choose(self, cue: CueSound) -> None:
        chosen = self.choices[cue].currentData()
        if chosen == _FROM_FILE:
            live = self._live
            self._display()
            self._arrivals.ask_for_files(lambda ids: live.do(choose_cue_sound, cue, ids[0]))
        elif chosen == _DEFAULT:
            self._live.do(restore_cue_sound, cue)
        else:
            self._live.do(choose_cue_sound, cue, None if chosen == _OFF else chosen)

    def _follow_campaign(self, notice: Notice) -> None:
        if notice.touches(CueChoice, Sound):
            self._display()

    def _display(self) -> None:
        campaign = self._live.campaign
        sounds = sorted(campaign.find(Sound), key=lambda each: each.name.casefold())
        sounds.sort(key=lambda each: each.kind != "effect")
        chosen = {each.cue: each.sound_id or _OFF for each in campaign.find(CueChoice)}
        for cue, box in self.choices.items():
            box.clear()
            for entry in (_DEFAULT, _OFF, _FROM_FILE):
                box.addItem(entry, entry)
            for sound in sounds:
                box.addItem(sound.name, sound.id)
            box.setCurrentIndex(box.findData(chosen.get(cue, _DEFAULT)))
