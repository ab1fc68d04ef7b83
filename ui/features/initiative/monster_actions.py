"""The actions of the monster whose turn it is, under the turn order."""

from collections import Counter
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from ui.kit.flow import FlowLayout
from ui.kit.widgets import Label, button, column, no_mnemonic
from ui.state.focus import Aim, Focus
from ui.state.live_campaign import LiveCampaign
from vtt.queries.repertoire import Deed, repertoire
from vtt.records.characters import Character

_MOST_CHIPS = 6  # the rest go into a menu, or the turn order would have no room
_LONGEST_CHIP = 28  # characters


class MonsterActions(QWidget):
    """A chip for each action and weapon, which opens its card. It stays whoever is selected."""

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._deeds: list[Deed] = []
        self.heading = Label(role="section", wrap=True)
        self.chips = FlowLayout()
        self.setLayout(column(self.heading, self.chips, spacing=3))
        self.hide()

    def refresh(self) -> None:
        """Show what the one who is acting can do, unless that is a hero."""
        campaign = self._live.campaign
        actor = campaign.maybe(Character, self._focus.acting)
        deeds = []
        if actor and actor.role != "hero":
            deeds = repertoire(campaign, actor.id)
            self.heading.setText(f"{actor.name} can")
        if deeds != self._deeds:
            self._deeds = deeds
            self._fill()
        self.setVisible(bool(deeds))

    def _fill(self) -> None:
        uses = Counter(deed.item for deed in self._deeds)
        texts = {deed: _text(deed, is_only_use=uses[deed.item] == 1) for deed in self._deeds}
        deeds = list(texts)
        count = _MOST_CHIPS if len(deeds) <= _MOST_CHIPS else _MOST_CHIPS - 1
        chips = [self._chip(deed, texts[deed]) for deed in deeds[:count]]
        if rest := deeds[count:]:
            more = button("More", lambda: None, "option")
            menu = QMenu(more)
            for deed in rest:
                menu.addAction(no_mnemonic(texts[deed]), partial(self._open_card, deed))
            more.setMenu(menu)
            chips.append(more)
        self.chips.fill(chips)

    def _chip(self, deed: Deed, text: str) -> QPushButton:
        action = self._live.campaign.game.system.actions[deed.action]
        hint = f"{deed.label}: {deed.item}\n{deed.summary}" if deed.item else action.help
        return button(text, partial(self._open_card, deed), "option", hint.strip())

    def _open_card(self, deed: Deed) -> None:
        """Open the card, at the target that the monster has already, if any."""
        actor = self._focus.acting
        if actor is None:
            return
        aim = self._focus.aim
        target = aim.target if aim and aim.actor == actor else None
        params = ((deed.param, [deed.item]),) if deed.item else ()
        self._focus.take_aim(Aim(actor, target, deed.action, params))


def _text(deed: Deed, is_only_use: bool) -> str:
    """Return a deed's name, with as much of its item's summary as a chip has room for."""
    if not deed.item:
        return deed.label
    text = deed.item if is_only_use else f"{deed.label}: {deed.item}"
    for phrase in filter(None, deed.summary.split(" · ")):
        if len(longer := f"{text} · {phrase}") > _LONGEST_CHIP:
            break
        text = longer
    return text
