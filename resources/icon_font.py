"""Where the Material Design icons are: a font and its list of names, which come with QtAwesome.

That package is only located. Importing it would load all of Qt's widgets, and a dozen other fonts.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path


def font_file() -> Path:
    return _file("materialdesignicons6-*.ttf")


@cache
def code_points() -> dict[str, str]:
    """Return each icon's place in the font, in hexadecimal, by its name."""
    found: dict[str, str] = json.loads(_file("materialdesignicons6-*charmap*.json").read_bytes())
    return found


def _file(pattern: str) -> Path:
    package = find_spec("qtawesome")
    assert package and package.submodule_search_locations
    return next(Path(package.submodule_search_locations[0], "fonts").glob(pattern))
