"""Fades, volumes, muffling and one-shots, as they are heard."""

from dataclasses import replace

import numpy as np
import pytest

from tests.ui.ear import strength, tone, wav
from ui.audio.limiter import DELAY
from ui.audio.messages import Device
from ui.audio.mixer import MOST_ONE_SHOTS
from ui.audio.player import SoundPlayer
from ui.audio.samples import RATE
from vtt.disk import folders
from vtt.drawables.sounds import Voice

LOW = Voice("low", "low", "music", fade=0)
MIDDLE = Voice("middle", "middle", "ambience", fade=0)
HIGH = Voice("high", "high", "ambience", fade=0)


def decibels(ratio):
    return 20 * np.log10(ratio)


def roughness(sound, hertz):
    """The sharpest departure of a sound from a sine. A step in gain or phase shows here."""
    left = sound[:, 0].astype(float)
    return np.abs(left[2:] - 2 * np.cos(2 * np.pi * hertz / RATE) * left[1:-1] + left[:-2]).max()


def test_a_cross_fade_keeps_the_power_the_same(player, ear):
    player.play([replace(LOW, fade=2)])
    ear.listen(2.1)
    player.play([replace(MIDDLE, fade=2)])
    for step in range(20):
        heard = ear.listen(0.1)
        angle = (step + 0.5) / 20 * np.pi / 2
        assert strength(heard, 200) == pytest.approx(0.5 * np.cos(angle), abs=0.003)
        assert strength(heard, 1000) == pytest.approx(0.5 * np.sin(angle), abs=0.003)
    assert strength(ear.listen(0.1), 200) < 1e-4


def test_a_voice_that_stays_plays_on_unbroken(player, ear, files):
    ramp = np.linspace(-0.9, 0.9, 8 * RATE)
    files["ramp"] = wav(ramp[:, None] * [1, 0])
    files["right"] = wav(tone(300)[:, None] * [0, 1])
    track = Voice("track", "ramp", "music", loops=False, fade=0)
    heard = []
    for others in ([], [Voice("other", "right", "ambience")], []):
        player.play([track, *others])
        heard.append(ear.listen(2.7))
    left = np.concatenate(heard)[DELAY:, 0]
    assert np.abs(left[: len(ramp)] - ramp).max() < 1e-4
    assert not left[len(ramp) :].any()


def test_a_voice_that_comes_back_as_it_fades_does_not_start_again(player, ear):
    voice = replace(LOW, fade=1)
    player.play([voice])
    heard = [ear.listen(0.5)]
    for voices in ([], [voice]):
        player.play(voices)
        heard.append(ear.listen(0.24))
    assert roughness(np.concatenate(heard), 200) < 1e-4
    assert player.progress("low").position == pytest.approx(0.96)


@pytest.mark.parametrize("change", [{"volume": 0.1}, {"muffling": 1}])
def test_a_change_of_volume_or_muffling_has_no_steps(player, ear, change):
    player.play([MIDDLE])
    heard = [ear.listen(0.1)[500:]]
    for voice in (replace(MIDDLE, **change), MIDDLE):
        player.play([voice])
        heard.append(ear.listen(0.6))
    assert strength(heard[1][-4000:], 1000) < 0.1
    assert strength(heard[2][-4000:], 1000) == pytest.approx(0.5, abs=0.001)
    assert roughness(np.concatenate(heard), 1000) < 0.0005


@pytest.mark.parametrize(("muffling", "cutoff"), [(0.5, 2530), (1, 400)])
def test_muffling_is_a_low_pass_from_the_first_frame(player, ear, muffling, cutoff):
    player.play(replace(each, muffling=muffling, volume=0.5) for each in (LOW, MIDDLE, HIGH))
    heard = ear.listen(0.1)
    for hertz in (200, 1000, 5000):
        butterworth = -10 * np.log10(1 + (hertz / cutoff) ** 4)
        assert decibels(strength(heard, hertz) / 0.25) == pytest.approx(butterworth, abs=0.7)


