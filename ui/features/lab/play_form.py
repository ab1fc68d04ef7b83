"""How one side is played in the lab."""

from PySide6.QtWidgets import QWidget

from rules.combat.play import SENSIBLE, STYLES, Play
from ui.kit.forms import combo, form_of, spin
from ui.kit.widgets import Label, column


class PlayForm(QWidget):
    """A side's way of playing, and the share of losses at which it flees."""

    def __init__(self, side: str) -> None:
        super().__init__()
        self._side = side
        self.way = combo(f"{side} plays", STYLES, SENSIBLE.style)
        self.flees_at = spin(f"{side} flees", 0, 100, 0)
        self.flees_at.setSpecialValueText("never")
        self.flees_at.setPrefix("at ")
        self.flees_at.setSuffix("% lost")
        self.flees_at.setSingleStep(25)
        form = form_of(("Plays", self.way), ("Flees", self.flees_at))
        self.setLayout(column(Label(side, "section"), form))

    @property
    def play(self) -> Play:
        return Play(self.way.currentData(), self.flees_at.value() / 100 or None)

    def changes(self) -> list[str]:
        """Return, in words, each choice that is not the usual one."""
        side = self._side.lower()
        words = []
        if self.play.style != SENSIBLE.style:
            words.append(f"{side} plays {self.play.style}")
        if self.play.flees_at:
            words.append(f"{side} flees {self.flees_at.text()}")
        return words
