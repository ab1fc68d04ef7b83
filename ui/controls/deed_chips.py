"""A character's powers and actions as chips, with a menu for each heading that has no room."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton

from ui.kit import theme
from ui.kit.flow import FlowLayout
from ui.kit.widgets import button, no_mnemonic, tip
from ui.state.focus import Aim, Focus
from vtt.campaign.campaign import Campaign
from vtt.queries.repertoire import Deed, Drawer, arranged
from vtt.records.characters import Character

_MOST_CHIPS = 8  # or the turn order would have no room
_LONGEST_CHIP = 28  # characters


def begin_deed(campaign: Campaign, focus: Focus, actor: int, deed: Deed) -> None:
    """Open a deed's card, at the target that its actor has already, unless that is the wrong side.

    What one does to oneself or a friend is not begun at an enemy, nor an attack at oneself.
    """
    aim = focus.aim
    target = aim.target if aim and aim.actor == actor else None
    if target is not None:
        is_for_friends = campaign.game.system.actions[deed.action].target == "self"
        sides = {campaign.get(Character, each).side for each in (actor, target)}
        if (len(sides) > 1) if is_for_friends else target == actor:
            target = None
    focus.take_aim(Aim(actor, target, deed.action, deed.params))


class DeedChips(FlowLayout):
    """The chips and menus by which one of a character's deeds is picked."""

    picked = Signal(Deed)

    def __init__(self) -> None:
        super().__init__()
        self.deeds: Sequence[Deed] = ()
        self._offered: list[Deed | Drawer] = []
        self._uses = Counter[str]()

    def offer(self, deeds: Sequence[Deed]) -> None:
        if deeds == self.deeds:
            return
        self.deeds = deeds
        self._uses = Counter(deed.item for deed in deeds)
        self._offered = arranged(deeds, _MOST_CHIPS)
        self.fill(
            self._chip(each) if isinstance(each, Deed) else self._drawer(each)
            for each in self._offered
        )

    def mark(self, chosen: Deed | None) -> None:
        """Check the chip of a deed, or that of the menu which has it."""
        for each, chip in zip(self._offered, self.chips, strict=True):
            chip.setCheckable(True)
            chip.setChecked(each == chosen if isinstance(each, Deed) else chosen in each.deeds)

    def _chip(self, deed: Deed) -> QPushButton:
        text = self._name(deed)
        if deed.remaining:
            text = f"{text} · {deed.remaining}"
        elif deed.item and not deed.heading:
            text = _with_summary(text, deed.summary)
        chip = button(text, partial(self.picked.emit, deed), "option", _hint(deed))
        chip.setProperty("spent", bool(deed.lack))
        return chip

    def _drawer(self, drawer: Drawer) -> QPushButton:
        chip = button(f"{drawer.heading} ▾", lambda: None, "option")
        chip.setAccessibleName(drawer.heading)
        chip.setProperty("spent", all(deed.lack for deed in drawer.deeds))
        menu = QMenu(chip)
        menu.setToolTipsVisible(True)
        for deed in drawer.deeds:
            name = no_mnemonic(self._name(deed))
            action = menu.addAction(f"{name}\t{deed.remaining}" if deed.remaining else name)
            action.setToolTip(tip(_hint(deed)))
            if deed.lack:
                action.setIcon(theme.icon("cancel", theme.FAINT))
            # Queued, because choosing it may delete this menu.
            action.triggered.connect(
                lambda _=False, deed=deed: self.picked.emit(deed),
                Qt.ConnectionType.QueuedConnection,
            )
        chip.setMenu(menu)
        return chip

    def _name(self, deed: Deed) -> str:
        """Return a deed's name, with its action's if its item serves several."""
        return (
            f"{deed.label}: {deed.item}" if deed.item and self._uses[deed.item] > 1 else deed.name
        )


def _hint(deed: Deed) -> str:
    title = f"{deed.label}: {deed.item}" if deed.item and not deed.heading else deed.item
    return "\n".join(filter(None, (title, deed.summary, deed.lack)))


def _with_summary(text: str, summary: str) -> str:
    """Return a name with as much of its item's summary as a chip has room for."""
    for phrase in filter(None, summary.split(" · ")):
        if len(longer := f"{text} · {phrase}") > _LONGEST_CHIP:
            break
        text = longer
    return text
