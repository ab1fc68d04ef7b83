"""Text as it comes from a PDF, a web page or Markdown, made plain for a game's patterns."""

import html
import re
import unicodedata

from vtt.text.names import storable

_SIGNS = str.maketrans(
    {
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
        **dict.fromkeys("\u2018\u2019", "'"),
        **dict.fromkeys("\u201c\u201d", '"'),
        **dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff", ""),
        **dict.fromkeys("\u2028\u2029\v\f\x85", "\n"),
        **dict.fromkeys("\x02\ufffe", "\xad"),  # how PDF readers mark a word that was broken
        "\u2044": "/",  # in ½, once that is spelt out
        "\t": " ",
    }
)
_NEEDS_WORK = re.compile(r"[^ a-zA-Z0-9.,:;'()+/%!?-]|  |--")
_REWRITES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"-\xad[\xad-]*", "-"),
        (r"\xad ?\n?", ""),
        (r"<!--[^<>]*-->", ""),
        (r"</?(?:br|p|div|tr|li|hr|h\d|table)\b[^<>]{0,200}>", "\n"),
        (r"</?(?:t[dh]|thead|tbody)\b[^<>]{0,200}>", " "),
        (r"</?(?:[abiu]|em|strong|span)\b[^<>]{0,400}>", ""),
        (r"!?\[([^\[\]\n]{0,200})\]\([^()\n]{0,400}\)", r"\1"),  # links
        (r"\[\[(?:[^\[\]|\n]{0,200}\|)?([^\[\]\n]{0,200})\]\]", r"\1"),
        (r"^[ >]+|\\$", ""),  # quotations, and forced line ends
        (r"^(?:[*•·] |[-+] (?!\d+(?:d\d+)?(?![\w/])))+", ""),  # bullets, but no sign of a number
        (r"^[-_*=|:`~{} ]{2,}$", ""),  # rules, fences, and the line under a table's header
        (r"[*`]+|\\(?=[^\w\s])|(?<![^\W_])_++|(?<!_)_++(?![^\W_])", ""),  # emphasis
        (r"[| ]{2,}|\|", " "),
        (r"^ | $", ""),
        (r"^#+ ?", "# "),
        (r"\n{2,}", "\n"),
        (r"(?<=[a-z])-\n(?=[a-z])", ""),  # a word that was broken at a line's end
    )
]


def plain_text(text: str) -> str:
    """Return text without markup, empty lines, ligatures or typographic signs.

    A table's cells get spaces between them, and a Markdown heading starts with "# ".
    """
    if not _NEEDS_WORK.search(text):
        return text.strip()
    text = html.unescape(storable(text)).replace("\r\n", "\n").replace("\r", "\n")
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()
