"""The sound process itself: one thread mixes, one decodes, and two talk to the window."""

import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue

from PySide6.QtCore import QCoreApplication, QObject, Qt, QThread, Signal

from rules.errors import Refusal
from ui.audio.file_service import FileClient
from ui.audio.messages import Report, Stopped, prepared
from ui.media.library import multimedia


class _Inbox(QObject):
    """Hands the window's orders to the mixer's thread."""

    ordered = Signal(object)

    def listen(self, orders: Connection) -> None:
        """Pass on each order, and end the process as soon as the window's has ended."""
        with suppress(EOFError, OSError):
            while True:
                self.ordered.emit(prepared(orders.recv()))
        os._exit(0)


def run(orders: Connection, reports: Connection, files: Connection) -> None:
    """Make sound until the window's process ends this one, or ends itself."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    application = QCoreApplication(["Lantern Table"])
    try:
        multimedia()
    except Refusal as refusal:
        reports.send(Stopped(str(refusal)))
        return
    from ui.audio.decoders import Decoders
    from ui.audio.output import Output

    outbox = SimpleQueue[Report]()  # or the mixer would wait whenever the window did
    decoding = QThread()
    decoders = Decoders(FileClient(files).open)
    decoders.moveToThread(decoding)
    decoding.start()
    output = Output(decoders, outbox.put)
    inbox = _Inbox()
    inbox.ordered.connect(output.obey, Qt.ConnectionType.QueuedConnection)
    threading.Thread(target=inbox.listen, args=(orders,), daemon=True).start()
    threading.Thread(target=_send_reports, args=(outbox, reports), daemon=True).start()
    sys.setswitchinterval(0.001)  # the mixer gets the lock back from the decoders sooner
    gc.freeze()  # a collection then takes no time that can be heard
    application.exec()


def _send_reports(outbox: SimpleQueue[Report], reports: Connection) -> None:
    with suppress(OSError):
        while True:
            reports.send(outbox.get())
