"""The devices that ask to join and those that are admitted, as rows that never move."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QPushButton

from ui.features.phones.sharing import Sharing
from ui.kit import theme
from ui.kit.widgets import (
    Label,
    button,
    column,
    empty,
    framed,
    growing,
    icon_button,
    no_mnemonic,
    row,
    scrolled,
    styled,
)
from vtt.campaign.campaign import Campaign
from vtt.queries.party import party_heroes
from vtt.server.messages import DeviceId, code_of
from vtt.session.phones.guest_list import Guest, is_playable
from vtt.session.phones.joining import guess_hero, with_newcomers

_ROW_HEIGHT = 46
_SEAT_WIDTH = 200
_PADDING = 26  # around a button's words
_BUTTON_HEIGHT = 28
_ICON_SIZE = 20
_SCREEN = "A screen"


class DeviceRow(QFrame):
    """One place in the list. Each of its controls stays where it is, whatever the device's state.

    So a second click on Admit only opens the menu of seats.
    """

    seated = Signal(str, object)  # a device, and its hero's id or None
    turned_away = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.device: DeviceId = ""
        self._heroes: Mapping[int, str] = {}
        self._guess: int | None = None
        self._taken: set[int | None] = set()  # the seats of the other devices
        self._icon = QLabel()
        self.name = Label(role="strong")
        self.state = Label(role="muted")
        self.code = Label(role="heading")
        self.code.setToolTip("The number that this device shows while it asks")
        self.admit = button("", lambda: self.seated.emit(self.device, self._guess), "primary")
        self.seat = button("", lambda: None)
        self.seat.setAccessibleName("Choose a seat")
        self.seat.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # its arrow is after its words
        self.seat.setMenu(QMenu(self.seat))
        self.seat.menu().setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.seat.menu().aboutToShow.connect(self._list_seats)
        self.away = icon_button("close", "Refuse", lambda: self.turned_away.emit(self.device))
        self.admit.setFixedSize(_SEAT_WIDTH - _BUTTON_HEIGHT - 2, _BUTTON_HEIGHT)
        self._controls = framed(row(row(self.admit, self.seat, spacing=2), self.away))
        words = growing(framed(column(None, self.name, self.state, None, spacing=0)))
        self.setLayout(
            row(self._icon, words, self.code, self._controls, spacing=10, margins=(9, 0))
        )
        self.setFixedHeight(_ROW_HEIGHT)

    def display(self, device: DeviceId, sharing: Sharing, heroes: Mapping[int, str]) -> None:
        self.device = device
        self._heroes = heroes
        others = (each for key, each in sharing.guest_list.guests.items() if key != device)
        self._taken = {each.hero_id for each in others}
        self.code.setText(code_of(device))
        if guest := sharing.guest_list.guests.get(device):
            self._show_guest(guest, device in sharing.present)
        elif asker := sharing.askers.get(device):
            guests = sharing.guest_list.guests.values()
            self._guess = None if asker.as_screen else guess_hero(asker.name, heroes, guests)
            self._show_asker(asker.name, asker.as_screen)
        else:
            self._show_state("vacant", "Gone", "muted")
            self._show_icon("minus", theme.FAINT)
            self.code.setText("")

    def _show_asker(self, name: str, as_screen: bool) -> None:
        self._show_state("target", "Asks to be a screen" if as_screen else "Asks to join", "muted")
        self._show_device(name, as_screen, theme.ACCENT)
        styled(self.code, "heading")
        self._name_the_way_out("Refuse")
        if as_screen:
            self._offer("Admit as a screen")
        elif self._guess is not None:
            self._offer(f"Admit as {self._heroes[self._guess]}")
        else:
            self._show_seat("Admit as", "primary")

    def _show_guest(self, guest: Guest, is_here: bool) -> None:
        seat = _SCREEN if guest.hero_id is None else self._heroes.get(guest.hero_id)
        if seat:
            self._show_state("card", "Here" if is_here else "Asleep or away", "muted")
        else:
            self._show_state("troubled", "Its hero is not in the party", "problem")
        self._show_device(guest.name, guest.hero_id is None, theme.GOOD if is_here else theme.FAINT)
        styled(self.code, "muted")
        self._name_the_way_out("Remove")
        self._show_seat(seat or "Choose a hero", "")

    def _show_state(self, row_role: str, state: str, state_role: str) -> None:
        styled(self, row_role)
        styled(self.state, state_role).setText(state)
        self.name.setEnabled(row_role != "vacant")
        self._controls.setVisible(row_role != "vacant")

    def _show_device(self, name: str, is_screen: bool, color: str) -> None:
        self.name.setText(name or (_SCREEN if is_screen else "No name"))
        self._show_icon("television" if is_screen else "cellphone", color)

    def _show_icon(self, name: str, color: str) -> None:
        self._icon.setPixmap(theme.icon(name, color).pixmap(_ICON_SIZE))

    def _name_the_way_out(self, word: str) -> None:
        self.away.setToolTip(word)
        self.away.setAccessibleName(word)

    def _offer(self, words: str) -> None:
        """Show the button that admits at one click, with the other seats behind an arrow."""
        _set_words(self.admit, words)
        self._show_seat("", "primary", _BUTTON_HEIGHT)

    def _show_seat(self, words: str, role: str, width: int = _SEAT_WIDTH) -> None:
        styled(self.seat, role).setFixedSize(width, _BUTTON_HEIGHT)
        self.admit.setVisible(width < _SEAT_WIDTH)
        self.seat.setIcon(theme.icon("chevron-down", theme.INK if role else theme.MUTED))
        _set_words(self.seat, words)

    def _list_seats(self) -> None:
        """Fill the menu for the device that has this place now, even if another takes it."""
        menu = self.seat.menu()
        menu.clear()
        for hero_id, name in self._heroes.items():
            label = f"{name} (has a phone)" if hero_id in self._taken else name
            menu.addAction(no_mnemonic(label), partial(self.seated.emit, self.device, hero_id))
        if not self._heroes:
            menu.addAction("The party has no heroes yet").setEnabled(False)
        menu.addSeparator()
        menu.addAction(_SCREEN, partial(self.seated.emit, self.device, None))


def _set_words(target: QPushButton, words: str) -> None:
    room = target.maximumWidth() - _PADDING - (0 if target.icon().isNull() else _ICON_SIZE)
    cut = target.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, room)
    target.setText(no_mnemonic(cut))


class DeviceList(QFrame):
    """A row for each device. While it is in view, none changes its place."""

    seated = Signal(str, object)
    turned_away = Signal(str)

    def __init__(self, campaign: Campaign, sharing: Sharing) -> None:
        super().__init__()
        self._campaign = campaign
        self._sharing = sharing
        self.rows: list[DeviceRow] = []
        self._column = column(spacing=4)
        self._nobody = Label(
            "Nobody has asked to join yet.\nA device appears here once its player gives a name.",
            "muted",
            wrap=True,
        )
        self._nobody.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._area = scrolled(column(self._column, None))
        self._placeholder = framed(column(self._nobody), "vacant")
        self.setLayout(column(self._area, self._placeholder))

    def start_afresh(self) -> None:
        """Drop the rows of those who have gone, and put those who ask first."""
        empty(self._column)
        self.rows = []
        self._area.verticalScrollBar().setValue(0)
        self.refresh()

    def refresh(self) -> None:
        sharing = self._sharing
        campaign = self._campaign
        playable = (each for each in party_heroes(campaign) if is_playable(campaign, each))
        heroes = {each: campaign.sheet(each).name for each in playable}
        guests = sharing.guest_list.guests
        devices = [*sharing.askers, *sorted(guests, key=lambda each: each not in sharing.present)]
        pointed_at = next((at for at, each in enumerate(self.rows) if each.underMouse()), None)
        places = with_newcomers([each.device for each in self.rows], devices, pointed_at)
        while len(self.rows) < len(places):
            self._add_row()
        for each, device in zip(self.rows, places, strict=True):
            each.display(device, sharing, heroes)
        self._area.setVisible(bool(places))
        self._placeholder.setVisible(not places)

    def show_askers(self) -> None:
        """Scroll to the first device that asks."""
        for each in self.rows:
            if each.device in self._sharing.askers:
                self._area.ensureWidgetVisible(each, 0, 0)
                return

    def _add_row(self) -> None:
        added = DeviceRow()
        added.seated.connect(self.seated)
        added.turned_away.connect(self.turned_away)
        self._column.addWidget(added)
        self.rows.append(added)
