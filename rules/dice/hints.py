"""Turns the parser's complaints into a position and a suggested fix."""

import re

from rules.dice.nodes import DiceError
from rules.dice.scanner import FUNCTIONS
from rules.errors import suggest

_ENDS_IN_FUNCTION = rf"(?<![@.\w])(?:{'|'.join(FUNCTIONS)})$"
_CLOSERS = {"(": ")", "{": "}"}
_FIX_BY_CHARACTER = {
    "[": "This label is not closed: add ].",
    "]": "This ] closes nothing: remove it, or start the label with [.",
    "'": "This text is not closed: add a quote.",
    '"': "This text is not closed: add a quote.",
    "@": "Put a field's name straight after @, and + or - before it, as in d20 + @level.",
    ",": "A comma only parts values inside {…} or min(…). For a decimal, write 1.5.",
    "x": "Write * to multiply, or ! to explode.",
    "#": "Put a comment in square brackets, as in d20 [to hit].",
    "%": "Write d% for percentile dice.",
    "!": "Only dice explode: put ! straight after them, as in 3d6!.",
}

# What other programs take, and what to write here.
_FOREIGN_NOTATION = {
    r"\[\[": "Leave out the double brackets.",
    r"^\s*/[a-z]+": "Leave out that command. For a secret roll, use the eye above the tray.",
    r"=\s*>": "Write >= for “or more”.",
    r"=\s*<": "Write <= for “or under”.",
    r"\bdisadv[a-z]*|\bdis\b": "For disadvantage, write 2d20kl1.",
    r"\badv[a-z]*": "For advantage, write 2d20kh1.",
    r"\bdrop\b": "Write dl1 to drop the lowest, or dh1 the highest, as in 4d6dl1.",
    r"\bkeep\b": "Write kh1 to keep the highest, or kl1 the lowest, as in 4d6kh3.",
    r"(?<=[0-9])c?f(?=[0-9<>=])": "Failures are not subtracted here: leave this out.",
}

# What follows a roll and is a modifier with a slip in it, or more dice without their sign.
_BROKEN_NOTATION = (
    r"(?:[kd][hl]|c[sf]|xo?|[def])\s*(?:$|[\d<>=%(])|[kdr][hl]?\d|k[a-z]\d|(?:and|or)\s+\d"
)
# Words after a roll that are meant to change it, and what to write for them.
_MEANT_TO_COUNT = {
    r"\b(?:disadv|disadvantage|dis)\b": "For disadvantage, write 2d20kl1.",
    r"\b(?:adv|advantage)\b": "For advantage, write 2d20kh1.",
    r"\bdrop(?:ping)?\s+(?:the\s+)?(?:\d|low|high|worst)": "To drop the lowest, write 4d6dl1.",
    r"\b(?:keep|take)\s+(?:the\s+)?(?:low|high|best)|^keep\s*\d|^(?:best|highest|lowest)\s+\d": (
        "To keep the highest three, write 4d6kh3."
    ),
    r"\bre-?roll(?:ing)?\s+(?:\d|ones)": "To reroll each 1, write 2d6r1.",
    r"^explod(?:e|es|ing)(?:$|\s+(?:on|\d))": "To explode, write 3d6!.",
    r"^\(?(?:min|max)(?:imum)?\.?\s*(?:of\s+)?[\d(]": (
        "Write d20min10 for each die, or max(1, d4-2) for the total."
    ),
    r"\b(?:plus|minus|times|divided by)\s+[\d@]|^(?:plus|minus)\b": "Write +, -, * or / for this.",
    r"(?<!\d)[-+−*×/÷]\s*[\d@(]|\s[+*×]|\bx\s*\d|[<>≤≥]|@\w|(?<![^\W\d])\d*d[\d%]": (
        "The roll cannot go on after words: put them in square brackets, as in d8 [cut] + 2."
    ),
}


def check_slips(text: str) -> None:
    """Refuse text that parses but cannot be what was meant, such as "2d6 d8" or "d00"."""
    text = re.sub(r"\[[^\]]*\]", lambda label: "_" * len(label[0]), text)
    for found in re.finditer(r"(?<![\w)])([0-9]*)d[0-9]+\s+(d)([0-9]+)", text, re.IGNORECASE):
        thrown = int(found[1] or 1)
        dropped = int(found[3])  # the second d reads as "drop"
        if dropped >= thrown:
            raise DiceError(
                "This would drop every die. To add more dice, put + here.", found.start(2)
            )
    if percentile := re.search(r"d00(?![0-9])", text, re.IGNORECASE):
        raise DiceError("Write d% for percentile dice.", percentile.start())


