"""The bar over the map that offers opportunity attacks, legendary actions and reactions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtWidgets import QFrame

from rules.actions.cup import Cup
from rules.actions.occasions import params_with
from rules.combat.opportunity import Opportunity
from ui.kit.flow import FlowLayout
from ui.kit.widgets import Label, button, column, empty, framed, growing, icon_button, row
from ui.state.focus import Aim, Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.corrections import correct_entry
from vtt.operations.hordes import seize_opportunities
from vtt.operations.opportunities import pass_up, take_opportunity
from vtt.queries.corrections import open_offers
from vtt.queries.opportunities import OpenOpportunity, open_opportunities
from vtt.records.log import LogEntry
from vtt.text.key_names import native_keys

_WIDTH = 330
_MOST_ROWS = 3  # the rest come up as these are taken


@dataclass(frozen=True)
class _Chip:
    text: str
    take: Callable[[], object] = field(compare=False)


@dataclass(frozen=True)
class _Row:
    """One occasion, with a chip for each way of answering it."""

    key: object  # tells it from another with the same words
    heading: str
    chips: tuple[_Chip, ...]
    dismiss: Callable[[], object] = field(compare=False)
    is_monsters: bool = False  # the planner could take it


class OfferBar(QFrame):
    """Lists what is on offer. It never takes the keyboard, and play goes on whatever it shows."""

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._rows: list[_Row] = []
        # The log's entries of the last turn and of this one, whose own offers are shown too.
        self._entries: tuple[list[int], list[int]] = [], []
        self._turn: object = None
        self._is_aiming = False  # at a card that was opened from here
        self.setProperty("role", "floating")
        self.setFixedWidth(_WIDTH)
        self._column = column(spacing=6)
        self._more = Label(role="muted")
        self.monsters_button = button(
            "Let the monsters choose",
            self.play_for_monsters,
            "option",
            native_keys("Each takes its best.  (Shift+Q)"),
        )
        self._foot = framed(row(growing(self._more), self.monsters_button))
        self.setLayout(column(self._column, self._foot, spacing=6, margins=(10, 7)))
        live.log_changed.connect(self._note_entries)
        live.changed.connect(self._refresh)
        focus.scene_changed.connect(self._refresh)
        focus.aim_changed.connect(self._follow_aim)

    def take_first(self) -> None:
        if self._rows:
            self._rows[0].chips[0].take()
        else:
            self._live.said.emit("Nothing is on offer.")

    def play_for_monsters(self) -> None:
        """Have all who are no heroes take their opportunities, as a horde would."""
        if (scene_id := self._focus.scene_id) is None:
            return

        def play(cup: Cup) -> None:
            self._live.said.emit("\n".join(seize_opportunities(self._live.campaign, scene_id, cup)))

        self._live.play(play)

    def _note_entries(self, entry_ids: set[int]) -> None:
        newest = max([0, *self._entries[0], *self._entries[1]])
        self._entries[1].extend(sorted(each for each in entry_ids if each > newest))

    def _refresh(self) -> None:
        fight = self._focus.fight
        turn = fight and (fight.id, fight.turns.round, fight.turns.acting)
        if turn != self._turn:
            self._turn = turn
            self._entries = self._entries[1], []
        rows = [*self._rows_of_the_log(), *self._rows_of_the_fight()] if fight else []
        if rows != self._rows:
            self._show(rows)
        self.setVisible(bool(rows) and not self._is_aiming)

    def _show(self, rows: list[_Row]) -> None:
        self._rows = rows
        empty(self._column)
        for each in rows[:_MOST_ROWS]:
            chips = FlowLayout()
            chips.fill(button(chip.text, chip.take, "option") for chip in each.chips)
            heading = Label(each.heading, "accent", wrap=True)
            head = row(growing(heading), icon_button("close", "Pass it up", each.dismiss))
            self._column.addWidget(framed(column(head, chips, spacing=2)))
        self._more.setText(f"and {len(rows) - _MOST_ROWS} more" if len(rows) > _MOST_ROWS else "")
        self.monsters_button.setVisible(any(each.is_monsters for each in rows))
        self._foot.setVisible(bool(self._more.text()) or any(each.is_monsters for each in rows))

    def _rows_of_the_fight(self) -> Iterator[_Row]:
        """Yield a row for each occasion: first those that pass soonest.

        Where several turns have ended at once, a fighter answers them one after another.
        """
        answering: set[int] = set()
        groups: dict[object, list[OpenOpportunity]] = {}
        for each in open_opportunities(self._live.campaign, self._focus.scene_id):
            groups.setdefault(each.opportunity.occasion, []).append(each)
        for group in sorted(
            groups.values(), key=lambda group: group[0].opportunity.on == "turn_end"
        ):
            first = group[0].opportunity
            if first.on == "turn_end":
                if first.who in answering:
                    continue
                answering.add(first.who)
            is_hero = self._live.campaign.sheet(first.who).who.hero
            yield _Row(
                tuple(each.opportunity for each in group),
                _heading(group),
                tuple(_Chip(_chip_text(each), partial(self._take, each)) for each in group),
                partial(self._pass_up, first),
                is_monsters=not is_hero and first.on in ("leaving", "turn_end"),
            )

    def _rows_of_the_log(self) -> Iterator[_Row]:
        """Yield what recent actions offer in their own entries, such as a reaction to a hit."""
        campaign = self._live.campaign
        for entry_id in reversed([*self._entries[0], *self._entries[1]]):
            entry = campaign.maybe(LogEntry, entry_id)
            if entry is None or entry.scene_id != self._focus.scene_id:
                continue
            by_label: dict[str, dict[str, _Chip]] = {}
            for known in open_offers(campaign, entry):
                replay = partial(correct_entry, campaign, entry.id)
                chip = _Chip(known[-1].text, partial(self._live.rolling.emit, replay, known, False))
                by_label.setdefault(known[-1].label, {}).setdefault(chip.text, chip)
            for label, chips in by_label.items():
                yield _Row(entry_id, label, tuple(chips.values()), partial(self._forget, entry_id))

    def _forget(self, entry_id: int) -> None:
        last, this = ([each for each in ids if each != entry_id] for ids in self._entries)
        self._entries = last, this
        self._refresh()

    def _pass_up(self, opportunity: Opportunity) -> None:
        if self._focus.scene_id is not None:
            self._live.do(pass_up, self._focus.scene_id, [opportunity])

    def _take(self, offer: OpenOpportunity) -> None:
        """Play an opportunity at once, or open its card if it has yet to be aimed."""
        campaign = self._live.campaign
        opportunity = offer.opportunity
        if offer.needs_aiming:
            params = params_with(campaign.game.system.actions[opportunity.action], opportunity.item)
            self._focus.take_aim(
                Aim(opportunity.who, None, opportunity.action, tuple(params.items()))
            )
            self._is_aiming = self._focus.aim is not None
            self._refresh()
        elif self._focus.scene_id is not None:
            self._focus.take_aim(None)
            self._live.play(partial(take_opportunity, campaign, self._focus.scene_id, opportunity))

    def _follow_aim(self) -> None:
        """Go back to whoever's turn it is, once a card that was opened from here is put away."""
        if self._is_aiming and self._focus.aim is None:
            self._is_aiming = False
            if (acting := self._focus.acting) is not None:
                self._focus.select_character(acting)
            self._refresh()


def _heading(group: Sequence[OpenOpportunity]) -> str:
    """Return an occasion's words. Those of a turn's end say what there is left to spend."""
    first = group[0]
    left = dict(each for offer in group for each in offer.left)
    if first.opportunity.on != "turn_end" or not left:
        return first.heading
    return f"{first.heading}: {', '.join(f'{count} {part}' for part, count in left.items())} left"


def _chip_text(offer: OpenOpportunity) -> str:
    cost = sum(cost for _, cost in offer.costs)
    return f"{offer.name} · costs {cost}" if cost > 1 else offer.name
