"""Times the first release's lab. It is run in a work tree of that, and imports its modules."""

import gc
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":
    game, monster, runs = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        match = import_module("tests.helpers").ready_match(Path(folder), game, monster)
    play = import_module("vtt.lab.running").play
    cast = import_module("vtt.lab.cast").Cast
    gc.set_threshold(200_000)  # as its workers do
    begun = time.process_time()
    tally = play(cast(match), 0, range(int(runs)))
    print(int(runs) / (time.process_time() - begun), tally.actions / tally.runs)
