"""What the GM's map shows of the rules: where a token can go, and what an action is aimed at."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QLineF, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from ui.kit import theme
from ui.render.cell_outline import region_path
from ui.state.focus import Aim, Focus
from ui.state.live_campaign import LiveCampaign
from vtt.board.reach import Reach, reach_of
from vtt.geometry.grid import Grid
from vtt.queries.allowances import cells_left
from vtt.records.characters import Token
from vtt.records.scenes import Scene
from vtt.text.key_names import native_keys

_RING = 0.62  # a ring's radius, in widths of its token


class Guides(QObject):
    """Draws the selected token's reach, and the targets of the action that is being set up."""

    spoiled = Signal(QRectF)

    def __init__(self, live: LiveCampaign, focus: Focus, parent: QObject) -> None:
        super().__init__(parent)
        self._live = live
        self._focus = focus
        self.shows_reach = True
        self.reach: Reach | None = None  # of the one selected token, in a fight
        self._region = QPainterPath()
        self._made_from: object = None
        for signal in (live.changed, focus.selection_changed):
            signal.connect(self._find_reach)
        self._find_reach()
        self._aimed = QRectF()  # all that `paint_over` draws on
        for signal in (live.changed, focus.aim_changed, focus.blast_changed):
            signal.connect(self._follow_aim)

    def toggle_reach(self) -> None:
        """Show or hide where the selected token can move, and say so."""
        self.shows_reach = not self.shows_reach
        self._find_reach()
        if self._live.campaign.game.system.turns.move is None:
            self._live.said.emit("This game does not limit moves, so there is no reach to show.")
        else:
            on = "In a fight, the selected token shows where it can move."
            self._live.said.emit(
                on if self.shows_reach else native_keys("Reach is off. Shift+M shows it again.")
            )

    def paint_under(self, painter: QPainter) -> None:
        """Draw the reach, which goes under the tokens."""
        if not self._region.isEmpty():
            painter.save()
            painter.fillPath(self._region, QColor(92, 198, 137, 30))
            _use_dashed_pen(painter, theme.GOOD)
            painter.drawPath(self._region)
            painter.restore()

    def paint_over(self, painter: QPainter) -> None:
        """Draw a ring on each target, a line from the actor, and the area of a blast."""
        aim = self._focus.aim
        scene = self._focus.scene
        target = self._focus.token_of(aim.target) if aim else None
        if not (aim and scene and target):
            return
        _use_dashed_pen(painter, theme.ACCENT)
        for ring in self._rings((aim.target, *aim.also, *self._focus.struck), scene):
            painter.drawEllipse(ring)
        actor = self._focus.token_of(aim.actor) or target
        line = QLineF(*actor.at, *target.at)
        radius = scene.grid.cell * target.size * _RING
        if line.length() > 2 * radius:
            gap = radius / line.length()
            painter.drawLine(line.pointAt(gap), line.pointAt(1 - gap))
        if not (blast := self._blast(aim, scene, target)).isEmpty():
            _use_dashed_pen(painter, theme.BAD)
            painter.setBrush(QColor(234, 101, 96, 50))
            painter.drawPath(blast)

    def _rings(self, character_ids: Iterable[int | None], scene: Scene) -> Iterator[QRectF]:
        for each in filter(None, map(self._focus.token_of, character_ids)):
            radius = scene.grid.cell * each.size * _RING
            yield QRectF(each.x - radius, each.y - radius, 2 * radius, 2 * radius)

    def _blast(self, aim: Aim, scene: Scene, target: Token) -> QPainterPath:
        if (cells := self._focus.blast_radius) and not aim.also and self._focus.map:
            return _blast_outline(scene.grid, target, min(cells, 40))
        return QPainterPath()

    def _follow_aim(self) -> None:
        """Have the part of the map painted again where the aim was shown, and where it is."""
        aim = self._focus.aim
        scene = self._focus.scene
        target = self._focus.token_of(aim.target) if aim else None
        aimed = QRectF()
        if aim and scene and target:
            aimed = self._blast(aim, scene, target).boundingRect()
            for ring in self._rings((aim.actor, aim.target, *aim.also, *self._focus.struck), scene):
                aimed |= ring
        for part in (self._aimed, aimed):
            if not part.isEmpty():
                self.spoiled.emit(part)
        self._aimed = aimed

    def _find_reach(self) -> None:
        campaign = self._live.campaign
        chosen = self._focus.selected_tokens
        can_move = self._focus.map and self._focus.fight and len(chosen) == 1
        cells = cells_left(campaign, chosen[0]) if can_move else 0
        board = campaign.board(chosen[0].scene_id) if cells else None
        made_from = board, chosen, cells, self.shows_reach
        if made_from == self._made_from:
            return
        self._made_from = made_from
        self.reach = reach_of(board.for_mover(chosen[0]), chosen[0], cells) if board else None
        region = QPainterPath()
        if self.reach and self.shows_reach:
            region = region_path(self.reach.cells, tuple(self.reach.grid.outline))
        if region != self._region:
            self.spoiled.emit(region.boundingRect() | self._region.boundingRect())
            self._region = region


def _blast_outline(grid: Grid, target: Token, cells: float) -> QPainterPath:
    """Return the outline of all that is within so many cells of a token."""
    far = (cells + target.size) * grid.cell
    if grid.kind == "none":
        path = QPainterPath()
        radius = far - target.size * grid.cell / 2
        path.addEllipse(QPointF(*target.at), radius, radius)
        return path
    around = grid.cells_in(target.x - far, target.y - far, target.x + far, target.y + far)
    inside = (each for each in around if grid.apart(each, 1, target.at, target.size) < cells + 0.5)
    return region_path(tuple(inside), tuple(grid.outline))


def _use_dashed_pen(painter: QPainter, color: str) -> None:
    pen = QPen(QColor(color), 2, Qt.PenStyle.DashLine)
    pen.setCosmetic(True)
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
