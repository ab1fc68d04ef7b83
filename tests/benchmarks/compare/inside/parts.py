"""The names that differ between the release and today. A renaming is followed here."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication


def top_level(class_name):
    windows = QApplication.topLevelWidgets()
    return next((each for each in windows if type(each).__name__ == class_name), None)


class Parts:
    """What both sides have under one name."""

    def __init__(self):
        self.window = top_level("MainWindow")
        self.canvas = self.window.canvas
        self.focus = self.window.focus

    @property
    def players(self):
        return top_level("PlayersWindow")

    def child(self, class_name):
        children = self.window.findChildren(QObject)
        return next(each for each in children if type(each).__name__ == class_name)

    def thumbnail_timer(self):
        """Return the timer that copies the players' picture into the GM's window."""
        return self.child(self.PREVIEW).findChild(QTimer)

    def has_all_tiles(self):
        return self.canvas.backdrop.art.pyramid(self.focus.scene.picture) is not None

    def are_tokens_sharp(self):
        return self.canvas.pieces.sizing.zoom == self.canvas.zoom

    def draw_afresh(self):
        """Have both windows forget what they have drawn."""
        self.canvas.redraw()
        self.players.picture.redraw()

    def shown(self):
        """Return the fog that the GM's window holds, and the view that the players' does."""
        return self.canvas.backdrop.cover, self.players.picture.view

    def place_shown(self, token_id):
        return self.canvas.pieces[token_id].at


class Release(Parts):
    PREVIEW = "Preview"

    @property
    def campaign(self):
        return self.window.table.campaign

    @property
    def tabs(self):
        return self.window.scene_bar.tabs

    def records(self):
        from vtt import records

        return records.Character, records.Wall, records.LogEntry

    def back_up_if_due(self):
        self.window.safekeeping.attend()

    def end_effects(self, players):
        """It has none."""

    def set_corners(self, corners):
        from ui.projector.lens import Lens

        self.window.projector.displays.set_lens(Lens(corners=corners))

    def reach(self, token, cells):
        from vtt.reach import reach_of

        return reach_of(self.campaign, token, cells).cells

    def open_campaign(self, path):
        return type(self.campaign).open(path)

    def views_of(self, campaign, scene):
        """Return the GM's fog and the players' view, built with nothing remembered."""
        from vtt.telling import Teller
        from vtt.viewing import Viewer

        viewer = Viewer(campaign)
        return viewer.cover(scene), Teller(viewer).view(scene.id)


class Today(Parts):
    PREVIEW = "PlayersPreview"

    def __init__(self):
        from ui.render.weather.clock import WeatherClock

        super().__init__()
        WeatherClock.is_held = True  # torches would flicker for ever; they are drawn, but still

    @property
    def campaign(self):
        return self.window.live.campaign

    @property
    def tabs(self):
        return self.child("SceneTabs")

    def records(self):
        from vtt.records.characters import Character
        from vtt.records.log import LogEntry
        from vtt.records.scenes import Wall

        return Character, Wall, LogEntry

    def back_up_if_due(self):
        self.window.saving.attend()

    def end_effects(self, players):
        players.picture.effects.stop()

    def set_corners(self, corners):
        from ui.players.lens import Lens

        self.child("Projector").displays.set_lens(Lens(corners=corners))

    def reach(self, token, cells):
        from vtt.board.reach import reach_of

        return reach_of(self.campaign.board(token.scene_id), token, cells).cells

    def open_campaign(self, path):
        from vtt.session.opening import open_campaign

        return open_campaign(path)

    def views_of(self, campaign, scene):
        from vtt.views.gm import GmViewBuilder
        from vtt.views.players import PlayersViewBuilder

        builder = GmViewBuilder(campaign)
        fog = builder.lighting if self.canvas.tool.shows_light else builder.cover
        return fog(scene), PlayersViewBuilder(builder).view(scene.id)


def parts_of(order):
    return Release() if order.is_release else Today()
