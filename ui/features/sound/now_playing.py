"""The card at the top of the page: the music that is playing, and its buttons."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar

from ui.features.sound.desk import Desk
from ui.features.sound.volumes import VolumesPopup
from ui.kit import theme
from ui.kit.widgets import Label, column, growing, icon_button, row, styled, tip
from vtt.records.scenes import Scene
from vtt.session.soundtrack import Music

_STEPS = 200  # of the bar


class NowPlaying(QFrame):
    """Says what music is heard and why, or why there is none."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        commands = desk.commands
        self.title = Label(role="strong")
        self.reason = Label(role="muted")
        self._bar = QProgressBar()
        self._bar.setRange(0, _STEPS)
        self._bar.setTextVisible(False)
        self._bar.setFixedHeight(3)
        self._back = commands.tool_button("scene_music")
        self._pause = icon_button("pause", "Pause the music", commands["pause_music"].trigger)
        self._pause.setToolTip(commands["pause_music"].toolTip())
        self._next = commands.tool_button("next_track")
        self._volumes = icon_button("volume-high", "Volumes and speakers", self.open_volumes)
        buttons = self._back, self._pause, self._next, self._volumes
        for each in buttons:
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty("role", "card")
        heading = row(growing(self.title), *buttons, spacing=0)
        self.setLayout(column(heading, self.reason, self._bar, spacing=2, margins=(8, 4)))
        desk.sound.moved.connect(self._show_position)

    def refresh(self) -> None:
        sound = self._desk.sound
        paused = sound.soundtrack.paused
        music = sound.soundtrack.music
        self.title.setText(music.track.name if music else "No music")
        self.title.setToolTip(tip(music.track.name if music else ""))
        reason = self._reason_for(music) if music else self._reason_for_none()
        if sound.muted:
            reason = "All sound is muted"
        styled(self.reason, "problem" if sound.muted else "muted").setText(reason)
        self._back.setVisible(bool(music and music.reason == "request"))
        self._pause.setVisible(bool(music) or paused)
        self._pause.setIcon(theme.icon("play", theme.ACCENT) if paused else theme.icon("pause"))
        self._next.setVisible(bool(music and music.source != music.track))
        speaker = theme.icon("volume-off", theme.BAD) if sound.muted else theme.icon("volume-high")
        self._volumes.setIcon(speaker)
        self._show_position()

    def open_volumes(self) -> None:
        VolumesPopup(self._desk, self).open(self.mapToGlobal(self.rect().bottomLeft()))

    def _reason_for(self, music: Music) -> str:
        scene = self._desk.campaign.maybe(Scene, self._desk.soundtrack.scene_id)
        reasons = {
            "scene": scene.name if scene else "The scene",
            "fight": "The fight",
            "interval": "The interval",
            "request": "Played by hand",
        }
        reason = reasons[music.reason]
        if music.source == music.track or music.source.name == reason:
            return reason
        return f"{reason} · {music.source.name}"

    def _reason_for_none(self) -> str:
        soundtrack = self._desk.soundtrack
        if soundtrack.interval:
            return "The interval has none"
        if scene := self._desk.campaign.maybe(Scene, soundtrack.scene_id):
            return f"{scene.name} has none"
        return (
            "It starts when a scene is shown" if soundtrack.has_screen else "Play or show a scene"
        )

    def _show_position(self) -> None:
        if self.isVisible():
            music = self._desk.soundtrack.music
            share = self._desk.sound.music_position / (music.track.seconds or 1) if music else 0
            self._bar.setValue(round(min(share, 1) * _STEPS))
