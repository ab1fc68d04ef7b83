"""The card of the latest roll, as the players get it."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from rules.actions.log_lines import OUTCOMES, Line, Throw
from rules.actions.requests import Fate
from rules.dice.typed import read_roll
from vtt.campaign.campaign import Campaign
from vtt.drawables.dice import ThrowView, die_views
from vtt.drawables.players import FateView, PublicRoll, Tone
from vtt.records.log import LogEntry, TrayRoll, Witnessed
from vtt.secrecy.log import newest_told, players_entries


def last_roll(
    campaign: Campaign, scene_id: int | None, spoken: Callable[[str], str]
) -> PublicRoll | None:
    """Return the latest roll in the players' log, on that scene or on none.

    `spoken` gives a text with the names that their screen uses.
    """
    for entry in newest_told(campaign, 20):
        if entry.scene_id in (None, scene_id) and entry.replay:
            return public_roll(campaign, entry, spoken)
    return None


def public_roll(campaign: Campaign, entry: LogEntry, spoken: Callable[[str], str]) -> PublicRoll:
    """Return the card of a public entry that stands, and has a replay."""
    assert entry.replay is not None
    (told,) = players_entries(campaign, [entry])
    fates = [line.fate for line in told.lines if line.fate]
    if not any(each.verdict or each.damage or each.states for each in fates):
        fates = []  # their lines say more
    said = [line for line in told.lines if line.kind != "roll" and not (fates and line.fate)]
    said = _under_headings(said)
    throws = (line.public_throw for line in told.lines if line.public_throw)
    title = spoken(told.title)
    if entry.replay.roll:
        title, verdict, tone = _of_the_tray(entry.replay.roll, title)
    else:
        seen = None if fates else entry.replay.witnessed
        verdict, tone = _of_an_action(seen or Witnessed())
    return PublicRoll(
        time=told.time,
        title=title,
        lines=tuple(spoken(line.text) for line in said),
        outcomes=frozenset(at for at, line in enumerate(said) if line.kind in OUTCOMES),
        throws=tuple(_view(throw, spoken) for throw in throws),
        verdict=verdict,
        tone=tone,
        fates=tuple(_fate_view(each, spoken) for each in fates),
        sums_up=not (entry.replay.deed or entry.replay.roll or entry.replay.answers),
    )


def _under_headings(lines: Iterable[Line]) -> list[Line]:
    """Join each result that ends in a colon with those that follow it.

    A card that is short of room leaves lines out, and would part a blow from what came of it.
    """
    joined: list[Line] = []
    is_under_heading = False
    for line in lines:
        is_result = line.kind == "result"
        is_heading = line.text.endswith(":")
        if is_under_heading and is_result and not is_heading:
            start = joined[-1].text
            joined[-1] = replace(
                line, text=f"{start}{' ' if start[-1] == ':' else ' · '}{line.text}"
            )
        else:
            joined.append(line)
            is_under_heading = is_result and is_heading
    return joined


def _view(throw: Throw, spoken: Callable[[str], str]) -> ThrowView:
    return ThrowView(spoken(throw.heading), die_views(throw.dice), throw.sum)


def _fate_view(fate: Fate, spoken: Callable[[str], str]) -> FateView:
    damage = f"−{fate.damage:g}" if fate.damage else ""
    return FateView(spoken(fate.name), fate.verdict, fate.escapes, damage, ", ".join(fate.states))


def _of_the_tray(roll: TrayRoll, public_title: str) -> tuple[str, str, Tone]:
    """Return a typed roll's title, result and tone. One with no name is not called by its dice."""
    name, _, result = public_title.rpartition(": ")
    is_named = roll.name or read_roll(roll.text).label
    tones: dict[str, Tone] = {"success": "success", "failure": "failure"}
    return name if is_named else "", result.capitalize(), tones.get(result, "plain")


def _of_an_action(seen: Witnessed) -> tuple[str, Tone]:
    """Return an action's verdict, with its damage if it was aimed at one, and its tone."""
    if not seen.verdict:
        return "", "plain"
    if not seen.success:
        return seen.verdict, "miss" if seen.attack else "failure"
    targets = [target for _, target in seen.aims]
    harm = [each.amount for each in seen.changes if [each.who] == targets and not each.heals]
    words = f"{seen.verdict}, for {harm[0]}" if any(harm) else seen.verdict
    if seen.critical:
        return words, "critical"
    return words, "hit" if seen.attack else "success"
