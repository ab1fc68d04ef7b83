"""Working pieces of a system file. Each can stand at the end of any, as it names only hp."""

import re
from itertools import count
from string import Template

_ON_SHEET = '\n[[sheet]]\nstyle = "tiles"\nfields = ["$key"]\n'
SNIPPETS = {
    "Field": ("grit", '[fields.$key]\nlabel = "$label"\ndefault = 2\nmin = 0\n' + _ON_SHEET),
    "Formula": (
        "wounds",
        '[fields.$key]\nlabel = "$label"\nformula = "@max_hp - @hp"\n' + _ON_SHEET,
    ),
    "List": (
        "kit",
        """[fields.$key]
label = "$label"
type = "list"
carried = true
summary = [{ text = "× {@quantity}" }]
fields.name = { label = "Name", type = "text", default = "New item" }
fields.quantity = { label = "Quantity", default = 1, min = 0 }

[[sheet]]
tab = "$label"
fields = ["$key"]
""",
    ),
    "Condition": (
        "weakened",
        """[conditions.$key]
label = "$label"
icon = "arm-flex-outline"
changes = { max_hp = "ceil(@value / 2)" }
""",
    ),
    "Table": (
        "omen",
        """[tables.$key]
rows = [
    { upto = 6, name = "Ill" },
    { upto = 9, name = "Mixed" },
    { name = "Good" },
]

[actions.$key]
label = "$label"
success = "@row.name != 'Ill'"
steps = [
    { do = "lookup", name = "row", table = "$key", dice = "2d6 + @modifier", bands = true },
    { do = "say", text = "{@row}" },
]
""",
    ),
    "Action": (
        "strike",
        """[actions.$key]
label = "$label"
target = "required"
success = "@hit"
steps = [
    { do = "roll", name = "hit", dice = "d20 + @modifier >= 10" },
    { do = "branch", test = "@hit", otherwise = [{ do = "say", text = "Miss" }], then = [
        { do = "roll", name = "damage", dice = "d6" },
        { do = "change", who = "target", field = "hp", to = "@target.hp - @damage" },
    ] },
]
""",
    ),
}


def snippet(kind: str, text: str) -> tuple[str, str]:
    """Return a key that `text` does not have yet, and a snippet with that key to add to it."""
    stem, template = SNIPPETS[kind]
    keys = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    key = next(each for each in keys if not re.search(rf"\b{each}\b", text))
    ending_newlines = len(text) - len(text.rstrip("\n"))
    gap = "\n" * max(0, 2 - ending_newlines)
    label = key.replace("_", " ").capitalize()
    return key, gap + Template(template).substitute(key=key, label=label)
