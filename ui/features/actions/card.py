"""The card beside the target: pick an action, see its chance, then roll or type the dice."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame

from rules.actions.amount import amount_param
from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from rules.errors import Refusal
from rules.sheets.fields import NUMERIC
from rules.sheets.sheet import Identity
from rules.words import mid_sentence
from ui.controls.dice_prompt import DicePrompt
from ui.features.actions.action_picker import ActionPicker
from ui.features.actions.aiming import Aiming
from ui.features.actions.blow_rows import BlowRows
from ui.features.actions.card_keys import CardKeys
from ui.features.actions.card_words import is_called, roll_caption, where_typing_goes
from ui.features.actions.forecast import Forecast
from ui.features.actions.habits import Habits
from ui.features.actions.params import Params
from ui.features.actions.shape_keys import how_to_aim
from ui.features.actions.victims import Victims
from ui.kit.tab_order import focus_next_within
from ui.kit.widgets import Label, button, column, framed, growing, icon_button, row
from ui.kit.yielding_area import YieldingBody
from ui.state.focus import Aim, Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.actions import resolve_action
from vtt.queries.situations import attempt_of, call_on_map, calls_on_each, objections
from vtt.records.log import ActionCall
from vtt.text.key_names import native_keys

_REAL_DICE_HINT = native_keys("The actor’s and the heroes’. Ctrl+Enter asks for the GM’s dice too.")


class ActionCard(QFrame):
    """The floating card for the action that is aimed: its parameters, odds and dice."""

    opened = Signal()
    steered = Signal()  # a key has moved its shape

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._actions = live.campaign.game.system.offered_actions
        self._action = ""
        self._shown_aim: Aim | None = None
        self._amount_key: str | None = None  # the parameter that a typed number goes to
        self._begun: list[ActionCall] = []  # as they were when the prompt last ran them
        self._habits = Habits(live.campaign)
        self.aiming = Aiming(live, focus, self)
        self.setProperty("role", "floating")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        self.title = Label(role="strong", wrap=True)
        self.choices = ActionPicker(live, focus)
        self.params = Params()
        self.blows = BlowRows(focus)
        self.forecast = Forecast()
        self.victims = Victims(live, self.aiming)
        self.objection = Label(role="problem", wrap=True)
        self.roll_button = button("Roll", self._roll, "primary", native_keys("Enter"))
        self.real_button = button("Type real dice", self._type_dice, hint=_REAL_DICE_HINT)
        self.typing_hint = Label(role="muted", wrap=True)
        buttons = row(growing(self.roll_button), self.real_button)
        self._buttons = framed(column(self.typing_hint, buttons, spacing=4))
        self.prompt = DicePrompt(live)
        head = row(growing(self.title), icon_button("close", "Close  (Esc)", self._close))
        parts = self.choices, self.blows, self.params, self.forecast, self.victims
        self.body = YieldingBody(column(*parts, spacing=6))
        foot = self.objection, self._buttons, self.prompt
        self.setLayout(column(head, self.body, *foot, spacing=6, margins=(11, 8)))

        self.prompt.details = self.params
        self.params.changed.connect(partial(self._update_odds, take_focus=False))
        self.blows.changed.connect(self._blow_given)
        self.params.taken.connect(self._roll)
        self.forecast.refused.connect(self._disable)
        self.victims.refused.connect(self._disable)
        self.aiming.changed.connect(self._show_odds)
        self.aiming.settled.connect(self._shape_placed)
        live.changed.connect(self._ground_changed)
        self.prompt.finished.connect(self._finished)
        self.prompt.closed.connect(self._buttons.show)
        self.prompt.opened.connect(
            lambda: self.victims.make_room(not self.prompt.totals.isHidden())
        )
        self.prompt.entry.escaped.connect(self._close)
        self._keys = CardKeys(self, self.prompt.entry, self.aiming)
        self._keys.entered.connect(self._enter)
        self._keys.escaped.connect(self._close)
        self._keys.steered.connect(self.steered)
        self._keys.stepped.connect(self.choices.step)
        self._keys.signed.connect(self._start_modifier)
        self._keys.answered.connect(self._start_answer)
        live.secrecy_changed.connect(partial(self._update_odds, take_focus=False))
        focus.aim_changed.connect(self._follow_aim)
        live.characters_changed.connect(self._characters_changed)
        live.tokens_changed.connect(self._situation_changed)
        if live.campaign.game.system.shared.fields:
            live.settings_changed.connect(self._situation_changed)
        self.hide()

    @property
    def call(self) -> ActionCall | None:
        """The action as it is now filled in, at its first target."""
        return next(iter(self._calls), None)

    @property
    def _calls(self) -> list[ActionCall]:
        """The action as it is now filled in, once for each target."""
        if (aim := self._focus.aim) is None:
            return []
        call = ActionCall(
            self._action, aim.actor, aim.target, dict(self.params.values), aims=self.blows.aims
        )
        call, also = self.aiming.applied_to(call) if self.aiming.shape else (call, aim.also)
        return calls_on_each(self._live.campaign, self._focus.scene_id, call, also)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab stays in the card, and goes through it from top to bottom."""
        return focus_next_within(self, forward) or super().focusNextPrevChild(forward)

    def _enter(self, with_ctrl: bool) -> None:
        if self.prompt.waiting:
            self.prompt.line.setFocus()
        elif with_ctrl:
            self._type_all_dice()
        else:
            self._roll()

    def _start_modifier(self, sign: str) -> None:
        if not self.params.start_typing("modifier", sign):
            self._keys.ignore_digits()
            self.typing_hint.say("This action takes no modifier.")

    def _start_answer(self, first: str) -> None:
        """Send the first character that is typed on the card to the amount, or to the dice."""
        if self.prompt.waiting:
            self.prompt.line.setFocus()
            self.prompt.line.insert(first)
        elif self._amount_key and first.isdigit():
            self.params.start_typing(self._amount_key, first)
        elif self._would_wait(self.prompt.cup(all_real=True)):
            self._type_dice()
            self.prompt.line.insert(first)
        elif self._buttons.isEnabled():
            self.objection.say("This action has no dice to type.")

    def _finished(self) -> None:
        """Close the card, unless the action stays open and the rules allow more of it."""
        campaign = self._live.campaign
        if self.call and self._actions[self._action].stays_open:
            self.params.move_on(attempt_of(campaign, self.call))
            if self.call and not attempt_of(campaign, self.call).unmet():
                self._update_odds(take_focus=False)
                return
        self._close()

    def _close(self) -> None:
        self._focus.take_aim(None)

    def _follow_aim(self) -> None:
        """Show the card for the current aim, or hide it if there is none."""
        self.prompt.cancel()
        self._amount_key = None
        self.blows.clear()
        self.aiming.end()
        self._keys.start_afresh()
        aim = self._focus.aim
        action = aim and (aim.action or self._habits.likely_action(aim, self._focus.scene_id))
        if aim is None or not action:
            self._put_away()
            return
        if aim.target is None:
            underfoot = self._habits.underfoot(aim, self._focus.scene_id)
            if underfoot:
                self._focus.take_aim(replace(aim, target=underfoot))
                return
        # Picking the target afterwards keeps what has been filled in.
        kept = self.params.values if self._shown_aim == replace(aim, target=None) else {}
        self._action = action
        self._shown_aim = aim
        self._fill_in_params(aim, kept)
        self.choices.show_choice(action, self.params.values)
        usual_width = 324 if self.choices.picks_powers(action) else 296
        self.setFixedWidth(380 if self._actions[action].group else usual_width)
        self.show()
        self.activateWindow()
        next(iter(self.params.catalogues.values()), self).setFocus()
        self._update_odds(take_focus=True)
        self.opened.emit()

    def _put_away(self) -> None:
        self._shown_aim = None
        self.forecast.clear()
        self.victims.clear()
        if self.isVisible():
            self._focus.map_wanted.emit()
        self.hide()

    def _fill_in_params(self, aim: Aim, kept: dict[str, Any]) -> None:
        """Start from the actor's usual parameters, then the aim's, then those already typed."""
        campaign = self._live.campaign
        call = ActionCall(self._action, aim.actor, aim.target)
        scene_id = self._focus.scene_id
        usual = self._habits.usual_params(call_on_map(campaign, scene_id, call), scene_id)
        filled = ActionCall(self._action, aim.actor, aim.target, usual | dict(aim.params) | kept)
        self.params.ask_for(attempt_of(campaign, filled), self.choices.picks_powers(self._action))
        if self._actions[self._action].stays_open and self.call:
            self._update_odds(take_focus=False)
            self.params.move_on(attempt_of(campaign, self.call))

    def _characters_changed(self, character_ids: set[int]) -> None:
        aim = self._focus.aim
        if aim and character_ids & {aim.actor, aim.target}:
            self._situation_changed()

    def _blow_given(self) -> None:
        self.setFocus()  # the click has given the keyboard to the map
        self._update_odds(take_focus=True)

    def _situation_changed(self) -> None:
        """Start afresh, unless a player did it and the roll in hand is still the same one."""
        if not self._focus.aim or self.prompt.running:
            return
        goes_on = self.prompt.waiting and self._focus.is_player_acting
        if not (goes_on and self._calls == self._begun):
            self._update_odds(take_focus=False)

    def _ground_changed(self) -> None:
        """Lay the shape afresh, since a door, a light or a victim may have changed."""
        if self.aiming.shape:
            self._situation_changed()

    def _shape_placed(self) -> None:
        self._keys.start_afresh()
        self.setFocus()
        self._update_odds(take_focus=True)

    def _update_odds(self, take_focus: bool) -> None:
        """Bring all up to date, and ask for real dice if nothing more is to be settled first."""
        if (aim := self._focus.aim) is None:
            return
        if self._actions[self._action].may_have_shape:
            campaign = self._live.campaign
            bare = ActionCall(self._action, aim.actor, params=dict(self.params.values))
            self.aiming.follow(
                aim, attempt_of(campaign, call_on_map(campaign, self._focus.scene_id, bare))
            )
        attempt = self._show_odds()
        if attempt and (self.aiming.is_placed or not self.aiming.shape):
            self._ask_for_real_dice(attempt, take_focus)

    def _show_odds(self) -> Attempt | None:
        """Show the odds and the objections as things stand. With none, return the attempt."""
        call, *more = self._calls
        campaign = self._live.campaign
        attempt = attempt_of(campaign, call)
        if self.prompt.waiting and self.aiming.shape:
            self.setFocus()  # or the keyboard would go wherever Qt likes as the prompt closes
        self.prompt.cancel()
        self._focus.show_blast(attempt.radius if attempt.strikes_area else 0)
        self.title.setText(f"{attempt.actor.name}: {attempt.spec.label}")
        if attempt.lacks_target:
            # With no power to go by, a parameter may yet give it a shape in place of a target.
            may_get_shape = attempt.spec.may_have_shape and not attempt.item_name
            self.params.setVisible(may_get_shape)
            if may_get_shape:
                with suppress(Refusal):
                    self.params.display(attempt)
            pick = ", or pick an area" if may_get_shape else ""
            self._disable("", f"Click the target on the map{pick}.")
            return None
        self.params.show()
        try:
            self.title.setText(attempt.title)
            self.params.display(attempt)
            self.blows.display(attempt)
            against = objections(campaign, self._focus.scene_id, call)
            if self.params.mistakes:
                raise Refusal(" ".join(self.params.mistakes.values()))
        except Refusal as refusal:
            self._disable(str(refusal))
            return None
        if awaited := attempt.awaited_param():
            self._amount_key = awaited
            self.params.leave_empty(awaited)
            self._disable("", f"Type the {mid_sentence(attempt.fields[awaited].label)} first.")
            return None
        self._amount_key = amount_param(attempt)
        self._buttons.setEnabled(True)
        self.objection.say("\n".join(against))
        first = self._would_wait(self.prompt.cup(all_real=True))
        rolls = first is not None
        self.real_button.setVisible(rolls)
        typing = where_typing_goes(attempt, self._amount_key, first)
        self.typing_hint.say(how_to_aim(self.aiming) or typing)
        self.roll_button.setText(roll_caption(rolls, bool(against), campaign.rolls_in_secret))
        self.aiming.warn(bool(against))
        if self.aiming.shape:
            self.victims.weigh(attempt)
        else:
            self.victims.clear()
        if self.aiming.shape or (is_called(first) and attempt.trusted):
            self.forecast.describe(attempt)
        else:
            self.forecast.weigh(attempt, rolls, [attempt_of(campaign, each) for each in more])
        return None if against else attempt

    def _ask_for_real_dice(self, attempt: Attempt, take_focus: bool) -> None:
        """Open the prompt at once if the action starts with a question for a person."""
        # A number that settles the dice, such as a height, is typed before they are asked for.
        amount_first = (
            self._amount_key is not None and attempt.fields[self._amount_key].type in NUMERIC
        )
        if attempt.spec.stays_open or amount_first:
            return
        cup = self.prompt.cup()
        # Not after a roll of ours, which would stand only if it led to a question: loaded dice.
        if self._would_wait(cup) and all(each.by != "program" for each in cup.transcript):
            self._resolve(cup, take_focus)

    def _disable(self, reason: str, instruction: str = "") -> None:
        """Disable the buttons, and say why or what to do first."""
        self.objection.say(reason)
        self.forecast.clear(instruction)
        self.victims.clear()
        self.typing_hint.say("")
        self._buttons.setEnabled(False)

    def _would_wait(self, cup: Cup) -> Waiting | None:
        """Return the question at which the action would wait, if any. Nothing is saved."""
        try:
            if self.call and self._buttons.isEnabled():
                cup.play(attempt_of(self._live.campaign, self.call).play())
        except Waiting as waiting:
            return waiting
        except Refusal:
            pass
        return None

    def _first_roller(self) -> Identity | None:
        waiting = self._would_wait(Cup(real=lambda who: True))
        return waiting.request.who if waiting else None

    def _roll(self) -> None:
        self._resolve(self.prompt.cup(), take_focus=True)

    def _type_dice(self) -> None:
        """Ask for the dice of the actor, of whoever rolls first, and of the heroes."""
        if call := self.call:
            first = self._first_roller()
            rollers = {call.actor, first.id if first else None}
            self._resolve(self.prompt.cup_for(rollers), take_focus=True)

    def _type_all_dice(self) -> None:
        self._resolve(self.prompt.cup(all_real=True), take_focus=True)

    def _resolve(self, cup: Cup, take_focus: bool) -> None:
        """Resolve the action through the prompt, and remember it as the actor's habit."""
        if self.call is None or not self._buttons.isEnabled():
            return
        self.aiming.fix()
        scene_id = self._focus.scene_id
        chosen = bool(self._focus.aim and self._focus.aim.action)

        def job(cup: Cup) -> None:
            self._begun = self._calls  # words at the prompt may have filled more in
            call, *more = self._begun
            resolve_action(self._live.campaign, scene_id, call, cup, more)
            self._habits.note(call, chosen)

        self.prompt.run(job, cup, take_focus)
        self._buttons.setHidden(self.prompt.waiting is not None)
