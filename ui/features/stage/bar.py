"""The bar above a stage: its title, its picture, who is present and who speaks."""

from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from ui.kit.commands import Commands
from ui.kit.popup import ask_text
from ui.kit.widgets import LineEntry, clear_menu, no_mnemonic, row, styled
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.stages import bring_on_newcomer, bring_on_stage, set_title
from vtt.records.characters import Character

_MOST_LISTED = 30  # of the library; the Library pane can search a bestiary


class StageBar(QFrame):
    """Sets the stage in view. It shows only while the scene is one."""

    def __init__(self, live: LiveCampaign, focus: Focus, commands: Commands) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._scene_id: int | None = None  # whose title is being shown, or typed
        self.setProperty("role", "card")
        self.title = LineEntry("Title for the players", placeholder="Title for the players")
        self.title.committed.connect(self._set_title)
        self.title.returnPressed.connect(focus.map_wanted)
        self.title.escaped.connect(focus.map_wanted)
        self.absent = QMenu(self)
        self.absent.aboutToShow.connect(self._list_absent)
        bring = styled(QPushButton("Bring on"), "option")
        bring.setMenu(self.absent)
        picture = commands.button("stage_picture", "Picture…", "option")
        speaks = commands.button("speak", "Speaks", "option")
        self.setLayout(row(self.title, picture, bring, speaks, margins=(6, 4)))
        focus.scene_changed.connect(self.title.commit)
        focus.scene_changed.connect(self._refresh)
        live.scenes_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        stage = self._focus.stage
        self._scene_id = self._focus.scene_id
        self.title.display(stage.title if stage else "")
        if self.parent() or not stage:  # shown without one, it would be a window
            self.setVisible(stage is not None)

    def _set_title(self, title: str) -> None:
        if self._scene_id is not None:
            self._live.do(set_title, self._scene_id, title)

    def _list_absent(self) -> None:
        """List the heroes who are not here, then the monsters, the newest first."""
        clear_menu(self.absent)
        campaign = self._live.campaign
        heroes = campaign.find(Character, role="hero")
        absent = [each for each in heroes if not self._focus.token_of(each.id)]
        absent += reversed(campaign.find(Character, role="monster"))
        self.absent.addAction("Someone new…", self._ask_newcomer)
        self.absent.addSeparator()
        for each in absent[:_MOST_LISTED]:
            self.absent.addAction(no_mnemonic(each.name), partial(self._bring_on, each.id))
        if len(absent) > _MOST_LISTED:
            self.absent.addAction("Drag others in from the Library").setEnabled(False)

    def _ask_newcomer(self) -> None:
        if scene := self._focus.scene:
            bring = partial(bring_on_newcomer, self._live.campaign, scene.id)
            ask_text(self, "Who comes on?", "", "Bring on", bring)

    def _bring_on(self, character_id: int) -> None:
        scene = self._focus.scene
        if scene and (token := self._live.do(bring_on_stage, scene.id, character_id)):
            self._focus.select([token.id])
            self._focus.map_wanted.emit()
