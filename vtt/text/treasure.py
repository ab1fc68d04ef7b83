"""Reads coins and things out of running text, such as a table's result."""

import re
from collections.abc import Iterator, Mapping

import msgspec

from rules.errors import Refusal
from rules.schema.between_fights import Coin
from vtt.text.names import storable
from vtt.text.note_markup import without_secrets

MOST_CHARACTERS = 5000
_NUMBER = r"(?:\d{1,3}(?:[, \xa0\u202f]\d{3}){1,3}(?!\d)|\d{1,12})"
_SMALL_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT = rf"(?:{_NUMBER}|(?:an?|{'|'.join(_SMALL_NUMBERS)})(?= ))"
# What follows a number that is a measure of one thing, and no count of several.
_MEASURES = r"(?:ft|feet|foot|yards?|m|met(?:re|er)s?|lbs?|pounds?|kg|mm|gauge|inch(?:es)?|days?)\b"
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")  # never cut in two
_HARM_OR_HEALING = r"(?:hp|hit ?points?|points?|healing|damage)\b"


class Find(msgspec.Struct, frozen=True):
    """Some coins of one kind, or a thing, as a text names them."""

    name: str
    count: int | None = None  # None if the text gives none
    coin: str = ""  # the key of its field, if it is money

    def __str__(self) -> str:
        if self.coin:
            return f"{self.count:,} {self.name}"
        return self.name if self.count in (None, 1) else f"{self.count:,} × {self.name}"


