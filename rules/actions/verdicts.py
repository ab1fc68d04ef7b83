"""What an action came to, in a word or two. It also decides what is a critical, for any game."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rules.actions.attempt import Attempt
from rules.actions.log_lines import OUTCOMES, Line
from rules.actions.outcomes import FAILURES
from rules.actions.requests import Outcome

_CRITICAL = re.compile(r"(?<!\bno )(?<!\bnot )(?<!\bnot a )\bcrit(ical)?\b", re.IGNORECASE)
_FINE_SCALE = 4  # degrees of success; with fewer, the best is only the usual way to succeed


class Verdict(NamedTuple):
    """How an action went. One that cannot fail has no words."""

    words: str = ""
    success: bool = True
    critical: bool = False


def verdict_of(attempt: Attempt, outcome: Outcome, lines: Sequence[Line]) -> Verdict:
    """Return how an action went, as far as the public words of its lines bear that out."""
    label = attempt.spec.success_label
    critical = is_critical(attempt, outcome, lines)
    if outcome.band in attempt.bands:
        return Verdict(outcome.band, outcome.success, critical)
    if critical:
        return Verdict("Critical hit" if outcome.damage else "Critical", critical=True)
    if not (label and _is_decided_openly(attempt, lines)):
        return Verdict()
    return Verdict(label if outcome.success else FAILURES.get(label, "Failure"), outcome.success)


def is_critical(attempt: Attempt, outcome: Outcome, lines: Sequence[Line]) -> bool:
    """Return whether a success is one that its game calls critical, or the best of a fine scale.

    A die's top face alone is none: it may be the worst one, or bring nothing more.
    """
    if not outcome.success:
        return False
    if len(attempt.bands) >= _FINE_SCALE and outcome.band == attempt.bands[-1]:
        return True
    said = " ".join([outcome.band, *(line.public for line in lines if line.kind in OUTCOMES)])
    for sheet in attempt.cast.values():
        said = said.replace(sheet.name, "")
    return bool(_CRITICAL.search(said))


def is_an_attack(attempt: Attempt, outcome: Outcome) -> bool:
    """Return whether an action did harm, or is of the kind that hits or misses."""
    return outcome.damage > 0 or hits_or_misses(attempt)


def hits_or_misses(attempt: Attempt) -> bool:
    return FAILURES.get(attempt.spec.success_label, "").startswith("Miss")


def _is_decided_openly(attempt: Attempt, lines: Sequence[Line]) -> bool:
    """Return whether dice decide an action's success, which is then always told."""
    if attempt.spec.steps:
        is_rolled = any(line.kind == "roll" for line in lines)
        is_run = bool(attempt.spec.success and attempt.flow.run_names)
        return is_rolled and (bool(attempt.flow.deciding_rolls) or is_run)
    return attempt.spec.offered and any(line.public_throw for line in lines)
