"""Rewords the TOML reader's complaints for someone who does not program."""

import re

from rules.loading.lines import Mistake

# Each row: a pattern for the reader's complaint, one for the line at fault, and what to say.
# An empty pattern matches anything, and the first row that fits is used.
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
        r"\[(sheet|ready_made|creation|senses|resources|defences)\]",
        "Each such part starts with [[ ]].",
    ),
    ("Cannot|Duplicate", "", "This name is already used above."),
    ("Expected newline", "", "One line has one value, and text and formulas need quotes."),
    ("Expected '='", "", "Write key = value, with no space in the key."),
)


def syntax_mistake(text: str, error: Exception) -> Mistake:
    """Return the line and the likely cause of the error that reading the text as TOML gave."""
    complaint, _, place = str(error).partition(" (at ")
    numbered = re.match(r"line (\d+)", place)
    line = int(numbered[1]) if numbered else text.count("\n") + 1
    written = "".join(text.split("\n")[line - 1 : line]).rstrip()
    for complaint_pattern, line_pattern, cause in _CAUSES:
        if re.match(complaint_pattern, complaint) and re.search(line_pattern, written):
            return Mistake(line, cause)
    return Mistake(line, f"{complaint}.")
