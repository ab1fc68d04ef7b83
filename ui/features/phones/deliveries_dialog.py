"""The dialog in which the GM sends one player a line, sees what each holds, and takes it back."""

from collections import defaultdict

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit, QTreeWidget, QTreeWidgetItem

from ui.features.phones.handout_sender import HandoutSender
from ui.kit.files import ask_for_picture
from ui.kit.widgets import Label, button, column, framed, growing, row
from ui.workspace.context import FeatureContext
from vtt.records.characters import Character
from vtt.records.deliveries import Delivery

_ID = Qt.ItemDataRole.UserRole
_NOTHING_HELD = (
    "Nothing yet.\nEach picture or note that you show the table while you share stays on the"
    " phones, and so does what you send to one player. You can take any of it back here."
)


class DeliveriesDialog(QDialog):
    """A line to send, over a list of all that is on the phones, by who holds it."""

    def __init__(self, context: FeatureContext, handout_sender: HandoutSender) -> None:
        super().__init__(context.window)
        self.setWindowTitle("Messages and handouts on phones")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._live = context.live
        self._handout_sender = handout_sender
        self.whom = QComboBox()
        self.whom.setAccessibleName("Send to")
        self.whom.setPlaceholderText("No hero has a phone")
        self.whom.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.line = QLineEdit(placeholderText="You hear a click")
        self.line.setAccessibleName("A line for one player")
        self._send_button = button("Send", self._send)
        self.held = QTreeWidget()
        self.held.setAccessibleName("What the players hold")
        self.held.setHeaderHidden(True)
        self.held.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        nothing = Label(_NOTHING_HELD, "muted", wrap=True)
        nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.placeholder = framed(column(nothing, margins=(24, 12)), "vacant")
        self.placeholder.setSizePolicy(self.held.sizePolicy())
        self._take_button = button("Take back", self._take_back, hint="From their phones")
        picture = button("A picture…", self._send_picture, hint="Send one from a file")
        close = button("Close", self.close)
        for each in (self._send_button, picture, self._take_button, close):
            each.setAutoDefault(False)
        self.setLayout(
            column(
                Label("Send to one player", "heading"),
                row(self.whom, growing(self.line), self._send_button, picture),
                Label("What the players hold", "heading"),
                self.held,
                self.placeholder,
                row(self._take_button, None, close),
                spacing=8,
                margins=(12, 12),
            )
        )
        self.resize(600, 420)
        self.line.returnPressed.connect(self._send)
        self.line.textChanged.connect(self._enable_buttons)
        self.held.itemSelectionChanged.connect(self._enable_buttons)
        self._live.changed_aside.connect(self._list_deliveries)
        context.events.phones_changed.connect(self._list_recipients)
        self._list_recipients()
        self._list_deliveries()
        self.whom.setCurrentIndex(max(0, self.whom.findData(context.focus.character_id)))
        self._enable_buttons()
        self.line.setFocus()

    def _list_recipients(self) -> None:
        """List them anew. If the chosen one has gone, nobody is chosen in its place."""
        heroes = self._handout_sender.recipients
        listed = [self.whom.itemData(place) for place in range(self.whom.count())]
        if listed == [hero.id for hero in heroes]:
            return
        chosen = self.whom.currentData()
        self.whom.clear()
        for hero in heroes:
            self.whom.addItem(hero.name, hero.id)
        self.whom.setPlaceholderText("To whom?" if heroes else "No hero has a phone")
        self.whom.setCurrentIndex(self.whom.findData(chosen))

    def _list_deliveries(self) -> None:
        by_holder = defaultdict[int | None, list[Delivery]](list)
        for delivery in reversed(self._handout_sender.deliveries.all()):
            by_holder[delivery.hero_id].append(delivery)
        self.held.clear()
        for hero_id in sorted(by_holder, key=lambda each: (each is None, self._holder(each))):
            group = QTreeWidgetItem(self.held, [self._holder(hero_id)])
            group.setFlags(Qt.ItemFlag.ItemIsEnabled)
            font = group.font(0)
            font.setBold(True)
            group.setFont(0, font)
            for delivery in by_holder[hero_id]:
                QTreeWidgetItem(group, [delivery.name]).setData(0, _ID, delivery.id)
        self.held.expandAll()
        self.held.setVisible(bool(by_holder))
        self.placeholder.setVisible(not by_holder)

    def _holder(self, hero_id: int | None) -> str:
        if hero_id is None:
            return "Everyone"
        hero = self._live.campaign.maybe(Character, hero_id)
        return f"{hero.name} alone" if hero else "A hero who was deleted"

    def _enable_buttons(self) -> None:
        self._send_button.setEnabled(bool(self.line.text().strip()))
        self._take_button.setEnabled(bool(self.held.selectedItems()))

    def _chosen_hero(self) -> Character | None:
        hero = self._live.campaign.maybe(Character, self.whom.currentData())
        if hero is None:
            self._live.refused.emit("Choose a hero who has a phone.")
        return hero

    def _send(self) -> None:
        line = self.line.text().strip()
        if line and (hero := self._chosen_hero()) and self._handout_sender.send_line(hero, line):
            self.line.clear()

    def _send_picture(self) -> None:
        if (hero := self._chosen_hero()) and (path := ask_for_picture(self, "Choose a picture")):
            self._handout_sender.send_file(hero, path)

    def _take_back(self) -> None:
        ids = [item.data(0, _ID) for item in self.held.selectedItems()]
        self._live.do(lambda _: self._handout_sender.deliveries.take_back(ids))
