"""Commands on what is seen: the scene's light, whose eyes the players have, and a token's own."""

from functools import partial
from typing import get_args

from PySide6.QtCore import QObject

from ui.canvas.gm_canvas import GmCanvas
from ui.features.tools.lamp_form import LAMPS, LampForm
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.flow import FlowLayout
from ui.kit.forms import number_entry, typed_number
from ui.kit.popup import Popup
from ui.kit.widgets import Label, button, column, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations import lights
from vtt.operations.fog import forget_explored
from vtt.operations.tokens import turn_tokens
from vtt.records.characters import Character, Eyes, Token
from vtt.records.scenes import Ambient, FogTile
from vtt.sight import fog


class SightCommands(QObject):
    """The commands of the Sight menu that are not tools, and those that turn a token."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        on_map = partial(Command, enabled=lambda: focus.map)
        chosen = partial(Command, enabled=lambda: focus.selected)
        chosen_on_map = partial(Command, enabled=lambda: focus.map and focus.selected)
        commands.add(
            on_map(
                "sight",
                "Line of sight",
                self._toggle_sight,
                checked=lambda: focus.scene and focus.scene.sight,
                menu=menus.SIGHT_SCENE,
            ),
            *(
                on_map(
                    each,
                    f"Light: {each}",
                    partial(self._set_ambient, each),
                    checked=partial(self._has_ambient, each),
                    menu=menus.SIGHT_SCENE,
                )
                for each in get_args(Ambient)
            ),
            chosen(
                "senses", "Sight and light…", self._ask_senses, ("Shift+L",), menu=menus.SIGHT_TOKEN
            ),
            chosen_on_map(
                "turn_left",
                "Turn left",
                partial(self._turn, -45),
                (",",),
                menu=menus.TOKEN_ART.at(1),
            ),
            chosen_on_map(
                "turn_right",
                "Turn right",
                partial(self._turn, 45),
                (".",),
                menu=menus.TOKEN_ART.at(2),
            ),
            chosen_on_map(
                "preview",
                "Preview its view",
                lambda: canvas.preview_sight(not canvas.previewing),
                ("Y",),
                checked=lambda: canvas.previewing,
                menu=menus.SIGHT_TOKEN,
            ),
            Command(
                "watcher",
                "Players see only its view",
                self._toggle_watcher,
                ("Shift+Y",),
                enabled=lambda: focus.map and (focus.selected or self._watcher),
                checked=lambda: self._watcher,
                menu=menus.SIGHT_TOKEN,
            ),
            on_map("forget", "Forget what was explored", self._forget, menu=menus.SIGHT_WHOLE_MAP),
        )

    @property
    def _watcher(self) -> Token | None:
        """The token whose view alone the players have on this scene, if there is one."""
        scene = self._focus.scene
        return self._live.campaign.maybe(Token, scene.watcher) if scene else None

    def _has_ambient(self, ambient: Ambient) -> bool:
        return self._focus.scene is not None and self._focus.scene.ambient == ambient

    def _toggle_sight(self) -> None:
        if (scene := self._focus.scene) is None:
            return
        self._live.do(lights.set_sight, scene.id, not scene.sight)
        painted = self._live.campaign.find(FogTile, scene_id=scene.id)
        if not scene.sight and any(fog.has_hand(tile.states) for tile in painted):
            self._live.said.emit(
                "What you revealed or hid by hand stays so. "
                "Sight > Leave the whole map to sight clears that."
            )

    def _set_ambient(self, ambient: Ambient) -> None:
        if self._focus.scene_id is not None:
            self._live.do(lights.set_ambient, self._focus.scene_id, ambient)

    def _forget(self) -> None:
        if self._focus.scene_id is not None:
            self._live.do(forget_explored, self._focus.scene_id)

    def _turn(self, degrees: int) -> None:
        self._live.do(turn_tokens, self._focus.selected, degrees)

    def _toggle_watcher(self) -> None:
        if self._focus.scene_id is not None:
            token_id = None if self._watcher else self._focus.selected[-1]
            self._live.do(lights.set_watcher, self._focus.scene_id, token_id)

    def _ask_senses(self) -> None:
        """Ask how far the selected characters see, and what light they carry."""
        campaign = self._live.campaign
        whose = self._focus.selected_characters
        shown = campaign.get(Character, whose[-1])
        reach = number_entry("Sight range", "any")
        dark = number_entry("Dark vision", "0")
        reach.setText("" if shown.eyes.reach is None else f"{shown.eyes.reach:g}")
        dark.setText(f"{shown.eyes.dark:g}" if shown.eyes.dark else "")
        presets = FlowLayout()
        form = LampForm(presets)
        form.display(shown.lamp)
        presets.fill(
            button(name, partial(form.display, lamp), "chip")
            for name, lamp in {"None": None, **LAMPS}.items()
        )

        def accept() -> None:
            sight_range = typed_number(reach) if reach.text().strip() else None
            eyes = Eyes(reach=sight_range, dark=typed_number(dark))
            lamp = form.lamp()
            lights.set_senses(campaign, whose, eyes, lamp if lamp.bright or lamp.dim else None)

        ranges = row(
            Label("Sight range", "muted"), reach, Label("Dark vision", "muted"), dark, None
        )
        parts = column(
            ranges,
            Label("Carried light", "section"),
            presets,
            row(*form.parts, spacing=3),
            form.flicker,
        )
        whom = ", ".join(campaign.sheet(each).name for each in whose)
        Popup(self._canvas, f"{whom}: sight and light, in cells", parts, "Set", accept).open(reach)
