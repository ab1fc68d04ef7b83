"""The rules for devices that ask to join: whom each may be, and when the GM is told of it."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from difflib import SequenceMatcher

from vtt.server.messages import DeviceId
from vtt.session.phones.guest_list import Guest

_SHORTEST_START = 3  # letters of a name that may stand for it
_ALIKE = 0.8  # the share of letters that a misspelt name has right
_QUIET_TIME = 600  # seconds after a refusal


def guess_hero(name: str, heroes: Mapping[int, str], guests: Iterable[Guest]) -> int | None:
    """Return the one hero that a typed name points at, or None if it is none or several.

    A name that has been admitted before points at its hero, since players type their own.
    """
    typed = _words(name)
    if not typed:
        return None
    names = {hero_id: _words(each) for hero_id, each in heroes.items()}
    from_best_to_worst = (
        {hero_id for hero_id, words in names.items() if words == typed},
        {each.hero_id for each in guests if each.hero_id in heroes and _words(each.name) == typed},
        {hero_id for hero_id, words in names.items() if set(words) & set(typed) - {"the", "of"}},
        {hero_id for hero_id, words in names.items() if words and _is_near(typed[0], words[0])},
    )
    found = next((each for each in from_best_to_worst if each), set())
    return found.pop() if len(found) == 1 else None


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"\w\w+", "".join(x for x in letters if not unicodedata.combining(x)))


def _is_near(typed: str, word: str) -> bool:
    is_start = len(typed) >= _SHORTEST_START and word.startswith(typed)
    return is_start or SequenceMatcher(None, typed, word).ratio() >= _ALIKE


class Bell:
    """Decides which knocks the GM is told of. A stranger can take a new key for each."""

    def __init__(self) -> None:
        self.refused: set[DeviceId] = set()
        self._has_rung = False
        self._quiet_until = 0.0

    def rings(self, now: float) -> bool:
        """Return whether to tell of a knock: once until the GM has looked, and not to nag."""
        if self._has_rung or now < self._quiet_until:
            return False
        self._has_rung = True
        return True

    def note_look(self) -> None:
        self._has_rung = False

    def note_refusal(self, device: DeviceId, now: float) -> None:
        self.refused.add(device)
        self._quiet_until = now + _QUIET_TIME


def with_newcomers(
    places: list[DeviceId], devices: Collection[DeviceId], in_use: int | None
) -> list[DeviceId]:
    """Return a list's places with every device in one, and none moved.

    One who has gone keeps their place until a newcomer needs it, so the list neither shifts nor
    grows without end. The place `in_use` is under the GM's pointer, and is given to nobody.
    """
    places = list(places)
    vacant = [at for at, each in enumerate(places) if each not in devices and at != in_use]
    for device in devices:
        if device in places:
            continue
        if vacant:
            places[vacant.pop(0)] = device
        else:
            places.append(device)
    return places
