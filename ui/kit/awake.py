"""Keeps the screens from dimming or locking."""

import threading


class Awake:
    def __init__(self) -> None:
        self._done: threading.Event | None = None

    def keep(self, awake: bool) -> None:
        if self._done and not awake:
            self._done.set()
            self._done = None
        elif awake and not self._done:
            # On a thread, since asking the desktop can take seconds, and the asker must let go too.
            self._done = threading.Event()
            threading.Thread(target=_hold, args=(self._done,), daemon=True).start()


def _hold(done: threading.Event) -> None:
    from wakepy import keep

    with keep.presenting(on_fail="pass"):
        done.wait()
