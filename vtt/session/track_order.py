"""How far a playlist has got."""

from collections.abc import Sequence
from random import Random


class TrackOrder:
    """Goes round some tracks, which may be changed at any time.

    Shuffled, no track comes again until all have played, nor ever twice running.
    """

    def __init__(self, random: Random) -> None:
        self._random = random
        self._current: int | None = None
        self._place = 0  # where the current one last stood, in case it is taken out
        self._played: set[int] = set()  # in this round

    def current(self, tracks: Sequence[int], shuffle: bool) -> int | None:
        """Return the track that is to play. If that one is gone, it is the next."""
        if not tracks:
            return None
        if self._current in tracks:
            self._place = tracks.index(self._current)
        elif shuffle:
            self._draw(tracks)
        else:
            self.go_to(tracks[self._place % len(tracks)])
        return self._current

    def advance(self, tracks: Sequence[int], shuffle: bool) -> None:
        current = self.current(tracks, shuffle)
        if current is None:
            return
        if shuffle:
            self._draw(tracks)
        else:
            self._place = (tracks.index(current) + 1) % len(tracks)
            self.go_to(tracks[self._place])

    def go_to(self, track: int) -> None:
        self._current = track
        self._played.add(track)

    def _draw(self, tracks: Sequence[int]) -> None:
        left = [each for each in tracks if each not in self._played]
        if not left:
            self._played.clear()
            left = [each for each in tracks if each != self._current] or list(tracks)
        self.go_to(self._random.choice(left))
