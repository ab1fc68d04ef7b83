"""The bar that tells the GM which handout is up, and turns its pages."""

from functools import partial

from PySide6.QtWidgets import QFrame

from ui.features.projector import submenus
from ui.features.projector.control import Projector
from ui.kit.commands import Command, Commands
from ui.kit.widgets import Label, growing, row
from ui.state.live_campaign import LiveCampaign
from vtt.records.characters import Character
from vtt.records.notes import Handout, Note


class PageBar(QFrame):
    """Shows above the map for as long as the players have a handout before them."""

    def __init__(self, live: LiveCampaign, commands: Commands, projector: Projector) -> None:
        super().__init__()
        self._live = live
        self._commands = commands
        self._projector = projector
        self._shown = 0, 0  # the page, from 0, and how many there are
        self.setProperty("role", "card")
        commands.add(
            Command(
                "page_back",
                "Handout: page back",
                partial(self._turn, -1),
                ("PgUp",),
                enabled=lambda: self._shown[0] > 0,
                menu=submenus.HANDOUTS_PAGES,
            ),
            Command(
                "page_on",
                "Handout: next page",
                partial(self._turn, 1),
                ("PgDown",),
                enabled=lambda: self._shown[0] + 1 < self._shown[1],
                menu=submenus.HANDOUTS_PAGES,
            ),
        )
        self.label = Label()
        self.page = Label(role="accent")
        self._turners = (
            commands.button("page_back", "Back", "option"),
            commands.button("page_on", "Next page", "option"),
        )
        away = commands.button("put_away", "Put away", "option")
        self.setLayout(row(growing(self.label), self.page, *self._turners, away, margins=(10, 4)))
        self.hide()
        projector.changed.connect(self._refresh)

    def _turn(self, by: int) -> None:
        self._projector.change(page=self._shown[0] + by)

    def _refresh(self) -> None:
        picture = self._projector.picture
        settings = self._projector.settings
        pages = picture.layout.pages if picture else 0
        shown = min(settings.page, max(0, pages - 1)), pages
        if shown != self._shown:
            self._shown = shown
            self._commands.refresh()
        found = (self._live.campaign.maybe(kind, settings.exhibit) for kind in _KINDS)
        self.label.setText("".join(f"The players see {each.name}" for each in found if each))
        self.page.say(f"Page {shown[0] + 1} of {pages}" if pages > 1 else "")
        for each in self._turners:
            each.setHidden(pages <= 1)
        self.setVisible(pages > 0)


_KINDS: tuple[type[Note | Handout | Character], ...] = Note, Handout, Character
