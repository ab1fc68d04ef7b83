"""Where the GM types damage or healing: the amount, and what else the game's rule asks for."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, Signal

from rules.actions.cup import Cup
from rules.actions.typed_damage import further_params, is_healing, read_damage
from rules.errors import Refusal
from rules.sheets.values import Values
from ui.controls.field_editors import FieldForm
from ui.kit.widgets import LineEntry, column
from ui.state.live_campaign import LiveCampaign
from vtt.operations.damage import deal


class DamageEntry(QObject):
    """A line for the `amount`, and a form for the other parameters, to be laid out by its owner.

    The form is that of healing while the amount starts with +. Words after the amount fill it in.
    """

    resized = Signal()  # another form has taken the place of the last

    def __init__(self, live: LiveCampaign, parent: QObject, placeholder: str) -> None:
        super().__init__(parent)
        self._live = live
        self._given: dict[bool, dict[str, str]] = {False: {}, True: {}}  # by whether it heals
        system = live.campaign.game.system
        self.amount = LineEntry("Amount", placeholder=placeholder)
        self.amount.textChanged.connect(self._display)
        self.forms = {
            heals: FieldForm(further_params(system, action), system)
            for heals, action in ((False, system.damage), (True, system.healing))
        }
        for heals, form in self.forms.items():
            form.typing.connect(partial(self._give, heals))
            form.typed.connect(partial(self._give, heals))
        self.details = column(*self.forms.values(), spacing=0)

    def reset(self) -> None:
        """Put the other parameters back to their defaults. Call it once the entry is laid out."""
        self._given = {False: {}, True: {}}
        self._display()

    def apply(
        self,
        scene_id: int | None,
        character_ids: tuple[int, ...],
        heals: bool,
        on_harm: Callable[[], None] = lambda: None,
    ) -> None:
        """Deal what was typed to these characters, or refuse it if it cannot be read.

        `on_harm` is called once damage is dealt, which may have to wait for real dice.
        """
        campaign = self._live.campaign
        text = self.amount.text()
        given = dict(self._given[is_healing(text, heals)])
        typed = read_damage(campaign.game.system, text, heals, given)

        def play(cup: Cup) -> None:
            deal(campaign, scene_id, character_ids, text, cup, heals, given)
            if not typed.heals:
                on_harm()

        self._live.play(play)

    def _give(self, heals: bool, key: str, text: str) -> None:
        self._given[heals][key] = text
        self._display()

    def _display(self) -> None:
        game = self._live.campaign.game
        text = self.amount.text()
        heals = is_healing(text)
        for for_healing, form in self.forms.items():
            form.setVisible(for_healing == heals and bool(form.editors))
        form = self.forms[heals]
        for reading in (text, "0"):  # the second, while the amount is half typed
            with suppress(Refusal):
                params = read_damage(game.system, reading, heals, self._given[heals]).params
                fields = {key: editor.field for key, editor in form.editors.items()}
                form.display(Values(fields, params, {"rule": game.rules}))
                break
        self.resized.emit()