def check_label(text: str, start: int) -> bool:
    """Return whether the words from `start` on are a label, and not notation that went wrong.

    Refuse words that ask for something which a label would silently leave undone.
    """
    words = text[start:]
    if re.match(_BROKEN_NOTATION, words, re.IGNORECASE):
        return False
    for pattern, fix in _MEANT_TO_COUNT.items():
        if found := re.search(pattern, words, re.IGNORECASE):
            raise DiceError(f"{fix} If it is only a label, put # before it.", start + found.start())
    return True


def explain_mistake(text: str, at: int) -> DiceError:
    """Return the error for text that stops parsing at an index, with the first fix that fits."""
    if at == len(text):
        return _explain_unfinished(text)
    for pattern, fix in _FOREIGN_NOTATION.items():
        for found in re.finditer(pattern, text, re.IGNORECASE):
            if found.start() <= at <= found.end():
                return DiceError(fix, found.start())
    character = text[at : at + 1].lower()
    before = text[:at].rstrip().lower()
    if character == "!" and (field := re.search(r"(@[\w.]+)\)?$", before)):
        return DiceError(f"To explode the dice that a field holds, write explode({field[1]}).", at)
    for word in re.finditer(r"[^\W\d_]{2,}", text):
        if word.start() <= at < word.end():
            is_called = text[word.end() :].lstrip().startswith("(")
            return DiceError(_explain_word(word[0], is_called), word.start())
    if re.search(_ENDS_IN_FUNCTION, before):
        return DiceError("Put the function's values in brackets, as in floor(d6/2).", at)
    if before.endswith("d") and not character.isalpha():
        return DiceError("Say how many sides come after d, as in d6.", at)
    if character in _FIX_BY_CHARACTER:
        return DiceError(_FIX_BY_CHARACTER[character], at)
    if character in ")}" and _last_open_bracket(text[:at]) is None:
        return DiceError(f"This {character} closes nothing: remove it.", at)
    if before[-1:] in "+-−–—*×/÷<>=≤≥({,":
        return DiceError(f"A number or dice must come before {text[at]}, as in 2d6.", at)
    if character in "<>=≤≥":
        return DiceError(
            "Compare only once. To add up counts, use cs, as in 4d6cs>4 + 2d8cs>4.", at
        )
    if character.isdigit() or character in "({d":
        return DiceError("A sign is missing here: add +, - or *.", at)
    return DiceError(f"“{text[at]}” has no meaning here: remove it.", at)


def _explain_word(word: str, is_called: bool) -> str:
    """Say what is wrong with a word. Only one before a bracket can be a misspelt function."""
    shown = word[:30]
    if word.lower() in ("min", "max"):
        return f"Write d20{shown}10 for each die, or put +, - or * before {shown}(…)."
    if word.lower() in FUNCTIONS and is_called:
        return f"Put +, - or * before {shown}."
    if word.lower() in ("kh", "kl", "dh", "dl", "ro", "cs"):
        return f"{shown} goes straight after dice, as in 4d6{shown}3."
    nearest = suggest(word, FUNCTIONS) if is_called else ""
    fix = nearest or f" Write @{shown} for a field, or [{shown}] for a label."
    return f"“{shown}” is not dice notation.{fix}"


def _last_open_bracket(text: str) -> int | None:
    """Return the place of the innermost bracket that the text leaves open, if there is one."""
    opened = []
    for found in re.finditer(r"\[[^\]]*\]|[(){}]", text):
        if found[0] in _CLOSERS:
            opened.append(found.start())
        elif found[0] in ")}" and opened:
            opened.pop()
    return opened[-1] if opened else None


def _explain_unfinished(text: str) -> DiceError:
    """Return the error for text that ends too soon."""
    typed = text.rstrip().lower()
    end = len(text.rstrip())
    if not typed:
        return DiceError("Type some dice, such as 2d6+3.", 0)
    if re.search(_ENDS_IN_FUNCTION, typed):
        return DiceError("Put the function's values in brackets, as in floor(d6/2).", end)
    if typed.endswith("d"):
        return DiceError("Say how many sides come after d, as in d6.", end)
    if typed.endswith("cs"):
        return DiceError("Say what to count after cs, as in cs>=8.", end)
    at = _last_open_bracket(text)
    if at is not None and typed[-1] not in "+-−–—*×/÷<>=≤≥,":
        return DiceError(f"This {text[at]} is not closed: add {_CLOSERS[text[at]]}.", at)
    return DiceError(f"Add a number or dice after {typed[-1]}, or remove it.", end - 1)
