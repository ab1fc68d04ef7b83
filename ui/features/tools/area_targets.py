"""Who is in an area, and what is done to all of them."""

from functools import partial

from PySide6.QtWidgets import QWidget

from rules.errors import Refusal
from rules.numbers import listed
from ui.controls.damage_entry import DamageEntry
from ui.kit.widgets import Label, button, column, framed, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.text.key_names import native_keys

_MOST_NAMED = 12


class AreaTargets(QWidget):
    """A bar that names the characters in an area, with buttons to damage, heal or select them."""

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._inside: tuple[int, ...] = ()
        self.names = Label(wrap=True)
        self.entry = DamageEntry(live, self, "7 or 3d6")
        self.amount = self.entry.amount
        self.amount.setFixedWidth(110 if self.entry.forms[False].editors else 76)
        self.amount.returnPressed.connect(partial(self._deal, False))
        self.amount.escaped.connect(focus.map_wanted)
        damage = button("Damage", partial(self._deal, False), "option", native_keys("Enter"))
        heal = button("Heal", partial(self._deal, True), "option")
        buttons = (
            damage,
            heal,
            button(
                "Action…",
                lambda: focus.aim_at_all(self._inside),
                "option",
                "By whoever is selected or acting  (T)",
            ),
            button("Select", self._select, "option"),
        )
        self._controls = framed(
            column(row(self.amount, *buttons, None, spacing=4), self.entry.details, spacing=4)
        )
        self.entry.reset()
        if not live.campaign.game.system.takes_damage:
            for control in (self.amount, damage, heal):
                control.hide()
        self.setLayout(column(self.names, self._controls, spacing=4))
        self.hide()

    def display(self, inside: tuple[int, ...] | None) -> None:
        """Name the characters with these ids, or hide if there is no area."""
        self._inside = inside or ()
        if inside is None:
            self.entry.reset()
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
        if not self.amount.isHidden():
            self.amount.setFocus()
            self.amount.setText(first)

    def _deal(self, heals: bool) -> None:
        """Deal the typed amount to everyone, as damage or as healing."""
        if not self.amount.text().strip():
            self.amount.setFocus()
            return
        self._focus.map_wanted.emit()
        scene_id = self._focus.scene_id
        struck = partial(self._focus.area_struck.emit, scene_id, self._inside)
        try:
            self.entry.apply(scene_id, self._inside, heals, struck)
        except Refusal as refusal:
            self._live.refuse(refusal)

    def _select(self) -> None:
        self._focus.select(token.id for token in map(self._focus.token_of, self._inside) if token)
