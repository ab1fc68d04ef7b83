"""Each is timed in a process of its own, and prints its figures as JSON."""

import json
import os
import re
import sys
import time


def report(**figures):
    print(json.dumps(figures), flush=True)
    os._exit(0)


def bare():
    from PySide6.QtWidgets import QApplication, QLabel

    class Window(QLabel):
        def paintEvent(self, event):
            super().paintEvent(event)
            report()

    app, window = QApplication([]), Window("Bare")
    window.show()
    app.exec()


def start(path):
    from ui.cli import main as cli

    def hook():
        """Only now, so that the program imports everything in its own order."""
        check()
        from ui.canvas.gm_canvas import GmCanvas

        GmCanvas.drawForeground = lambda *_: report()

    check, cli.check_system_libraries = cli.check_system_libraries, hook
    cli.main([path])


def qt_decodes(path):
    from PySide6.QtGui import QImageReader

    QImageReader.setAllocationLimit(0)
    begun = time.perf_counter()
    assert not QImageReader(path).read().isNull()
    report(seconds=time.perf_counter() - begun)


def imports(campaign, path):
    from pathlib import Path

    from PySide6.QtCore import QTimer

    from ui.canvas.gm_canvas import GmCanvas
    from ui.cli.main import main
    from ui.features.imports.importing import Importer

    times = {}

    def drop(canvas):
        times["begun"] = time.perf_counter()
        canvas.findChild(Importer).import_files([Path(path)])

    def painted(canvas, *_):
        ground, art = canvas.backdrop.ground, canvas.backdrop.art
        if not times:
            times["waiting"] = QTimer.singleShot(2000, lambda: drop(canvas))
        elif ground and (art.preview(ground.picture) or art.pyramid(ground.picture)):
            times.setdefault("first", time.perf_counter() - times["begun"])
            if art.pyramid(ground.picture):
                # Not getrusage, whose peak is inherited from the process that started this one.
                status = Path("/proc/self/status").read_text()
                peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
                report(first=times["first"], tiles=time.perf_counter() - times["begun"], peak=peak)

    GmCanvas.drawForeground = painted
    main([campaign])


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
