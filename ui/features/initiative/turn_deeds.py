"""The powers and actions of whoever's turn it is, under the turn order."""

from PySide6.QtWidgets import QWidget

from ui.controls.deed_chips import DeedChips, begin_deed
from ui.kit.widgets import Label, column
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.queries.repertoire import Deed, repertoire
from vtt.records.characters import Character


class TurnDeeds(QWidget):
    """A chip for each thing that the one who is acting can do. It stays whoever is selected."""

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self.heading = Label(role="section", wrap=True)
        self.chips = DeedChips()
        self.chips.picked.connect(self._open_card)
        self.setLayout(column(self.heading, self.chips, spacing=3))
        self.hide()

    def refresh(self) -> None:
        campaign = self._live.campaign
        actor = campaign.maybe(Character, self._focus.acting)
        if actor:  # or else the chips are only hidden, since the GM often comes back to the fight
            self.heading.setText(f"{actor.name} can")
            self.chips.offer(repertoire(campaign, actor.id))
        self.setVisible(bool(actor and self.chips.deeds))

    def _open_card(self, deed: Deed) -> None:
        if (actor := self._focus.acting) is not None:
            begin_deed(self._live.campaign, self._focus, actor, deed)
