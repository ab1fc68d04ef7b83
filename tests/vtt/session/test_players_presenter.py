"""What the players are shown, decided with no window."""

import subprocess
import sys

import pytest

from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from tests.helpers import at, dice, picture, put, reveal
from vtt.drawables.players import PlayersView
from vtt.drawables.values import Mark
from vtt.operations import actions, handouts, moves, tokens
from vtt.records.log import ActionCall
from vtt.session.players_presenter import Presenter
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


def presenter_of(campaign):
    return Presenter(campaign, PlayersViewBuilder(GmViewBuilder(campaign)))


@pytest.fixture
def mara(campaign, scene):
    reveal(campaign, scene, (0, 0), (1000, 1000))
    return put(campaign, scene, "Mara", at(1, 1))


@pytest.fixture
def presenter(campaign, scene, mara):
    presenter = presenter_of(campaign)
    campaign.listeners.append(presenter.follow)
    presenter.set_screen("table", "open")
    presenter.show_scene(scene.id)
    return presenter


def names(presenter):
    return [piece.look.name for piece in presenter.view_for("table").pieces]


def test_it_needs_no_qt():
    check = "import sys, vtt.session.players_presenter; sys.exit('PySide6' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_a_blackout_or_a_closed_screen_is_given_nothing(campaign, presenter):
    assert (names(presenter), campaign.audience.state) == (["Mara"], "watching")
    presenter.set_blackout(True)
    assert (presenter.view_for("table"), campaign.audience.state) == (PlayersView(), "blind")
    presenter.set_blackout(False)
    presenter.set_screen("table", "test pattern")
    assert campaign.audience.state == "blind"
    presenter.set_screen("table", "closed")
    assert (presenter.view_for("table"), campaign.audience.state) == (PlayersView(), "absent")


def test_a_freeze_keeps_the_view_until_it_ends(campaign, scene, presenter):
    presenter.set_frozen(True)
    put(campaign, scene, "Ghoul", at(2, 1), "monster")
    presenter.show_scene(scene.id)
    assert names(presenter) == ["Mara"]
    presenter.set_frozen(False)
    assert names(presenter) == ["Mara", "Ghoul"]


def test_the_interval_replaces_a_blackout_and_holds_only_its_picture(campaign, presenter):
    letter = handouts.add_handout(campaign, "Letter", picture())
    presenter.change_settings(exhibit=letter.id, interval=letter.id)
    exhibit = presenter.view_for("table").exhibit
    assert exhibit.picture
    presenter.set_blackout(True)
    presenter.set_interval(True)
    assert presenter.view_for("table") == PlayersView(interval=exhibit)


def test_undoing_an_unwatched_hiding_freezes_the_view(campaign, scene, presenter):
    presenter.set_blackout(True)
    ghoul = put(campaign, scene, "Ghoul", at(2, 1), "monster")
    tokens.set_hidden(campaign, [ghoul.id], True)
    presenter.set_blackout(False)
    campaign.undo()
    assert (names(presenter), presenter.frozen) == (["Mara"], True)


def test_a_move_glides_only_while_it_is_watched(campaign, mara, presenter):
    glides = []
    campaign.listeners[-1] = lambda notice: glides.extend(presenter.follow(notice).glides)
    moves.move_tokens(campaign, {mara.id: at(3, 1)})
    presenter.set_blackout(True)
    moves.move_tokens(campaign, {mara.id: at(5, 1)})
    assert [glide.points[-1] for glide in glides] == [at(3, 1)]


def test_only_public_marks_on_the_live_scene_show_and_no_cell_under_fog(scene, presenter):
    area = Mark("circle", at(9, 1), at(10, 1), True, cells=(at(9, 1), at(10, 1)), aside="a wall")
    marks = [area, Mark("ping", at(1, 1), at(1, 1), False)]
    presenter.set_marks(scene.id, marks)
    (shown,) = presenter.view_for("table").marks
    assert (shown.cells, "a wall" in repr(shown)) == ((at(9, 1),), False)
    presenter.set_marks(scene.id + 1, marks)
    assert presenter.view_for("table").marks == ()
    presenter.set_marks(scene.id, marks)
    presenter.set_frozen(True)
    assert presenter.view_for("table").marks == ()


@pytest.mark.parametrize("target", ["seen", "hidden", "under fog"])
def test_a_roll_is_awaited_and_announced_only_at_a_seen_target(
    campaign, scene, mara, presenter, target
):
    ghoul = put(campaign, scene, "Ghoul", at(20 if target == "under fog" else 2, 1), "monster")
    tokens.set_hidden(campaign, [ghoul.id], target == "hidden")
    attack = ActionCall("attack", mara.character_id, ghoul.character_id)
    with pytest.raises(Waiting) as asked:
        actions.resolve_action(campaign, scene.id, attack, Cup(real=lambda who: True))
    presenter.await_roll(asked.value)
    assert bool(presenter.view_for("table").ask) == (target == "seen")
    presenter.await_roll(None)
    actions.resolve_action(campaign, scene.id, attack, dice(12, 9))
    view = presenter.view_for("table")
    assert (view.ask, bool(view.roll)) == ("", target == "seen")


def test_the_settings_come_back_behind_a_blackout(campaign, presenter):
    presenter.change_settings(figures=True)
    presenter.save()
    again = presenter_of(campaign)
    assert (again.settings, again.blackout) == (presenter.settings, True)
