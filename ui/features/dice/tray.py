"""The dice tray."""

from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from rules.dice.describe import read_aloud
from rules.dice.nodes import DiceError, Node
from rules.dice.odds import Distribution, distribution
from rules.dice.prepare import prepare
from rules.dice.real_dice import is_test
from rules.dice.typed import TypedRoll, read_roll
from rules.errors import Refusal
from rules.numbers import Number
from rules.sheets.fields import read_stored_number
from ui.controls.dice_prompt import DicePrompt
from ui.features.dice.drawer import Drawer
from ui.features.dice.faces import Faces, die_icon
from ui.features.dice.odds_panel import PIN_COLORS, OddsPanel
from ui.features.dice.roll_entry import RollEntry
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.pane import Pane
from ui.kit.popup import ask_text
from ui.kit.strip import Strip
from ui.kit.widgets import (
    Label,
    button,
    column,
    framed,
    growing,
    icon_button,
    no_mnemonic,
    row,
    styled,
    tip,
)
from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.operations import settings
from vtt.operations.tray_rolls import roll_in_tray
from vtt.queries.tray_rolls import tray_rolls
from vtt.records.log import TrayRoll
from vtt.records.settings import Favourite, RealDice
from vtt.text.key_names import native_keys

_WHO_ROLLS: dict[RealDice, str] = {
    "nobody": "The program rolls for all",
    "heroes": "Players roll real dice",
    "everyone": "Everyone rolls real dice",
}


