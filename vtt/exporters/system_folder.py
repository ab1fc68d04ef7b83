"""A system file of the GM's own, in a folder."""

import json
import re
from pathlib import Path

from rules.errors import Refusal
from rules.loading.system_files import FILE, read_system, system_text
from rules.words import slug
from vtt.text.names import name_from


def new_system(folder: Path, start: str) -> Path:
    """Copy the system `start` into a folder, named after that, and return the new file.

    It never overwrites.
    """
    text = system_text(start)
    read_system(text)  # refuses one with a mistake
    name = name_from(folder.resolve().name, "My game")
    for key, value in (("id", slug(name) or "game"), ("name", name)):
        line = f"{key} = {json.dumps(value, ensure_ascii=False)}"
        text = re.sub(rf"(?m)^{key}\s*=.*$", line.replace("\\", r"\\"), text, count=1)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / FILE).open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise Refusal(f"{folder / FILE} was not made: {str(error.strerror).lower()}.") from None
    return folder / FILE
