"""A window on a fight of the fifth edition, and a count of the inputs that a gesture takes."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QWindow
from PySide6.QtWidgets import QApplication

from rules.actions.cup import Cup
from tests.helpers import at, reveal
from vtt.operations import characters, fights, scenes, tokens
from vtt.session.opening import create_campaign


def fight_of(start, folder, *cast):
    """`cast` has ready-made characters' names with their cells, in the order of their turns."""
    with create_campaign(folder / "fifth.campaign", "fifth") as campaign, campaign.step("Set up"):
        scene = scenes.add_blank_scene(campaign)
        reveal(campaign, scene, (0, 0), (3000, 2000))
        campaign.bookmarks.keep_camera(scene.id, [0, 0, 1500, 1400])
        wanted = [each for each in campaign.game.system.ready_made if each.name in dict(cast)]
        ids = {each.name: each.id for each in characters.add_ready_made(campaign, wanted)}
        placed = [
            tokens.place_character(campaign, scene.id, ids[name], at(*cell)) for name, cell in cast
        ]
        totals = {token.character_id: 20 - place for place, token in enumerate(placed)}
        fights.join_fight(campaign, scene.id, totals, Cup())
    gm = start(campaign.path)
    gm.canvas.setFocus()
    return gm


class Inputs(QObject):
    """Counts each key and click that enters a window."""

    def __enter__(self):
        self.count = 0
        QApplication.instance().installEventFilter(self)
        return self

    def __exit__(self, *error):
        QApplication.instance().removeEventFilter(self)

    def eventFilter(self, watched, event):
        if isinstance(watched, QWindow):
            self.count += event.type() in (QEvent.Type.KeyRelease, QEvent.Type.MouseButtonPress)
        return False
