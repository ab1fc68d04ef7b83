"""One press of the lab's Run, and what its page says of it."""

from dataclasses import dataclass, field

from rules.numbers import plural, show_chance
from vtt.lab.match import Match
from vtt.lab.tally import Tally
from vtt.queries.lineup import sides_in_words
from vtt.text.names import counted_names, group_name


@dataclass
class Trial:
    """A match and its results so far. Its worker writes to it, and the page reads it."""

    letter: str
    match: Match
    changes: list[str]  # the house rules and ways of playing that are not the usual, in words
    remarks: str  # on who is left out, and on doors
    runs: int
    seed: int
    kind: str  # of enemy, whose number a search varies
    tally: Tally = field(default_factory=Tally)
    tried: dict[int, float] = field(default_factory=dict)  # the party's share, by that number

    def nearest_count(self, chance: float) -> int:
        """Return the number, of those tried, that came nearest to giving that chance."""
        return min(self.tried, key=lambda count: (abs(self.tried[count] - chance), -count))

    def summary(self, tally: Tally) -> str:
        """Return who fights whom and how, and who wins."""
        sides = sides_in_words(self.match)
        figures = f"party wins {tally.in_words('party')}"
        if tally.share("draw"):
            figures += f", draws {show_chance(tally.share('draw'))}"
        played = plural(self.runs, "fight")
        if tally.runs < self.runs:
            played = f"{tally.runs:,} of {played}"
        figures += f", in {tally.mean_rounds:.1f} rounds ({played})"
        return f"{self.letter}  {', '.join([sides, *self.changes])}: {figures}"

    def search_in_words(self) -> str:
        """Return what a search has found so far, with the enemies that it keeps as they are."""
        tried = sorted(self.tried.items())
        if not tried:
            return ""
        chances = ", ".join(f"{show_chance(share)} against {count}" for count, share in tried)
        rest = counted_names(each.name for each in self.match.enemies if each.kind != self.kind)
        kept = f", each time with {rest} as well" if rest else ""
        answer = f"The party wins {chances}{kept}."
        if not self.tally.runs:
            return answer
        count = self.match.enemy_kinds[self.kind]
        return f"The nearest is {plural(count, self.kind, group_name([self.kind]))}. {answer}"


def remarks_on(trials: list[Trial]) -> str:
    """Return the trials' remarks, each once, after the letters of those that it is true of."""
    letters: dict[str, list[str]] = {}
    for each in trials:
        letters.setdefault(each.remarks, []).append(each.letter)
    if len(letters) == 1:
        return trials[0].remarks
    return "\n".join(f"{', '.join(some)}  {text}" for text, some in letters.items() if text)
