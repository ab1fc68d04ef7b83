"""Ending a player while FFmpeg's threads wait in Python for its file must never hang."""

import subprocess
import sys
from pathlib import Path

# In a process of its own: a hang would hold Python's lock, so no timeout inside could end it.
PROGRAM = """
import io, sys, time
from PySide6.QtGui import QGuiApplication
from ui.media.device import MediaDevice, discard
from ui.media.library import multimedia

class SlowFile(io.FileIO):
    reads = 0
    def read(self, size):
        self.reads += 1
        time.sleep(0.01)
        return super().read(min(size, 200))

application = QGuiApplication([])
for kind, start in (("QMediaPlayer", "play"), ("QAudioDecoder", "start")):
    for reads in (1, 3, 5):
        file = SlowFile(sys.argv[1])
        device = MediaDevice(file)
        player = getattr(multimedia(), kind)()
        player.setSourceDevice(device)
        getattr(player, start)()
        while file.reads < reads:
            application.processEvents()
            time.sleep(0.001)
        discard(player, device)
        print(file.closed)
"""


def test_a_player_or_decoder_can_be_ended_in_the_middle_of_a_read():
    sample = Path(__file__).with_name("samples") / "cover.m4a"
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, str(sample)], capture_output=True, text=True, timeout=120
    )
    assert (done.stdout.split(), done.returncode) == (["True"] * 6, 0), done.stderr
