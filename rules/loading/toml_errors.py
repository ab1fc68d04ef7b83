"""TOML's complaints, as someone who does not program needs them."""

import re

from rules.loading.lines import Mistake

# The first that fits: what TOML said, what the line has, and what to tell.
_CAUSES = (
    ("", "[“”\u2018’]", "It has curly quotes, where straight ones are needed."),
    ("", "\u00a0", "It has a no-break space, as pasting can leave. Type its spaces again."),
    ("", "^```", "Delete the lines of backticks."),
    ("Illegal character '..'|Unterminated|Found invalid", "", "A quote is not closed."),
    ("Invalid value", r"= *(True|False|TRUE|FALSE)\b", "Write true and false in small letters."),
    ("Invalid value|Unclosed array", r"^\s*\[+[\w.]+\]|^$", "A [ list above is not closed."),
    ("Invalid value", "", "Text and formulas need quotes."),
    (
        "",
        r"^[^}]*\{[^}]*(?<!\[)$",
        "A table in { } must end on its line, but for a [ ] list in it.",
    ),
    ("Unclosed inline", "", "A comma, a quote or a } is missing."),
    ("Unclosed array", "", "A comma or a ] is missing, here or on the line above."),
    (
        "Cannot",
        r"\[(sheet|ready_made|creation|senses|resources)\]",
        "Each such part starts with [[ ]].",
    ),
    ("Cannot|Duplicate", "", "This name is already used above."),
    ("Expected newline", "", "One line has one value, and text and formulas need quotes."),
    ("Expected '='", "", "Write key = value, with no space in the key."),
)


def misspelling(text: str, error: Exception) -> Mistake:
    said, _, place = str(error).partition(" (at ")
    line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else text.count("\n") + 1
    written = "".join(text.split("\n")[line - 1 : line]).rstrip()
    fitting = (c for kind, has, c in _CAUSES if re.match(kind, said) and re.search(has, written))
    return Mistake(line, next(fitting, f"{said}."))
