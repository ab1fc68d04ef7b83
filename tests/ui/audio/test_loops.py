"""Decoding, and the seams of loops."""

import io

import numpy as np
import pytest

from tests.ui.ear import strength, tone, wav
from ui.audio import looper
from ui.audio.limiter import DELAY
from ui.audio.player import SoundPlayer
from ui.audio.samples import RATE
from vtt.drawables.sounds import Voice

ENDINGS = ["mp3", "ogg", "opus", "flac", "wav", "m4a"]
TONES = [*(f"tone.{ending}" for ending in ENDINGS), "untagged.mp3", "untagged.m4a"]
STORED = 0.5 * 0.5**0.5  # the amplitude of a mono tone in each channel


def loop(key):
    return Voice("loop", key, "ambience", fade=0)


def flaws(sound, hertz):
    """A tone's least and greatest amplitude in any 5 ms, and its sharpest departure from a sine."""
    left = sound[:, 0].astype(float)
    stretches = np.lib.stride_tricks.sliding_window_view(np.abs(left), 240)[::24].max(axis=1)
    surprise = left[2:] - 2 * np.cos(2 * np.pi * hertz / RATE) * left[1:-1] + left[:-2]
    return stretches.min(), stretches.max(), np.abs(surprise).max()


@pytest.mark.parametrize("kept", [10, 0.3], ids=["from memory", "decoded again"])
@pytest.mark.parametrize("key", TONES)
def test_a_loop_has_no_gap_and_no_click(player, ear, monkeypatch, key, kept):
    monkeypatch.setattr(looper, "LONGEST_KEPT", kept)
    player.play([loop(key)])
    ear.listen(0.2)
    least, greatest, click = flaws(ear.listen(1.6), 440)
    assert 0.85 * STORED < least <= greatest < 1.2 * STORED
    assert click < 0.03


@pytest.mark.parametrize("rate", [8000, 22050, 44100, 48000, 96000])
@pytest.mark.parametrize("seconds", [0.02, 0.6])
def test_a_lossless_loop_keeps_time_to_the_frame(player, ear, files, monkeypatch, rate, seconds):
    monkeypatch.setattr(looper, "LONGEST_KEPT", 0.5)
    files["loop"] = wav(tone(500, seconds, rate=rate)[:, None] * [1, -0.5], rate)
    player.play([loop("loop")])
    heard = ear.listen(2)[DELAY:]
    expected = tone(500, 2)[: len(heard), None] * [1, -0.5]
    assert np.abs(heard - expected)[500:].max() < 0.001


def test_a_loop_whose_ends_do_not_meet_is_mended(player, ear, files):
    files["cut"] = wav(tone(440, 0.3011))
    player.play([loop("cut")])
    least, _, click = flaws(ear.listen(1)[500:], 440)
    assert least > 0.95 * STORED
    assert click < 0.001


def test_a_rest_at_the_end_of_a_bar_is_kept(player, ear, files):
    bar = np.concatenate((tone(440, 0.45), np.zeros(RATE // 20)))
    files["bar"] = wav(bar[:, None] * [1, 1])
    player.play([loop("bar")])
    assert np.abs(ear.listen(1.1)[DELAY : DELAY + RATE, 0] - np.tile(bar, 2)).max() < 0.001


@pytest.mark.parametrize("frames", [1, 2, 5, 40])
def test_a_loop_of_a_few_frames_plays(player, ear, files, frames):
    files["tiny"] = wav(np.full((frames, 2), 0.25))
    player.play([loop("tiny")])
    assert ear.listen(0.1)[DELAY:] == pytest.approx(0.25, abs=0.001)


def test_six_channels_come_down_to_two(player, ear, files):
    files["centre"] = wav(tone(300)[:, None] * [0, 0, 1, 0, 0, 0])
    player.play([loop("centre")])
    heard = ear.listen(0.3)
    assert strength(heard, 300) > 0.1
    assert np.array_equal(heard[:, 0], heard[:, 1])


def test_what_is_too_high_for_the_device_does_not_come_back_lower(player, ear, files):
    files["bat"] = wav(tone(30_000, rate=96_000), 96_000)
    player.play([loop("bat")])
    assert np.abs(ear.listen(0.3)[500:]).max() < 0.001


def test_a_long_track_starts_from_its_first_seconds(qapp, ear):
    data = wav(tone(200, 300, rate=8000), 8000)
    sizes = []

    class Watched(io.BytesIO):
        def read(self, size):
            sizes.append(size)
            return super().read(size)

    player = SoundPlayer(lambda key: Watched(data))
    player.play([Voice("track", "long", "music", loops=False, fade=0)])
    assert strength(ear.listen(0.5), 200) > 0.3
    assert player.progress("track").length == 300
    assert player.progress("track").position == pytest.approx(0.48)
    assert sum(sizes) < len(data) / 2
    player.close()


@pytest.mark.parametrize("key", ["README.md", "empty", "header", "lost"])
def test_a_file_that_cannot_be_played_is_reported_once_and_the_rest_plays(player, ear, files, key):
    files |= {"empty": b"", "header": wav(np.zeros((1, 1)))[:44]}
    failures = []
    player.failed.connect(lambda voice, reason: failures.append((voice.file, reason)))
    player.play([loop(key), Voice("other", "low", "music", fade=0)])
    assert strength(ear.listen(0.3), 200) > 0.45
    [(file, reason)] = failures
    assert file == key
    assert ("is lost" if key == "lost" else "damaged") in reason
