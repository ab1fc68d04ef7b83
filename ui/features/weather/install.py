"""Installs the weather's button, panel and commands, and the tool that marks what is indoors."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRect

from ui.features.weather.commands import WEATHER_MENU, MoodCommands
from ui.features.weather.indoors import IndoorsTool
from ui.features.weather.presets import described, icon_of
from ui.kit import theme
from ui.kit.commands import Command
from ui.kit.keys import first_key_of
from ui.kit.widgets import tip
from ui.workspace.context import FeatureContext
from vtt.campaign.campaign import Campaign
from vtt.drawables.moods import MoodView
from vtt.operations.moods import mark_all_indoors, mark_enclosed_indoors
from vtt.records.moods import Indoors, Mood
from vtt.records.scenes import Scene
from vtt.records.settings import Settings
from vtt.store.editing import Notice
from vtt.views.moods import MoodViewBuilder

if TYPE_CHECKING:
    from ui.features.weather.panel import MoodPanel


def install(context: FeatureContext) -> None:
    WeatherControls(context)


class WeatherControls(QObject):
    """Shows the mood on the GM's map while the panel is open, and else only on its button."""

    def __init__(self, context: FeatureContext) -> None:
        super().__init__(context.window)
        self._context = context
        live, focus, commands = context.live, context.focus, context.commands
        self.panel: MoodPanel | None = None  # made when it is first opened
        self._views = MoodViewBuilder(live.campaign, for_players=False)
        self._moods = MoodCommands(live, focus, commands)
        self._tool = IndoorsTool(live, focus, context.canvas, commands["select"].trigger)
        commands.add(
            Command(
                "weather",
                "Weather and mood",
                self._toggle_panel,
                ("Ctrl+Shift+R",),
                enabled=lambda: focus.scene or self._is_open,
                checked=lambda: self._is_open,
                words="wind tint sky atmosphere",
                menu=WEATHER_MENU.group(1),
            )
        )
        self._add_indoors_commands()
        self.button = commands.tool_button("weather")
        context.map_area.add_header_right(self.button)
        context.overlays.add_top_left(self._tool.bar)
        context.canvas.tool_changed.connect(self._follow_tool)
        commands["reduced_motion"].toggled.connect(self._follow_motion)
        live.changed.connect(self._follow_campaign)
        focus.scene_changed.connect(self._display)
        self._display()

    @property
    def _is_open(self) -> bool:
        return self.panel is not None and not self.panel.isHidden()

    def _add_indoors_commands(self) -> None:
        context = self._context
        on_scene = partial(
            Command,
            enabled=lambda: context.focus.scene,
            words="weather roof inside shelter",
            menu=WEATHER_MENU.group(5),
        )
        context.commands.add(
            on_scene(
                "indoors",
                "Mark what is indoors",
                self._toggle_tool,
                checked=lambda: context.canvas.tool is self._tool,
            ),
            on_scene(
                "indoors_rooms",
                "Indoors: all enclosed rooms",
                partial(self._mark, mark_enclosed_indoors),
            ),
            on_scene(
                "indoors_all",
                "Indoors: the whole scene",
                partial(self._mark, partial(mark_all_indoors, is_indoors=True)),
            ),
            on_scene(
                "indoors_none",
                "Indoors: nothing",
                partial(self._mark, partial(mark_all_indoors, is_indoors=False)),
            ),
        )
        texts = {"indoors_rooms": "All rooms", "indoors_all": "All", "indoors_none": "None"}
        self._tool.add_buttons(context.commands, texts)

    def _mark(self, operation: Callable[[Campaign, int], None]) -> None:
        """Run an operation on what is indoors, and take up the tool that shows the result."""
        context = self._context
        if scene := context.focus.scene:
            context.live.do(operation, scene.id)
            if context.canvas.tool is not self._tool:
                self._toggle_tool()

    def _toggle_tool(self) -> None:
        """Take up the tool, in place of the panel, which would be in its way; or put it down."""
        context = self._context
        was_in_use = context.canvas.tool is self._tool
        context.commands["select"].trigger()  # which puts any other tool's options away
        if not was_in_use:
            if self._is_open:
                self._toggle_panel()
            context.canvas.use(self._tool)

    def _follow_tool(self) -> None:
        self._tool.bar.setVisible(self._context.canvas.tool is self._tool)

    def _toggle_panel(self) -> None:
        from ui.features.weather.panel import MoodPanel

        context = self._context
        if self.panel is None:
            self.panel = MoodPanel(context.live, self._moods, context.commands)
            context.overlays.add(self.panel, _top_right)
        opens = not self._is_open
        if opens and context.canvas.tool is self._tool:
            self._toggle_tool()
        self.panel.display()
        self.panel.setVisible(opens)
        context.canvas.preview_mood(self._preview if opens else None)
        context.canvas.setFocus()

    def _preview(self, scene: Scene) -> MoodView:
        view = self._views.view(scene, self._context.live.gm_views.lighting(scene))
        return view.still if self._context.commands["reduced_motion"].isChecked() else view

    def _follow_motion(self) -> None:
        if self._is_open:
            self._context.canvas.preview_mood(self._preview)
            self._display()

    def _follow_campaign(self, notice: Notice) -> None:
        if any(notice.touched(kind) for kind in (Mood, Settings)):
            self._display()
        if notice.touched(Indoors):
            self._context.canvas.viewport().update()

    def _display(self) -> None:
        mood = self._moods.mood
        words = described(mood)
        action = self._context.commands["weather"]
        icon = theme.icon(icon_of(mood), theme.ACCENT if words else theme.MUTED)
        if icon.cacheKey() != action.icon().cacheKey():  # or the header is laid out at each round
            action.setIcon(icon)
        keys = first_key_of(action)
        action.setToolTip(tip(f"{action.text()}  ({keys})\n{words.capitalize()}".strip()))
        if self.panel and self._is_open:
            self.panel.display()


def _top_right(box: QRect, room: QRect) -> QRect:
    box.moveRight(room.right() + 1)
    return box
