"""The experience that fights have given, in words."""

from vtt.campaign.campaign import Campaign
from vtt.records.experience import Award
from vtt.text.names import counted_names

_MOST_KINDS = 4  # of foes that are named


def last_award(campaign: Campaign) -> Award | None:
    return next(reversed(campaign.find(Award)), None)


def award_summary(award: Award) -> str:
    """Return a text such as "50 each, of 200 for 4 Goblins. Not counted: Wolf 1."."""
    counted = [foe.name for foe in award.foes if foe.id in award.counted]
    others = [foe.name for foe in award.foes if foe.id not in award.counted]
    text = f"{award.share:,} each, of " if award.heroes else "Nobody gets the "
    text += f"{award.total:,}"
    if counted:
        text += f" for {counted_names(counted, _MOST_KINDS)}"
    if award.extra and counted:
        text += f", with {award.extra:+,}"
    return text + (f". Not counted: {counted_names(others, _MOST_KINDS)}." if others else ".")
