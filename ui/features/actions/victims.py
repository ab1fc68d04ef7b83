"""The part of the action card that lists whom a shape catches, each with their own odds."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from rules.actions.attempt import Attempt
from rules.actions.odds import ActionOdds, action_odds
from rules.numbers import plural, show_chance
from rules.sheets.sheet import Sheet
from ui.features.actions.aiming import Aiming
from ui.kit import theme
from ui.kit.widgets import Label, column, no_mnemonic, tip
from ui.kit.worker import Worker
from ui.kit.yielding_area import YieldingArea
from ui.state.live_campaign import LiveCampaign

_ROW = 21  # pixels
_MOST_ROWS = 10  # before it scrolls
_FEWEST_ROWS = 4  # while the card needs room for the heroes' totals
_COLUMN = 52
_TICK = 22
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def _paint_figures(painter: QPainter, whole: QRect, figures: tuple[str, ...]) -> int:
    """Paint some figures in columns at the right, and return where those begin."""
    right = whole.right() - 4
    for figure in reversed(figures):
        painter.drawText(QRect(whole.left(), 0, right - whole.left(), _ROW), _RIGHT, figure)
        right -= _COLUMN
    return right


class VictimChip(QAbstractButton):
    """One who is caught. It is ticked while they are to be struck."""

    def __init__(self) -> None:
        super().__init__()
        self.character_id = 0
        self.name = ""
        self.is_friend = False
        self.figures: tuple[str, ...] = ()
        self.setCheckable(True)
        self.setFixedHeight(_ROW)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def paintEvent(self, event: QPaintEvent) -> None:
        is_struck = self.isChecked()
        color = theme.FRIEND if self.is_friend else theme.TEXT
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.ACCENT if self.hasFocus() else Qt.GlobalColor.transparent))
            painter.setBrush(QColor(theme.EDGE if self.underMouse() else theme.RAISED))
            painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 4, 4)
            icon = "checkbox-marked" if is_struck else "checkbox-blank-outline"
            tint = theme.FRIEND if self.is_friend else theme.GLOW
            theme.icon(icon, tint if is_struck else theme.MUTED).paint(painter, QRect(3, 3, 15, 15))
            painter.setFont(theme.font(12))
            painter.setPen(QColor(color if is_struck else theme.MUTED))
            right = _paint_figures(painter, self.rect(), self.figures) + _COLUMN // 4
            box = QRect(_TICK, 0, right - _TICK, _ROW)
            metrics = QFontMetrics(painter.font())
            mark = " · friend" if self.is_friend else ""
            room = box.width() - metrics.horizontalAdvance(mark)
            name = metrics.elidedText(self.name, Qt.TextElideMode.ElideMiddle, room)
            painter.drawText(box, _LEFT, name + mark)


class _Headings(QWidget):
    """The words over the columns of odds."""

    def __init__(self) -> None:
        super().__init__()
        self.words: tuple[str, ...] = ()
        self.inset = 0  # for a scroll bar
        self.setFixedHeight(_ROW - 3)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(theme.font(11))
            painter.setPen(QColor(theme.MUTED))
            _paint_figures(painter, self.rect().adjusted(0, 0, -self.inset, 0), self.words)


class Victims(QWidget):
    """A chip for each who is caught. Odds are kept, so only a newcomer’s are worked out."""

    refused = Signal(str)

    def __init__(self, live: LiveCampaign, aiming: Aiming) -> None:
        super().__init__()
        self._campaign = live.campaign
        self._aiming = aiming
        self._worker = Worker(self)
        self._odds: dict[Hashable, ActionOdds] = {}
        self._weighed: object = None  # what those odds are of
        self._attempt: Attempt | None = None
        self._chips: list[VictimChip] = []
        self.summary = Label(role="accent", wrap=True)
        self._headings = _Headings()
        self._rows = column(None, spacing=0)
        self._list = YieldingArea(self._rows)
        self.setLayout(column(self.summary, self._headings, self._list, spacing=0))
        live.changing.connect(self._forget_odds)
        self.hide()

    @property
    def chips(self) -> list[VictimChip]:
        return [each for each in self._chips if not each.isHidden()]

    def clear(self) -> None:
        self._forget_odds()
        self._attempt = None
        self.hide()

    def _forget_odds(self) -> None:
        self._worker.cancel()
        self._odds = {}

    def weigh(self, attempt: Attempt) -> None:
        """List those who are caught at once, and their odds as these arrive."""
        weighed = attempt.action, attempt.actor.who, dict(attempt.params)
        if weighed != self._weighed:
            self._forget_odds()
        self._weighed = weighed
        self._attempt = attempt
        self._list_chips()
        self._show_odds()
        self.show()
        if unknown := {
            key: attempt.on_one(each)
            for each in attempt.victims
            if (key := _kind_of(attempt, each)) not in self._odds
        }:
            self._worker.run(
                partial(_work_out, unknown, self._odds),
                lambda _: self._show_odds(),
                lambda refusal: self.refused.emit(str(refusal)),
            )

    def _list_chips(self) -> None:
        caught = self._aiming.caught
        while len(self._chips) < len(caught):
            chip = VictimChip()
            chip.clicked.connect(partial(self._toggle, chip))
            self._rows.insertWidget(len(self._chips), chip)
            self._chips.append(chip)
        for chip, who in zip(self._chips, caught, strict=False):
            chip.character_id = who
            chip.name = self._campaign.sheet(who).name
            chip.is_friend = self._aiming.is_friend(who)
            chip.setText(no_mnemonic(chip.name))
            chip.setChecked(who not in self._aiming.spared)
            chip.setToolTip(
                tip(f"Click to {'spare' if chip.isChecked() else 'strike'} {chip.name}")
            )
        for place, chip in enumerate(self._chips):
            chip.setVisible(place < len(caught))
        self.make_room(False)

    def make_room(self, wanted: bool) -> None:
        """Show only a few chips at a time, or else as many as usual."""
        count = len(self._aiming.caught)
        most = _FEWEST_ROWS if wanted else _MOST_ROWS
        self._list.ask_for_height(_ROW * min(most, count))
        bar = self._list.verticalScrollBar().sizeHint().width()
        self._headings.inset = bar if count > most else 0
        self._headings.update()

    def _toggle(self, chip: VictimChip) -> None:
        self._aiming.toggle(chip.character_id)

    def _show_odds(self) -> None:
        if (attempt := self._attempt) is None:
            return
        odds = {each.who.id: self._odds.get(_kind_of(attempt, each)) for each in attempt.victims}
        known = [each for each in odds.values() if each]
        columns = _columns(attempt, known)
        for chip in self.chips:
            own = odds.get(chip.character_id)
            chip.figures = tuple(figure(own) for figure in columns.values()) if own else ()
            said = (f"{name} {figure}" for name, figure in zip(columns, chip.figures, strict=False))
            chip.setAccessibleDescription(", ".join(said))
            chip.update()
        self._headings.words = tuple(columns)
        self._headings.setVisible(bool(odds))
        self._headings.update()
        words = [f"{len(odds)} caught" if odds else "Nobody is caught"]
        if friends := sum(map(self._aiming.is_friend, odds)):
            words.append(plural(friends, "friend"))
        if len(known) == len(odds) and (kills := sum(each.kill for each in known)):
            about = "" if all(each.exact for each in known) else "≈"
            words.append(f"{about}{kills:.1f} kills")
        self.summary.setText(" · ".join(words))


def _kind_of(attempt: Attempt, victim: Sheet) -> Hashable:
    """Return what a victim's odds depend on, which the copies of a horde have in common."""
    from rules.tactics.fight_reads import fight_reads

    is_ranging = attempt.action in fight_reads(victim.game.system).ranging
    facts = attempt.facts_about(victim)
    distance = (facts["distance"], attempt.distance) if is_ranging else 0
    surroundings = facts.get("allies_beside"), facts.get("obscured")
    values = repr(sorted(victim.stored.items()))
    is_actor = victim.who == attempt.actor.who
    return values, victim.applied, victim.who.hero, is_actor, distance, surroundings


