import io
from pathlib import Path

import pytest

from rules.errors import Refusal
from tests.ui.ear import tone, wav
from ui.audio.player import SoundPlayer


@pytest.fixture
def files():
    """The stored files, by key: the tones on disk, and three in stereo at half of full scale."""
    stored = {path.name: path.read_bytes() for path in (Path(__file__).parent / "tones").iterdir()}
    for name, hertz in {"low": 200, "middle": 1000, "high": 5000}.items():
        stored[name] = wav(tone(hertz)[:, None] * [1, 1])
    stored["tone.wav"] = wav(tone(440, 0.5, rate=44100), 44100)
    return stored


@pytest.fixture
def player(qapp, files):
    def open_file(key):
        if key not in files:
            raise Refusal("That file is lost.")
        return io.BytesIO(files[key])

    player = SoundPlayer(open_file)
    yield player
    player.close()
