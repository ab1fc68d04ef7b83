import hashlib
import struct
import zlib

import numpy as np
import pytest

from rules.errors import Refusal
from vtt.importers.plain_picture import draft_from_picture
from vtt.media.pictures import (
    decoded,
    is_picture,
    make_handout,
    make_thumbnail,
    read_picture,
    turned_picture,
    vips,
)
from vtt.media.portraits import make_portrait
from vtt.media.tiles import build_pyramid

RED = [200, 60, 40]


def plain(colour=RED, width=96, height=64):
    image = vips().Image.black(width, height).new_from_image(colour)
    return image.cast("uchar").copy(interpretation="srgb")


def noise(width=200, height=120):
    pixels = np.random.default_rng(0).integers(0, 255, (height, width, 3), np.uint8)
    return vips().Image.new_from_array(pixels, interpretation="srgb")


def shown_everywhere(data):
    """The colour of one pixel in the preview, a tile, a thumbnail, a portrait and a handout."""
    picture = read_picture(data)
    tile = vips().Image.new_from_file(build_pyramid(picture.key, picture.data).tile(0, 0, 0))
    made = make_thumbnail(picture.data, 32), make_portrait(data).face, make_handout(data)
    images = [tile, *(vips().Image.new_from_buffer(each, "") for each in made)]
    return np.array([list(picture.preview.rgb[:3]), *(each(5, 5)[:3] for each in images)])


@pytest.mark.parametrize("form", [".avif", ".avif[bitdepth=10]", ".tif[bigtiff]", ".tif[tile]"])
def test_more_kinds_are_read(form):
    data = plain().write_to_buffer(form)
    assert is_picture(data[:64])
    assert abs(shown_everywhere(data) - RED).max() <= 3


@pytest.mark.parametrize("form", [".png", ".jpg[Q=98]", ".webp[lossless]", ".tif", ".avif[Q=95]"])
@pytest.mark.parametrize(("depth", "alpha"), [(8, False), (8, True), (16, True)])
def test_a_colour_profile_is_applied(form, depth, alpha):
    image = plain().bandjoin(255) if alpha else plain()
    wide = image.icc_transform("p3", input_profile="srgb", depth=depth)
    assert abs(shown_everywhere(wide.write_to_buffer(form)) - RED).max() <= 3


def test_an_srgb_or_broken_profile_changes_nothing():
    tagged = noise().icc_transform("srgb", input_profile="srgb")
    broken = noise().copy()
    broken.set_type(vips().GValue.blob_type, "icc-profile-data", b"no profile" * 30)
    for image in (tagged, broken):
        data = read_picture(image.tiffsave_buffer()).data
        assert (decoded(data).numpy() == image.numpy()).all()


@pytest.mark.parametrize("extras", [[255, 0], [0, 255], [0, 0, 0]])
def test_a_tiffs_extra_channels_are_left_out(extras):
    assert abs(shown_everywhere(plain().bandjoin(extras).tiffsave_buffer()) - RED).max() <= 2


def test_a_big_tiff_in_one_strip_is_read():
    pixels = zlib.compress(np.random.default_rng(0).bytes(4200 * 4200 * 3), 0)
    tags = {256: 4200, 257: 4200, 258: 8, 259: 8, 262: 2, 273: 8, 277: 3, 278: 4200}
    tags[279] = len(pixels)
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    directory = struct.pack("<H", len(tags)) + entries + bytes(4)
    picture = read_picture(b"II*\0" + struct.pack("<I", 8 + len(pixels)) + pixels + directory)
    assert (picture.width, picture.height) == (4200, 4200)


@pytest.mark.parametrize("form", [".jpg", ".jpg[interlace]", ".jpg[restart_interval=4]"])
@pytest.mark.parametrize("lacking", [1, 2])
def test_a_jpeg_without_its_end_marker_is_whole(form, lacking):
    data = noise().write_to_buffer(form)
    picture = read_picture(data[:-lacking])
    assert (decoded(picture.data).numpy() == decoded(data).numpy()).all()
    assert make_portrait(data[:-lacking]) == make_portrait(data)


