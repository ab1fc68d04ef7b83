"""The slots of the scene in view, and those of the whole campaign."""

from functools import partial

from PySide6.QtWidgets import QWidget

from ui.features.sound.desk import Desk
from ui.features.sound.drops import Take
from ui.features.sound.slot_card import SlotCard
from ui.kit.widgets import Label, column, growing, row, styled
from vtt.operations.soundtrack import put_on_scene, replace_loop, set_campaign_music
from vtt.queries.soundtrack import campaign_music, playable, scene_music, scene_sounds
from vtt.records.soundtrack import CampaignUse, SceneSound, SceneUse


class ScenePart(QWidget):
    """The music, fight music and ambient loops of the scene in view, and whether it is heard."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._name = Label(role="strong")
        self.state = Label(role="muted")
        self.play_button = desk.commands.button("play_scene", "Play", "option")
        self.music = SlotCard(desk, "Music", "music-note", "music", partial(self._taker, "music"))
        self.fight = SlotCard(
            desk, "Fight music", "sword-cross", "music", partial(self._taker, "fight")
        )
        self.loops: list[SlotCard] = []  # those that are filled, one that is empty, and spare ones
        self._slots = column(self.music, self.fight, spacing=3)
        heading = row(growing(self._name), self.state, self.play_button)
        self.setLayout(column(heading, self._slots, None, spacing=4))

    def refresh(self) -> None:
        campaign = self._desk.campaign
        scene = self._desk.focus.scene
        scene_id = scene.id if scene else None
        heard = self._desk.sound.uses_heard
        self.setEnabled(scene is not None)
        self._name.setText(scene.name if scene else "No scene yet")
        self._show_state(scene_id)
        music = scene_music(campaign, scene_id, "music")
        self.music.display(music, "Drag its music here", bool(music and music.id in heard))
        fight = scene_music(campaign, scene_id, "fight")
        usual = campaign_music(campaign, "fight")
        usual_music = playable(campaign, usual.sound_id) if usual else None
        advice = f"Usual: {usual_music.name}" if usual_music else "Music for a fight here"
        for_fights = fight or usual
        self.fight.display(fight, advice, bool(for_fights and for_fights.id in heard))
        loops: list[SceneSound | None] = [*scene_sounds(campaign, scene_id, "ambience"), None]
        while len(self.loops) < len(loops):
            taker = partial(self._loop_taker, len(self.loops))
            self.loops.append(SlotCard(self._desk, "Ambient loop", "waves", "ambience", taker))
            self._slots.addWidget(self.loops[-1])
        for place, card in enumerate(self.loops):
            loop = loops[place] if place < len(loops) else None
            card.display(loop, "Add an ambient loop", bool(loop and loop.id in heard))
            card.setVisible(place < len(loops))

    def _show_state(self, scene_id: int | None) -> None:
        soundtrack = self._desk.soundtrack
        is_playing = soundtrack.hears(scene_id)
        is_heard = is_playing and self._desk.sound.is_audible
        self.play_button.setVisible(not soundtrack.has_screen)
        self.play_button.setText("Stop" if is_playing else "Play")
        if not soundtrack.has_screen:
            state = ""
        elif is_heard:
            state = "Heard now"
        elif is_playing:
            state = "Muted" if self._desk.sound.muted else "Cannot be heard"
        elif soundtrack.scene_id == scene_id:
            state = "Changes wait"
        else:
            state = "Silent until shown"
        styled(self.state, "good" if is_heard else "muted").say(state)

    def _taker(self, use: SceneUse) -> Take:
        scene_id = self._desk.focus.scene_id
        assert scene_id is not None  # with no scene, the slots are disabled
        return lambda ids: self._desk.live.do(put_on_scene, scene_id, use, ids)

    def _loop_taker(self, place: int) -> Take:
        loop = self.loops[place].use
        if isinstance(loop, SceneSound):
            return lambda ids: self._desk.live.do(replace_loop, loop, ids)
        return self._taker("ambience")


class CampaignPart(QWidget):
    """The music that belongs to no one scene: that of fights, and that of the interval."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.slots: dict[CampaignUse, SlotCard] = {
            "fight": self._slot("fight", "Usual fight music", "sword-cross"),
            "interval": self._slot("interval", "Interval music", "coffee-outline"),
        }
        self.setLayout(
            column(
                Label("Fights on scenes with no fight music", "muted"),
                self.slots["fight"],
                Label("The interval", "muted"),
                self.slots["interval"],
                desk.commands.button("cue_sounds", "Dice, blows and doors…"),
                None,
                spacing=4,
            )
        )

    def refresh(self) -> None:
        heard = self._desk.sound.uses_heard
        for use, card in self.slots.items():
            music = campaign_music(self._desk.campaign, use)
            card.display(
                music, "Drag a track or a playlist here", bool(music and music.id in heard)
            )

    def _slot(self, use: CampaignUse, title: str, icon: str) -> SlotCard:
        def take(ids: list[int]) -> None:
            self._desk.live.do(set_campaign_music, use, ids)

        return SlotCard(self._desk, title, icon, "music", lambda: take)
