"""Installs importing."""

from ui.features.imports.dropped_pictures import DroppedPictures
from ui.features.imports.importing import Importer
from ui.features.imports.pasted_text import PastedText
from ui.features.imports.portrait_folders import PortraitFolders
from ui.features.imports.window_drops import WindowDrops
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    """Add the commands that import, and take the files that are dropped on the window."""
    importer = Importer(context.live, context.focus, context.canvas, context.commands)
    dropped = DroppedPictures(context.live, context.focus, context.canvas)
    dropped.imports_wanted.connect(importer.import_files)
    dropped.handout_wanted.connect(context.requests.show_picture)
    importer.campaign_wanted.connect(context.requests.open_campaign)
    importer.finished.connect(context.events.imported)
    context.requests.import_files.connect(importer.import_files)
    pasted = PastedText(context.live, context.focus, context.canvas)
    context.requests.paste_text.connect(pasted.take)
    portraits = PortraitFolders(context.live, context.window, context.commands)
    portraits.imports_wanted.connect(importer.import_files)

    def watch_panes() -> None:
        drops = WindowDrops(context.window)
        drops.files_dropped.connect(importer.import_files)
        drops.dropped_on_library.connect(portraits.take)

    context.after_install.append(watch_panes)
