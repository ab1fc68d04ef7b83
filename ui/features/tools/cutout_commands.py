"""The commands on the selected pictures, with the bar and the menu that offer them."""

from collections.abc import Callable
from functools import partial

import msgspec
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.features.tools.cutout_selection import CutoutSelection
from ui.kit import menus, mime
from ui.kit.commands import Command, Commands
from ui.kit.popup import ask_text
from ui.kit.widgets import Label, button, passing_menu, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.board import handling
from vtt.geometry.pose import Tier
from vtt.operations import cutouts
from vtt.operations.figures import make_tokens_of
from vtt.queries.cutouts import name_of_cutouts

_MENU = menus.Menu("Selected pictures", inside=menus.SCENE_CONTENTS)
_SIZE_STEP = 2**0.25
# By tier, its command's label and its button's.
_TIERS: dict[Tier, tuple[str, str]] = {
    "under": ("Picture under the tokens", "Under"),
    "over": ("Picture over the tokens", "Over"),
    "roof": ("Picture is a roof", "Roof"),
}
_ON_BAR = "flip", "hide", "lock", "duplicate", "delete"
_IN_MENU = (
    (*_TIERS,),
    ("front", "raise", "lower", "back"),
    ("flip", "hide", "lock", "rename"),
    ("monster", "chest"),
    ("copy", "duplicate", "delete"),
)


class CutoutCommands(QWidget):
    """The bar over the map while pictures are being arranged. Making it adds the commands."""

    def __init__(
        self,
        live: LiveCampaign,
        focus: Focus,
        selection: CutoutSelection,
        canvas: GmCanvas,
        commands: Commands,
    ) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._selection = selection
        self._canvas = canvas
        self._commands = commands
        self._add_commands()
        self._name = Label(role="strong")
        self._name.setFixedWidth(110)  # so that the buttons are in one place for every picture
        self._parts: list[QWidget] = [
            self._name,
            *(commands.button(_id(tier), text, "option") for tier, (_, text) in _TIERS.items()),
            *(commands.tool_button(_id(each), size=18) for each in _ON_BAR),
        ]
        self._advice = Label("Click a picture, or drop one on the map.", "muted")
        library = button("Art library", lambda: commands["art_library"].trigger(), "option")
        self.setLayout(row(self._advice, *self._parts, library, spacing=5))
        selection.changed.connect(self._follow)
        self._show_selection()

    def _add_commands(self) -> None:
        for tier, (label, _) in _TIERS.items():
            on_tier = partial(self._all_are, "tier", tier)
            self._add(1, tier, label, partial(self._do, cutouts.set_tier, tier), checked=on_tier)
        for name, label, key, up, all_the_way in (
            ("front", "Bring to the front", "Ctrl+Shift+Up", True, True),
            ("raise", "Bring forward", "Ctrl+Up", True, False),
            ("lower", "Send backward", "Ctrl+Down", False, False),
            ("back", "Send to the back", "Ctrl+Shift+Down", False, True),
        ):
            self._add(
                2, name, label, partial(self._do, cutouts.reorder_cutouts, up, all_the_way), key
            )
        for name, label, key, verb, change, by in (
            ("left", "Turn the picture left", ",", "Turn", handling.turned_by, -handling.TURN),
            ("right", "Turn the picture right", ".", "Turn", handling.turned_by, handling.TURN),
            ("larger", "Make it larger", "Ctrl+Right", "Size", handling.scaled_by, _SIZE_STEP),
            ("smaller", "Make it smaller", "Ctrl+Left", "Size", handling.scaled_by, 1 / _SIZE_STEP),
        ):
            self._add(3, name, label, partial(self._pose, verb, change, by), key)
        flip = partial(self._pose, "Flip", handling.mirrored)
        self._add(3, "flip", "Flip", flip, "Ctrl+M", "flip-horizontal")
        for name, label, key, icon, field, operation in (
            ("hide", "Picture hidden from players", "H", "eye-off", "hidden", cutouts.hide_cutouts),
            ("lock", "Picture locked in place", "Ctrl+L", "lock", "locked", cutouts.lock_cutouts),
        ):
            is_on = partial(self._all_are, field, True)
            self._add(4, name, label, partial(self._toggle, operation, is_on), key, icon, is_on)
        self._add(4, "rename", "Rename the picture…", self._rename)
        self._add(4, "monster", "Make it a monster", partial(self._make_tokens, False))
        self._add(4, "chest", "Make it a chest", partial(self._make_tokens, True))
        self._add(5, "cut", "Cut the picture", self._cut, "Ctrl+X")
        self._add(5, "copy", "Copy the picture", self._copy, "Ctrl+C")
        self._add(
            5, "duplicate", "Duplicate the picture", self._duplicate, "Ctrl+D", "content-copy"
        )
        delete = partial(self._do, cutouts.delete_cutouts)
        self._add(5, "delete", "Delete the picture", delete, "Del", "delete-outline")

    def _add(
        self,
        group: int,
        name: str,
        label: str,
        run: Callable[[], object],
        key: str = "",
        icon: str = "",
        checked: Callable[[], object] | None = None,
    ) -> None:
        self._commands.add(
            Command(
                _id(name),
                label,
                run,
                (key,) if key else (),
                icon,
                enabled=lambda: self._selection.ids,
                checked=checked,
                within=self._canvas,
                menu=_MENU.group(group),
            )
        )

    def run(self, name: str) -> None:
        self._commands[_id(name)].trigger()

    def open_menu(self) -> None:
        menu = passing_menu(self._canvas)
        for group in _IN_MENU:
            menu.addActions(self._commands.enabled(*map(_id, group)))
            menu.addSeparator()
        menu.popup(QCursor.pos())

    def _follow(self) -> None:
        self._show_selection()
        self._commands.refresh()

    def _show_selection(self) -> None:
        chosen = self._selection.cutouts
        self._name.setText(name_of_cutouts(chosen))
        self._advice.setVisible(not chosen)
        for part in self._parts:
            part.setVisible(bool(chosen))

    def _all_are(self, field: str, value: object) -> bool:
        return {getattr(each, field) for each in self._selection.cutouts} == {value}

    def _do(self, operation: Callable[..., None], *arguments: object) -> None:
        self._live.do(operation, self._selection.ids, *arguments)

    def _toggle(self, operation: Callable[..., None], is_on: Callable[[], bool]) -> None:
        self._do(operation, not is_on())

    def _pose(self, verb: str, change: Callable[..., handling.Poses], *by: float) -> None:
        self._live.do(cutouts.pose_cutouts, change(self._selection.poses, *by), verb)

    def _rename(self) -> None:
        rename = partial(cutouts.rename_cutouts, self._live.campaign, self._selection.ids)
        ask_text(self._canvas, "Name", self._selection.cutouts[-1].name, "Rename", rename)

    def _make_tokens(self, as_chests: bool) -> None:
        if tokens := self._live.do(make_tokens_of, self._selection.ids, as_chests):
            self._focus.select([each.id for each in tokens])

    def _copy(self) -> None:
        carried = cutouts.pick_up_cutouts(self._live.campaign, self._selection.ids)
        QApplication.clipboard().setMimeData(
            mime.packed(mime.CUTOUTS, msgspec.to_builtins(carried))
        )

    def _cut(self) -> None:
        self._copy()
        self._do(cutouts.delete_cutouts)

    def _duplicate(self) -> None:
        if twins := self._live.do(cutouts.duplicate_cutouts, self._selection.ids):
            self._selection.select(each.id for each in twins)


def _id(name: str) -> str:
    return f"picture_{name}"