@pytest.mark.parametrize("end", [None, -2])
def test_a_picture_s_key_is_the_hash_of_what_is_stored(end):
    picture = read_picture(noise().jpegsave_buffer()[:end])
    assert picture.key == hashlib.sha256(picture.data).hexdigest()


@pytest.mark.parametrize(
    "form", [".jpg", ".jpg[interlace]", ".png", ".webp", ".avif", ".tif", ".tif[bigtiff]", ".gif"]
)
@pytest.mark.parametrize("share", [0.01, 0.3, 0.7, 0.98])
def test_a_cut_file_is_refused(form, share):
    data = noise().write_to_buffer(form)
    with pytest.raises(Refusal, match="cut short"):
        read_picture(data[: max(40, int(len(data) * share))])


def test_a_jpeg_that_ends_in_zeros_for_its_pixels_is_refused():
    data = noise().jpegsave_buffer()
    with pytest.raises(Refusal, match="cut short"):
        read_picture(data[: len(data) // 2].ljust(2 * len(data), b"\0"))


@pytest.mark.parametrize(
    ("beginning", "name"),
    [
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        (b"\0\0\0\x18ftypmif1\0\0\0\0mif1heic", "HEIC"),
        (b"\xff\x0a\xfa", "JPEG XL"),
        (b"\0\0\0\x0cJXL \r\n\x87\n", "JPEG XL"),
        (b"8BPS\0\x01", "PSD"),
        (b"BM6\x10\0\0\0\0\0\x006", "BMP"),
        (b'<?xml version="1.0"?>\n<!-- a map -->\n<svg width="9">', "SVG"),
        (b"\x1a\x45\xdf\xa3", "video"),
        (b"\0\0\0\x18ftypisom\0\0\0\0isommp41", "video"),
    ],
)
def test_what_cannot_be_read_is_named_with_what_to_export(beginning, name):
    data = beginning + bytes(100)
    assert is_picture(data[:64])
    with pytest.raises(Refusal, match=f"{name}.*Export"):
        read_picture(data)


@pytest.mark.parametrize("text", [b"BMI,Name\n20,Ann", b"<!-- a note --> text", b"<?xml ?><a/>"])
def test_text_is_no_picture(text):
    assert not is_picture(text)


def two_frames(form):
    if form != ".png":
        frames = plain().join(plain([0, 0, 255]), "vertical")
        return frames.write_to_buffer(form, page_height=64)
    still = plain().pngsave_buffer()
    chunk = b"acTL" + struct.pack(">II", 2, 0)
    return still[:33] + b"\0\0\0\x08" + chunk + struct.pack(">I", zlib.crc32(chunk)) + still[33:]


@pytest.mark.parametrize(
    ("form", "says"),
    [(".gif", "still"), (".webp", "still"), (".png", "still"), (".tif", "2 pictures")],
)
def test_only_the_first_frame_comes_in_and_the_report_says_so(form, says):
    draft = draft_from_picture("River", read_picture(two_frames(form)))
    assert (draft.width, draft.height) == (96, 64)
    assert says in draft.remarks[0]
    assert read_picture(plain().write_to_buffer(form)).remarks == ()


@pytest.mark.parametrize("form", [".jpg", ".png", ".webp", ".avif", ".gif", ".tif"])
def test_turning_loses_nothing(form):
    data = noise().write_to_buffer(form)
    pixels = decoded(data).numpy()
    picture = read_picture(data)
    for quarters in range(1, 5):
        picture = turned_picture(picture.data, 1)
        turned = np.rot90(pixels, -quarters)
        assert (decoded(picture.data).numpy() == turned).all()
        assert read_picture(picture.data).preview.rgb == turned.tobytes()
        assert decoded(make_thumbnail(picture.data, 200)).width == picture.width
    assert picture.data == data
