"""The commands and menus that steer the players' window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import get_args

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.focus import Focus
from ui.kit.commands import Command, Commands
from ui.kit.files import ask_for_picture
from ui.kit.popup import Popup
from ui.kit.widgets import Entry, column, no_mnemonic
from ui.kit.worker import Worker
from ui.projector.control import Projector
from ui.projector.setup import DisplaySetup
from ui.table import Table
from vtt.importers.files import read_handout
from vtt.names import unnumbered
from vtt.notes import for_players
from vtt.operations.characters import set_alias
from vtt.operations.handouts import add_handout, delete_handout
from vtt.operations.settings import set_enemy_health
from vtt.records import Character, EnemyHealth, Handout, Note
from vtt.view import SIDES, CameraMode

CAMERAS: dict[CameraMode, tuple[str, tuple[str, ...], str]] = {
    "shown": ("Fit all that shows", ("Shift+R",), "select-all"),
    "map": ("Fit the whole map", (), "fit-to-screen-outline"),
    "follow": ("Follow the acting token", (), "target-account"),
    "mirror": ("Mirror my view", (), "eye-arrow-right-outline"),
}
_OVERLAYS = {
    "turns": "Turn order",
    "party": "The heroes",
    "ask": "The roll that is waited for",
    "roll": "Public rolls",
    "exhibit": "Handouts and portraits",
}
_HEALTH = ("as the rules allow", "as a word", "as a bar", "in numbers")


class ProjectorCommands(QObject):
    def __init__(
        self,
        table: Table,
        focus: Focus,
        canvas: GmCanvas,
        commands: Commands,
        projector: Projector,
        gm: QWidget,
    ) -> None:
        super().__init__(gm)
        self._table, self._focus, self._canvas, self._projector, self._gm = (
            table,
            focus,
            canvas,
            projector,
            gm,
        )
        self._worker = Worker(self)
        opened = partial(Command, enabled=lambda: projector.picture)

        def switch(name: str, label: str, keys: tuple[str, ...], icon: str = "") -> Command:
            flip = lambda: projector.change(**{name: not getattr(projector.showing, name)})  # noqa: E731
            return opened(
                name, label, flip, keys, icon, checked=lambda: getattr(projector.showing, name)
            )

        commands.add(
            Command(
                "players",
                "Players’ window",
                self._toggle_window,
                ("F5",),
                checked=lambda: projector.picture or projector.displays.unplugged,
            ),
            Command(
                "show_scene", "Show this scene to the players", projector.show_scene, ("Shift+F5",)
            ),
            opened(
                "blackout",
                "Blackout",
                partial(projector.toggle, "blackout"),
                ("B", "Ctrl+B"),
                checked=lambda: projector.blackout,
            ),
            Command(
                "freeze",
                "Freeze",
                partial(projector.toggle, "frozen"),
                ("F",),
                enabled=lambda: projector.picture or projector.frozen,
                checked=lambda: projector.frozen,
            ),
            opened(
                "interval",
                "Interval screen",
                self._toggle_interval,
                ("Shift+B",),
                checked=lambda: projector.interval,
            ),
            *(
                opened(
                    f"camera_{mode}",
                    f"Players’ view: {label.lower()}",
                    partial(self._aim, mode),
                    keys,
                    icon,
                    checked=partial(self._is_aimed, mode),
                )
                for mode, (label, keys, icon) in CAMERAS.items()
            ),
            Command("send_view", "Show the players my view", self._send_view, ("Shift+V",)),
            switch("locked", "Lock the view", (), "lock-outline"),
            opened(
                "true_scale",
                "True scale",
                self._toggle_true_scale,
                (),
                "ruler",
                checked=lambda: projector.showing.true_scale,
            ),
            switch("figures", "Leave out the heroes’ tokens, for real figures", ()),
            Command("display", "Set up the display…", self._set_up, (), "projector"),
            Command(
                "handout", "Show the players a picture…", partial(self._choose_picture, "exhibit")
            ),
            Command(
                "portrait",
                "Show the players this portrait",
                self._show_portrait,
                enabled=self._portrayed,
            ),
            Command(
                "put_away",
                "Put the picture away",
                partial(projector.change, exhibit=None),
                ("Shift+H",),
                enabled=lambda: projector.showing.exhibit,
            ),
            Command("alias", "Public name…", self._ask_alias, enabled=lambda: focus.character_id),
            *(
                Command(
                    f"health_{how}",
                    f"Show enemies’ health {words}",
                    partial(table.do, set_enemy_health, how),
                    checked=partial(self._tells, how),
                )
                for how, words in zip(get_args(EnemyHealth), _HEALTH, strict=True)
            ),
        )
        projector.keys = [
            commands[name]
            for name in ("players", "show_scene", "blackout", "freeze", "next", "back")
        ]
        projector.displays.changed.connect(commands.refresh)
        self.overlays, self.pictures = QMenu("Overlays", gm), QMenu("Pictures", gm)
        self.overlays.aboutToShow.connect(self._list_overlays)
        self.pictures.aboutToShow.connect(self._list_pictures)

    def _toggle_window(self) -> None:
        projector = self._projector
        if projector.picture or projector.displays.unplugged:
            projector.displays.close()
            return
        projector.open_dark()
        behind = f"B lifts the blackout from {projector.scene.name}. " if projector.scene else ""
        self._table.said.emit(
            f"The players’ window is black. {behind}Shift+F5 shows the scene that you have in view."
        )

    def _is_aimed(self, mode: CameraMode) -> bool:
        return self._projector.showing.camera == mode

    def _aim(self, mode: CameraMode) -> None:
        self._table.do(lambda _: self._projector.aim(mode))

    def _send_view(self) -> None:
        self._projector.show_scene()
        self._table.do(lambda _: self._projector.aim("held", self._canvas.camera))

    def _toggle_true_scale(self) -> None:
        projector, on = self._projector, not self._projector.showing.true_scale
        camera = projector.showing.camera
        projector.change(true_scale=on, camera="held" if on and camera == "shown" else camera)
        if on and not projector.displays.lens.cell:
            self._table.said.emit(
                "This display is not calibrated yet. Measure the bar, or match a bank card."
            )
            self._set_up()

    def _set_up(self) -> None:
        if self._projector.picture is None:
            self._projector.open_dark()
        dialog = self._gm.findChild(DisplaySetup)
        (
            dialog or DisplaySetup(self._projector.displays, self._projector.open_dark, self._gm)
        ).show()

    def _tells(self, how: EnemyHealth) -> bool:
        return self._table.campaign.settings.enemy_health == how

    def _portrayed(self) -> str | None:
        character = self._table.campaign.maybe(Character, self._focus.character_id)
        return character.picture if character else None

    def _show_portrait(self) -> None:
        self._exhibit(self._focus.character_id)

    def _ask_alias(self) -> None:
        campaign = self._table.campaign
        if (character := campaign.maybe(Character, self._focus.character_id)) is None:
            return
        stem, whose = unnumbered(character.name), self._focus.selected_characters or [character.id]
        kin = [each.id for each in campaign.find(Character) if unnumbered(each.name) == stem]
        entry, everyone = Entry("Public name"), QCheckBox(no_mnemonic(f"Every {stem}"))
        entry.setText(character.alias)
        everyone.setChecked(len(whose) == 1)

        def keep() -> None:
            set_alias(campaign, kin if everyone.isChecked() else whose, entry.text())

        form = column(entry, everyone) if len(kin) > 1 else entry
        Popup(self._canvas, f"The players call {character.name}", form, "Set", keep).open(entry)

    def _toggle_interval(self) -> None:
        projector = self._projector
        if projector.interval or self._table.campaign.maybe(Handout, projector.showing.interval):
            projector.blackout = projector.blackout and projector.interval
            projector.toggle("interval")
        else:
            self._choose_picture("interval")

    def show_note(self, note: Note) -> None:
        if words := for_players(self._table.campaign, note.text):
            self._exhibit(note.id, words)
        else:
            self._table.refused.emit("That note has nothing that is not secret.")

    def _exhibit(self, record_id: int | None, words: str = "") -> None:
        projector = self._projector
        sides = projector.showing.sides | {
            "exhibit": projector.showing.side_of("exhibit") or "bottom"
        }
        projector.change(exhibit=record_id, words=words, sides=sides)
        if projector.picture is None or projector.blackout:
            self._table.said.emit(
                "It will show once the players’ window is open and not blacked out."
            )

    def _use_as_interval(self, handout_id: int) -> None:
        self._projector.interval, self._projector.blackout = True, self._projector.picture is None
        self._projector.change(interval=handout_id)

    def _choose_picture(self, use: str) -> None:
        if path := ask_for_picture(self._gm, "Choose a picture"):
            self.add_picture(path, use)

    def add_picture(self, path: Path, use: str) -> None:
        def keep(picture: bytes) -> None:
            if handout := self._table.do(add_handout, path.stem, picture):
                (self._use_as_interval if use == "interval" else self._exhibit)(handout.id)

        self._worker.run(lambda _: read_handout(path), keep, self._table.refuse)

    def _list_pictures(self) -> None:
        self.pictures.clear()
        for handout in self._table.campaign.find(Handout):
            menu = QMenu(no_mnemonic(handout.name), self.pictures)
            self.pictures.addMenu(menu)
            menu.addAction("Show as a handout", partial(self._exhibit, handout.id))
            menu.addAction(
                "Show as the interval screen", partial(self._use_as_interval, handout.id)
            )
            menu.addAction("Delete", partial(self._table.do, delete_handout, handout.id))
        self.pictures.addAction(
            "Another interval screen…", partial(self._choose_picture, "interval")
        )

    def _list_overlays(self) -> None:
        self.overlays.clear()
        showing = self._projector.showing
        for name, label in _OVERLAYS.items():
            menu = QMenu(label, self.overlays)
            self.overlays.addMenu(menu)
            for side in (*SIDES, None):
                put: Callable[[], None] = partial(
                    self._projector.change, sides=showing.sides | {name: side}
                )
                choice = menu.addAction(f"For those at the {side}" if side else "Off", put)
                choice.setCheckable(True)
                choice.setChecked(showing.side_of(name) == side)
