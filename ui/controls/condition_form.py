"""The form that adds a condition."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from rules.sheets.fields import read_number
from ui.controls.icon_picker import IconPicker
from ui.kit import theme
from ui.kit.flow import FlowLayout
from ui.kit.popup import Popup
from ui.kit.widgets import LineEntry, button, column, growing, icon_button, row
from vtt.campaign.campaign import Campaign
from vtt.operations.own_conditions import add_own_condition
from vtt.operations.sheets import add_condition
from vtt.queries.condition_icons import offered_icon, own_condition
from vtt.records.settings import OwnCondition

_MOST_OFFERED = 12  # of the GM's own conditions, the latest


def ask_condition(parent: QWidget, campaign: Campaign, character_ids: Sequence[int]) -> None:
    """Open a popup that puts a condition on these characters."""
    name = LineEntry("Condition", placeholder="Any text, or pick below")
    rounds = LineEntry("Rounds", placeholder="Rounds")
    rounds.setFixedWidth(70)
    rounds.setToolTip("Leave it empty for a condition that lasts until it is removed")

    public = QCheckBox("The players see it")
    system = campaign.game.system

    icons = IconPicker(offered_icon(campaign, ""))
    icons.hide()
    icon = icon_button("alert-circle", "Choose its icon", lambda: show_icons(icons.isHidden()))
    chosen: set[QWidget] = set()  # by the GM, so that typing no longer changes them

    def is_of_game() -> bool:
        return system.condition_name(name.text()) in system.conditions

    def show_icons(shown: bool) -> None:
        icons.setVisible(shown)
        popup.adjustSize()

    def follow_name() -> None:
        """Offer an icon, and tick "The players see it" for one of the game's own conditions.

        The GM's own words stay private unless the GM says otherwise, or did so last time.
        """
        known = own_condition(campaign, name.text())
        if public not in chosen:
            public.setChecked(is_of_game() or bool(known and known.public))
        if icons not in chosen or is_of_game():
            icons.display(offered_icon(campaign, name.text()))
        icon.setIcon(theme.icon(icons.name, theme.ACCENT))
        icon.setEnabled(not is_of_game())
        if is_of_game() and icons.isVisible():
            show_icons(False)

    def keep(widget: QWidget) -> None:
        chosen.add(widget)
        follow_name()

    def pick(label: str) -> None:
        name.setText(label)
        rounds.setFocus()

    def accept() -> None:
        lasting = int(read_number(rounds.text(), "Rounds")) if rounds.text().strip() else None
        if is_of_game():
            add_condition(campaign, character_ids, name.text(), lasting, not public.isChecked())
        else:
            own = OwnCondition(name.text(), icons.name, public.isChecked())
            add_own_condition(campaign, character_ids, own, lasting)

    def chip(label: str) -> QPushButton:
        offer = button(label, partial(pick, label), "chip")
        offer.setIcon(theme.icon(offered_icon(campaign, label), theme.ACCENT))
        return offer

    name.textChanged.connect(follow_name)
    public.clicked.connect(lambda: keep(public))
    icons.picked.connect(lambda: keep(icons))
    labels = [each.label for each in system.conditions.values() if not each.prop]
    labels += [each.name for each in campaign.settings.own_conditions[:_MOST_OFFERED]]
    offers = FlowLayout()
    offers.fill(map(chip, dict.fromkeys(labels)))
    whom = ", ".join(campaign.sheet(each).name for each in character_ids)
    form = column(row(icon, growing(name), rounds), icons, offers, public)
    popup = Popup(parent, f"A condition for {whom}", form, "Add", accept)
    follow_name()
    popup.open(name)
