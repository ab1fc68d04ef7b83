"""The features of the GM's window. A new one is a folder of `ui/features` and a name here."""

from collections.abc import Callable
from importlib import import_module

from ui.workspace.context import FeatureContext

# This is the order of their tabs, and of their commands in the palette. A feature that puts
# another's command on a button comes after that one, or uses `after_install`.
FEATURES = [
    "ui.features.lab",
    "ui.features.sheet",
    "ui.features.tools",
    "ui.features.actions",
    "ui.features.opportunities",
    "ui.features.places",
    "ui.features.imports",
    "ui.features.scenes",
    "ui.features.stage",
    "ui.features.tokens",
    "ui.features.exports",
    "ui.features.initiative",
    "ui.features.projector",
    "ui.features.phones",
    "ui.features.moving_maps",
    "ui.features.weather",
    "ui.features.log",
    "ui.features.greeting",
    "ui.features.paper",
    "ui.features.library",
    "ui.features.dice",
    "ui.features.notes",
    "ui.features.art",
    "ui.features.sound",
    "ui.features.between_fights",
    "ui.features.scrolling",
]


def install_features(context: FeatureContext) -> None:
    """Call `install` in each feature's install.py, and then the steps that they put off."""
    for package in FEATURES:
        install: Callable[[FeatureContext], None] = import_module(f"{package}.install").install
        install(context)
    for step in context.after_install:
        step()
