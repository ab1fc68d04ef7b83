"""Which device sound goes to as devices come and go, and what the GM is told of that."""

from collections.abc import Sequence

from ui.audio.messages import Device

NO_DEVICE = "There is no sound, as no speakers or other sound device can be reached."
_GONE = "is unplugged or busy"


class DeviceChoice:
    """Picks the chosen device while it is there, and else the system's own."""

    def __init__(self) -> None:
        self.chosen: Device | None = None
        self.used: Device | None = None
        self._present: Sequence[Device] = ()
        self._told: tuple[Device | None, bool] | None = None  # what was used, and if as a stand-in

    def choose(self, device: Device | None) -> None:
        if device != self.chosen and self._told and self._told[0]:
            self._told = None  # the GM knows of this change
        self.chosen = device

    def update(self, present: Sequence[Device], default: Device | None) -> None:
        """Take the devices that there are now."""
        self._present = present
        self.used = self._chosen_one() or default

    def take_news(self) -> str:
        """Return what has changed since sound last played, if the GM should know it."""
        is_stand_in = bool(self.chosen) and not self._chosen_one()
        before, self._told = self._told, (self.used, is_stand_in)
        if self.used is None:
            if before is None:
                return NO_DEVICE
            return f"{before[0].name} {_GONE}, so there is no sound." if before[0] else ""
        if before == self._told:
            return ""
        if self.chosen and is_stand_in:
            name = self.chosen.name
            return f"{name} {_GONE}. Sound plays on {self.used.name} until it is back."
        return f"Sound plays on {self.used.name}." if before else ""

    def _chosen_one(self) -> Device | None:
        """Find the chosen device. A TV may come back under another id, with the same name."""
        if not self.chosen:
            return None
        same = [each for each in self._present if each.id == self.chosen.id]
        alike = [each for each in self._present if each.name == self.chosen.name]
        return next(iter(same + alike), None)
