"""Which backups stay: the older they are, the further apart."""

from collections.abc import Sequence

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_ALWAYS = 6
# Up to this age, one for each such span.
_SPANS = (
    (3 * _HOUR, 5 * _MINUTE),
    (2 * _DAY, _HOUR),
    (60 * _DAY, _DAY),
    (float("inf"), 30 * _DAY),
)


def worth_keeping(times: Sequence[float]) -> set[int]:
    """Places in a list that runs from the oldest to the newest.

    The first of a span stays, so no run of new backups can push out the one before a mistake.
    """
    firsts: dict[tuple[int, float], int] = {}
    for place, time in enumerate(times):
        span = next(span for age, span in _SPANS if times[-1] - time < age)
        firsts.setdefault((span, time // span), place)
    return {*firsts.values(), *range(len(times))[-_ALWAYS:]}
