"""Imports what the start has put off, in idle moments, so that no first click waits for it."""

import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from importlib.abc import InspectLoader
from importlib.util import find_spec
from typing import cast

from PySide6.QtCore import QObject, QTimer

from ui.kit.pump import Pump

_PAUSE = 600  # milliseconds after the start
_OURS = "ui.", "vtt.", "rules."
# What is slow to import, in the order in which a GM is likely to want it.
PUT_OFF = (
    "ui.window.palette",
    "ui.features.tools.measure",
    "ui.features.tools.rooms",
    "ui.features.tools.draw",
    "ui.features.tools.draw_walls",
    "ui.features.tools.edit_walls",
    "ui.features.tools.lights",
    "ui.features.tools.draw_places",
    "ui.features.tools.sounds",
    "ui.features.tools.trace_walls",
    "numpy.ma",  # `np.unique` wants it
    "numpy.random",
    "ui.kit.note_html",
    "ui.features.notes.table_editor",
    "vtt.importers.files",
    "ui.features.imports.queue",
    "vtt.importers.documents",
    "ui.features.imports.pdf_picker",
    "ui.features.imports.roster_preview",
    "ui.system_editor.editor",
)


def preload_when_idle(window: QObject) -> None:
    """Start importing `PUT_OFF` once the window has been up for a moment."""
    pump = Pump(window)
    pause = QTimer(window, singleShot=True, interval=_PAUSE)
    pause.timeout.connect(lambda: pump.run(importing(PUT_OFF, set()), refused=print))
    pause.start()


def importing(names: Iterable[str], seen: set[str]) -> Iterator[str]:
    """Import modules one at a time, and yield the name of each.

    What a module imports comes before it, so that each takes only a millisecond or two.
    """
    for name in names:
        if name not in sys.modules and name not in seen:
            seen.add(name)
            yield from importing(_imported_by(name), seen)
            import_module(name)
            yield name


def _imported_by(name: str) -> list[str]:
    """Return the modules of ours that one names outside its functions."""
    spec = find_spec(name)
    assert spec
    code = cast(InspectLoader, spec.loader).get_code(name)
    assert code
    return [each for each in code.co_names if each.startswith(_OURS)]
