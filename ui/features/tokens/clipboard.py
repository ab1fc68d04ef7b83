"""Copying and pasting on the map, and sending tokens to another scene."""

from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import QObject, QPointF, QTemporaryDir, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QWidget

from rules.actions.cup import Cup
from ui.canvas.drops import files_in
from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.landing import ask_where, place_heroes
from ui.kit import menus, mime
from ui.kit.commands import Command, Commands
from ui.kit.widgets import no_mnemonic, passing_menu
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point
from vtt.operations.clipboard import Carried, pick_up, put_down, send_tokens
from vtt.operations.cutouts import CarriedCutouts, put_down_cutouts
from vtt.operations.tokens import delete_tokens
from vtt.queries.characters import name_of_tokens
from vtt.queries.token_links import has_links
from vtt.records.characters import Token
from vtt.records.scenes import Scene
from vtt.text.key_names import native_keys


class Clipboard(QObject):
    """The commands that cut, copy and paste on the map, and move tokens between scenes."""

    text_pasted = Signal(str, object)  # with a position in the viewport, or None for the library

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._pasted: list[QTemporaryDir] = []
        self._waiting: tuple[int, ...] = ()  # the tokens that were cut, and that a paste moves
        chosen = partial(Command, enabled=lambda: focus.selected)
        commands.add(
            chosen(
                "copy",
                "Copy",
                self._copy,
                ("Ctrl+C",),
                within=canvas,
                menu=menus.EDIT_CLIPBOARD.at(2),
            ),
            chosen(
                "cut", "Cut", self._cut, ("Ctrl+X",), within=canvas, menu=menus.EDIT_CLIPBOARD.at(1)
            ),
            Command(
                "paste",
                "Paste tokens, a picture or a stat block",
                self._paste,
                ("Ctrl+V",),
                menu=menus.EDIT_CLIPBOARD.at(3),
            ),
            Command(
                "send",
                "Move to another scene…",
                self._ask_scene,
                enabled=lambda: focus.selected and len(live.campaign.find(Scene)) > 1,
                menu=menus.TOKEN_MANAGE.at(2),
            ),
        )

    def _copy(self) -> None:
        self._waiting = ()
        carried = msgspec.to_builtins(pick_up(self._live.campaign, self._focus.selected))
        QApplication.clipboard().setMimeData(mime.packed(mime.TOKENS, carried))

    def _cut(self) -> None:
        """Cut the selection. One with links, such as a fighter, waits in place to keep them."""
        self._copy()
        campaign = self._live.campaign
        if not any(has_links(campaign, each) for each in self._focus.selected_tokens):
            self._live.play(partial(delete_tokens, campaign, self._focus.selected))
            return
        self._waiting = self._focus.selected
        name = name_of_tokens(campaign, self._waiting)
        self._live.said.emit(
            f"{native_keys('Ctrl+V')} will move {name}, on this scene or to another."
        )

    def _paste(self) -> None:
        """Paste copied tokens or stat blocks, or treat files or a picture as dropped on the map."""
        scene = self._focus.scene
        data = QApplication.clipboard().mimeData()
        copied = mime.unpacked(data, mime.TOKENS) if data else None
        position = self._canvas.pointer or QPointF(self._canvas.rect().center())
        if scene and copied:
            self._paste_tokens(scene.id, msgspec.convert(copied, Carried), position)
            return
        if scene and data and (cutouts := mime.unpacked(data, mime.CUTOUTS)):
            self._paste_cutouts(scene.id, msgspec.convert(cutouts, CarriedCutouts), position)
            return
        files = files_in(data) if data else []
        reads_text = bool(self._live.campaign.game.system.imports.formats)
        text = data.text().strip() if data and reads_text and not files else ""
        # A copied picture may come with its address, and copied paragraphs with their picture.
        if text and ("\n" in text or not data.hasImage()):
            self.text_pasted.emit(text, None if self._is_on_library() else position)
        elif paths := files or self._save_copied_picture():
            self._canvas.drops.files_dropped.emit(paths, position)
        else:
            what = "tokens, a picture or a stat block" if reads_text else "tokens or a picture"
            self._live.refused.emit(f"Copy {what} first.")

    def _is_on_library(self) -> bool:
        """Return whether the pointer is off the map, and it or the keyboard is in the Library."""
        panes = self._canvas.window().findChildren(QWidget)
        focused = QApplication.focusWidget()
        return self._canvas.pointer is None and any(
            each.underMouse() or (focused is not None and each.isAncestorOf(focused))
            for each in panes
            if each.property(mime.IS_LIBRARY)
        )

    def _paste_tokens(self, scene_id: int, carried: Carried, position: QPointF) -> None:
        put_at = partial(self._put_down, scene_id, carried)
        if any(character.side == "party" for _, character in carried.tokens):
            place_heroes(self._canvas, self._live.campaign, "them", put_at, self._canvas.pointer)
        else:
            put_at(self._canvas.spot(position))

    def _paste_cutouts(self, scene_id: int, carried: CarriedCutouts, position: QPointF) -> None:
        if laid := self._live.do(put_down_cutouts, scene_id, carried, self._canvas.spot(position)):
            self._focus.cutouts_wanted.emit([each.id for each in laid])

    def _save_copied_picture(self) -> list[Path]:
        """Write the clipboard's picture to a temporary file, and return that, if there is one."""
        image = QApplication.clipboard().image()
        if image.isNull():
            return []
        folder = QTemporaryDir()
        self._pasted.append(folder)  # which is removed when nothing holds it
        path = Path(folder.filePath("Pasted.png"))
        image.save(str(path), quality=90)
        return [path]

    def _put_down(self, scene_id: int, carried: Carried, at: Point) -> None:
        waiting, self._waiting = self._waiting, ()
        found = [self._live.campaign.maybe(Token, each) for each in waiting]
        are_together = all(found) and len({each.scene_id for each in found if each}) == 1
        if are_together and waiting == tuple(token.id for token, _ in carried.tokens):
            self._live.play(partial(self._send, waiting, scene_id, at))
        elif placed := self._live.do(put_down, scene_id, carried, at):
            self._focus.select(each.id for each in placed)

    def _ask_scene(self) -> None:
        menu = passing_menu(self._canvas)
        for scene in self._live.campaign.find(Scene):
            if scene.id != self._focus.scene_id:
                menu.addAction(no_mnemonic(scene.name), partial(self._ask_place, scene.id))
        menu.popup(QCursor.pos())

    def _ask_place(self, scene_id: int) -> None:
        token_ids = self._focus.selected
        self._focus.show_scene(scene_id)
        ask_where(
            self._canvas,
            name_of_tokens(self._live.campaign, token_ids),
            lambda at: self._live.play(partial(self._send, token_ids, scene_id, at)),
        )

    def _send(self, token_ids: tuple[int, ...], scene_id: int, at: Point, cup: Cup) -> None:
        placed = send_tokens(self._live.campaign, token_ids, scene_id, at, cup)
        self._focus.select(each.id for each in placed)
