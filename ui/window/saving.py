"""Backs the campaign up as it is played, saves copies, and says when it cannot be saved."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from rules.errors import Refusal
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.files import ask_where_to_save
from ui.kit.progress import Job
from ui.kit.pump import Pump
from ui.kit.worker import Worker
from ui.media.pace import is_dragging
from ui.state.live_campaign import LiveCampaign
from ui.window.alerts import AlertBar
from vtt.store.database import Damaged
from vtt.store.file_uses import describe_missing
from vtt.store.files import SUFFIX, free_path


class Saving(QObject):
    """Watches the campaign's file each second, and has the commands that save."""

    moved = Signal()  # the campaign is now in another file
    troubled = Signal(bool)  # whether the file cannot be written
    _rescued = Signal(str)

    def __init__(self, live: LiveCampaign, commands: Commands, alerts: AlertBar) -> None:
        super().__init__(alerts)
        self._live = live
        self._alerts = alerts
        self._recovery = live.campaign.keep()
        self._worker = Worker(self)
        self._pump = Pump(self)
        self._tidy_is_due = False  # the stored files are to be looked over
        self._has_changed = False  # since it last attended
        live.changed.connect(self._note_change)
        # The last of each that was told, so that none is told twice.
        self._trouble = ""
        self._warning = ""
        self._backup_failure = ""
        # Queued: a loss can be noticed by any read, even one in the middle of painting.
        self._rescued.connect(self._tell_of_rescue, Qt.ConnectionType.QueuedConnection)
        self._recovery.rescued = self._rescued.emit
        commands.add(
            Command(
                "save_copy", "Save a copy…", self._save_copy, words="as", menu=menus.FILE_SAVE.at(2)
            ),
            Command(
                "save",
                "Is it saved?",
                self._say_whether_saved,
                ("Ctrl+S",),
                menu=menus.FILE_SAVE.at(1),
            ),
        )
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self.attend)
        # Counted from when the window is up, or a slow laptop would back up before it paints.
        self._begin = QTimer(self, singleShot=True)
        self._begin.timeout.connect(self._timer.start)
        self._begin.start()

    def close(self) -> None:
        self._begin.stop()
        self._timer.stop()
        self._pump.close()

    def attend(self) -> None:
        """Check the file, tell of any new trouble, and start a backup if one is due.

        Tidying holds the window up for a moment, so it begins only in a lull.
        """
        recovery = self._recovery
        recovery.look()
        if recovery.trouble != self._trouble:
            self._trouble = recovery.trouble
            self.troubled.emit(bool(recovery.trouble))
            self.warn()
        is_lull = not (self._has_changed or is_dragging())
        self._has_changed = False
        if self._tidy_is_due and is_lull and not self._pump.busy and not recovery.trouble:
            self._tidy_is_due = False
            self._pump.run(self._tidying(), lambda _: self.attend())
        if recovery.backup_is_due and not self._worker.busy:
            self._worker.run(
                lambda closing: recovery.back_up(lambda _: not closing()),
                self._backup_made,
                self._backup_failed,
            )

    def warn(self, more: str = "") -> None:
        """Show why the campaign cannot be saved, or take that down if all is well again."""
        recovery = self._recovery
        if not recovery.trouble:
            self._alerts.withdraw(self._warning)
        elif recovery.can_be_rescued:
            safe = "" if recovery.has_no_file else " All that was done before is safe."
            self._warning = f"{recovery.trouble}{safe} Save a copy elsewhere to go on in it.{more}"
            self._alerts.say(self._warning, "save_copy")
        else:
            self._warning = f"{recovery.trouble} Restore a backup to go on.{more}"
            self._alerts.say(self._warning, "restore")

    def _note_change(self) -> None:
        self._has_changed = True

    def _tidying(self) -> Iterator[None]:
        """Put back the media that a rescue left for later, and sweep away what nothing needs."""
        job = Job("Putting sounds and videos back")
        self._live.started.emit(job)
        returning = self._recovery.returning_media()
        try:
            while not job.over:
                job.share = next(returning)
                yield
        except StopIteration as done:
            if done.value:
                self._alerts.say(describe_missing(done.value))
        finally:
            job.over = True
        yield from self._live.campaign.files.sweeping()

    def _backup_made(self, _: object) -> None:
        self._tidy_is_due = True
        self._backup_failure = ""

    def _backup_failed(self, refusal: Refusal) -> None:
        if isinstance(refusal, Damaged):
            self.attend()
        elif str(refusal) != self._backup_failure and not self._recovery.trouble:
            self._backup_failure = str(refusal)
            self._alerts.say(self._backup_failure, "save_copy")

    def _tell_of_rescue(self, news: str) -> None:
        self._tidy_is_due = True
        self._alerts.say(news)
        self.moved.emit()

    def _say_whether_saved(self) -> None:
        if self._recovery.trouble:
            self.warn()
        else:
            self._live.said.emit("Saved already: every change is saved as you make it.")

    def _save_copy(self) -> None:
        """Ask for a free name and copy the campaign there. If it is in trouble, go on there."""
        name = f"{self._live.campaign.path.stem} {time.strftime('%Y-%m-%d')}"
        title = "Save a copy"
        while path := ask_where_to_save(self._alerts.window(), name, SUFFIX[1:], title):
            if not path.exists():
                if self._recovery.trouble:
                    self._go_on_in(path)
                else:
                    self._copy_to(path)
                return
            name = free_path(path.parent, path.stem).stem
            title = f"{path.name} is taken. Save as"

    def _copy_to(self, path: Path) -> None:
        """Write a copy in the background."""

        def copy(closing: Callable[[], bool]) -> None:
            with job.running(closing) as watch:
                self._recovery.save_copy(path, watch)

        def failed(refusal: Refusal) -> None:
            self.attend()
            if isinstance(refusal, Damaged) and self._live.campaign.path != source:
                self._copy_to(path)  # from the rescued campaign
            else:
                self._live.refuse(refusal)

        source = self._live.campaign.path
        job = Job(f"Saving {path.name}")
        self._live.started.emit(job)
        done = f"Saved a copy as {path}."
        self._worker.run(copy, lambda _: self._live.said.emit(done), failed)

    def _go_on_in(self, path: Path) -> None:
        """Move play to a new file."""
        try:
            self._recovery.go_on_in(path)
        except Refusal as refusal:
            self._live.refuse(refusal)
        else:
            self._tidy_is_due = True
            self.attend()
            self._live.said.emit(f"Your game goes on in {path}.")
            self.moved.emit()
