"""The prompt over the map for a move that waits at a trap, or at any place that acts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from rules.errors import Refusal
from rules.numbers import listed
from ui.kit.widgets import Label, button, column, row
from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.operations.springing import let_pass, spring_tripwire
from vtt.queries.trap_odds import Peril, harm_in_words, peril_in_words, peril_of
from vtt.queries.tripwires import effects_in_words, name_of_group, tripwire_of
from vtt.records.characters import Token
from vtt.records.notes import Note
from vtt.records.tripwires import Halt
from vtt.records.zones import Zone
from vtt.store.editing import Notice
from vtt.text.key_names import native_keys

SPRING_KEY = "Shift+X"
PASS_KEY = "Shift+F"
_WIDTH = 330
_MOST_ODDS = 6  # lines


class HaltBar(QFrame):
    """Says who has entered what, and the odds. It never takes the keyboard, and play goes on."""

    note_shown = Signal(Note)
    note_taken_back = Signal()  # by an undo

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._campaign = live.campaign
        self._focus = focus
        self._worker = Worker(self)
        self._is_rolling = False  # real dice are being asked for
        self._last_step: int | None = None
        self._step_with_note: int | None = None
        self.setProperty("role", "floating")
        self.setFixedWidth(_WIDTH)
        self.heading = Label(role="accent", wrap=True)
        self.harm = Label(role="muted", wrap=True)
        self.odds = Label(wrap=True)
        self.effects = Label(role="muted", wrap=True)
        self._read = button("Read", self._read_note, "option", "Open its note, for you alone")
        answers = row(
            button("Spring it", self.spring, "primary", native_keys(SPRING_KEY)),
            button(
                "Let them pass", self.let_pass, hint=f"The move goes on.  ({native_keys(PASS_KEY)})"
            ),
            None,
            self._read,
        )
        words = self.heading, self.harm, self.odds, self.effects
        self.setLayout(column(*words, answers, margins=(10, 8)))
        live.changed.connect(self._follow_step)
        live.awaited.connect(self._follow_dice)
        focus.scene_changed.connect(self.refresh)

    @property
    def halt(self) -> Halt | None:
        """The one to answer next: on the scene in view, if there is one there."""
        halts = self._campaign.find(Halt)
        return min(halts, key=lambda each: each.scene_id != self._focus.scene_id, default=None)

    @property
    def caught(self) -> list[Token]:
        token_ids = self.halt.trips[0].token_ids if self.halt else ()
        return [self._campaign.get(Token, each) for each in token_ids]

    @property
    def _zone(self) -> Zone | None:
        return self._campaign.get(Zone, self.halt.trips[0].zone_id) if self.halt else None

    @property
    def _note(self) -> Note | None:
        return self._campaign.maybe(Note, tripwire_of(self._zone).note) if self._zone else None

    def spring(self) -> None:
        if (halt := self.halt) is None:
            return
        note = self._note

        def job(cup: Cup) -> None:
            self._answer(spring_tripwire, halt, cup)
            if note:
                self._step_with_note = self._last_step
                self.note_shown.emit(note)

        self._live.play(job)

    def let_pass(self) -> None:
        if halt := self.halt:
            self._live.play(partial(self._answer, let_pass, halt))

    def _answer(
        self, answer: Callable[[Campaign, int, Cup], list[str]], halt: Halt, cup: Cup
    ) -> None:
        """Answer a halt, go with those who then take a way, and say what there is to say."""
        lines = answer(self._campaign, halt.id, cup)
        travellers = halt.travel.token_ids if halt.travel else ()
        tokens = filter(None, (self._campaign.maybe(Token, each) for each in travellers))
        if gone := [each for each in tokens if each.scene_id != halt.scene_id]:
            self._focus.show_scene(gone[0].scene_id)
            self._focus.select(each.id for each in gone)
            self._focus.token_wanted.emit(gone[0].id)
        if lines:
            self._live.said.emit("\n".join(lines))

    def _read_note(self) -> None:
        if note := self._note:
            self._focus.open(note)

    def _follow_step(self, notice: Notice) -> None:
        if notice.replayed and notice.step_id == self._step_with_note:
            self._step_with_note = None
            self.note_taken_back.emit()
        self._last_step = notice.step_id or self._last_step
        self.refresh()

    def _follow_dice(self, waiting: Waiting | None) -> None:
        self._is_rolling = waiting is not None
        self.refresh()

    def refresh(self) -> None:
        self._worker.cancel()
        zone = self._zone
        if zone is None or self._is_rolling:
            self.hide()
            return
        caught = self.caught
        who = name_of_group(self._campaign, caught)
        self.heading.setText(f"{who} {'enter' if caught[1:] else 'enters'} {zone.name}")
        effects = effects_in_words(self._campaign, zone)
        self.effects.say(f"Sprung, it {listed(effects)}." if effects else "")
        self._read.setVisible(self._note is not None)
        self._weigh(zone, caught[:_MOST_ODDS])
        self.show()

    def _weigh(self, zone: Zone, caught: list[Token]) -> None:
        """Work out each one's odds in the background, and then show them."""
        try:
            found = [peril_of(self._campaign, zone, token) for token in caught]
        except Refusal as refusal:  # the game has changed since the trap was set
            self.harm.say("")
            self.odds.say(str(refusal))
            return
        perils: list[Peril] = list(filter(None, found))
        self.harm.say(harm_in_words(perils[0]) if perils else "")
        self.odds.say("\n".join(f"{each.sheet.name}: …" for each in perils))

        def weigh(cancelled: Callable[[], bool]) -> str:
            return "\n".join(peril_in_words(each, cancelled) for each in perils)

        self._worker.run(weigh, self.odds.say, lambda refusal: self.odds.say(str(refusal)))
