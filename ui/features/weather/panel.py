"""The panel that floats over the map while the weather is being set."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QSlider, QToolButton

from rules.errors import Refusal
from ui.features.weather.commands import MoodCommands
from ui.features.weather.presets import PRESETS, TINTS, WINDS, Preset
from ui.kit.commands import Commands
from ui.kit.forms import combo, form_of
from ui.kit.pickers import Swatch
from ui.kit.widgets import Label, LineEntry, column, framed, icon_button, row, tip
from ui.state.live_campaign import LiveCampaign
from vtt.records.moods import WEATHER_KINDS
from vtt.text.durations import read_time_of_day, show_time_of_day
from vtt.views.sky import HOURS

_STEPS = 20  # of a slider
_PRESETS_ACROSS = 4
_COLORS = {
    "Green": "#5cff8a",
    "Blue": "#5ca8ff",
    "Violet": "#c07aff",
    "Red": "#ff4d4d",
    "Amber": "#ffa64d",
    "Black": "#000000",
}


class MoodPanel(QFrame):
    """Presets, a slider for each kind of weather, the wind, the tint and the time of day."""

    def __init__(self, live: LiveCampaign, moods: MoodCommands, commands: Commands) -> None:
        super().__init__()
        self._live = live
        self._moods = moods
        self._commands = commands
        self.setProperty("role", "floating")
        self.setFixedWidth(292)
        self.sliders: dict[str, QSlider] = {}
        strengths = [self._slider(kind, kind.capitalize()) for kind in WEATHER_KINDS]
        self.direction = combo("The way that the wind blows", WINDS)
        self.direction.setToolTip(tip(self.direction.accessibleName()))
        self.direction.activated.connect(
            lambda: moods.change(wind_direction=float(self.direction.currentData()))
        )
        self.tint = combo("Tint", TINTS)
        self.tint.activated.connect(lambda: moods.change(tint=self.tint.currentData()))
        self._swatch = Swatch("#000000", "Colour of the tint", _COLORS)
        self._swatch.changed.connect(lambda: moods.change(tint_color=self._swatch.color))
        self._form = form_of(
            *strengths,
            ("Wind", row(self._slider("wind", "Wind"), self.direction)),
            ("Tint", row(self.tint, self._swatch)),
            self._slider("tint_strength", "Strength"),
        )
        self._form.setVerticalSpacing(4)
        self.time = LineEntry("Time of day")
        self.time.setFixedWidth(54)
        self.time.setToolTip(
            tip("The clock moves on until this time, and what falls due is played")
        )
        self.time.committed.connect(self._pass_time)
        hours = (commands.button(f"until_{each}", each.capitalize(), "option") for each in HOURS)
        until = Label("Pass time until", "muted")
        self._times = framed(column(until, row(self.time, *hours, spacing=2), spacing=2))
        self.note = Label(role="muted", wrap=True)
        close = icon_button("close", "Close", commands["weather"].trigger)
        indoors = commands.button("indoors", "Indoors…", "option")
        title = row(Label("Weather and mood", "strong"), None, indoors, close, spacing=2)
        parts = title, self._presets(), self._form, self._times, self.note
        self.setLayout(column(*parts, margins=(10, 8)))

    def display(self) -> None:
        """Show the mood of the scene in view."""
        mood = self._moods.mood
        for name, slider in self.sliders.items():
            with QSignalBlocker(slider):
                slider.setValue(round(_STEPS * getattr(mood, name)))
        self.direction.setCurrentIndex(round(mood.wind_direction / 45) % len(WINDS))
        self.tint.setCurrentIndex(self.tint.findData(mood.tint))
        self._swatch.display(mood.tint_color)
        self._swatch.setVisible(mood.tint == "color")
        self._form.setRowVisible(self.sliders["tint_strength"], mood.tint != "none")
        self._times.setVisible(mood.tint == "clock")
        self.time.display(show_time_of_day(self._live.campaign.settings.clock))
        is_stopped = self._commands["reduced_motion"].isChecked() and mood.strengths
        self.note.say("Players > Reduce motion is on, so no weather shows." if is_stopped else "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._commands["weather"].trigger()
        else:
            super().keyPressEvent(event)

    def _presets(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(2)
        for place, preset in enumerate(PRESETS):
            grid.addWidget(self._preset_button(preset), *divmod(place, _PRESETS_ACROSS))
        return grid

    def _preset_button(self, preset: Preset) -> QToolButton:
        command_id = f"weather_{preset.name.lower()}"
        self._commands[command_id].setIconText(preset.name)
        button = self._commands.tool_button(command_id, "tool", 20)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return button

    def _slider(self, field: str, name: str) -> QSlider:
        """Return a slider for a field of the mood. A drag of it is one undo step."""
        slider = self.sliders[field] = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(0, _STEPS)
        slider.setPageStep(_STEPS // 5)
        slider.setTracking(False)
        slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        slider.setAccessibleName(name)
        slider.valueChanged.connect(partial(self._slid, field))
        return slider

    def _slid(self, field: str, steps: int) -> None:
        self._moods.change(**{field: steps / _STEPS})

    def _pass_time(self, text: str) -> None:
        try:
            self._moods.ask_to_pass_time(read_time_of_day(text))
        except Refusal as refusal:
            self._live.refuse(refusal)
        self.display()
