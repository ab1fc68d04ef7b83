"""What would be lost if the window closed now."""

from PySide6.QtCore import QObject, Signal

from ui.state.live_campaign import LiveCampaign
from ui.window.alerts import AlertBar
from ui.window.saving import Saving
from ui.workspace.pending_edits import PendingEdits

_LAST_WARNING = " If you quit or open another campaign now, what is not saved is lost."


class UnsavedWork(QObject):
    """Saves what is being typed, and stands in the way once if some of it cannot be saved."""

    troubled = Signal(bool)  # whether anything cannot be saved

    def __init__(
        self, live: LiveCampaign, edits: PendingEdits, saving: Saving, alerts: AlertBar
    ) -> None:
        super().__init__(alerts)
        self._recovery = live.campaign.keep()
        self._edits = edits
        self._saving = saving
        self._alerts = alerts
        self._warned_of: list[object] = []
        self._edit_warning = ""
        saving.moved.connect(edits.save)
        saving.troubled.connect(self._follow_trouble)
        edits.trouble_changed.connect(self._follow_trouble)

    def may_leave(self) -> bool:
        """Say whether the campaign may be closed. The first try that would lose work only warns."""
        self._edits.save()
        at_stake = self._at_stake()
        already_warned = at_stake == self._warned_of
        self._warned_of = at_stake
        if already_warned or not at_stake:
            return True
        if self._recovery.trouble:
            self._saving.attend()  # first, or its own warning would replace this one
            self._saving.warn(_LAST_WARNING)
        else:
            self._edit_warning = f"{self._edits.trouble()}{_LAST_WARNING}".strip()
            self._alerts.say(self._edit_warning)
        return False

    def _at_stake(self) -> list[object]:
        """Return what leaving would lose, in a form that can be compared with the last time's."""
        found = self._edits.unsaved()
        if self._recovery.has_no_file and self._recovery.can_be_rescued:
            found.append(self._recovery.trouble)
        return found

    def _follow_trouble(self) -> None:
        if not self._edits.trouble():
            self._alerts.withdraw(self._edit_warning)
        self.troubled.emit(bool(self._recovery.trouble or self._edits.trouble()))
