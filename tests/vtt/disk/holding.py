"""Another program that holds files, as a virus scanner, OneDrive or a viewer does on Windows."""

import threading
from contextlib import contextmanager
from pathlib import Path

from tests.platforms import WINDOWS
from vtt.disk import windows

SHARE_NOTHING = 0
SHARE_READING = 1
SHARE_WRITING = 3  # but not removing, as most programs do


def hold(path, sharing=SHARE_WRITING):
    """Open a file as another program on Windows would. Return the function that lets go."""
    import _winapi

    handle = _winapi.CreateFile(
        str(path), _winapi.GENERIC_READ, sharing, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    return lambda: _winapi.CloseHandle(handle)


def hold_for(seconds, path, sharing=SHARE_WRITING):
    timer = threading.Timer(seconds, hold(path, sharing))
    timer.start()
    return timer


@contextmanager
def scanner(monkeypatch):
    """Hold each file for a moment, just as it is to be moved or removed. Give those it held.

    On Windows they are really held. Elsewhere the first try fails as it would there.
    """
    held = []
    timers = []

    def holding(act):
        def act_on_held(path, *more, **options):
            if path.exists() and path not in held:
                held.append(path)
                if WINDOWS and path.is_file():
                    timers.append(hold_for(0.05, path))
                else:
                    raise PermissionError(13, "Access is denied")
            return act(path, *more, **options)

        return act_on_held

    with monkeypatch.context() as patch:
        patch.setattr(windows, "IS_WINDOWS", True)
        for name in ("rename", "replace", "unlink"):
            patch.setattr(Path, name, holding(getattr(Path, name)))
        yield held
    for timer in timers:
        timer.join()
