"""The GM's map: the current scene, kept in step with the campaign."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

import msgspec
from PySide6.QtCore import QRect, QRectF, Signal
from PySide6.QtGui import QPainter

from rules.errors import Refusal
from ui.canvas.banners import paint_banner, paint_message
from ui.canvas.drops import Drops
from ui.canvas.guides import Guides
from ui.canvas.hidden_stripes import paint_hidden_stripes
from ui.canvas.tool import Tool
from ui.canvas.tool_view import ToolView
from ui.render.layers import MapContent
from ui.render.map_pictures import MapArt
from ui.render.mark_art import mark_parts, paint_mark, paint_wash, words_disturbed
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.drawables.gm import GmCutoutView, GmTokenView
from vtt.drawables.moods import MoodView
from vtt.drawables.values import Mark
from vtt.geometry.grid import Grid, Point
from vtt.geometry.pose import Pose
from vtt.queries.colors import hero_colors
from vtt.queries.stages import speaker_on
from vtt.records.characters import Token
from vtt.records.scenes import FogTile, Scene
from vtt.sight.fog import has_hand
from vtt.text.key_names import native_keys
from vtt.views.cutouts import gm_cutouts
from vtt.views.walls import gm_lines

_MARK_TEXT = 13  # pixels high
_UNDER_STAGE = 0.42  # of its height
_PREVIEW_FOG = 0.9  # how dark it is while a token's view is tried


class GmCanvas(ToolView):
    """Shows the scene in focus, with its tokens, marks and guides, and the tool in use."""

    tool_changed = Signal()
    grid_trial_ended = Signal()

    def __init__(self, live: LiveCampaign, focus: Focus, art: MapArt) -> None:
        super().__init__(art)
        self._live = live
        self._focus = focus
        self._trial_grid: Grid | None = None
        self._grid_lit = False
        self._dragged: Mapping[int, Point] = {}
        self._posed: Mapping[int, Pose] = {}
        self.previewing = False
        self._mood_of: Callable[[Scene], MoodView] | None = None
        self._drawn_banner = ""
        self._painted_fog: tuple[FogTile, ...] = ()
        self.guides = Guides(live, focus, self)
        self.drops = Drops(live, self)
        self.guides.spoiled.connect(lambda part: self.update_around(part, 3))
        self._acting: int | None = None  # the character who wears the ring
        self._drawn_by_rules: object = None
        self.setAccessibleName("Map")
        focus.scene_changed.connect(self._show_scene)
        focus.selection_changed.connect(self._show_selection)
        focus.marks.changed.connect(self._mark_changed)
        focus.map_wanted.connect(self._take_keyboard)
        focus.token_wanted.connect(lambda token_id: self.bring_into_view(self.pieces[token_id].at))
        live.tokens_changed.connect(self._tokens_changed)
        live.characters_changed.connect(self._characters_changed)
        live.fight_changed.connect(self._pass_ring)
        live.settings_changed.connect(self._settings_changed)
        live.scenes_changed.connect(self._show_pieces)  # a way names the scene that it leads to
        live.changed.connect(self._show_backdrop)
        self._show_scene()

    def whole_view(self, scene: QRectF) -> QRectF:
        """Leave room under a stage, or the players' preview would float over its heroes."""
        return scene.adjusted(0, 0, 0, _UNDER_STAGE * scene.height() if self._focus.stage else 0)

    def use(self, tool: Tool) -> None:
        """Cancel the tool in use, and take up another."""
        self.tool.cancel()
        self.tool = tool
        self._key_cursor.hide()
        self.viewport().setCursor(tool.cursor)
        self._show_backdrop()
        self.viewport().update()
        self.tool_changed.emit()

    def preview_grid(self, grid: Grid | None) -> None:
        """Draw a grid that is being tried. None goes back to the scene's own."""
        was_trying = self._trial_grid is not None
        self._trial_grid = grid if grid and grid.cell >= 1 else None
        self._show_backdrop()
        self.redraw()
        if was_trying and grid is None:
            self.grid_trial_ended.emit()

    def preview_mood(self, mood_of: Callable[[Scene], MoodView] | None) -> None:
        """Draw the weather and tint that a function gives. None goes back to the plain map."""
        self._mood_of = mood_of
        self._show_backdrop()

    def light_up_grid(self, lit: bool) -> None:
        """Draw the grid brightly and without fog, so that it can be checked, or stop doing so."""
        if lit != self._grid_lit:
            self._grid_lit = lit
            self.preview_grid(self._trial_grid)

    def _take_keyboard(self) -> None:
        if not self._focus.is_player_acting:
            self.setFocus()

    def _mark_changed(self, *marks: Mark | None) -> None:
        for mark in filter(None, marks):
            for part in self._parts_of(mark):
                self.viewport().update(part)

    def _repaint_tokens(self, part: QRectF | None) -> None:
        super()._repaint_tokens(part)
        marks = self._focus.marks.shown.values()
        if part is not None and marks:
            room = self.viewport().size()
            for words in words_disturbed(marks, part, self.viewportTransform(), _MARK_TEXT, room):
                self.viewport().update(words)

    def _parts_of(self, mark: Mark) -> list[QRect]:
        return mark_parts(mark, self.viewportTransform(), _MARK_TEXT, self.viewport().size())

    def pinned_parts(self) -> list[QRect]:
        mood = self.backdrop.content.mood
        if self._drawn_banner or self._message or mood.weather or mood.flames:
            return [self.viewport().rect()]
        tools = filter(None, (self.tool, self.borrower, *self.over_tools))
        parts = [part for tool in tools for part in tool.pinned_parts()]
        # A mark's words are kept on the screen.
        marks = self._focus.marks.shown.values()
        return parts + [part for mark in marks for part in self._parts_of(mark)]

    def keep_camera(self) -> None:
        """Remember where the GM is looking on this scene."""
        if self._live.campaign.maybe(Scene, self.scene_id) and self.scene_id is not None:
            box = self.camera
            with suppress(Refusal):  # not worth a message
                self._live.campaign.bookmarks.keep_camera(
                    self.scene_id, [box.x(), box.y(), box.width(), box.height()]
                )

    def _show_scene(self) -> None:
        self.tool.cancel()
        self.keep_camera()
        self.scene_id = self._focus.scene_id
        self._show_backdrop()
        bookmarks = self._live.campaign.bookmarks
        box = None if self.scene_id is None else bookmarks.camera(self.scene_id)
        self.frame(QRectF(*box) if box else None)
        self._show_pieces()
        self._show_selection()

    def _show_backdrop(self) -> None:
        """Bring all that is under the tokens up to date, and the banner."""
        scene = self._focus.scene
        if scene is None:
            self._drawn_banner = ""
            self._painted_fog = ()
            self.show_content(MapContent())
            return
        views = self._live.gm_views
        ground = views.ground(scene)
        grid = self._trial_grid
        if grid is None and (self._grid_lit or self.tool.shows_grid):
            grid = msgspec.structs.replace(scene.grid, drawn=True)
        if grid:
            ground = replace(ground, grid=grid)
        if token := self.previewed:
            cover, seen = views.preview(token)
            darkest = _PREVIEW_FOG
            self.pieces.fade_all_but(seen)
        else:
            cover = views.lighting(scene) if self.tool.shows_light else views.cover(scene)
            darkest = 0 if self._grid_lit else self.tool.fog
            self.pieces.fade_all_but(None)
        lines = gm_lines(self._live.campaign, scene.id, self.tool.shows_walls)
        is_grid_lit = grid is not None
        cutouts = self._cutouts(scene)
        mood = self._mood_of(scene) if self._mood_of else MoodView()
        self.show_content(
            MapContent(ground, cover, lines, darkest, is_grid_lit, cutouts, mood=mood)
        )
        self._show_overlays(scene)

    def _cutouts(self, scene: Scene) -> tuple[GmCutoutView, ...]:
        cutouts = gm_cutouts(self._live.campaign, scene)
        posed = self._posed
        if not posed:
            return cutouts
        return tuple(replace(c, pose=posed[c.id]) if c.id in posed else c for c in cutouts)

    def preview_poses(self, poses: Mapping[int, Pose]) -> None:
        """Show pictures in other poses during a drag. Those no longer given go back."""
        if poses != self._posed:
            self._posed = poses
            if (scene := self._focus.scene) and scene.id == self.scene_id:
                self.show_content(replace(self.backdrop.content, cutouts=self._cutouts(scene)))

    def _show_overlays(self, scene: Scene) -> None:
        """Repaint if the banner has changed, or the fog by hand, which is drawn as stripes."""
        tiles = self._live.campaign.find(FogTile, scene_id=scene.id) if scene.sight else ()
        painted_fog = tuple(each for each in tiles if has_hand(each.states))
        banner = self._banner(scene)
        if (banner, painted_fog) != (self._drawn_banner, self._painted_fog):
            self._drawn_banner = banner
            self._painted_fog = painted_fog
            self.viewport().update()

    def _banner(self, scene: Scene) -> str:
        campaign = self._live.campaign
        if self.tool.banner:
            return self.tool.banner
        if token := self.previewed:
            return f"{campaign.sheet(token.character_id).name}’s view, for you alone · Y ends it"
        if token := speaker_on(campaign, scene):
            return f"{campaign.sheet(token.character_id).name} speaks"
        if token := campaign.maybe(Token, scene.watcher):
            name = campaign.sheet(token.character_id).name
            return f"The players see only {name}’s view · {native_keys('Shift+Y')} ends it"
        return ""

    @property
    def previewed(self) -> Token | None:
        """The token whose view the GM is trying, where it is or is being dragged to."""
        if not (self.previewing and self._focus.selected):
            return None
        token = self._focus.selected_tokens[-1]
        at = self._dragged.get(token.id)
        return msgspec.structs.replace(token, x=at[0], y=at[1], lean=(0, 0)) if at else token

    def preview_sight(self, on: bool) -> None:
        """Show the GM what the selected token sees, or stop doing so."""
        self.previewing = on
        self._show_backdrop()
        self.viewport().update()
        self.tool_changed.emit()

    def preview_places(self, places: Mapping[int, Point]) -> None:
        """Show tokens somewhere else during a drag. Those no longer given go back."""
        if places != self._dragged:
            self.pieces.preview(places, labelled=len(places) < 2)  # a group changes its shape
            self._dragged = places
            if self.previewing:
                self._show_backdrop()

    def _show_selection(self) -> None:
        self._pass_ring()
        self.pieces.select(self._focus.selected)
        if self.previewing:
            self.preview_sight(bool(self._focus.selected))

    def _show_pieces(self) -> None:
        self._acting = self._focus.acting
        self._drawn_by_rules = self._rules
        self.pieces.show_only(map(self._piece, self._focus.tokens))

    @property
    def _rules(self) -> object:
        """All that tokens' looks owe to the settings, which also hold the ever-changing clock."""
        campaign = self._live.campaign
        return campaign.game, campaign.settings.own_conditions

    def _settings_changed(self) -> None:
        if self._rules != self._drawn_by_rules:
            self._show_pieces()

    def _piece(self, token: Token) -> GmTokenView:
        return self._live.gm_views.piece(token, self._acting)

    def _pass_ring(self) -> None:
        """Move the ring, if another is acting now."""
        before = self._acting
        self._acting = self._focus.acting
        if before != self._acting:
            tokens = map(self._focus.token_of, (before, self._acting))
            self.pieces.put(map(self._piece, filter(None, tokens)))

    def _tokens_changed(self, token_ids: set[int]) -> None:
        tokens = (self._live.campaign.maybe(Token, token_id) for token_id in token_ids)
        here = [token for token in tokens if token and token.scene_id == self.scene_id]
        gone = token_ids - {token.id for token in here}
        leading_there = [token for token in self._focus.tokens if token.leads_to in token_ids]
        self.pieces.put(map(self._piece, here + leading_there), gone)

    def _characters_changed(self, character_ids: set[int]) -> None:
        due = character_ids | hero_colors(self._live.campaign).keys()  # one may take another's
        changed = (token for token in self._focus.tokens if token.character_id in due)
        self.pieces.put(map(self._piece, changed))
        self._pass_ring()

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        super().drawBackground(painter, rect)
        scene = self._focus.scene
        if scene and self._painted_fog:
            part = QRectF(rect) & QRectF(0, 0, scene.width, scene.height)
            paint_hidden_stripes(painter, self._painted_fog, scene.fog_step, part)
        if not self.borrower:
            self.guides.paint_under(painter)
        painter.save()
        painter.resetTransform()
        for mark in self._focus.marks.shown.values():
            paint_wash(painter, mark, self.viewportTransform())
        painter.restore()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        super().drawForeground(painter, rect)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        scene = self._focus.scene
        screen = self.viewport().rect()
        if self.borrower:
            self.borrower.paint(painter)
        else:
            self.guides.paint_over(painter)
        if scene:
            self.tool.paint(painter)
        if self._drawn_banner:
            paint_banner(painter, screen, self._drawn_banner)
        painter.resetTransform()
        for mark in self._focus.marks.shown.values():
            plates = self.pieces.name_plates
            paint_mark(painter, mark, self.viewportTransform(), _MARK_TEXT, screen.size(), plates)
        for each in self.over_tools:
            each.paint(painter)
        self._key_cursor.paint(painter)
        if message := self._message:
            paint_message(painter, screen, message)

    @property
    def _message(self) -> str:
        """What is written in place of a map, if there is none."""
        ground = self.backdrop.ground
        art = self.backdrop.art
        if ground is None:
            return "Drop maps, or a folder of them, here,\nor press + above."
        is_lost = ground.picture in art.broken and art.preview(ground.picture or "") is None
        return "No picture" if is_lost else ""
