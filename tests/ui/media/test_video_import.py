"""Videos and animations as maps: real files, through the real decoders."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from rules.errors import Refusal
from tests.helpers import picture
from tests.vtt.importers.test_foundry import made
from ui.media import videos
from ui.media.library import multimedia
from ui.media.prober import MediaProber
from vtt.geometry.grid import Grid
from vtt.geometry.pose import Pose
from vtt.importers.draft import Draft
from vtt.importers.foundry_packs import foundry_drafts
from vtt.importers.moving_maps import read_map_picture
from vtt.media.moving_pictures import MovingPicture
from vtt.media.pictures import decoded, unwatched, vips
from vtt.operations import scenes
from vtt.operations.scene_pictures import fitted_to_scene, swap_picture
from vtt.operations.scene_turning import RIGHT, turn_scene
from vtt.records.cutouts import Cutout
from vtt.records.scenes import Scene
from vtt.records.sounds import Sound
from vtt.records.soundtrack import SceneSound

SAMPLES = Path(__file__).parent.parent / "videos"
COLORS = [(0, 0, 0), (250, 0, 0), (0, 250, 0)]


@pytest.fixture
def library(themed):
    try:
        multimedia()
    except Refusal as reason:
        pytest.skip(str(reason))


def read(path):
    return read_map_picture(path, MediaProber(), unwatched)


def animation(path):
    """A black frame, a red one and a green one. The left half of each is black."""
    frames = np.zeros((3, 20, 30, 3), np.uint8)
    frames[:, :, 15:] = np.array(COLORS)[:, None, None]
    image = vips().Image.new_from_array(frames.reshape(60, 30, 3), interpretation="srgb").copy()
    image.set_type(vips().GValue.gint_type, "page-height", 20)
    image.set_type(vips().GValue.array_int_type, "delay", [20] * 3)
    image.write_to_file(path, keep="none", **({"lossless": True} if path.suffix == ".webp" else {}))
    return path


def color_at(still, x, y):
    return pytest.approx(decoded(still.data).numpy()[y, x].tolist(), abs=12)


def test_a_video_comes_in_with_its_grid_and_its_sound(library, vtt, campaign_path):
    (scene,) = vtt("import --json", campaign_path, SAMPLES / "hall.webm")["scenes"]
    assert (scene["animated"], scene["cell_px"], scene["columns"]) == (True, 40, 10)
    assert "its sound plays as the scene’s ambience" in vtt.err
    (sound,) = vtt("info --json", campaign_path)["sounds"]
    assert sound["seconds"] == pytest.approx(1.2, abs=0.1)


def test_the_still_is_upright_whole_and_no_fade(library):
    assert color_at(read(SAMPLES / "hall.webm"), 20, 20) == [0xB0, 0x90, 0x70]
    phone = read(SAMPLES / "phone.mp4")
    assert (phone.width, phone.height) == (32, 64)
    assert color_at(phone, 8, 48) == [255, 255, 0]  # as ffmpeg itself turns it
    clear = read(SAMPLES / "clear.webm")
    assert (clear.width, clear.height) == (65, 33)
    assert "transparency is left out" in clear.remarks[0]


@pytest.mark.parametrize("name", ["hall.webm", "late.mkv", "phone.mp4", "pool.gif", "pool.webp"])
@pytest.mark.parametrize("padding", [b"", b"\0"])
def test_one_that_is_cut_short_is_refused(library, tmp_path, name, padding):
    path = tmp_path / name
    data = (animation(path) if "pool" in name else SAMPLES / name).read_bytes()
    kept = len(data) * 3 // 5
    path.write_bytes(data[:kept] + padding * (len(data) - kept))
    with pytest.raises(Refusal, match="damaged"):
        read(path)


def test_one_that_starts_late_is_whole_and_its_fade_is_passed_over(library):
    late = read(SAMPLES / "late.mkv")
    assert isinstance(late, MovingPicture)
    assert color_at(late, 20, 20) == [0xB0, 0x90, 0x70]


def test_av1_is_refused_by_name_unless_this_computer_decodes_it(library):
    try:
        outcome = read(SAMPLES / "av1.mp4")
    except Refusal as reason:
        outcome = str(reason)
    if isinstance(outcome, str):
        assert "its video is AV1, which this computer cannot decode" in outcome
    else:
        assert color_at(outcome, 8, 8) == [255, 255, 0]


def test_swapping_keeps_the_turn_and_takes_the_old_sound_away(library, campaign, tmp_path):
    scene = scenes.add_scene(campaign, Draft("Hall", 400, 240, Grid(40)))

    def swap(path):
        was = campaign.get(Scene, scene.id)
        present = campaign.files.read(was.picture) if was.picture else b""
        swap_picture(campaign, scene.id, fitted_to_scene(was, present, read(path)))
        now = campaign.get(Scene, scene.id)
        return bool(now.video), now.video_turns, len(campaign.find(SceneSound))

    (still := tmp_path / "day.png").write_bytes(picture(400, 240))
    assert swap(still) == (False, 0, 0)
    turn_scene(campaign, scene.id, RIGHT)
    assert swap(SAMPLES / "hall.webm") == (True, 1, 1)
    assert swap(still) == (False, 0, 0)
    campaign.undo()
    (use,) = campaign.find(SceneSound)
    video = campaign.get(Scene, scene.id).video
    assert (use.use, campaign.get(Sound, use.sound_id).file) == ("ambience", video)
    assert campaign.files.read(video) == (SAMPLES / "hall.webm").read_bytes()


def test_foundry_brings_a_video_floor_and_lays_its_tiles_over_it(library, campaign, tmp_path):
    for name in ("hall.webm", "clear.webm"):
        shutil.copy(SAMPLES / name, tmp_path)
    (tmp_path / "rug.png").write_bytes(picture(20, 10))

    def tile(source, *box, **more):
        return dict(zip(("x", "y", "width", "height"), box, strict=True), img=source, **more)

    def draft_of(**keys):
        path = tmp_path / "scene.json"
        path.write_text(json.dumps(made(height=240, **keys)))
        (draft,) = foundry_drafts(path, path.read_bytes(), unwatched, MediaProber())
        return draft

    rug = tile("rug.png", 100, 50, 40, 20, rotation=30, z=5)
    rain = tile("clear.webm", 0, 0, 400, 240, z=9)
    as_background = draft_of(img="hall.webm", tiles=[rug, rain])
    as_tile = draft_of(tiles=[rug | {"z": 1}, tile("hall.webm", 0, 0, 400, 240, z=2), rug, rain])
    for draft in (as_background, as_tile):
        scene = scenes.add_scene(campaign, draft)
        (cutout,) = campaign.find(Cutout, scene_id=scene.id)
        assert scene.video
        assert (cutout.pose, cutout.locked) == (Pose(120, 60, 40, 20, 30), True)
        assert "1 tile left out, being a video that is not the whole floor" in draft.remarks


@pytest.mark.parametrize("name", ["pool.gif", "pool.webp"])
def test_an_animation_goes_round_with_no_multimedia_module(
    themed, qtbot, tmp_path, monkeypatch, name
):
    monkeypatch.setattr(videos, "multimedia", None)
    monkeypatch.setattr(MediaProber, "load", None)
    still = read(animation(tmp_path / name))
    assert isinstance(still, MovingPicture)
    assert color_at(still, 20, 10) == list(COLORS[1])
    decoder, seen = videos.decoder_of(lambda key: still.video.open(), ""), []
    decoder.decoded.connect(lambda raw: seen.append(raw.to_image().pixelColor(20, 10).getRgb()[:3]))
    decoder.play()
    qtbot.waitUntil(lambda: len(seen) >= 7)
    decoder.close()
    assert np.abs(np.array(seen[:7]) - (COLORS * 3)[:7]).max() < 12


def test_a_dropped_video_plays_from_the_campaign_or_says_why_not(
    library, gm, tmp_path, monkeypatch
):
    path = Path(shutil.copy(SAMPLES / "phone.mp4", tmp_path))
    gm.undoable(lambda: gm.drop_files(path))
    path.unlink()
    scene = gm.campaign.find(Scene)[-1]
    gm.window.focus.show_scene(scene.id)
    gm.command("play moving maps")
    playback, frames = gm.canvas.backdrop.art.videos.playbacks[scene.video], []
    playback.advanced.connect(lambda: frames.append(playback.frame))
    gm.qtbot.waitUntil(lambda: len(frames) > 5)  # it has five
    assert frames[-1].image.size().toTuple() == (32, 64)

    def missing():
        raise Refusal("Sound and video need libva.")

    monkeypatch.setattr(videos, "multimedia", missing)
    for _ in range(2):
        gm.command("play moving maps")
    gm.qtbot.waitUntil(lambda: gm.message == "phone shows its still. Sound and video need libva.")
