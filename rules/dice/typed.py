"""Reads a roll as people type it in a chat box, or as a book prints it.

Other programs' spellings are rewritten into ours, character for character, so that an error still
points at what was typed. Words after the roll are its label. System files do not come this way.
"""

import re
from functools import lru_cache

from rules.dice.frozen import Frozen
from rules.dice.hints import check_label
from rules.dice.in_text import rolls_in
from rules.dice.nodes import DiceError, Node, has_dice
from rules.dice.parse import check_length, parse

_COMMAND = re.compile(
    r"\s*(?:[/!.](?:(?P<secret>gmroll|blindroll|selfroll|privateroll|gmr|broll|gr|br|sr)"
    r"|publicroll|roll|pr|r)(?![a-ce-z])|roll\s|dice:)",
    re.IGNORECASE,
)
_INLINE = re.compile(r"^(\s*)\[\[(.*)\]\]")
_BRACKETED = r"\[[^\[\]]*\]"
_COMMENT = re.compile(rf"{_BRACKETED}|(?P<mark>#)")
# The d of dice in Russian: as books print it, as it sounds, and as its key types it. After dice
# the same letters could stand for k or r, so there they are left to be refused.
_CYRILLIC_D = re.compile(
    rf"""{_BRACKETED}|'[^']*'|"[^"]*"|(?<![\w%!)}}@.])(?P<count>\d*)[кдв](?=[\d%])""",
    re.IGNORECASE,
)
# What can hold another program's spelling, or say whether a comma parts values.
_PIECE = re.compile(
    rf"""{_BRACKETED} | @[\w.]+ | (?<!\w)'[^']*' | "[^"]*"
    | (?P<opens_list>\{{|(?:min|max|sum|if|field|has|lookup|spread)\s*\()
    | (?P<opens>\() | (?P<closes>[)}}])
    | (?P<thousands>(?:(?<![\d.d])[1-9]\d{{0,2}}|(?<=d)10{{0,2}}(?=,000))(?:,\d{{3}})+(?!\d))
    | (?<![^\W\d])(?P<times>x)(?=\s*(?:[\d(@{{]|d[\d%]))
    | (?<=[\d%])(?P<explodes>x|e(?=[\d<>]))
    | (?<=[\d%])(?P<rerolls>rr)""",
    re.IGNORECASE | re.VERBOSE,
)
# One die, or the one that is kept, with Roll20's marks for a critical or a fumble.
_MARKED_DIE = (
    r"(?i)(?<![\w)])(?:1?d(?P<sides>\d+)(?:ro?<?\d+)?|[23]d(?P<kept_sides>\d+)k[hl]?1?)"
    r"(?P<marks>(?:c[sf][<>]?=?\d+)+)(?P<bonus>\s*(?:\[[^\[\]]*\]\s*)?[-+−])?"
)
# A place where a roll could end and words begin.
_BEFORE_WORDS = (
    r"""(?<=[\w)\]}%!])[:,]?\s+(?=["“'\u2018(]?(?:[^\W\d]|[\U0001f300-\U0001faff])"""
    r"|\d+(?:st|nd|rd|th)\b)"
)
_MOST_PLACES = 25


class TypedRoll(Frozen):
    """A roll that a person typed, taken apart."""

    tree: Node
    notation: str  # the roll alone, in our own spelling
    label: str = ""
    secret: bool = False  # it began with a command such as /gmroll
    remark: str = ""  # on what was typed and has no effect


@lru_cache(maxsize=512)
def read_roll(text: str) -> TypedRoll:
    """Return what a typed roll means, or raise a `DiceError` that says how to mend it."""
    check_length(text)
    text = _INLINE.sub(r"\1  \2  ", text)
    command = _COMMAND.match(text)
    if command:
        text = " " * command.end() + text[command.end() :]
    text, comment = _cut_comment(text)
    latin = _with_latin_d(text)
    ours, marks = _without_critical_marks(_respelled(latin))
    tree, end = _longest_roll(ours, latin)
    if not has_dice(tree) and any(rolls_in(comment)):  # some bots repeat a roll with 3#d20
        raise DiceError("What follows # is only a label: put the dice before it.", len(text))
    words = f"{text[end:].lstrip(':,')} {comment}"
    return TypedRoll(
        tree,
        notation=" ".join(ours[:end].split()),
        label=" ".join(words.split()),
        secret=bool(command and command["secret"]),
        remark=f"{marks} is a mark for criticals, and changes no total" if marks else "",
    )


def _cut_comment(text: str) -> tuple[str, str]:
    """Return what comes before and after the first # that is outside square brackets."""
    for found in _COMMENT.finditer(text):
        if found["mark"]:
            return text[: found.start()], text[found.end() :]
    return text, ""


def _with_latin_d(text: str) -> str:
    """Return a text of the same length with 2d6 for 2к6, 2д6 and 2в6."""

    def respell(piece: re.Match[str]) -> str:
        return piece[0] if piece["count"] is None else f"{piece['count']}d"

    return _CYRILLIC_D.sub(respell, text)


def _respelled(text: str) -> str:
    """Return a text of the same length with our spelling for x, e, rr and 1,000."""
    lists: list[bool] = []  # for each open bracket, whether commas part values in it

    def respell(piece: re.Match[str]) -> str:
        match piece.lastgroup:
            case "opens" | "opens_list":
                lists.append(piece.lastgroup == "opens_list")
            case "closes" if lists:
                lists.pop()
            case "thousands" if not (lists and lists[-1]):
                return piece[0].replace(",", "").rjust(len(piece[0]))
            case "times":
                return "*"
            case "explodes":
                return "!"
            case "rerolls":
                return "r "
        return piece[0]

    return _PIECE.sub(respell, text)


def _without_critical_marks(text: str) -> tuple[str, str]:
    """Return a text with Roll20's marks for criticals blanked, and those marks.

    Here and in Foundry, cs counts dice. It is a mark only on a single die, and where a count
    would make no sense: beside cf, or on the top faces of a d20 that takes a bonus.
    """
    if "c" not in text.lower():  # quicker than compiling the pattern
        return text, ""
    marks = []
    for found in re.finditer(_MARKED_DIE, text):
        written = found["marks"].lower()
        is_d20 = (found["sides"] or found["kept_sides"]) == "20"
        on_top_faces = is_d20 and re.fullmatch(r"cs[>=]?(1[5-9]|20)", written)
        takes_bonus = found["bonus"] and text.lower().count("cs") == 1
        if "cf" in written or (on_top_faces and takes_bonus):
            marks.append(written)
            text = text[: found.start("marks")] + " " * len(written) + text[found.end("marks") :]
    return text, " ".join(marks)


def _longest_roll(ours: str, typed: str) -> tuple[Node, int]:
    """Return the tree of the longest roll that starts a text and leaves only words, and its end."""
    try:
        return parse(ours, digit_dice=True), len(ours)
    except DiceError:
        places = list(re.finditer(_BEFORE_WORDS, ours))[:_MOST_PLACES]
        for place in reversed(places):
            try:
                tree = parse(ours[: place.start()], digit_dice=True)
            except DiceError:
                continue
            if has_dice(tree) and check_label(typed, place.end()):
                return tree, place.start()
            break
        raise
