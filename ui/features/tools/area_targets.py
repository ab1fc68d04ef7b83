"""Who is in an area, and what is done to all of them."""

from functools import partial

from PySide6.QtWidgets import QWidget

from rules.numbers import listed
from ui.kit.widgets import Label, LineEntry, button, column, framed, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.sheets import change_all

_MOST_NAMED = 12


class AreaTargets(QWidget):
    """A bar that names the characters in an area, with buttons to damage, heal or select them."""

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._inside: tuple[int, ...] = ()
        self.names = Label(wrap=True)
        self.amount = LineEntry("Amount", placeholder="7 or 3d6")
        self.amount.setFixedWidth(76)
        self.amount.returnPressed.connect(partial(self._change_hit_points, -1))
        self.amount.escaped.connect(focus.map_wanted)
        buttons = (
            button("Damage", partial(self._change_hit_points, -1), "option", "Enter"),
            button("Heal", partial(self._change_hit_points, 1), "option"),
            button(
                "Action…",
                lambda: focus.aim_at_all(self._inside),
                "option",
                "By whoever is selected or acting  (T)",
            ),
            button("Select", self._select, "option"),
        )
        self._controls = framed(row(self.amount, *buttons, None, spacing=4))
        self.setLayout(column(self.names, self._controls, spacing=4))
        self.hide()

    def display(self, inside: tuple[int, ...] | None) -> None:
        """Name the characters with these ids, or hide if there is no area."""
        self._inside = inside or ()
        names = [self._live.campaign.sheet(each).name for each in self._inside[:_MOST_NAMED]]
        if len(self._inside) > _MOST_NAMED:
            names.append(f"{len(self._inside) - _MOST_NAMED} more")
        self.names.setText(
            f"{len(self._inside)} inside: {listed(names)}" if names else "Nobody is inside."
        )
        self._controls.setVisible(bool(names))
        self.setVisible(inside is not None)

    def start_typing(self, first: str) -> None:
        """Move the focus to the amount, which starts with the character just typed."""
        self.amount.setFocus()
        self.amount.setText(first)

    def _change_hit_points(self, sign: int) -> None:
        """Take the typed amount from everyone's hit points, or add it if `sign` is 1."""
        if not self.amount.text().strip():
            self.amount.setFocus()
            return
        self._focus.map_wanted.emit()
        self._live.play(
            partial(change_all, self._live.campaign, self._inside, "hp", self.amount.text(), sign)
        )

    def _select(self) -> None:
        self._focus.select(token.id for token in map(self._focus.token_of, self._inside) if token)