def test_each_kind_has_a_level_on_which_half_is_ten_decibels_less(player, ear):
    player.play([LOW, MIDDLE])
    for level, expected in ((0.5, -10), (0.25, -20)):
        player.set_level("music", level)
        ear.listen(0.04)
        heard = ear.listen(0.1)
        assert decibels(strength(heard, 200) / 0.5) == pytest.approx(expected, abs=0.1)
        assert strength(heard, 1000) == pytest.approx(0.5, abs=0.001)


def test_muting_takes_one_block_and_makes_no_click(player, ear):
    player.play([LOW])
    before = ear.listen(0.1)[500:]
    player.set_muted(True)
    player.play_samples(tone(1000).copy)
    muted = ear.listen(0.2)
    assert not muted[RATE // 50 + DELAY :].any()
    player.set_muted(False)
    after = ear.listen(0.1)
    assert strength(after[-2400:], 200) == pytest.approx(0.5, abs=0.001)
    assert roughness(np.concatenate((before, muted, after)), 200) < 0.001


def test_many_loud_voices_are_turned_down_and_not_clipped(player, ear):
    player.play(replace(LOW, id=str(number)) for number in range(8))
    assert np.abs(ear.listen(0.1)[DELAY:]).max() <= 1.0001
    heard = ear.listen(0.2)
    assert 0.9 < strength(heard, 200) <= 1.001
    assert strength(heard, 600) < 0.01  # clipping would make it a third


def test_one_shots_start_in_the_next_block_and_overlap(player, ear, files):
    files["knock"] = wav(np.full((RATE // 10, 2), 0.25))
    player.play_once(Voice("knock", "knock", "effect"))
    first = ear.listen(0.06)
    player.play_once(Voice("knock", "knock", "effect"))
    player.play_samples(np.full(441, 0.1).copy, 44100)
    heard = np.concatenate((first, ear.listen(0.2)))[DELAY:, 0]
    moments = [0, 0.065, 0.08, 0.12, 0.17]
    assert [heard[round(each * RATE)] for each in moments] == pytest.approx(
        [0.25, 0.6, 0.5, 0.25, 0], abs=0.001
    )


def test_one_shots_can_be_stopped_and_the_oldest_give_way(player, ear):
    for _ in range(MOST_ONE_SHOTS + 10):
        player.play_samples(np.full(RATE, 0.01).copy)
    player.play_once(Voice("roar", "low", "effect"))
    player.stop_once("roar")
    assert ear.listen(0.1)[-1, 0] == pytest.approx(0.01 * (MOST_ONE_SHOTS - 1))
    player.stop_once()
    assert ear.listen(0.1)[-1, 0] == 0


@pytest.mark.parametrize(("seconds", "warning"), [(9, 7), (1, 0.5)])
def test_the_end_of_a_track_is_told_a_fade_ahead(player, ear, files, seconds, warning):
    files["track"] = wav(tone(200, seconds, rate=8000), 8000)
    told = []
    player.ending.connect(lambda voice_id: told.append(f"{voice_id} is ending"))
    track = Voice("track", "track", "music", loops=False)
    player.play([track])
    ear.listen(warning - 0.02)
    assert told == []
    ear.listen(0.02)
    assert told == ["track is ending"]
    ear.listen(seconds - warning + 0.02)
    player.play([replace(track, volume=0.9)])
    assert not ear.listen(0.1).any()
    assert told == ["track is ending"]


def test_no_process_starts_until_something_can_be_heard(player, ear):
    player.play([replace(LOW, volume=0)])
    player.set_muted(True)
    player.play([LOW])
    player.play_samples(tone(300).copy)
    assert ear.orders == []
    player.set_muted(False)
    assert strength(ear.listen(0.1), 200) > 0.49


def test_levels_and_the_device_are_remembered_unless_unsound(player):
    television = Device("hdmi,0", 'Büro "TV", left')
    player.set_level("ambience", 0.3)
    player.choose_device(television)
    player.close()
    again = SoundPlayer(open)
    assert (again.level("ambience"), again.level("music")) == (0.3, 1)
    assert again.chosen_device == television
    (folders.settings() / "sound.ini").write_text("device=[\n[level]\nmusic=nan\neffect=a, b\n")
    damaged = SoundPlayer(open)
    assert (damaged.level("music"), damaged.level("effect"), damaged.chosen_device) == (1, 1, None)
