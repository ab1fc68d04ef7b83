"""The initiative pane, and the commands of a fight."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from rules.actions.cup import Cup
from rules.combat.allowance import left_to, turn_allowance
from rules.combat.order import Order
from rules.combat.order_kinds import order_kind
from rules.sheets.sheet import Sheet
from ui.features.initiative.due_list import DueList, ask_clock
from ui.features.initiative.order_list import OrderList
from ui.features.initiative.phase_chart import PhaseScale
from ui.features.initiative.rows import OrderRow, count_of, show_part
from ui.features.initiative.start_fight import StartFightForm
from ui.features.initiative.turn_deeds import TurnDeeds
from ui.features.initiative.turn_rows import TurnRows
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.popup import ask_text
from ui.kit.while_shown import WhileShown
from ui.kit.widgets import Label, button, column, framed, growing, no_mnemonic, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.operations import fights, timers, turns
from vtt.queries.allowances import cells_left
from vtt.queries.floors import floor_name
from vtt.queries.lengths import show_length
from vtt.queries.timers import idle_turn_seconds, used_of_idle_turn
from vtt.records.scenes import Scene
from vtt.text.durations import show_clock
from vtt.text.key_names import native_keys

_ONLY_A_CLOCK = "Click the time to move it on. Whatever falls due is listed here."


class InitiativePane(QWidget):
    """The Initiative page: the form that starts a fight, or the order of the one that is on."""

    turn_began = Signal()

    def __init__(self, live: LiveCampaign, focus: Focus, commands: Commands) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._has_turns = live.campaign.game.system.has_turns
        self.start_form = StartFightForm(live, focus)
        self.order = OrderList()
        self._rows = TurnRows(live)
        self._toggled: set[int] = set()
        self._turn: tuple[int, int, int | None] | None = None  # the last that was announced
        self.scale = PhaseScale(self.order)
        self._add_commands(commands)
        self.heading = Label(role="heading")
        self.clock = commands.button("clock", "Clock", "flat")
        self.clock.setStyleSheet("text-align: left; font-size: 12px")
        self.left = Label(role="muted", wrap=True)
        # Below the list, or picking a row would move it from under the pointer.
        self.left_out_of_turn = Label(role="muted", wrap=True)
        self.group_hint = Label(role="muted", wrap=True)
        self.deeds = TurnDeeds(live, focus)
        self.due = DueList(live, focus)
        self.idle_turn_button = commands.button("next", "Next turn  (N)", "option")
        self.start_button = commands.button("start", "Start fight", "primary")
        self.next_button = commands.button("next", "Next  (N)", "primary")
        self._turn_buttons = framed(
            row(commands.tool_button("back", "flat", 18), self.next_button, spacing=2)
        )
        self._outsiders = QMenu(self)
        self._outsiders.aboutToShow.connect(self._list_outsiders)
        self.add_button = button("Add", lambda: None, "option", "Bring a token into the fight  (J)")
        self.add_button.setMenu(self._outsiders)
        self.end_button = commands.button("end", "End", "option")
        exchange = commands.button("exchange", "Exchange  (Q)", "option")
        if not live.campaign.game.system.turns.exchange:
            exchange.hide()
        head = row(growing(self.heading), self.start_button, self._turn_buttons, spacing=2)
        foot = row(
            growing(self.clock), self.idle_turn_button, self.add_button, self.end_button, spacing=4
        )
        self._column = column(
            head,
            row(growing(self.left), exchange),
            self.group_hint,
            self.due,
            self.start_form,
            self.scale,
            self.order,
            self.left_out_of_turn,
            self.deeds,
            foot,
            *([] if self._has_turns else [Label(_ONLY_A_CLOCK, "muted", wrap=True), None]),
            margins=(8, 6),
        )
        self.setLayout(self._column)

        self.start_form.confirmed.connect(self._start)
        self.order.picked.connect(self._select_row)
        self.order.rescore_wanted.connect(self._ask_score)
        self.order.menu_wanted.connect(self._open_menu)
        self.order.fold_wanted.connect(self._toggle_fold)
        self.order.moved.connect(self._move)
        live.fight_changed.connect(self._announce_turn)
        whole = WhileShown(self, self._refresh)
        live.changed.connect(whole.refresh)
        focus.scene_changed.connect(whole.refresh)
        focus.selection_changed.connect(WhileShown(self, self._follow_selection).refresh)
        live.fight_changed.connect(self._forget_form)
        focus.scene_changed.connect(self._forget_form)
        whole.refresh()
        self.due.refresh()

    def _add_commands(self, commands: Commands) -> None:
        live = self._live
        focus = self._focus
        fighting = partial(Command, enabled=lambda: focus.fight)
        commands.add(
            Command(
                "start",
                "Start a fight",
                self._start,
                ("I",),
                enabled=lambda: self._has_turns and focus.tokens and not focus.fight,
                menu=menus.COMBAT_TURNS.at(1),
            ),
            Command(
                "next",
                "Next turn",
                self._next,
                ("N",),
                enabled=lambda: focus.fight or idle_turn_seconds(live.campaign),
                menu=menus.COMBAT_TURNS.at(2),
            ),
            fighting(
                "back",
                "Previous turn",
                self._back,
                ("Shift+N",),
                "chevron-left",
                menu=menus.COMBAT_TURNS.at(3),
            ),
            Command(
                "join",
                "Join the fight",
                lambda: self._join(self._selected(fighting=False)),
                ("J",),
                enabled=lambda: self._selected(fighting=False),
                menu=menus.COMBAT_TURNS,
            ),
            Command(
                "leave",
                "Leave the fight",
                self._leave,
                ("Shift+J",),
                enabled=lambda: self._selected(fighting=True),
                menu=menus.COMBAT_TURNS,
            ),
            Command(
                "clock",
                "Move the clock…",
                partial(ask_clock, self, live, focus),
                menu=menus.COMBAT_AIDS.at(1),
            ),
            fighting(
                "end",
                "End the fight",
                partial(self._play, fights.end_fight),
                menu=menus.COMBAT_TURNS,
            ),
        )

    def _refresh(self) -> None:
        """Bring all its parts up to date. Qt would lay them out at each one that is shown."""
        self._column.setEnabled(False)
        try:
            self._show_fight()
        finally:
            self._column.setEnabled(True)
        self._column.activate()

    def _show_fight(self) -> None:
        fight = self._focus.fight
        for widget in (self._turn_buttons, self.order, self.add_button, self.end_button):
            widget.setVisible(fight is not None)
        for other in (self.start_button, self.start_form):
            other.setVisible(fight is None and self._has_turns)
        has_idle_turns = idle_turn_seconds(self._live.campaign) is not None
        self.idle_turn_button.setVisible(fight is None and has_idle_turns)
        self.heading.setText(f"Round {fight.turns.round}" if fight else "No fight")
        self.heading.setVisible(self._has_turns)
        self.clock.setText(show_clock(self._live.campaign.settings.clock))
        self.scale.show_count(count_of(self._live, fight))
        rows = self._rows.of(fight, self._toggled, self._focus.scene_id) if fight else []
        if fight:  # the hidden list keeps its rows, since the GM often comes back to their scene
            self.order.show_rows(rows)
        group = next((each for each in rows if each.acting and each.members), None)
        hint = "They all act before Next." if group else ""
        if group and group.look.side != "party":
            hint += native_keys(" Shift+A plays them together.")
        self.group_hint.say(hint)
        self._follow_selection()

    def _forget_form(self) -> None:
        """Drop what was ticked and typed for a fight that has begun, in view or not."""
        if self._focus.fight:
            self.start_form.clear()

    def _announce_turn(self) -> None:
        """Signal a new turn, and no other change: a move is one, and the GM may be reading."""
        if fight := self._focus.fight:
            turn = fight.id, fight.turns.round, fight.turns.acting
            if turn != self._turn:
                self._turn = turn
                self.turn_began.emit()

    def _what_is_left(self) -> str:
        """Return what is left of this turn, in a game that has more to count than one action."""
        campaign = self._live.campaign
        fight = self._focus.fight
        rules = campaign.game.system.turns
        token = campaign.locate(self._focus.acting, self._focus.scene_id)
        if fight is None or token is None:
            return ""
        sheet = campaign.sheet(token.character_id)
        if not (rules.move and self._focus.map) and sum(turn_allowance(sheet).values()) <= 1:
            return ""
        parts = _parts_left(fight.turns, sheet)
        if rules.move and self._focus.map:
            parts.append(show_length(campaign, token.scene_id, cells_left(campaign, token)))
        whose = f"{sheet.name}: " if order_kind(rules).is_by_sides else ""
        return f"{whose}{' · '.join(parts)} left"

    def _what_is_left_out_of_turn(self) -> str:
        """Return what one who is selected, and is not acting, can still spend."""
        fight = self._focus.fight
        selected = self._selected(fighting=True)
        if fight is None or len(selected) != 1 or fight.turns.acts(selected[0]):
            return ""
        sheet = self._live.campaign.sheet(selected[0])
        parts = [] if sheet.out else _parts_left(fight.turns, sheet)
        return f"{sheet.name}: {' · '.join(parts)} left" if parts else ""

    def _what_is_left_outside_a_fight(self) -> str:
        """Return what the selected hero has left of this turn, where turns go on by the clock."""
        campaign = self._live.campaign
        selected = [campaign.sheet(each) for each in self._focus.selected_characters]
        if len(selected) != 1 or not idle_turn_seconds(campaign):
            return ""
        (sheet,) = selected
        allowance = turn_allowance(sheet)
        if sheet.out or not sheet.who.open or sum(allowance.values()) <= 1:
            return ""
        used = used_of_idle_turn(campaign, sheet.who.id)
        left = used.left(allowance) if used else allowance
        parts = " · ".join(show_part(name, count) for name, count in left.items())
        return f"{sheet.name}: {parts} left this turn"

    def _follow_selection(self) -> None:
        self.deeds.refresh()
        self.left_out_of_turn.say(self._what_is_left_out_of_turn())
        if self._focus.fight:
            self.left.say(self._what_is_left())
            self.order.mark(next(reversed(self._focus.selected_characters), None))
        else:
            self.left.say(self._what_is_left_outside_a_fight())
            self.start_form.refresh()

    def _selected(self, fighting: bool) -> list[int]:
        """Return the selected characters that are in the fight, or those that are not."""
        if (fight := self._focus.fight) is None:
            return []
        members = fight.turns.members
        return [each for each in self._focus.selected_characters if (each in members) == fighting]

    def _play(self, operation: Callable[[Campaign, int, Cup], object]) -> None:
        """Run an operation on this scene's fight, which may ask for real dice."""
        if self._focus.scene_id is not None:
            self._live.play(partial(operation, self._live.campaign, self._focus.scene_id))

    def _next(self) -> None:
        self._play(turns.next_turn if self._focus.fight else timers.pass_idle_turn)

    def _start(self) -> None:
        totals = self._live.do(lambda _: self.start_form.totals())
        if totals is not None:
            self._focus.map_wanted.emit()
            self._play(lambda campaign, scene, cup: fights.join_fight(campaign, scene, totals, cup))

    def _join(self, character_ids: list[int]) -> None:
        self._play(
            lambda campaign, scene, cup: fights.join_fight(
                campaign, scene, dict.fromkeys(character_ids), cup
            )
        )

    def _leave(self) -> None:
        leaving = self._selected(fighting=True)
        self._play(lambda campaign, scene, cup: fights.leave_fight(campaign, scene, leaving, cup))

    def _back(self) -> None:
        if self._focus.scene_id is not None:
            self._live.do(turns.previous_turn, self._focus.scene_id)

    def _list_outsiders(self) -> None:
        """Fill the Add menu with the creatures that are not in the fight, other floors' last."""
        campaign = self._live.campaign
        self._outsiders.clear()
        here = self._focus.scene_id
        for scene_id in sorted(campaign.site(here), key=lambda each: each != here):
            if outside := self._outside_the_fight(scene_id):
                name = no_mnemonic(floor_name(campaign.get(Scene, scene_id)))
                menu = self._outsiders if scene_id == here else self._outsiders.addMenu(name)
                for each in outside:
                    name = no_mnemonic(campaign.sheet(each).name)
                    menu.addAction(name, partial(self._join, [each]))
                if len(outside) > 1:
                    menu.addAction("All of them", partial(self._join, outside))
        if self._outsiders.isEmpty():
            self._outsiders.addAction("Every token here is in the fight").setEnabled(False)

    def _outside_the_fight(self, scene_id: int) -> list[int]:
        campaign = self._live.campaign
        inside = set(self._focus.fight.turns.members if self._focus.fight else ())
        present = (token.character_id for token in campaign.tokens(scene_id))
        return [each for each in present if each not in inside and not campaign.sheet(each).prop]

    def _select_row(self, row: OrderRow) -> None:
        """Select a row's token, or all that still stand of its group."""
        self._focus.go_to(row.character_id)
        if row.members:
            standing = (each for each in row.members if not self._live.campaign.sheet(each).out)
            self._focus.select(each.id for each in map(self._focus.token_of, standing) if each)

    def _toggle_fold(self, row: OrderRow) -> None:
        if not self._toggled.isdisjoint(row.members):
            self._toggled.difference_update(row.members)
        else:
            self._toggled.update(row.members)
        self._refresh()

    def _open_menu(self, row: OrderRow) -> None:
        if token := self._focus.token_of(row.character_id):
            self._focus.token_menu_wanted.emit(token.id)

    def _move(self, row: OrderRow, place: int) -> None:
        if self._focus.scene_id is not None:
            self._live.do(fights.move_slot, self._focus.scene_id, row.slot_id, place)

    def _ask_score(self, row: OrderRow) -> None:
        """Ask for a row's new initiative. One that has none opens its sheet instead."""
        if not row.score and not row.is_card:
            self._focus.sheet_wanted.emit(False)
            return

        system = self._live.campaign.game.system
        what = "card" if row.is_card else "initiative"

        def keep(text: str) -> None:
            score = order_kind(system.turns).read_score(system, text, what.capitalize())
            self._play(
                lambda campaign, scene, cup: fights.set_score(
                    campaign, scene, row.slot_id, score, cup
                )
            )

        ask_text(self, f"{row.look.name}’s {what}", row.score, "Set", keep)


def _parts_left(order: Order, sheet: Sheet) -> list[str]:
    """Return, in words, what a combatant has left of each part that it has at all."""
    allowance = turn_allowance(sheet)
    left = left_to(order, sheet).items()
    return [show_part(part, count) for part, count in left if allowance[part]]
