"""What sounds on the scene that the players are at."""

import msgspec

from vtt.campaign.campaign import Campaign
from vtt.drawables.sounds import Voice
from vtt.queries.soundtrack import campaign_music, scene_music, scene_sounds
from vtt.records.scenes import Scene
from vtt.records.soundtrack import CampaignSound, SceneSound, SceneUse
from vtt.secrecy.fights import known_fighters
from vtt.views.hearing import Hearing

MusicUse = SceneSound | CampaignSound


class SceneSounds(msgspec.Struct, frozen=True):
    """A scene's sounds at one moment. A freeze keeps these, as it keeps the picture."""

    scene_id: int | None = None
    music: SceneSound | None = None
    fight_music: MusicUse | None = None  # only during a fight that the players know of
    loops: tuple[SceneSound, ...] = ()
    placed: tuple[Voice, ...] = ()  # of the sounds on its map


class SceneHearing:
    """Works out a scene's sounds from what the players know, and from where they have been."""

    def __init__(self, campaign: Campaign, hearing: Hearing) -> None:
        self._campaign = campaign
        self._hearing = hearing
        # The fights in which the players have seen an enemy, each with the step that showed it.
        self._open_fights: dict[int, int | None] = {}
        self._lenders: dict[SceneUse, int] = {}  # the last scene they were at that had such music

    def forget(self) -> None:
        """Start afresh, for listeners who may not be those who were there before."""
        self._open_fights.clear()
        self._lenders.clear()

    def take_back(self, step_id: int | None) -> None:
        """Forget the enemies that were shown by a step which has been undone."""
        opened = self._open_fights.items()
        self._open_fights = {fight: step for fight, step in opened if step != step_id}

    def hear(self, scene_id: int | None, step_id: int | None = None) -> SceneSounds:
        """Return what the players hear on a scene or on none, after a step if there was one."""
        scene = self._campaign.maybe(Scene, scene_id)
        if scene is None:
            self.forget()
            return SceneSounds()
        fight_music = self._music(scene, "fight") or campaign_music(self._campaign, "fight")
        return SceneSounds(
            scene.id,
            self._music(scene, "music"),
            fight_music if fight_music and self._is_fight_known(scene, step_id) else None,
            tuple(scene_sounds(self._campaign, scene.id, "ambience")),
            self._hearing.voices(scene.id),
        )

    def _music(self, scene: Scene, use: SceneUse) -> SceneSound | None:
        """Return a scene's music. A floor with none keeps that of the floor that they came from.

        It never takes that of a floor where they have not been, which would tell of it.
        """
        campaign = self._campaign
        lender = self._lenders.get(use)
        is_near = lender not in (None, scene.id) and lender in campaign.site(scene.id)
        if not is_near or scene_music(campaign, scene.id, use):
            self._lenders[use] = scene.id
        return scene_music(campaign, self._lenders[use], use)

    def _is_fight_known(self, scene: Scene, step_id: int | None) -> bool:
        """Return whether a fight is on in which the players have seen an enemy.

        It stays so when that enemy slips out of sight, or the music would come and go.
        """
        fight = self._campaign.fight(scene.id)
        if fight is None:
            return False
        known = known_fighters(self._campaign, scene, fight)
        if any(each.side == "enemy" for each in known):
            self._open_fights.setdefault(fight.id, step_id)
        return bool(known) and fight.id in self._open_fights
