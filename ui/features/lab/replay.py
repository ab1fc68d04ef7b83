"""Watching one of the lab's fights. It changes nothing, and the players see none of it."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QSlider, QWidget

from ui.features.lab.replay_log import ReplayLog
from ui.features.lab.replay_map import ReplayMap
from ui.kit.pickers import Picker
from ui.kit.widgets import Label, button, column, framed, icon_button, row
from ui.kit.worker import Worker
from ui.render.map_pictures import MapArt
from vtt.lab.match import Match
from vtt.lab.recording import Moment, record_fight
from vtt.views.gm import GmViewBuilder
from vtt.views.replay import ReplayViews

_PACES = {1200: "1×", 400: "3×", 120: "10×"}  # by the milliseconds that a moment lasts


class ReplayDialog(QDialog):
    """A fight on its map with its log beside it, to play, pause and step through."""

    def __init__(self, title: str, views: GmViewBuilder, art: MapArt, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._gm_views = views
        self._worker = Worker(self)
        self._place = 0
        self.views: ReplayViews | None = None
        self.map = ReplayMap(art)
        self.log = ReplayLog()
        self.heading = Label("Playing the fight again…", "heading", wrap=True)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(0)
        self.slider.setAccessibleName("The moment of the fight")
        self.play_button = button("Play", self._play_or_pause, "primary", "Play or pause  (Space)")
        self.play_button.setFixedWidth(76)
        self.back_button = icon_button("step-backward", "Step back  (←)", partial(self._step, -1))
        self.on_button = icon_button("step-forward", "Step on  (→)", partial(self._step, 1))
        self.pace = Picker(_PACES)
        self._clock = QTimer(self, interval=self.pace.value)
        buttons = self.back_button, self.play_button, self.on_button
        self._controls = framed(row(*buttons, self.slider, self.pace))
        self._controls.setEnabled(False)
        left = column(self.map, self._controls, spacing=8)
        right = framed(column(self.heading, self.log))
        right.setFixedWidth(300)
        self.setLayout(row(left, right, spacing=10, margins=(12, 10)))
        self._clock.timeout.connect(self._go_on)
        self.pace.changed.connect(lambda: self._clock.setInterval(self.pace.value))
        self.slider.valueChanged.connect(self._show)
        self.slider.actionTriggered.connect(lambda: self._set_playing(False))
        self.log.currentRowChanged.connect(self._jump)
        for key, run in (
            ("Space", self._play_or_pause),
            ("Left", partial(self._step, -1)),
            ("Right", partial(self._step, 1)),
        ):
            QShortcut(QKeySequence(key), self).activated.connect(run)
        self.finished.connect(self._clock.stop)
        self.finished.connect(self._worker.close)
        self.resize(parent.size())

    @property
    def is_playing(self) -> bool:
        return self._clock.isActive()

    def load(self, match: Match, seed: int, number: int) -> None:
        """Play the fight with that number again in the background, and then show it."""
        self._worker.run(
            lambda _: record_fight(match, seed, number),
            partial(self._begin, match),
            lambda refusal: self.heading.setText(str(refusal)),
        )

    def _begin(self, match: Match, moments: list[Moment]) -> None:
        self.views = ReplayViews(self._gm_views, match, moments)
        self.log.fill(moments)
        self.slider.setMaximum(len(moments) - 1)
        self._controls.setEnabled(True)
        self.slider.setFocus()
        self._show(0)
        self._set_playing(True)

    def _play_or_pause(self) -> None:
        if self._place == self.slider.maximum():
            self.slider.setValue(0)
        self._set_playing(not self.is_playing)

    def _set_playing(self, playing: bool) -> None:
        if playing and self.views:
            self._clock.start()
        else:
            self._clock.stop()
        self.play_button.setText("Pause" if self.is_playing else "Play")

    def _go_on(self) -> None:
        self.slider.setValue(self._place + 1)
        if self._place == self.slider.maximum():
            self._set_playing(False)

    def _step(self, by: int) -> None:
        self._set_playing(False)
        self.slider.setValue(self._place + by)

    def _jump(self, place: int) -> None:
        if place != self._place:
            self._step(place - self._place)

    def _show(self, place: int) -> None:
        assert self.views
        is_next = place == self._place + 1
        self._place = place
        self.map.display(self.views, place, walk_for=self.pace.value // 2 if is_next else 0)
        self.log.go_to(place)
        moments = self.views.moments
        self.heading.setText(f"Round {moments[place].round or 1} of {moments[-1].round or 1}")