def _work_out(
    attempts: dict[Hashable, Attempt],
    known: dict[Hashable, ActionOdds],
    cancelled: Callable[[], bool],
) -> None:
    """Add the odds of those attempts that an earlier job has not worked out meanwhile."""
    for key, attempt in attempts.items():
        if key not in known:
            known[key] = action_odds(attempt, cancelled)


def _columns(attempt: Attempt, odds: list[ActionOdds]) -> dict[str, Callable[[ActionOdds], str]]:
    """Return the columns that say anything, by heading. The first has room for a long one."""
    columns: dict[str, Callable[[ActionOdds], str]] = {}
    is_at_stake = any(each.damage.mean or each.success < 1 - 1e-9 for each in odds)
    if attempt.spec.has_chance and is_at_stake:
        columns[attempt.spec.success_label] = lambda each: each.success_text
    if any(each.damage.mean for each in odds):
        columns["Harm"] = lambda each: f"{'' if each.exact else '≈'}{each.damage.mean:.1f}"
    if any(each.down > each.kill + 1e-9 and each.damage.mean for each in odds):
        columns["Down"] = lambda each: show_chance(each.down, each.exact)
    elif any(each.kill for each in odds):
        columns["Kill"] = lambda each: show_chance(each.kill, each.exact)
    return columns
