"""Keeping users' words from being read as Markdown."""

import re


def plain_in_markdown(text: str) -> str:
    """Return a text escaped, so that a note shows it just as it is."""
    escaped = re.sub(r"([\\`*_\[\]<>&~|#@%])", r"\\\1", text)
    return re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", escaped)  # or it could start a list
