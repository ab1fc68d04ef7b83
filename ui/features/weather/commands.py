"""The commands that set the weather, the tint and the time of day."""

from functools import partial
from typing import Any, cast

from PySide6.QtWidgets import QWidget

from ui.features.weather.presets import PRESETS, TINTS, Preset, preset_of
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.popup import Popup
from ui.kit.widgets import Label
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.moods import change_mood, pass_time_until
from vtt.queries.moods import mood_of
from vtt.queries.timers import seconds_until
from vtt.records.moods import Mood, TintKind
from vtt.text.durations import show_clock, show_span
from vtt.views.sky import HOURS

WEATHER_MENU = menus.Menu("&Weather and mood", menus.SCENE_GRID)


class MoodCommands:
    """Changes the mood of the scene in view, for the menu, the palette and the panel."""

    def __init__(self, live: LiveCampaign, focus: Focus, commands: Commands) -> None:
        self._live = live
        self._focus = focus
        self._window = cast(QWidget, commands.parent())
        on_scene = partial(Command, enabled=lambda: focus.scene)
        for preset in PRESETS:
            commands.add(
                on_scene(
                    f"weather_{preset.name.lower()}",
                    f"Weather: {preset.name.lower()}",
                    partial(self.change, **preset.changes),
                    icon=preset.icon,
                    checked=partial(self._is_set, preset),
                    words=" ".join(preset.strengths),
                    menu=WEATHER_MENU.group(2),
                )
            )
        for tint, label in TINTS.items():
            commands.add(
                on_scene(
                    f"tint_{tint}",
                    f"Tint: {label.lower()}",
                    partial(self.change, tint=tint),
                    checked=partial(self._has_tint, tint),
                    words="mood sky",
                    menu=WEATHER_MENU.group(3),
                )
            )
        for name, hour in HOURS.items():
            commands.add(
                on_scene(
                    f"until_{name}",
                    f"Pass time until {name} ({hour:02.0f}:00)…",
                    partial(self.ask_to_pass_time, round(3600 * hour)),
                    words="time of day clock",
                    menu=WEATHER_MENU.group(4),
                )
            )

    @property
    def mood(self) -> Mood:
        return mood_of(self._live.campaign, self._focus.scene_id or 0)

    def change(self, **changes: Any) -> None:
        if scene := self._focus.scene:
            self._live.do(partial(change_mood, **changes), scene.id)

    def ask_to_pass_time(self, time_of_day: int) -> None:
        """Say how much time that is first: it passes for the whole campaign, not for one scene."""
        campaign = self._live.campaign
        if not (seconds := seconds_until(campaign, time_of_day)):
            return
        words = Label(
            f"The campaign’s clock moves on to {show_clock(campaign.settings.clock + seconds)}."
            " On every scene, spells end and timers fall due on the way."
            "\n\nTo change only the look, pick the tint Dawn, Dusk or Night.",
            wrap=True,
        )
        title = f"Let {show_span(seconds)} pass?"
        go_on = partial(self._pass_time_until, time_of_day)
        popup = Popup(self._window, title, words, "Pass the time", go_on)
        popup.open(popup)

    def _pass_time_until(self, time_of_day: int) -> None:
        if scene := self._focus.scene:
            self._live.play(partial(pass_time_until, self._live.campaign, scene.id, time_of_day))

    def _is_set(self, preset: Preset) -> bool:
        return preset_of(self.mood) is preset

    def _has_tint(self, tint: TintKind) -> bool:
        return self.mood.tint == tint
