"""The window in which each who has rested spends what the rest allows, such as hit dice."""

from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QFrame, QWidget

from rules.actions.cup import Cup
from rules.errors import Refusal
from rules.schema.between_fights import COUNT_PARAM, Rest
from rules.sheets.sheet import Sheet
from rules.sheets.vitals import show_hit_points
from ui.controls.dice_prompt import DicePrompt
from ui.kit.cards import paint_health
from ui.kit.forms import spin
from ui.kit.widgets import Label, LineEntry, button, column, growing, row, styled
from ui.kit.yielding_area import YieldingArea
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.rests import MOST_SPENT, spend_in_rest, spending_call
from vtt.queries.party import resters
from vtt.queries.situations import attempt_of
from vtt.store.editing import Notice
from vtt.text.key_names import native_keys

_HINT = native_keys(
    "Roll spends as many as the number says. Or type the dice as they are called: 5\xa03, or"
    " 2=14 for two that come to 14 in all. +14 only heals. Ctrl+Z takes back the whole rest."
)
_ROW_HEIGHT = 58
_MOST_ROWS = 7  # before it scrolls


class _HealthBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.health: float | None = None
        self.setFixedSize(84, 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.health is not None:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_health(painter, QRectF(self.rect()), self.health)


class RestRow(QFrame):
    """One character's hit points, what it has left to spend, and the means to spend it."""

    spend_wanted = Signal()

    def __init__(self, name: str, count_label: str) -> None:
        super().__init__()
        styled(self, "card")
        self.name = Label(name, "strong")
        self.left = Label(role="muted")
        self.hit_points = Label(role="strong")
        self.hit_points.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._bar = _HealthBar()
        self.count = spin(f"{count_label} for {name}", 1, MOST_SPENT, 1)
        self.count.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # Tab goes from hero to hero
        self.thrown = LineEntry(f"Dice thrown for {name}", placeholder="as called")
        self.thrown.setFixedWidth(92)
        self.thrown.returnPressed.connect(self.spend_wanted)
        self.roll_button = button("Roll", self.spend_wanted.emit)
        self.roll_button.setAccessibleName(f"Roll for {name}")
        self.roll_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        words = column(growing(self.name), growing(self.left), spacing=0)
        health = column(None, self.hit_points, self._bar, None, spacing=2)
        line = row(words, health, self.count, self.roll_button, self.thrown, spacing=8)
        line.setContentsMargins(10, 6, 10, 6)
        line.setStretchFactor(words, 1)
        self.setLayout(line)

    def display(self, sheet: Sheet, left: str, can_spend: bool) -> None:
        self.hit_points.setText(show_hit_points(sheet))
        self._bar.health = sheet.health
        self._bar.update()
        self.left.setText(sheet.stopped_by if sheet.out else left)
        for widget in (self.count, self.roll_button):
            widget.setEnabled(can_spend and not sheet.out)
        self.thrown.setEnabled(not sheet.out)


class RestDialog(QDialog):
    """A row for each who has just rested. Each roll is saved at once, as part of the rest."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, rest: Rest, news: str, parent: QWidget
    ) -> None:
        super().__init__(parent)
        campaign = live.campaign
        self._live = live
        self._focus = focus
        self._rest = rest
        self._step = campaign.history.next(undone=False)
        self.setWindowTitle(rest.label)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        label = campaign.game.system.actions[rest.spend].params[COUNT_PARAM].label
        self.rows = {each: RestRow(campaign.sheet(each).name, label) for each in resters(campaign)}
        for character_id, each in self.rows.items():
            each.spend_wanted.connect(partial(self._spend, character_id))
        self.prompt = DicePrompt(live)
        self.finished.connect(self.prompt.cancel)
        self.outcome = Label(role="accent", wrap=True)
        self.outcome.hide()
        listed = YieldingArea(column(*self.rows.values(), None, spacing=5))
        listed.ask_for_height(_ROW_HEIGHT * min(len(self.rows), _MOST_ROWS))
        done = button("Done", self.close, "primary", "Esc")
        foot = row(growing(Label(_HINT, "muted", wrap=True)), done, spacing=12)
        heading = Label(news.partition("\n")[0], "heading")
        self.setLayout(column(heading, listed, self.prompt, self.outcome, foot, margins=(12, 12)))
        self.setMinimumWidth(580)
        live.changed.connect(self._follow)
        live.refused.connect(self._show_refusal)
        self._refresh()
        hurt = (each for each in self.rows if 0 < (campaign.sheet(each).health or 0) < 1)
        self.rows[next(hurt, next(iter(self.rows)))].thrown.setFocus()

    def _follow(self, notice: Notice) -> None:
        if notice.replayed and self._step and notice.step_id == self._step.id:
            self.close()  # the rest has been undone
        else:
            self._refresh()

    def _refresh(self) -> None:
        campaign = self._live.campaign
        for character_id, each in self.rows.items():
            if not campaign.has_sheet(character_id):
                each.hide()
                continue
            try:
                call = spending_call(campaign, self._focus.scene_id, self._rest, character_id, 1)
                attempt = attempt_of(campaign, call)
                unmet = attempt.unmet()
                left = " · ".join(attempt.summaries() or unmet)
            except Refusal as refusal:
                unmet = [left := str(refusal)]
            each.display(campaign.sheet(character_id), left, can_spend=not unmet)

    def _spend(self, character_id: int) -> None:
        campaign = self._live.campaign
        chosen = self.rows[character_id]
        count, typed = chosen.count.value(), chosen.thrown.text()

        def job(cup: Cup) -> None:
            before = show_hit_points(campaign.sheet(character_id)).partition("/")[0]
            spend_in_rest(
                campaign, self._focus.scene_id, self._rest, character_id, count, typed, cup
            )
            faces = ", ".join(str(die.face) for line in cup.lines for die in line.dice)
            said = chosen.name.text() + (f" rolls {faces}" if faces else "")
            if after := show_hit_points(campaign.sheet(character_id)):
                said += f": {before} → {after}"
            styled(self.outcome, "accent").say(said)
            chosen.count.setValue(1)
            chosen.thrown.clear()
            chosen.thrown.setFocus()

        self.prompt.run(job)

    def _show_refusal(self, text: str) -> None:
        styled(self.outcome, "problem").say(text)
        if isinstance(entry := self.focusWidget(), LineEntry):
            entry.selectAll()
