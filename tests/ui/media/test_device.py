import io
from pathlib import Path

from ui.media.device import MediaDevice


def test_a_decoder_is_not_shown_the_tag_that_holds_the_cover():
    data = (Path(__file__).with_name("samples") / "cover.mp3").read_bytes()
    sound = data[data.index(b"\xff\xf3") :]  # from its first frame on
    assert b"APIC" in data
    for file in (data, sound):
        device = MediaDevice(io.BytesIO(file))
        assert (device.size(), device.read(len(data)).data()) == (len(sound), sound)
        assert device.atEnd()
