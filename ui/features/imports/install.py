"""Installs importing."""

from ui.features.imports.dropped_pictures import DroppedPictures
from ui.features.imports.importing import Importer
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    """Add the commands that import, and take the files that are dropped on the map."""
    importer = Importer(context.live, context.focus, context.canvas, context.commands)
    dropped = DroppedPictures(context.live, context.focus, context.canvas)
    dropped.imports_wanted.connect(importer.import_files)
    dropped.handout_wanted.connect(context.requests.show_picture)
