"""Both of the bundle's programs: `vtt` for a terminal, and `lantern-table` for an icon."""

import multiprocessing
import sys
from pathlib import Path

from ui.cli.main import desktop, main

if __name__ == "__main__":
    multiprocessing.freeze_support()  # the lab's workers are this same program
    sys.exit(main() if Path(sys.executable).stem == "vtt" else desktop())
