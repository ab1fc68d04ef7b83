"""Which of the GM's rulers, paths and pings the players see."""

from dataclasses import replace
from itertools import compress

import numpy as np

from vtt.campaign.campaign import Campaign
from vtt.drawables.values import FogMask, Mark
from vtt.secrecy.visibility import is_seen


def starts_in_the_open(
    campaign: Campaign, scene_id: int, cover: FogMask, at: tuple[float, float]
) -> bool:
    """On ground that the players are shown, and not on a token that they are not."""
    half = campaign.sight(scene_id).scene.grid.cell / 2
    under = (
        t
        for t in campaign.tokens(scene_id)
        if max(abs(t.x - at[0]), abs(t.y - at[1])) <= half * t.size
    )
    return bool(cover.shows(np.array([at]))[0]) and all(is_seen(campaign, each) for each in under)


def for_players(mark: Mark, cover: FogMask) -> Mark:
    """Cells in the fog would show where its walls are."""
    shown = cover.shows(np.array(mark.cells).reshape(-1, 2))
    return replace(mark, cells=tuple(compress(mark.cells, shown)), aside="", warns=False)