class DiceTray(Pane):
    """The pane in which a roll is typed, its odds are charted, and its dice are shown."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, commands: Commands, parent: QWidget
    ) -> None:
        super().__init__("Dice", parent)
        self._live = live
        self._focus = focus
        self._worker = Worker(self)
        self._pin_worker = Worker(self)  # typing on cancels the chart's odds, but never a pin's
        self._slow_odds_timer = QTimer(self, interval=200, singleShot=True)
        self._slow_odds_timer.timeout.connect(self._show_waiting)
        self._dice: Node | None = None
        self._words = ""  # how the line was read
        self._odds: Distribution | None = None
        self._favourite: Favourite | None = None  # if the line holds its name
        newest_first = dict.fromkeys(roll.text for roll, _ in tray_rolls(live.campaign, 100))
        self.entry = RollEntry(list(reversed(newest_first)))
        self.reading = Label(role="muted", wrap=True)
        self.favourites = Strip()
        self.prompt = DicePrompt(live)
        self.odds = OddsPanel()
        self.faces = Faces()
        self._add_commands(commands)
        self._lay_out(commands)

        self.entry.textChanged.connect(self._read_line)
        self.entry.returnPressed.connect(lambda: self.roll())
        self.entry.escaped.connect(focus.map_wanted)
        self.entry.escaped.connect(self.drawer.shut)
        self.entry.focus_changed.connect(self._open_for_typing)
        self.entry.textChanged.connect(self.drawer.open)
        self.drawer.moved.connect(self.fit_wanted)
        focus.character_changed.connect(self._make_way_for_sheet)
        self.prompt.closed.connect(focus.map_wanted)
        self.entry.textChanged.connect(commands.refresh)
        focus.character_changed.connect(self._read_fields_again)
        live.characters_changed.connect(self._read_fields_again)
        live.settings_changed.connect(self._show_favourites)
        live.log_changed.connect(self._show_last_roll)
        self._shown_favourites: tuple[Favourite, ...] | None = None
        self._show_favourites()
        self._show_secrecy()
        self._read_line()
        self._show_last_roll()

    @property
    def _roll_text(self) -> str:
        return self._favourite.roll if self._favourite else self.entry.text()

    def roll(self, name: str = "", all_real: bool = False) -> None:
        """Roll what the line holds, or go to its mistake. `name` is for the log."""
        if self._dice is None:
            self.entry.setFocus()
            self.entry.setCursorPosition(self.entry.error_at or 0)
            return
        campaign = self._live.campaign
        typed = self.entry.text().strip()
        name = self._favourite.name if self._favourite else name
        roll = TrayRoll(
            self._roll_text.strip(), self._focus.character_id, campaign.rolls_in_secret, name
        )
        self.drawer.open()
        self.entry.remember(typed)
        self.entry.setText(typed)  # no longer an edit, so Ctrl+Z takes back the roll
        self.entry.selectAll()
        job = partial(roll_in_tray, self._live.campaign, self._focus.scene_id, roll)
        self.prompt.run(job, self.prompt.cup(all_real=all_real))

    def wanted_height(self, window_height: int) -> int:
        """Ask for little more than the least on a laptop, where the sheet needs the room."""
        is_idle = self.drawer.isHidden() or self.odds.isHidden()
        if is_idle and self.drawer.parent() is self.pages.currentWidget():
            return super().wanted_height(window_height)
        return super().wanted_height(window_height) + max(48, window_height // 4 - 144)

    def _open_for_typing(self) -> None:
        if self.entry.hasFocus():
            self.drawer.open()

    def _make_way_for_sheet(self) -> None:
        """Shut the drawer, unless the GM is typing here or the line's odds follow the sheet."""
        if not self.entry.hasFocus() and "@" not in self._roll_text:
            self.drawer.shut()

    def _lay_out(self, commands: Commands) -> None:
        buttons = row(*(self._die_button(sides) for sides in (4, 6, 8, 10, 12, 20, 100)))
        self.roll_button = button("Roll", self.roll, "primary")
        self.roll_button.setMinimumHeight(self.entry.sizeHint().height())
        line = row(
            growing(self.entry),
            commands.tool_button("type_dice", "tool", 18),
            self.roll_button,
            spacing=4,
        )
        figures = column(self.reading, self.odds, None, self.faces, spacing=2)
        figures.setStretchFactor(self.odds, 100)
        self.drawer = Drawer(framed(figures), self.prompt, self.odds)
        page = column(None, self.drawer, self.favourites, buttons, line, spacing=5, margins=(10, 6))
        page.setStretchFactor(self.drawer, 1000)
        self.add_page("Dice", framed(page))
        who = QMenu(self)
        who.addActions([commands[f"real_{key}"] for key in _WHO_ROLLS])
        for name in ("secret", "favourite", "pin", "chart"):
            self.extras.addWidget(commands.tool_button(name))
        self.extras.addWidget(icon_button("account-group-outline", "Who rolls real dice", who))

    def _add_commands(self, commands: Commands) -> None:
        live = self._live
        readable = partial(Command, enabled=lambda: self._dice is not None)
        commands.add(
            Command(
                "dice", "Go to the dice tray", self._take_keyboard, ("D", "/"), menu=menus.DICE_TRAY
            ),
            readable(
                "type_dice",
                "Type real dice for this roll",
                partial(self.roll, all_real=True),
                ("Ctrl+Return",),
                "hand-back-right-outline",
                menu=menus.DICE_TRAY,
            ),
            Command(
                "secret",
                "Roll in secret",
                self._toggle_secret,
                ("Ctrl+Shift+S",),
                "eye-off-outline",
                checked=lambda: live.campaign.rolls_in_secret,
                menu=menus.DICE_TRAY,
            ),
            readable(
                "favourite",
                "Save as a favourite…",
                self._save_favourite,
                icon="star-outline",
                menu=menus.DICE_TRAY,
            ),
            readable(
                "pin",
                "Pin these odds to compare",
                self._pin_odds,
                ("Ctrl+P",),
                "pin-outline",
                menu=menus.DICE_TRAY,
            ),
            Command(
                "chart",
                "Fold or unfold the odds chart",
                self._toggle_chart,
                icon="chart-bar",
                menu=menus.DICE_TRAY,
            ),
        )
        for key, label in _WHO_ROLLS.items():
            choose = partial(live.do, settings.set_real_dice, key)
            commands.add(
                Command(
                    f"real_{key}",
                    label,
                    choose,
                    checked=partial(self._rolls_real, key),
                    menu=menus.DICE_WHO_ROLLS,
                )
            )

    def _rolls_real(self, who: RealDice) -> bool:
        return self._live.campaign.settings.real_dice == who

    def _die_button(self, sides: int) -> QWidget:
        die = "d%" if sides == 100 else f"d{sides}"
        result = button("", partial(self._add_die, die), "die", f"Add a {die}")
        result.setAccessibleName(die)
        result.setIcon(die_icon(sides, max(2, self.devicePixelRatioF())))
        result.setIconSize(QSize(28, 28))
        return growing(result)

    def _add_die(self, die: str) -> None:
        self.entry.add_die(die)
        self.entry.setFocus()

    def _take_keyboard(self) -> None:
        self.reveal()
        self.activateWindow()
        self.entry.setFocus()
        self.entry.selectAll()

    def _toggle_secret(self) -> None:
        self._live.do(Campaign.roll_in_secret, not self._live.campaign.rolls_in_secret)
        self._show_secrecy()
        self._live.secrecy_changed.emit()

    def _show_secrecy(self) -> None:
        self.roll_button.setText("Secret roll" if self._live.campaign.rolls_in_secret else "Roll")

    def _toggle_chart(self) -> None:
        """Fold the chart if it can be seen, and else show it."""
        self.odds.setVisible(self.odds.isHidden() or self.drawer.isHidden())
        self.drawer.open()
        self.fit_wanted.emit()

    def _pin_odds(self) -> None:
        """Keep the line's odds on the chart, to compare others with."""
        self.drawer.open()
        if self.odds.isHidden():
            self._toggle_chart()
        if self._dice is not None:
            if len(self.odds.pins) == len(PIN_COLORS):
                self._live.said.emit(f"Four can be pinned, so {self.odds.pins[0].text} makes way.")
            pin = partial(self.odds.pin, self.entry.text().strip())
            self._pin_worker.run(partial(distribution, self._dice), pin, self._refuse)

    def _read_fields_again(self) -> None:
        """Read the line again if it uses a sheet's fields."""
        if "@" in self._roll_text:
            self._read_line()

    def _read_line(self) -> None:
        """Parse the line, say what it means, and start working out its odds."""
        text = self.entry.text()
        character_id = self._focus.character_id
        self._worker.cancel()
        named = (
            each
            for each in self._live.campaign.settings.favourites
            if each.name.casefold() == text.strip().casefold()
        )
        self._favourite = next(named, None)
        self._dice = None
        self._odds = None
        self.entry.mark_error(None)
        self._show_faces()
        if not text.strip():
            self._say("Click dice or type them: 4d6kh3, d20+@level")
            self.odds.show_odds(None)
            return
        try:
            sheet = None if character_id is None else self._live.campaign.sheet(character_id)
            typed = read_roll(self._roll_text)
            dice = prepare(typed.tree, sheet)
        except Refusal as error:
            self._refuse(error)
        else:
            self._dice = dice
            self._words = _reading_of(typed, dice)
            self._say(self._words)
            self._worker.run(partial(distribution, dice), self._show_odds, self._refuse)
            self._slow_odds_timer.start()

    def _say(self, text: str, role: str = "muted") -> None:
        styled(self.reading, role).setText(
            text if len(text) < 150 else f"{text[:90]} … {text[-50:]}"
        )
        self.reading.setToolTip(tip(text))

    def _refuse(self, error: Refusal) -> None:
        self._say(str(error), "problem")
        self.entry.mark_error(error.at if isinstance(error, DiceError) else None)
        self.odds.show_odds(None)

    def _show_waiting(self) -> None:
        """Clear the chart while slow odds are worked out. Quick ones just replace it."""
        if self._dice is not None and self._worker.busy:
            self._say(f"{self._words} · working out the odds…")
            self.odds.show_odds(None)

    def _show_odds(self, odds: Distribution) -> None:
        if self._dice is not None:
            self._odds = odds
            figures = "" if is_test(self._dice) and odds.exact else f" · {odds.summary()}"
            self._say(self._words + figures)
            self._show_last_roll()

    def _show_last_roll(self) -> None:
        is_a_test = self._dice is not None and is_test(self._dice)
        self.odds.show_odds(self._odds, self._show_faces(), is_a_test)

    def _show_faces(self) -> Number | None:
        """Show the last roll's dice. Return its total, if it was of what the line now holds."""
        for roll, entry in tray_rolls(self._live.campaign, 1):
            dice = [die for line in entry.lines for die in line.dice]
            working = "\n".join(line.text for line in entry.lines)
            text = self._roll_text.strip()
            summed = " ".join(line.sum for line in entry.lines)
            stale = text not in ("", roll.text)
            self.faces.show_roll(dice, roll.shown.capitalize(), working, summed, stale)
            return read_stored_number(roll.total) if text == roll.text else None
        self.faces.show_roll((), "", "")
        return None

    def _save_favourite(self) -> None:
        """Ask for a name, which takes the place of the roll's label, and save the roll."""
        typed = read_roll(self._roll_text)
        text = typed.notation
        if typed.secret:
            self._live.refused.emit(
                "A favourite is secret only while the eye above the tray is on."
            )
            return

        def save(name: str) -> None:
            before = self._live.campaign.settings.favourites
            settings.save_favourite(self._live.campaign, name, text)
            if len(self._live.campaign.settings.favourites) == len(before):
                self._live.said.emit(
                    f"{name.strip()} now rolls {text}. {native_keys('Ctrl+Z')} undoes that."
                )

        ask_text(self, f"A name for {text}", typed.label, "Save", save)

    def _show_favourites(self) -> None:
        favourites = self._live.campaign.settings.favourites
        if favourites != self._shown_favourites:
            self._shown_favourites = favourites
            self.favourites.fill(map(self._favourite_chip, favourites))
            self.favourites.setVisible(bool(favourites))

    def _favourite_chip(self, favourite: Favourite) -> QPushButton:
        """Return the button that rolls a favourite."""

        def roll() -> None:
            self.entry.setText(favourite.roll)
            self.roll(favourite.name)

        chip = button(
            favourite.name, roll, "chip", f"Roll {favourite.roll}. Right-click to remove."
        )
        chip.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        chip.addAction(f"Remove {no_mnemonic(favourite.name)}").triggered.connect(
            lambda: self._live.do(settings.remove_favourite, favourite.name)
        )
        return chip


def _reading_of(typed: TypedRoll, dice: Node) -> str:
    """Return in words how a line was read: its dice, and all that is no part of them."""
    label = f"labelled “{typed.label}”" if typed.label else ""
    secret = "in secret" if typed.secret else ""
    return " · ".join(filter(None, (read_aloud(dice), label, secret, typed.remark)))
