import numpy as np
import pytest

from tests.helpers import encode, picture, reveal
from tests.ui.hands import pixels
from ui.controls.scene_picture import swap_picture_from
from ui.features.scenes import picture_commands
from ui.features.scenes.scene_tabs import SceneTabs
from ui.kit.progress import Progress

SECRET = (255, 0, 255)


def half_secret(colour, scale=1):
    """Its left half has that colour, and its right half must never be seen."""
    art = np.full((401 * scale, 802 * scale, 3), SECRET, np.uint8)
    art[:, : 400 * scale] = colour
    return encode(art)


@pytest.fixture
def gm(table_of, tmp_path):
    gm = table_of("d20")
    (tmp_path / "day.png").write_bytes(half_secret((0, 200, 0)))
    gm.drop_files(tmp_path / "day.png")
    gm.push("Accept")
    reveal(gm.campaign, gm.window.focus.scene, (0, 0), (400, 401))
    return gm


def size(gm):
    return gm.window.focus.scene.width, gm.window.focus.scene.height


def where(image, colour):
    return np.argwhere(np.abs(image.astype(int) - colour).max(axis=2) < 60)


def test_a_turn_is_one_step_and_shows_the_players_nothing_new(gm):
    players = gm.open_players()
    gm.undoable(lambda: gm.command("turn scene right"))
    gm.settle()
    assert size(gm) == (401, 802)
    assert gm.canvas.in_view.contains(0, 801)
    assert len(where(pixels(players), (0, 200, 0))) > 10_000
    assert len(where(pixels(players), SECRET)) == 0


def test_turns_that_are_asked_for_at_once_all_happen(gm):
    before = gm.window.focus.scene
    actions = {action.text(): action for action in gm.window.findChild(SceneTabs).actions()}
    for _ in range(3):
        actions["Turn scene left"].trigger()
    gm.settle()
    assert size(gm) == (401, 802)
    gm.command("turn scene left")
    gm.settle()
    assert gm.window.focus.scene == before


def test_a_turn_can_be_cancelled(gm):
    before = gm.window.focus.scene
    gm.window.commands["turn_scene_left"].trigger()
    gm.window.findChild(Progress).cancel_button.click()
    gm.settle()
    assert gm.window.focus.scene == before


def test_a_swap_keeps_the_fog(gm, tmp_path, monkeypatch):
    (night := tmp_path / "night.png").write_bytes(half_secret((0, 0, 200), scale=2))
    monkeypatch.setattr(picture_commands, "ask_for_file", lambda *_: night)
    players = gm.open_players()
    gm.undoable(lambda: gm.command("swap the picture"))
    gm.settle()
    assert size(gm) == (802, 401)
    assert len(where(pixels(players), (0, 0, 200))) > 10_000
    assert len(where(pixels(players), SECRET)) == 0


def test_a_picture_of_another_shape_is_explained(gm, tmp_path):
    before = gm.window.focus.scene
    (path := tmp_path / "square.png").write_bytes(picture(500, 500))
    swap_picture_from(gm.window.live, gm.canvas, before.id, path)
    gm.settle()
    assert gm.window.focus.scene == before
    assert "square.png cannot be this scene’s picture: it is 500 × 500 px" in gm.message
