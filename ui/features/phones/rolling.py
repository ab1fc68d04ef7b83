"""The window's side of rolling from phones, with the prompt at which the GM answers for them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QRect, QTimer

from rules.actions.cup import Cup, RollingJob
from ui.controls.dice_prompt import DicePrompt, open_prompts
from ui.features.phones.feed_timer import FeedTimer
from ui.features.phones.request_router import RequestRouter
from ui.features.phones.rolls_under_way import RollsUnderWay
from ui.features.phones.sharing import Sharing
from ui.kit.keys import first_key_of
from ui.kit.widgets import Label, column, growing, icon_button, row
from ui.workspace.context import FeatureContext
from vtt.session.phones.dice import PhoneDice
from vtt.session.phones.jobs import PlayersJob
from vtt.text.names import from_phone

_GAP = 8


class PhoneRolling(QObject):
    """Runs the players' jobs. Those that need the GM take turns at a prompt over the map.

    That prompt is theirs alone, so that neither the GM's roll nor a player's replaces the other.
    """

    def __init__(
        self,
        context: FeatureContext,
        sharing: Sharing,
        router: RequestRouter,
        dice: PhoneDice,
        feed_timer: FeedTimer,
    ) -> None:
        super().__init__(sharing)
        self._context = context
        self._sharing = sharing
        self._dice = dice
        self._feed_timer = feed_timer
        self._at_prompt: PlayersJob | None = None
        self._heading = Label(role="accent")
        self._title = Label(role="strong", wrap=True)
        self.prompt = self._add_prompt()
        self.under_way = RollsUnderWay(context.live.campaign)
        self.under_way.setFixedWidth(self.prompt.width())
        self.under_way.taken_over.connect(self._take_over)
        context.overlays.add(self.under_way, self._below_all_prompts)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._hand_over)
        dice.questions.gms_prompts = partial(open_prompts, context.live)
        context.live.prompts_changed.connect(self._follow)
        sharing.changed.connect(self._follow)
        for kind, handler in dice.handlers.items():
            router.for_heroes(kind, partial(self._handle, handler))

    def play(self, hero_id: int, job: RollingJob) -> None:
        """Run a player's job that may roll, as `LiveCampaign.play` does one of the GM's.

        It is run again after each real die, so it must check each time that it still applies.
        """
        self._handle(self._dice.jobs.start, hero_id, job)

    def check_free(self, hero_id: int) -> None:
        """Raise `Declined` if a hero's player has a roll of their own to finish."""
        self._dice.jobs.check_free(hero_id)

    def _handle(self, handler: Callable[[int, Any], object], hero_id: int, asked: object) -> object:
        try:
            return handler(hero_id, asked)
        finally:
            self._follow()

    def _follow(self) -> None:
        self._dice.are_phones_asked = self._sharing.is_on
        self._soon.start()

    def answer_next(self) -> None:
        """Give the keyboard to the roll at the prompt, or else to the earliest one under way."""
        if self.prompt.waiting:
            self.prompt.take_keyboard()
        elif jobs := self._dice.jobs.with_players():
            self._take_over(jobs[0])
        else:
            self._context.live.said.emit("No player’s roll is waiting.")

    def _take_over(self, job: PlayersJob) -> None:
        """Bring a job to the GM's prompt, with the keyboard. Its phone can still answer."""
        job.is_with_gm = True
        self._hand_over()
        if self._at_prompt is job:
            self.prompt.take_keyboard()

    def _hand_over(self) -> None:
        """Give the prompt the next job that needs the GM, once it is free."""
        jobs = self._dice.jobs
        while self.prompt.waiting is None:
            if self._at_prompt:
                jobs.call_off(self._at_prompt)
            job = self._at_prompt = jobs.next_for_gm()
            if job is None:
                break
            job.is_with_gm = True
            campaign = self._context.live.campaign
            if campaign.has_sheet(job.hero_id):
                self._heading.setText(from_phone(campaign.sheet(job.hero_id).name))
                self._title.setText(job.title)
                self._title.setVisible(bool(job.title))
                self.prompt.run(partial(self._play_as_player, job), job.cup, take_focus=False)
        self.under_way.display(jobs.with_players())
        if self.prompt.waiting or self.under_way.isVisible():
            self._context.overlays.arrange()
        self._feed_timer.note_change()

    def _play_as_player(self, job: PlayersJob, cup: Cup) -> None:
        """Play a job. It is a player's even when the GM answers it, so it upsets no other roll."""
        with self._context.focus.player_acting():
            job.play(cup)

    def _add_prompt(self) -> DicePrompt:
        overlays = self._context.overlays
        prompt = DicePrompt(self._context.live)
        prompt.setProperty("role", "floating")
        prompt.setContentsMargins(overlays.prompt.contentsMargins())
        prompt.setFixedWidth(overlays.prompt.width())
        close = icon_button("close", "Call this roll off  (Esc)", prompt.cancel)
        key = Label(first_key_of(self._context.commands["answer_phone"]), "muted")
        key.setToolTip("Brings the keyboard here")
        prompt.add_heading(column(row(growing(self._heading), key, close), self._title, spacing=0))
        prompt.closed.connect(self._give_keyboard_back)
        overlays.add(prompt, self._clear_of_other_prompts)
        return prompt

    def _give_keyboard_back(self) -> None:
        window = self.prompt.window()
        if self.prompt.isAncestorOf(window.focusWidget() or window):
            self._context.focus.map_wanted.emit()

    def _clear_of_other_prompts(self, box: QRect, room: QRect) -> QRect:
        gms = self._context.overlays.prompt
        return box.translated(0, gms.height() + _GAP) if gms.waiting else box

    def _below_all_prompts(self, box: QRect, room: QRect) -> QRect:
        box = self._clear_of_other_prompts(box, room)
        return box.translated(0, self.prompt.height() + _GAP) if self.prompt.waiting else box
