import numpy as np
import pytest

from vtt.geometry.crop import Crop
from vtt.media.pictures import vips
from vtt.media.portraits import cropped, make_portrait


def png(pixels):
    return vips().Image.new_from_array(pixels, interpretation="srgb").pngsave_buffer()


def opened(data):
    return vips().Image.new_from_buffer(data, "").numpy()


def standing_figure(background=(0, 0, 0, 0)):
    """A red head on a dark body, off the middle, with a spear that is higher than both."""
    pixels = np.full((1200, 800, 4), background, np.uint8)
    pixels[330:1150, 380:620] = 40, 40, 60, 255
    pixels[200:330, 440:560] = 255, 0, 0, 255
    pixels[20:1150, 640:650] = 90, 60, 30, 255
    return png(pixels)


@pytest.mark.parametrize("background", [(0, 0, 0, 0), (255, 255, 255, 255)])
def test_full_length_art_is_cropped_to_the_head_and_kept_whole(background):
    portrait = make_portrait(standing_figure(background))
    assert opened(portrait.original).shape[:2] == (1200, 800)
    face = opened(portrait.face)
    head = (face[..., 0] > 200) & (face[..., 1] < 50)
    rows, columns = np.nonzero(head)
    assert head.mean() == pytest.approx(130 * 120 / portrait.crop.side**2, rel=0.1)  # all of it
    assert head.mean() > 0.09 and abs(columns.mean() - 192) < 30 and rows.mean() < 192


def test_a_painted_background_gives_the_striking_part_near_the_top():
    pixels = np.random.default_rng(1).integers(20, 110, (900, 600, 1), np.uint8).repeat(3, 2)
    pixels[100:220, 440:560] = 230, 160, 130
    x, y, side = make_portrait(png(pixels)).crop
    assert x - side / 2 <= 440 and x + side / 2 >= 560 and y - side / 2 <= 100 and side < 450


def test_a_ready_made_token_is_left_whole():
    rows, columns = np.ogrid[-100:100, -100:100]
    pixels = np.where((np.hypot(rows, columns) < 98)[..., None], 255, 0).repeat(4, 2)
    assert make_portrait(png(pixels.astype(np.uint8))).crop == pytest.approx((100, 100, 195), abs=3)


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (900, 1), (30, 7)])
def test_any_crop_of_any_shape_gives_a_face(shape):
    original = make_portrait(png(np.full((*shape, 3), 99, np.uint8))).original
    for crop in (Crop(-50, 9e9, 0), Crop(0, 0, 9e9)):
        assert opened(cropped(original, crop).face).shape[:2] == (384, 384)
