"""What became of each fighter in some fights of the lab, and what it did, as people are told."""

from collections.abc import Mapping
from typing import NamedTuple

from rules.numbers import show_chance
from vtt.lab.match import Match
from vtt.lab.tally import Tally
from vtt.text.names import counted_names, unique


class Fate(NamedTuple):
    """One fighter's figures, or the mean of those of a kind. A share is of all the fights."""

    name: str
    down: float  # at some point
    dead: float  # at the end
    fled: float
    uses: dict[str, float]  # in a fight, by action id, the most used first
    spent: dict[str, float]  # in a fight, by label

    @property
    def in_words(self) -> str:
        """Its name, and how it comes out of the fights."""
        words = [
            f"down at some point {show_chance(self.down)}",
            f"dead at the end {show_chance(self.dead)}",
            *([f"fled {show_chance(self.fled)}"] if self.fled else []),
        ]
        return f"{self.name}: {', '.join(words)}"


def fates(match: Match, tally: Tally) -> list[Fate]:
    """Return each fighter's fate, in the match's order. No two have the same name."""
    found: list[Fate] = []
    for place, fighter in enumerate(match.fighters):
        found.append(
            Fate(
                unique(fighter.name, (each.name for each in found)),
                down=tally.downs[place] / tally.runs,
                dead=tally.deaths[place] / tally.runs,
                fled=tally.fled[place] / tally.runs,
                uses=tally.mean_uses(place),
                spent=tally.mean_spent(place),
            )
        )
    return found


def fates_by_kind(match: Match, tally: Tally) -> list[Fate]:
    """Return the fate of each of the party, and then one for each kind of enemy."""
    everyone = fates(match, tally)
    kinds: dict[str, list[Fate]] = {}
    for enemy, fate in zip(match.enemies, everyone[len(match.party) :], strict=True):
        kinds.setdefault(enemy.kind, []).append(fate)
    return [*everyone[: len(match.party)], *map(_mean_fate, kinds.values())]


def means_in_words(means: Mapping[str, float], labels: Mapping[str, str] | None = None) -> str:
    """Return means such as "Attack 3.2, Mend 0.4". What is rare is never written as 0."""
    return ", ".join(
        f"{(labels or {}).get(key, key)} {f'{mean:.1f}' if mean >= 0.05 else '<0.1'}"
        for key, mean in means.items()
    )


def _mean_fate(alike: list[Fate]) -> Fate:
    if len(alike) == 1:
        return alike[0]
    return Fate(
        f"{counted_names(each.name for each in alike)}, each",
        down=sum(each.down for each in alike) / len(alike),
        dead=sum(each.dead for each in alike) / len(alike),
        fled=sum(each.fled for each in alike) / len(alike),
        uses=_mean_by_key([each.uses for each in alike]),
        spent=_mean_by_key([each.spent for each in alike]),
    )


def _mean_by_key(several: list[dict[str, float]]) -> dict[str, float]:
    keys = dict.fromkeys(key for each in several for key in each)
    means = {key: sum(each.get(key, 0) for each in several) / len(several) for key in keys}
    return dict(sorted(means.items(), key=lambda pair: -pair[1]))
