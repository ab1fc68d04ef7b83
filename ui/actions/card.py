"""The card beside the target: pick an action, see its chance, then roll or type the dice."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup, Waiting
from rules.actions.odds import ActionOdds, odds_in_area
from rules.errors import Refusal
from rules.numbers import listed, show_chance
from ui.actions.damage_chart import DamageChart
from ui.actions.params import Params
from ui.dice.prompt import DicePrompt
from ui.focus import Aim, Focus
from ui.kit.flow import Flow
from ui.kit.widgets import Label, button, column, framed, growing, icon_button, row
from ui.kit.worker import Worker
from ui.table import Table
from vtt.operations.actions import attempt_of, objections, resolve_action
from vtt.records import Character, Deed
from vtt.surroundings import deed_on_map

_ANSWERS = tuple("0123456789=hm")  # how a die, a total, "hit" and "miss" begin


class ActionCard(QFrame):
    opened = Signal()

    def __init__(self, table: Table, focus: Focus) -> None:
        super().__init__()
        self._table, self._focus = table, focus
        self._worker = Worker(self)
        self._actions = {k: a for k, a in table.campaign.game.system.actions.items() if a.offered}
        self._action = ""
        self._habits: dict[tuple[int, bool], str] = {}  # by actor, and whether at an ally
        self._habit_params: dict[tuple[int, str], dict[str, Any]] = {}
        self.setProperty("role", "floating")
        self.setFixedWidth(296)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        self.title = Label(role="strong", wrap=True)
        self.choices = Flow()
        self.params = Params()
        self.chance = Label(role="accent", wrap=True)
        self.detail = Label(role="muted", wrap=True)
        self.chart = DamageChart()
        self.objection = Label(role="problem", wrap=True)
        self.roll_button = button("Roll", self._roll, "primary", "Enter")
        self.real_button = button(
            "Type real dice", partial(self._roll, True), hint="Or just type the die"
        )
        self._buttons = framed(row(growing(self.roll_button), self.real_button))
        self.prompt = DicePrompt(table)
        head = row(growing(self.title), icon_button("close", "Close  (Esc)", self._close))
        parts = (
            head,
            self.choices,
            self.params,
            column(self.chance, self.detail, self.chart, spacing=0),
            self.objection,
        )
        self.setLayout(column(*parts, self._buttons, self.prompt, spacing=6, margins=(11, 8)))

        self.params.changed.connect(partial(self._weigh, take_focus=False))
        self.prompt.finished.connect(self._finished)
        self.prompt.closed.connect(self._buttons.show)
        self.prompt.entry.escaped.connect(self._close)
        self.prompt.entry.installEventFilter(self)
        table.secrecy_changed.connect(partial(self._weigh, take_focus=False))
        focus.aim_changed.connect(self._open)
        table.characters_changed.connect(self._refresh)
        table.tokens_changed.connect(self._measure_again)
        self.hide()

    @property
    def deed(self) -> Deed | None:
        if (aim := self._focus.aim) is None:
            return None
        deed = Deed(self._action, aim.actor, aim.target, dict(self.params.values))
        return deed_on_map(self._table.campaign, self._focus.scene_id, deed)

    def event(self, event: QEvent) -> bool:
        # These start a modifier or a typed answer here, and must not zoom or hide on the map.
        overriding = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if (
            overriding
            and isinstance(event, QKeyEvent)
            and event.text().lower() in ("+", "-", *_ANSWERS)
        ):
            event.accept()
            return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """An empty prompt has no use for Left and Right, which pick the action."""
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if (
            pressed
            and isinstance(event, QKeyEvent)
            and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right)
            and not self.prompt.entry.text()
        ):
            self.keyPressEvent(event)
            return True
        return False

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab stays in the card, and goes through it from top to bottom."""
        tabbed = (
            w for w in self.findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus
        )
        stops = [
            widget
            for widget in tabbed
            if widget.isVisible() and widget.isEnabled() and not widget.focusProxy()
        ]
        stops.sort(
            key=lambda w: (w.mapTo(self, w.rect().center()).y() // 12, w.mapTo(self, QPoint()).x()),
            reverse=not forward,
        )
        place = next((i for i, widget in enumerate(stops) if widget.hasFocus()), -1)
        stops[(place + 1) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.prompt.waiting:
                self.prompt.entry.setFocus()
            else:
                self._roll()
        elif event.key() == Qt.Key.Key_Escape:
            self._close()
        elif step:
            keys = self._siblings()
            self._choose(keys[(keys.index(self._action) + step) % len(keys)])
        elif event.text() in ("+", "-"):
            self.params.start_typing("modifier", event.text())
        elif event.text().lower() in _ANSWERS:
            self._start_answer(event.text())
        else:
            super().keyPressEvent(event)

    def _start_answer(self, first: str) -> None:
        if self.deed is None:
            return
        fields = attempt_of(self._table.campaign, self.deed).fields
        if amount := next((key for key, field in fields.items() if field.type == "dice"), None):
            self.params.start_typing(amount, first)
        elif self._asks(self.prompt.cup(all_real=True)):
            self._roll(all_real=True)
            self.prompt.entry.insert(first)
        elif self._buttons.isEnabled():
            self.objection.say("This action has no dice to type.")

    def _finished(self) -> None:
        if (deed := self.deed) and self._actions[self._action].stays_open:
            self.params.move_on(attempt_of(self._table.campaign, deed))
            self._weigh(take_focus=False)
        else:
            self._close()

    def _close(self) -> None:
        self._focus.take_aim(None)

    def _choose(self, action: str) -> None:
        if self._focus.aim:
            self._focus.take_aim(replace(self._focus.aim, action=action))

    def _siblings(self) -> list[str]:
        group = self._actions[self._action].group
        return [key for key, action in self._actions.items() if action.group == group]

    def _habit(self, aim: Aim) -> tuple[int, bool]:
        sides = {
            self._table.campaign.get(Character, each).side
            for each in (aim.actor, aim.target or aim.actor)
        }
        return aim.actor, len(sides) == 1

    def _fits(self, action: str, habit: tuple[int, bool]) -> bool:
        """Whether T may open with it: help for an ally, an attack for anyone else."""
        return self._actions[action].target == ("self" if habit[1] else "required")

    def _likely_action(self, aim: Aim) -> str:
        """The fittest for this target; among equals, the one last used."""
        campaign, habit = self._table.campaign, self._habit(aim)

        def rank(key: str) -> tuple[bool, int, bool]:
            deed = deed_on_map(campaign, self._focus.scene_id, Deed(key, aim.actor, aim.target))
            fits = self._fits(key, habit)
            return (
                fits,
                attempt_of(campaign, deed).fitness if fits else 0,
                key == self._habits.get(habit),
            )

        return max(self._actions, key=rank)

    def _open(self) -> None:
        self.prompt.cancel()
        self._worker.cancel()
        if (aim := self._focus.aim) is None or not self._actions:
            if self.isVisible():
                self._focus.map_wanted.emit()
            self.hide()
            return
        self._action = aim.action or self._likely_action(aim)
        chips = []
        for key in self._siblings():
            action = self._actions[key]
            chips.append(button(action.label, partial(self._choose, key), "option", action.help))
            chips[-1].setCheckable(True)
            chips[-1].setChecked(key == self._action)
        self.choices.fill(chips)
        usual = self._habit_params.get((aim.actor, self._action), {})
        self.params.ask_for(
            attempt_of(self._table.campaign, Deed(self._action, aim.actor, aim.target, usual))
        )
        if self._actions[self._action].stays_open and self.deed:
            self._weigh(take_focus=False)
            self.params.move_on(attempt_of(self._table.campaign, self.deed))
        self.show()
        self.activateWindow()
        self.setFocus()
        self._weigh(take_focus=True)
        self.opened.emit()

    def _refresh(self, character_ids: set[int]) -> None:
        if (
            (aim := self._focus.aim)
            and character_ids & {aim.actor, aim.target}
            and not self.prompt.running
        ):
            self._weigh(take_focus=False)

    def _measure_again(self) -> None:
        if self._focus.aim and not self.prompt.running:
            self._weigh(take_focus=False)

    def _weigh(self, take_focus: bool) -> None:
        """Shows the odds and the objections of the action as it now stands."""
        if (deed := self.deed) is None:
            return
        campaign = self._table.campaign
        attempt = attempt_of(campaign, deed)
        self._worker.cancel()
        self.prompt.cancel()
        self.title.setText(f"{attempt.actor.name}: {attempt.spec.label}")
        if deed.target is None and attempt.spec.target == "required":
            self.params.hide()
            self._cannot("", "Click the target on the map.")
            return
        self.params.show()
        try:
            self.title.setText(attempt.title)
            self.params.display(attempt)
            against = objections(campaign, self._focus.scene_id, deed)
            if self.params.mistakes:
                raise Refusal(" ".join(self.params.mistakes.values()))
        except Refusal as refusal:
            self._cannot(str(refusal))
            return
        self._buttons.setEnabled(True)
        self.objection.say("\n".join(against))
        rolls = self._asks(self.prompt.cup(all_real=True))
        self.real_button.setVisible(rolls)
        how = " anyway" if against else " in secret" if campaign.rolls_in_secret else ""
        self.roll_button.setText(("Roll" if rolls else "Apply") + how)
        self.chance.say("…")
        self.detail.say(self.detail.text() or " ")
        self._worker.run(
            partial(odds_in_area, attempt),
            partial(self._show_odds, attempt),
            lambda r: self._cannot(str(r)),
        )
        if not against and not attempt.spec.stays_open and self._asks(cup := self.prompt.cup()):
            self._ask(cup, take_focus)

    def _cannot(self, reason: str, instruction: str = "") -> None:
        self.objection.say(reason)
        self.chance.say(instruction)
        self.detail.say("")
        self.chart.show_odds(None)
        self._buttons.setEnabled(False)

    def _show_odds(self, attempt: Attempt, each: list[ActionOdds]) -> None:
        odds = each[0]
        chances = {attempt.spec.success_label: odds.success}
        if (odds.damage.mean or odds.kill) and (target := attempt.target) and not target.out:
            chances |= {
                "Down": 0
                if target.stopped_by
                or any(abs(odds.down - p) < 1e-9 for p in (odds.kill, odds.success))
                else odds.down,
                "Kill": odds.kill,
            }
        shown = (
            f"{name} {show_chance(p)}"
            for place, (name, p) in enumerate(chances.items())
            if p or not place
        )
        self.chance.say("   ".join(shown) + ("" if odds.exact else "   (estimate)"))
        self.chart.show_odds(odds.damage if sum(map(bool, odds.damage.values)) > 1 else None)
        details = attempt.summaries() or [attempt.spec.help]
        if odds.damage.mean:
            details.append(f"Mean damage {odds.damage.mean:.1f}")
        elif attempt.target is None and attempt.spec.target != "none":
            details.append("Click a token to make it the target.")
        if attempt.strikes_area:
            names = listed([other.name for other in attempt.others]) or "nobody"
            details.append(
                f"Also in the area: {names}. Kills expected: {sum(part.kill for part in each):.1f}"
            )
        self.detail.say("\n".join(filter(None, details)))

    def _asks(self, cup: Cup) -> bool:
        """Whether playing it with this cup would wait for a person. Nothing is saved."""
        try:
            if self.deed and self._buttons.isEnabled():
                cup.play(attempt_of(self._table.campaign, self.deed).play())
        except Waiting:
            return True
        except Refusal:
            pass
        return False

    def _roll(self, all_real: bool = False) -> None:
        if self._buttons.isEnabled():
            self._ask(self.prompt.cup(all_real=all_real), take_focus=True)

    def _ask(self, cup: Cup, take_focus: bool) -> None:
        if (deed := self.deed) is None or self._focus.aim is None:
            return
        habit, scene_id = self._habit(self._focus.aim), self._focus.scene_id

        def job(cup: Cup) -> None:
            resolve_action(self._table.campaign, scene_id, deed, cup)
            if self._fits(deed.action, habit):
                self._habits[habit] = deed.action
            own = self._actions[deed.action].params
            lasting = {
                key: value
                for key, value in deed.params.items()
                if key in own and not own[key].start
            }
            self._habit_params[deed.actor, deed.action] = lasting

        self.prompt.run(job, cup, take_focus)
        self._buttons.setHidden(self.prompt.waiting is not None)