class TreasureReader:
    """Reads texts in the words of one game's coins."""

    def __init__(self, coins: Mapping[str, Coin]) -> None:
        self._coins = coins
        self._keys = {word: key for key, coin in coins.items() for word in coin.words}
        words = "|".join(map(re.escape, sorted(self._keys, key=len, reverse=True))) or "(?!)"
        self._coin = rf"(?P<coin>{words})(?: (?:piece|coin))?s?(?!\w)"

    def read(self, text: str) -> list[Find]:
        """Return what a text lists, such as "12 gp, 3 torches and a rope".

        Its dice stay as text. Its secrets are left out, since a hero's sheet is the player's.
        """
        if len(text) > MOST_CHARACTERS:
            raise Refusal(f"That is over {MOST_CHARACTERS:,} characters long.")
        lines = (" ".join(line.split()) for line in without_secrets(storable(text)).splitlines())
        parts = (part for line in lines for part in self._parts(line))
        return [find for part in parts for find in self._finds(part) if find.count != 0]

    def describes(self, before: str, after: str) -> bool:
        """Return whether dice between these texts say what a thing does, and so are not rolled.

        Those are the dice of healing, of a bonus, and in brackets, unless they count something.
        """
        before, after = before[-200:].casefold(), after[:200].casefold().lstrip()
        if re.match(self._coin, after, re.I):
            return False
        heals = re.search(r"\b(heal(s|ing)?|restores?|regains?|cures?)\W*$", before)
        if heals or re.search(r"(^|\s|\()\+$", before) or re.match(r"(hp|hit ?points?)\b", after):
            return True
        if before.rfind("(") <= before.rfind(")"):
            return False
        if not after.startswith(")"):  # "(1d6 charges)", but not "(1d8 slashing)"
            counted = re.match(r"(\w+[^\Ws]s|feet|ft)\b", after)
            return not counted or bool(re.match(_HARM_OR_HEALING, after))
        thing = re.split("[,;:·]", before)[-1].strip()
        if re.search(rf"{self._coin}\s*\($", thing, re.I):
            return False
        is_plural = re.search(r"[^\Wsu]s\s*\($", thing)
        return not is_plural or bool(re.match(rf"{_COUNT}|\d*d\d", thing))

    def _parts(self, line: str) -> Iterator[str]:
        """Yield the stretches of a line that each name one thing, or only coins."""
        masked = _ASIDE.sub(lambda aside: "_" * len(aside[0]), line)
        joints = (
            r"; ?| · ",
            r"(?:(?<!\d),|,(?!\d)) ?(?:and )?",
            rf" (?:and|&|\+|plus) (?={_COUNT}(?!$))",
            rf" (?:with|containing|holding) (?={_NUMBER} ?{self._coin})",
        )
        start = 0
        for joint in re.finditer("|".join(joints), masked, re.IGNORECASE):
            part, rest = line[start : joint.start()], line[joint.end() :]
            if joint[0].strip() != "," or self._starts_another(part, rest):
                yield part
                start = joint.end()
        yield line[start:]

    def _starts_another(self, part: str, rest: str) -> bool:
        """Return whether a comma parts two things, as it does not in "Crossbow, light"."""
        if re.match(r"\+|(?:heals|restores|worth|each)\b|\d*d\d", rest, re.IGNORECASE):
            return False
        if not rest[:1].islower() or re.match(_COUNT, rest) or part.endswith(")"):
            return True
        return not part[:1].isupper() or bool(re.match(_COUNT, part, re.IGNORECASE))

    def _finds(self, part: str) -> list[Find]:
        part = re.sub(r"^(?:[+•*] ?|[-–] )|\.$", "", part.strip())
        if re.match(r"[-−–]\d", part):
            raise Refusal(f"“{part[:30]}” is less than nothing. To take it, say whom it is from.")
        if coins := self._only_coins(part):
            return coins
        if column := re.fullmatch(r"[^\W\d][\w ]{0,20}: (\S.*)", part):
            is_counted = re.fullmatch(_NUMBER, column[1])
            if not (is_counted or re.match(r"\d*d\d", column[1])):  # it is headed by its column
                part = column[1]
        return self._only_coins(part) or ([self._thing(part)] if re.search(r"\w", part) else [])

    def _only_coins(self, part: str) -> list[Find]:
        """Return the coins of a text that has nothing else, but perhaps where they lie."""
        if re.fullmatch(rf"\d*(?:\.\d+|,\d\d?) ?{self._coin}", part, re.I):
            raise Refusal(f"“{part[:30]}”: give a whole number of coins, without a point.")
        if named_first := re.fullmatch(rf"{self._coin}:? \(?(?P<count>{_NUMBER})\)?", part, re.I):
            return [self._money(named_first)]
        # A book may give the average in brackets after the dice.
        one = re.compile(rf" ?(?P<count>{_COUNT})(?: \([\d,]+\))? ?{self._coin}\.?", re.IGNORECASE)
        finds = []
        end = 0
        while found := one.match(part, end):
            finds.append(self._money(found))
            end = found.end()
        is_all = re.fullmatch(r"(?: (?:in|inside|under|hidden|sewn) .*)?", part[end:], re.I)
        return finds if is_all else []

    def _money(self, found: re.Match[str]) -> Find:
        word = next(w for w in self._keys if re.fullmatch(re.escape(w), found["coin"], re.I))
        key = self._keys[word]
        return Find(self._coins[key].words[0], _count_in(found["count"]), key)

    def _thing(self, part: str) -> Find:
        no_measure = rf"(?!{_MEASURES}|{self._coin} (?:gem|worth|of)\b)"
        forms = (
            rf"(?P<count>{_COUNT})(?: ?[x×] | ?×| ){no_measure}(?P<name>\S.*)",
            rf"(?P<name>.*\S)(?: [x×] ?|: )(?P<count>{_NUMBER})",
            rf"(?P<name>.*\S) \([x×] ?(?P<count>{_NUMBER})\)",
            rf"(?P<name>.*[^\Wsu]s) \((?P<count>{_NUMBER})\)",
        )
        matches = (re.fullmatch(form, part, re.IGNORECASE) for form in forms)
        found = next(filter(None, matches), None)
        name = found["name"] if found else part
        return Find(name[0].upper() + name[1:], _count_in(found["count"]) if found else None)


def _count_in(text: str) -> int:
    if digits := re.sub(r"\D", "", text):
        return int(digits)
    return _SMALL_NUMBERS.index(text.lower()) + 1 if text.lower() in _SMALL_NUMBERS else 1
