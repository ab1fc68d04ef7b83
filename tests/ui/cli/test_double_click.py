import subprocess
import sys

from vtt.disk import folders

# The real program, with the event waiting that macOS sends to one that a double click started.
STARTED_BY_THE_FINDER = """
import sys

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent

from ui.cli.main import main
from ui.startup import app


class Application(app.Application):
    def __init__(self, arguments):
        super().__init__(arguments)
        self.postEvent(self, QFileOpenEvent(sys.argv[1]))

    def exec(self):
        print(*(each.windowTitle() for each in self.topLevelWidgets() if each.isVisible()))
        QTimer.singleShot(0, self.closeAllWindows)
        return super().exec()


app.Application = Application
sys.exit(main([]))
"""


def test_a_start_by_double_click_on_macos_opens_that_campaign_and_makes_no_demo(campaign_path):
    command = [sys.executable, "-c", STARTED_BY_THE_FINDER, campaign_path]
    ran = subprocess.run(command, capture_output=True, timeout=120)
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.startswith(campaign_path.stem.encode())
    assert not list(folders.campaigns().glob("*.campaign"))
