"""A fireball that is led over eight goblins among walls, in the real window."""

from statistics import median
from time import process_time

from PySide6.QtWidgets import QApplication

from tests.helpers import wall_up
from tests.ui.conftest import shell, start, themed  # noqa: F401
from tests.ui.games.fifth_table import fight_of
from tests.ui.games.test_fifth_areas import PACK


def test_aiming_a_fireball(start, tmp_path, capsys):  # noqa: F811
    gm = fight_of(start, tmp_path, ("Wizard", (2, 2)), *(("Goblin", each) for each in PACK))
    wall_up(gm.campaign, gm.window.focus.scene, (12, 2), (12, 9))
    gm.open_players()

    def timed(gesture, *args):
        begun = process_time()
        gesture(*args)
        gm.settle()
        QApplication.processEvents()
        return 1000 * (process_time() - begun)

    gm.command("fireball")
    gm.settle()
    cells = [(column + 0.4, row + 0.4) for row in (3, 5, 7) for column in range(3, 12)]
    moves = [timed(gm.hover, each) for each in cells]
    clicks = [timed(gm.click, each) for each in cells[10:17]]
    gm.click((9.4, 5.4))
    assert len(gm.card.victims.chips) == 8
    roll = timed(gm.press, "Return")
    with capsys.disabled():
        print(f"\nmove {median(moves):.0f} ms, click {median(clicks):.0f} ms, roll {roll:.0f} ms")
