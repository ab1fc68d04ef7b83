"""What would be lost if the window closed now."""

from PySide6.QtCore import QObject, Signal

from ui.features.notes.note_page import NotePage
from ui.features.sheet.pane import SheetPane
from ui.features.sheet.waiting_text import WaitingText
from ui.state.live_campaign import LiveCampaign
from ui.window.alerts import AlertBar
from ui.window.saving import Saving

_LAST_WARNING = " If you quit or open another campaign now, what is not saved is lost."


class UnsavedWork(QObject):
    """Saves what is being typed, and stands in the way once if some of it cannot be saved."""

    troubled = Signal(bool)

    def __init__(
        self,
        table: LiveCampaign,
        note_page: NotePage,
        sheet: SheetPane,
        safekeeping: Saving,
        alerts: AlertBar,
    ) -> None:
        super().__init__(alerts)
        self._keeper = table.campaign.keep()
        self._note_page = note_page
        self._sheet = sheet
        self._sheet_text = WaitingText(table, sheet)
        self._safekeeping = safekeeping
        self._alerts = alerts
        self._warned_of: list[object] = []
        self._note_warning = ""
        safekeeping.moved.connect(self.commit)
        safekeeping.troubled.connect(self._follow_trouble)
        note_page.trouble_changed.connect(self._follow_trouble)

    def commit(self) -> None:
        self._sheet.commit()
        self._sheet_text.save()
        self._note_page.commit()

    def close(self) -> None:
        self.commit()
        self._sheet_text.close()

    def may_leave(self) -> bool:
        """Say whether the campaign may be closed. The first try that would lose work only warns."""
        self.commit()
        at_stake = self._at_stake()
        already_warned = at_stake == self._warned_of
        self._warned_of = at_stake
        if already_warned or not at_stake:
            return True
        if self._keeper.trouble:
            self._safekeeping.attend()  # first, or its own warning would replace this one
            self._safekeeping.warn(_LAST_WARNING)
        else:
            self._note_warning = f"Your note is not saved. {self._note_page.trouble}{_LAST_WARNING}"
            self._alerts.say(self._note_warning)
        return False

    def _at_stake(self) -> list[object]:
        found: list[object] = list(self._sheet_text.texts.items())
        if self._note_page.unsaved_text is not None:
            found.append(self._note_page.unsaved_text)
        if self._keeper.has_no_file and self._keeper.can_be_rescued:
            found.append(self._keeper.trouble)
        return found

    def _follow_trouble(self) -> None:
        if not self._note_page.trouble:
            self._alerts.withdraw(self._note_warning)
        self.troubled.emit(bool(self._keeper.trouble or self._note_page.trouble))
