"""Keeps the screens from dimming or locking."""

import threading

_PAUSE = 3  # seconds, in which a window that has just opened has the processor to itself


class Awake:
    """A switch that keeps the screens awake while it is on."""

    def __init__(self) -> None:
        self._done: threading.Event | None = None

    def keep(self, awake: bool) -> None:
        """Start or stop keeping the screens awake."""
        if self._done and not awake:
            self._done.set()
            self._done = None
        elif awake and not self._done:
            # On a thread, since asking the desktop can take seconds, and the asker must let go too.
            self._done = threading.Event()
            threading.Thread(target=_stay_awake_until, args=(self._done,), daemon=True).start()


def _stay_awake_until(done: threading.Event) -> None:
    if done.wait(_PAUSE):
        return
    from wakepy import keep

    with keep.presenting(on_fail="pass"):
        done.wait()
