"""A hero's move with the players' view of it, among more and more areas that stay."""

from statistics import median
from time import process_time

import pytest

from tests.helpers import at, dice
from tests.vtt.zones.webs import Webs, box, circle, line
from vtt.operations import lights, moves
from vtt.operations.fog import paint_all_fog
from vtt.sight.fog import UNSET
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


@pytest.mark.parametrize("count", [0, 1, 3, 4])
def test_a_move_among_zones(tmp_path, capsys, count):
    webs = Webs(tmp_path / "webs.campaign")
    with webs.campaign as campaign:
        paint_all_fog(campaign, webs.scene.id, UNSET)
        lights.set_sight(campaign, webs.scene.id, True)
        heroes = [webs.place(name, 1, 9 + row) for row, name in enumerate(("Mage", "Knight"))]
        orcs = [webs.place("Orc", 9 + number % 6, number // 6) for number in range(20)]
        spells = [
            ("web", heroes[1], box(3, 3, 6, 6)),
            ("fire", orcs[0], line((0, 7), (7, 7))),
            ("guard", heroes[0], None),
            ("dark", orcs[0], circle(3, 1, 3)),
        ]
        for spell in spells[:count]:
            webs.cast(*spell)
        views = PlayersViewBuilder(GmViewBuilder(campaign))
        times = []
        for step in range(28):
            begun = process_time()
            place = at(step % 7, 8 + step // 7)
            moves.move_tokens(campaign, {webs.token(heroes[0]).id: place}, cup=dice())
            shown = views.view(webs.scene.id).lines.zones
            times.append(process_time() - begun)
    assert len(shown) == count
    with capsys.disabled():
        print(f"\n{count} areas: {1000 * median(times):.1f} ms")
