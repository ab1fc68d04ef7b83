"""The card beside the target: pick an action, see its chance, then roll or type the dice."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from rules.actions.amount import amount_param
from rules.actions.attempt import Attempt
from rules.actions.cup import Cup, Waiting
from rules.errors import Refusal
from rules.sheets.fields import NUMERIC
from ui.controls.dice_prompt import DicePrompt
from ui.features.actions.forecast import Forecast
from ui.features.actions.habits import Habits
from ui.features.actions.params import Params
from ui.kit.keys import ENTER
from ui.kit.shortlist import Shortlist
from ui.kit.widgets import Label, button, column, framed, growing, icon_button, row
from ui.state.focus import Aim, Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.actions import resolve_action
from vtt.queries.situations import attempt_of, call_on_map, calls_on_each, objections
from vtt.records import ActionCall

_ANSWERS = tuple("0123456789=hm")  # how a die, a total, "hit" and "miss" begin


class ActionCard(QFrame):
    opened = Signal()

    def __init__(self, table: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._table = table
        self._focus = focus
        self._actions = {k: a for k, a in table.campaign.game.system.actions.items() if a.offered}
        self._action = ""
        self._asked: Aim | None = None
        self._amount: str | None = None  # the parameter that a typed number goes to
        self._habits = Habits(table.campaign)
        self.setProperty("role", "floating")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        self.title = Label(role="strong", wrap=True)
        self.choices = Shortlist("More")
        self.params = Params()
        self.forecast = Forecast()
        self.objection = Label(role="problem", wrap=True)
        self.roll_button = button("Roll", self._roll, "primary", "Enter")
        self.real_button = button("Type real dice", partial(self._roll, True))
        self.typing_hint = Label(role="muted", wrap=True)
        buttons = row(growing(self.roll_button), self.real_button)
        self._buttons = framed(column(self.typing_hint, buttons, spacing=4))
        self.prompt = DicePrompt(table)
        head = row(growing(self.title), icon_button("close", "Close  (Esc)", self._close))
        parts = head, self.choices, self.params, self.forecast, self.objection
        self.setLayout(column(*parts, self._buttons, self.prompt, spacing=6, margins=(11, 8)))

        self.choices.picked.connect(self._choose)
        self.params.changed.connect(partial(self._weigh, take_focus=False))
        self.params.taken.connect(self._roll)
        self.forecast.refused.connect(self._cannot)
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
    def deed(self) -> ActionCall | None:
        return next(iter(self._deeds), None)

    @property
    def _deeds(self) -> list[ActionCall]:
        if (aim := self._focus.aim) is None:
            return []
        deed = ActionCall(self._action, aim.actor, aim.target, dict(self.params.values))
        return calls_on_each(self._table.campaign, self._focus.scene_id, deed, aim.also)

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
        if not stops:  # it is being hidden
            return super().focusNextPrevChild(forward)
        stops[(place + 1) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if event.key() in ENTER:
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
        """Send the first character that is typed on the card to the amount, or to the dice."""
        if self.prompt.waiting:
            self.prompt.entry.setFocus()
            self.prompt.entry.insert(first)
        elif self._amount and first.isdigit():
            self.params.start_typing(self._amount, first)
        elif self._asks(self.prompt.cup(all_real=True)):
            self._roll(all_real=True)
            self.prompt.entry.insert(first)
        elif self._buttons.isEnabled():
            self.objection.say("This action has no dice to type.")

    def _finished(self) -> None:
        """One that stays open does so while there is more that the rules allow."""
        campaign = self._table.campaign
        if (deed := self.deed) and self._actions[self._action].stays_open:
            self.params.move_on(attempt_of(campaign, deed))
            if (deed := self.deed) and not attempt_of(campaign, deed).unmet():
                self._weigh(take_focus=False)
                return
        self._close()

    def _close(self) -> None:
        self._focus.take_aim(None)

    def _choose(self, action: str) -> None:
        if self._focus.aim:
            self._focus.take_aim(replace(self._focus.aim, action=action, params=()))

    def _siblings(self) -> list[str]:
        assert self._focus.aim is not None
        actor = self._table.campaign.sheet(self._focus.aim.actor)
        offered = actor.actions(self._actions[self._action].group)
        return [key for key in self._actions if key in offered or key == self._action]

    def _offer_siblings(self) -> None:
        """What the actor is not offered stays in a menu, for the GM to overrule."""
        group = self._actions[self._action].group
        options = {k: (a.label, a.help) for k, a in self._actions.items() if a.group == group}
        self.choices.offer(options, self._siblings())
        self.choices.mark(self._action)

    def _open(self) -> None:
        self.prompt.cancel()
        self._amount = None
        aim = self._focus.aim
        action = aim and (aim.action or self._habits.likely_action(aim, self._focus.scene_id))
        if aim is None or not action:
            self._asked = None
            self.forecast.clear()
            if self.isVisible():
                self._focus.map_wanted.emit()
            self.hide()
            return
        if aim.target is None and (found := self._habits.underfoot(aim, self._focus.scene_id)):
            self._focus.take_aim(replace(aim, target=found))
            return
        # Picking the target afterwards keeps what has been filled in.
        kept = self.params.values if self._asked == replace(aim, target=None) else {}
        self._action = action
        self._asked = aim
        self._offer_siblings()
        deed = call_on_map(
            self._table.campaign, self._focus.scene_id, ActionCall(action, aim.actor, aim.target)
        )
        usual = self._habits.usual_params(deed) | dict(aim.params) | kept
        self.params.ask_for(
            attempt_of(self._table.campaign, ActionCall(self._action, aim.actor, aim.target, usual))
        )
        if self._actions[self._action].stays_open and self.deed:
            self._weigh(take_focus=False)
            self.params.move_on(attempt_of(self._table.campaign, self.deed))
        self.setFixedWidth(380 if self._actions[action].group else 296)
        self.show()
        self.activateWindow()
        next(iter(self.params.catalogues.values()), self).setFocus()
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
        self._amount = amount_param(attempt)
        self._buttons.setEnabled(True)
        self.objection.say("\n".join(against))
        rolls = self._asks(self.prompt.cup(all_real=True))
        self.real_button.setVisible(rolls)
        self.typing_hint.say(self._where_typing_goes(attempt, rolls))
        how = " anyway" if against else " in secret" if campaign.rolls_in_secret else ""
        self.roll_button.setText(("Roll" if rolls else "Apply") + how)
        self.forecast.weigh(
            attempt, rolls, [attempt_of(campaign, each) for each in self._deeds[1:]]
        )
        # A number that settles the dice, such as a height, is typed before they are asked for.
        amount_first = self._amount is not None and attempt.fields[self._amount].type in NUMERIC
        if against or attempt.spec.stays_open or amount_first:
            return
        cup = self.prompt.cup()
        # Not after a roll of ours, which would stand only if it led to a question: loaded dice.
        if self._asks(cup) and all(each.by != "program" for each in cup.transcript):
            self._ask(cup, take_focus)

    def _where_typing_goes(self, attempt: Attempt, rolls: bool) -> str:
        if self._amount:
            return f"A typed number goes to “{attempt.fields[self._amount].label}”."
        return "A typed number is the real die." if rolls else ""

    def _cannot(self, reason: str, instruction: str = "") -> None:
        self.objection.say(reason)
        self.forecast.clear(instruction)
        self.typing_hint.say("")
        self._buttons.setEnabled(False)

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
        if (deed := self.deed) is None:
            return
        scene_id = self._focus.scene_id
        chosen = bool(self._focus.aim and self._focus.aim.action)

        more = self._deeds[1:]

        def job(cup: Cup) -> None:
            resolve_action(self._table.campaign, scene_id, deed, cup, more)
            self._habits.note(deed, chosen)

        self.prompt.run(job, cup, take_focus)
        self._buttons.setHidden(self.prompt.waiting is not None)
