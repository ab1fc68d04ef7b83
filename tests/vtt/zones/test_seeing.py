"""What zones hide from the players, and what the players get of zones."""

import numpy as np
import pytest
from msgspec.structs import replace

from tests.helpers import at, levels, reveal
from tests.vtt.zones.webs import box, circle, line
from vtt.drawables.fog import REMEMBERED_LEVEL
from vtt.drawables.serialising import decode_view, encode_view
from vtt.exporters.log import whole_log
from vtt.operations import lights, tokens, zones
from vtt.operations.fog import paint_all_fog
from vtt.operations.walls import swing_door
from vtt.records.characters import Lamp
from vtt.secrecy.exposure import exposed_by
from vtt.sight.fog import UNSET
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder
from vtt.views.printed import version_of


@pytest.fixture
def watched(webs):
    """Sight is on, and the mage looks from the west room's middle row."""
    webs.mage = webs.place("Mage", 1, 5)
    paint_all_fog(webs.campaign, webs.scene.id, UNSET)
    lights.set_sight(webs.campaign, webs.scene.id, True)
    return webs


def view_of(webs):
    return PlayersViewBuilder(GmViewBuilder(webs.campaign)).view(webs.scene.id)


def names_in(view):
    return {piece.look.name for piece in view.pieces}


def cells_shown(zone):
    """How many cells' worth of a zone's ground the players get."""
    return sum(np.ptp(strip, axis=0).prod() for strip in zone.ground) / 100**2


def test_darkness_hides_what_is_in_it_and_behind_it_and_blinds_whoever_enters(watched):
    for column, row in (4, 5), (7, 5), (4, 10):
        watched.place("Orc", column, row)
    dark = watched.cast("dark", watched.mage, circle(4, 5, 1.5))
    view = view_of(watched)
    assert [piece.at for piece in view.pieces] == [at(1, 5), at(4, 10)]
    shown, step = levels(view), view.cover.step
    assert max(shown[550 // step, x // step] for x in (450, 750)) <= REMEMBERED_LEVEL
    assert cells_shown(view.lines.zones[0]) == pytest.approx(np.pi * 1.5**2, rel=0.02)
    assert decode_view(encode_view(view)).lines == view.lines

    watched.walk(watched.mage, 3, 5)
    assert names_in(view_of(watched)) == {"Mage"}
    zones.change_zone(watched.campaign, dark.id, hidden=True)
    assert (len(view_of(watched).pieces), view_of(watched).lines.zones) == (4, ())


def test_no_light_shines_out_of_it_or_through_it(watched):
    watched.place("Orc", 4, 1)
    lights.set_ambient(watched.campaign, watched.scene.id, "dark")
    lights.add_light(watched.campaign, watched.scene.id, at(7, 1), Lamp(2, 5))
    assert len(view_of(watched).pieces) == 2
    for shape in (box(7, 1, 7, 1), box(6, 0, 6, 2)):
        watched.draw(shape, blocks_sight=True)
        assert names_in(view_of(watched)) == {"Mage"}
        zones.delete_zone(watched.campaign, watched.zones[0].id)


def test_without_line_of_sight_it_hides_all_in_it_but_the_party(webs):
    mage = webs.place("Mage", 3, 5)
    inside, outside = webs.place("Orc", 4, 5), webs.place("Orc", 7, 5)
    webs.draw(box(4, 5, 4, 5), slows=True)
    webs.cast("dark", mage, circle(4, 5, 2))
    view = view_of(webs)
    assert {piece.id for piece in view.pieces} == {webs.token(each).id for each in (mage, outside)}
    assert [zone.blocks_sight for zone in view.lines.zones] == [True], inside


def test_the_players_get_only_the_part_that_they_see_now(watched):
    plain = encode_view(view_of(watched))
    watched.draw(box(8, 0, 12, 3), slows=True)  # up to the far side of the wall
    watched.draw(circle(11, 2, 1), blocks_sight=True)
    assert encode_view(view_of(watched)) == plain

    watched.draw(replace(line((5, 2), (13, 2)), cut=False))
    (zone,) = view_of(watched).lines.zones
    assert max(x for stroke in (*zone.ground, *zone.rim) for x, _ in stroke) < 800
    assert cells_shown(zone) == pytest.approx(2.5, abs=0.15)

    # Nor do they see it where they have been, or where the ground was revealed by hand.
    swing_door(watched.campaign, watched.door.id)
    watched.walk(watched.mage, 9, 5)
    assert len(view_of(watched).lines.zones) == 3
    watched.walk(watched.mage, 1, 5)
    swing_door(watched.campaign, watched.door.id)
    reveal(watched.campaign, watched.scene, (800, 0), (1600, 400))
    assert view_of(watched).lines.zones == (zone,)


def test_a_hidden_caster_s_zones_and_their_deeds_are_secret_until_shown(watched):
    campaign, orc = watched.campaign, watched.place("Orc", 6, 9)
    tokens.set_hidden(campaign, [watched.token(orc).id], True)
    before, log = view_of(watched), whole_log(campaign, secrets=False)
    watched.cast("guard", orc)
    fire = watched.cast("fire", orc, line((3, 1), (3, 7)))
    assert encode_view(view_of(watched)) == encode_view(before)
    for version in ("players", "bare"):
        assert version_of(campaign, watched.board.scene, version)[0].lines.zones == ()
    labels = [each.label for each in version_of(campaign, watched.board.scene, "gm")[0].lines.zones]
    assert labels == ["Guardians · hidden", "Fire · 10 rounds · hidden"]
    watched.walk(watched.mage, 5, 5, 2)
    assert (watched.hp(watched.mage), whole_log(campaign, secrets=False)) == (28, log)

    before = view_of(watched)
    zones.change_zone(campaign, fire.id, hidden=False)
    assert exposed_by(view_of(watched), before) == ["an area"]
    watched.walk(watched.mage, 1, 5, 2)
    told = whole_log(campaign, secrets=False)
    assert "Mage: Burn" in told and "Orc" not in told
    assert "Fire" not in repr(view_of(watched))


def test_the_players_read_a_hero_s_difficulty_but_not_an_enemy_s(watched):
    for caster, said in (watched.place("Orc", 6, 9), "Against ?"), (watched.mage, "Against 12"):
        watched.cast("web", caster, box(3, 4, 4, 6))
        watched.walk(watched.mage, 3, 5, 20)
        assert said in [line.public for line in watched.entry("Web").lines]
        zones.delete_zone(watched.campaign, watched.zones[0].id)
        watched.walk(watched.mage, 1, 5)
