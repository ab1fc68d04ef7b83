"""Which backups stay: the more play there has been since, the further apart."""

from collections.abc import Mapping

_MINUTE = 60
_HOUR = 60 * _MINUTE
_DAY = 24 * _HOUR
_NEWEST_KEPT = 6
_PLAY_FOR_A_BACKUP = 5 * _MINUTE
# Up to this much play since, one for each such span of the calendar.
_SPANS = (
    (4 * _HOUR, 5 * _MINUTE),
    (12 * _HOUR, _HOUR),
    (60 * _HOUR, _DAY),
    (float("inf"), 30 * _DAY),
)


def worth_keeping(times: Mapping[int, float]) -> set[int]:
    """Return the numbers of the backups to keep, given the time of each by its number.

    A backup is only as old as the play since, which the later numbers measure. So a break ages
    nothing. The first of a span stays, so no run of new backups can push out the one before a
    mistake.
    """
    numbers = sorted(times)
    newest = numbers[-1]
    first_of_span: dict[tuple[int, float], int] = {}
    for number in numbers:
        played = (newest - number) * _PLAY_FOR_A_BACKUP
        age = min(played, times[newest] - times[number])
        span = next(span for age_limit, span in _SPANS if age < age_limit)
        first_of_span.setdefault((span, times[number] // span), number)
    return {*first_of_span.values(), *numbers[-_NEWEST_KEPT:]}
