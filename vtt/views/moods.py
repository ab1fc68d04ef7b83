"""Builds a scene's weather, tint and flames from the ground that is seen, and from no other."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from vtt.campaign.campaign import Campaign
from vtt.drawables.fog import FogMask, FogPatch
from vtt.drawables.moods import Flame, MoodView, TintView, WeatherView
from vtt.geometry.rasters import Tile
from vtt.queries.moods import indoor_mask, indoors_of, mood_of
from vtt.records.moods import Mood
from vtt.records.scenes import Ambient, Scene
from vtt.secrecy.open_air import TileUnderSky, surroundings
from vtt.secrecy.visibility import beams_on, in_view, players_vision, what_decides_view
from vtt.sight.vision import Eye, Vision
from vtt.views.flames import FlameBuilder
from vtt.views.sky import Shade, shade_of

# Of the sky's colour, on a scene that its own light has darkened already.
_SKY_SHARES: dict[Ambient, float] = {"day": 1, "dusk": 0.7, "dark": 0.6}
_DAYLIGHT: dict[Ambient, float] = {"day": 1, "dusk": 0.6, "dark": 0.4}
_LAMPS_SHOW_FROM = 0.2  # the opacity of the sky's colour, on a scene that is lit as by day


@dataclass(frozen=True)
class _Patches:
    """What the mood needs of one tile."""

    open_air: FogPatch | None
    lifted: FogPatch | None


class MoodViewBuilder:
    """Builds the mood for one window. It keeps the last one's tiles, so that few are redone."""

    def __init__(self, campaign: Campaign, for_players: bool) -> None:
        """The GM's is built as if all that a fog shows were in line of sight."""
        self._campaign = campaign
        self._for_players = for_players
        self._tiles: dict[Hashable, _Patches] = {}
        self._flame_builder = FlameBuilder()
        self._latest: tuple[object, MoodView] = None, MoodView()

    def view(self, scene: Scene, cover: FogMask) -> MoodView:
        """Return a scene's mood, on the ground that this fog shows as in sight."""
        campaign = self._campaign
        mood = mood_of(campaign, scene.id)
        shade = shade_of(mood, campaign.settings.clock)
        if scene.ambient == "day" and not (mood.strengths or shade.opacity):
            return MoodView()
        vision = players_vision(campaign, scene.id)
        sight = what_decides_view(campaign, scene)
        inputs = scene, mood, shade, indoors_of(campaign, scene.id), sight, cover.patches
        has_own_beams = scene.ambient == "day"  # which that vision has no need of
        if has_own_beams:
            lamps_show = shade.opacity >= _LAMPS_SHOW_FROM and mood.tint != "color"
            beams = beams_on(campaign, scene, vision.veils) if lamps_show else ()
        else:
            beams = vision.beams
        if (inputs, beams) != self._latest[0]:
            eyes = tuple(Eye(each.far) for each in vision.eyes)
            lamps = Vision("dark", eyes, () if scene.stage else beams, vision.veils)
            self._latest = (inputs, beams), self._build(scene, cover, mood, shade, lamps)
        return self._latest[1]

    def _build(
        self, scene: Scene, cover: FogMask, mood: Mood, shade: Shade, lamps: Vision
    ) -> MoodView:
        has_sky = shade.opacity > 0 and mood.tint != "color"
        tiles = self._divide(scene, cover, lamps, has_sky) if has_sky or mood.strengths else {}
        weather = tint = None
        if open_air := {tile: each.open_air for tile, each in tiles.items() if each.open_air}:
            turn = math.radians(mood.wind_direction)
            wind = mood.wind * math.cos(turn), mood.wind * math.sin(turn)
            strengths = mood.rain, mood.snow, mood.mist, mood.embers, mood.lightning
            daylight = _DAYLIGHT[scene.ambient] * max(0, 1 - 1.4 * shade.opacity)
            if any(strengths):
                weather = WeatherView(FogMask(open_air, cover.step), *strengths, wind, daylight)
        if has_sky:
            lifted = {tile: each.lifted for tile, each in tiles.items() if each.lifted}
            opacity = shade.opacity * _SKY_SHARES[scene.ambient]
            tint = TintView(shade.color, opacity, FogMask(lifted, cover.step))
        elif shade.opacity:
            tint = TintView(shade.color, shade.opacity)
        return MoodView(weather, tint, self._flames(scene, cover, lamps))

    def _divide(
        self, scene: Scene, cover: FogMask, lamps: Vision, has_sky: bool
    ) -> dict[Tile, _Patches]:
        """Return the patches of each tile that shows."""
        is_sight = self._for_players and scene.sight
        light_on = self._lamplight(scene, lamps, is_sight) if has_sky else lambda tile: None
        indoors = indoors_of(self._campaign, scene.id)
        mask = indoor_mask(self._campaign, scene)
        before, self._tiles = self._tiles, {}
        found = {}
        for tile in sorted(cover.patches):
            light = light_on(tile)
            key = scene, tile, surroundings(cover, tile), indoors, light, has_sky
            patches = before.get(key)
            if patches is None:
                under_sky = TileUnderSky(scene, cover, tile, mask)
                has_glow = scene.ambient == "day"  # or else the fog has it
                lifted = under_sky.lifted(light, has_glow, is_sight) if has_sky else None
                patches = _Patches(under_sky.open_air(), lifted)
            found[tile] = self._tiles[key] = patches
        return found

    def _lamplight(
        self, scene: Scene, lamps: Vision, is_sight: bool
    ) -> Callable[[Tile], FogPatch | None]:
        """Return a function that gives the light of lamps on a tile, as far as it is seen."""
        scene_sight = self._campaign.sight(scene.id)
        if not lamps.beams:
            return lambda tile: None
        return scene_sight.in_sight(lamps).get if is_sight else partial(scene_sight.light_on, lamps)

    def _flames(self, scene: Scene, cover: FogMask, lamps: Vision) -> tuple[Flame, ...]:
        """Return the flickering lights whose own place is seen. Any other shines steadily."""
        beams = [beam for beam in lamps.beams if beam[0].flickers]
        if not self._for_players:
            return self._flame_builder.flames(beams, cover, None)
        places = np.array([source.at for source, _ in beams]).reshape(-1, 2)
        if beams:
            beams = list(compress(beams, in_view(self._campaign, scene.id, places)))
        return self._flame_builder.flames(beams, cover, lamps if scene.sight else None)
