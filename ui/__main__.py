import sys

from ui.cli.main import main

if __name__ == "__main__":  # not in the lab's workers
    sys.exit(main())
