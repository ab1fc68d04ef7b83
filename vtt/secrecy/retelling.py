"""Separating what an action did in the open from what followed from a secret.

No rule says which of its lines and effects are secret. Instead the action is played a second time,
with the same dice, as the players believe things to be. What that second play does too is public,
and all the rest followed from a secret. So this holds for any game, a GM's own included.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from rules.actions.answers import Answer
from rules.actions.attempt import Attempt
from rules.actions.fates import fates_in
from rules.actions.log_lines import Line
from rules.actions.report import Report, describe, resolve
from rules.actions.waiting import Waiting
from rules.errors import Refusal
from rules.sheets.applied import Applied
from rules.sheets.sheet import Sheet
from vtt.secrecy.replaying import improvising_cup, replay_cup
from vtt.secrecy.sheets import apparent_sheet, is_secret_condition, names_secret_item


class Retelling:
    """One played action, beside the same action with no secret in it."""

    def __init__(
        self, attempt: Attempt, report: Report, apparent: Attempt, answers: Sequence[Answer]
    ) -> None:
        self._report = report
        self._apparent = apparent
        self._answers = answers
        self._before = {sheet.who.id: sheet for sheet in attempt.cast.values()}
        self._known = {sheet.who.id for sheet in apparent.cast.values()}
        self._has_secrets = apparent is not attempt
        self._expected: Report | None = report
        self._expected_lines = report.narrative
        self._expected_answers = answers
        if self._has_secrets:
            cup = replay_cup(answers, report.thrown)
            try:
                self._expected = resolve(apparent, cup)
            except (Waiting, Refusal):  # without the secret it takes another course
                self._expected = None
            self._expected_lines = cup.lines
            self._expected_answers = cup.transcript

    def answers(self) -> tuple[Answer, ...]:
        """Return the answers, with each offer that only a secret has brought left to the GM."""
        expected = {
            (each.key, option) for each in self._expected_answers for option in each.options
        }

        def is_open(answer: Answer, option: str, who: int | None) -> bool:
            sheet = None if who is None else self._before.get(who)
            is_expected = (answer.key, option) in expected
            return is_expected and sheet is not None and not names_secret_item(sheet, option)

        def takers_of(answer: Answer) -> tuple[int | None, ...]:
            pairs = zip(answer.options, answer.takers, strict=False)
            return tuple(who if is_open(answer, option, who) else None for option, who in pairs)

        return tuple(replace(each, takers=takers_of(each)) for each in self._answers)

    def sheets(self, secret_for: Collection[int]) -> dict[int, Sheet]:
        """Return the sheets afterwards, with each condition that follows from a secret marked.

        For the characters in `secret_for`, the whole action is a secret.
        """
        return {
            character_id: sheet.with_conditions(
                replace(
                    held, secret=self._is_secret(character_id, held, character_id in secret_for)
                )
                for held in sheet.applied
            )
            for character_id, sheet in self._report.sheets.items()
        }

    def kept_secret(self) -> list[Line]:
        """Return a line for the GM on each condition that is given openly, but held in secret."""
        expected = self._expected.sheets if self._expected and self._has_secrets else {}
        return [
            Line(f"{sheet.name}: {sheet.game.system.condition(held.name).label} stays secret")
            for character_id, sheet in expected.items()
            for held in self._before[character_id].applied
            if held.secret and any(each.name == held.name for each in sheet.applied)
        ]

    def lines(self, after: Mapping[int, Sheet], automatic: bool) -> tuple[Line, ...] | None:
        """Return the lines for the players, or None if no secret had a part in the action."""
        if not self._has_secrets:
            return None
        changes = [
            line
            for character_id, sheet in after.items()
            if character_id in self._known
            for line in describe(apparent_sheet(self._before[character_id]), apparent_sheet(sheet))
        ]
        expected_changes = self._expected.changes if self._expected else []
        if self._went_as_expected():
            lines = self._expected_lines + _among(changes, expected_changes)
        elif automatic:
            true = _among(self._expected_lines, self._report.narrative)
            lines = true + _among(changes, expected_changes)
        else:  # the secret was openly used: they see what came of it, but are not told why
            lines = self._naming_no_secret(self._with_no_secret_dice(), after) + changes
        return tuple(line.for_players for line in lines if line.public)

    def believed(self, automatic: bool) -> Report | None:
        """Return the play that the players take to have happened, or None if neither will do.

        Where a secret was openly used they see the true outcome, unless it counts the unseen.
        """
        if not self._has_secrets or self._went_as_expected():
            return self._expected
        return None if automatic or self._known != self._before.keys() else self._report

    def _is_secret(self, character_id: int, held: Applied, wholly_secret: bool) -> bool:
        """Return whether a condition that a character holds after the action is a secret."""
        before = self._before[character_id]
        for earlier in before.applied:
            if earlier.name == held.name:
                return earlier.secret
        if before.game.system.condition(held.name).out:
            return False  # a death is there for all to see
        if wholly_secret:
            return True
        if character_id not in self._known:
            return any(each.secret for sheet in self._before.values() for each in sheet.applied)
        expected = self._expected.sheets[character_id].applied if self._expected else ()
        return all(each.name != held.name for each in expected)

    def _went_as_expected(self) -> bool:
        """Return whether the players could tell no difference between the two plays."""
        expected = self._expected
        if expected is None:
            return False
        for character_id, sheet in expected.sheets.items():
            real = self._report.sheets[character_id]
            if (real.as_written.value("hp"), real.out) != (sheet.as_written.value("hp"), sheet.out):
                return False
        fates = fates_in(self._report.narrative)
        for character_id, fate in fates_in(expected.narrative).items():
            verdict = fates[character_id].verdict if character_id in fates else ""
            if verdict and fate.verdict and verdict != fate.verdict:
                return False
        if self._known != self._before.keys():
            return True  # the outcome counts the unseen too
        outcome = self._report.outcome
        return (outcome.success, outcome.band) == (expected.outcome.success, expected.outcome.band)

    def _with_no_secret_dice(self) -> list[Line]:
        """Return the true lines, less each roll that a secret has brought, or given other dice."""
        cup = improvising_cup(self._answers, self._report.thrown)
        with suppress(Refusal):
            resolve(self._apparent, cup)
        expected = {key: _sizes_of_dice(line) for key, line in _keyed(cup.lines)}
        return [
            line
            for key, line in _keyed(self._report.narrative)
            if _sizes_of_dice(line) == expected.get(key, [])
        ]

    def _naming_no_secret(self, lines: list[Line], after: Mapping[int, Sheet]) -> list[Line]:
        """Return the lines that tell of no unseen character, and name no secret condition."""
        names = [
            sheet.name
            for character_id, sheet in self._before.items()
            if character_id not in self._known
        ]
        for sheet in (*self._before.values(), *after.values()):
            secrets = (held for held in sheet.conditions if is_secret_condition(sheet, held.name))
            names += [sheet.game.system.condition(held.name).label for held in secrets]
        return [
            line
            for line in lines
            if line.about is None or line.about in self._known
            if not any(name.casefold() in _public_words(line) for name in names)
        ]


def _keyed(lines: Sequence[Line]) -> Iterator[tuple[tuple[str, int], Line]]:
    """Yield each line with what finds its roll in another play: the heading, and which time."""
    times = Counter[str]()
    for line in lines:
        heading = line.public_throw.heading if line.public_throw else ""
        times[heading] += 1
        yield (heading, times[heading]), line


def _sizes_of_dice(line: Line) -> list[int]:
    return [die.sides for die in line.public_throw.dice] if line.public_throw else []


def _public_words(line: Line) -> str:
    heading = line.public_throw.heading if line.public_throw else ""
    return f"{line.public} {heading}".casefold()


def _among(lines: Sequence[Line], others: Sequence[Line]) -> list[Line]:
    """Return the lines whose public words the others have too."""
    words = {line.public for line in others}
    return [line for line in lines if line.public in words]
