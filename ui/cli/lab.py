"""`vtt simulate`: the encounter lab on the command line."""

import sys
from argparse import Namespace
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tqdm import tqdm

from rules.combat.play import Play, Style
from rules.errors import Refusal, suggest
from rules.numbers import plural
from rules.sheets.fields import read_number
from ui.cli.campaigns import scene_called
from ui.cli.reply import Reply
from vtt.lab.arena import MOST_ROUNDS
from vtt.lab.fates import Fate, fates, fates_by_kind, means_in_words
from vtt.lab.match import MOST_FIGHTERS, Match
from vtt.lab.tally import RESULTS, Tally
from vtt.lab.workers import Lab
from vtt.queries.lineup import (
    Candidate,
    candidates,
    left_out_in_words,
    on_paper_in_words,
    opened_doors_in_words,
    scene_match,
    sides_in_words,
    usual_joining,
    walled_off_in_words,
)
from vtt.session.opening import open_campaign
from vtt.text.names import unnumbered


def run_simulate(options: Namespace) -> Reply:
    """Play a scene's fight many times, and report who wins and what becomes of each fighter."""
    with open_campaign(options.campaign) as campaign:
        scene_id = scene_called(campaign, options.scene).id
        everyone = candidates(campaign, scene_id)
        joining = _joining(everyone, options)
        left_out = left_out_in_words(everyone, joining)
        try:
            match = scene_match(campaign, scene_id, joining)
        except Refusal as refusal:
            raise Refusal(f"{refusal} {left_out}".strip()) from None
        doors = opened_doors_in_words(campaign, match)
        labels = {key: action.label for key, action in campaign.game.system.actions.items()}
    match = replace(
        _with_counts(match, options.enemies),
        party_play=_play(options.party_play or options.play, options.party_flees),
        enemy_play=_play(options.enemy_play or options.play, options.enemy_flees),
    )
    tally = _tally_of(match, options.runs, options.seed)
    lines = [
        sides_in_words(match),
        *filter(None, [on_paper_in_words(match), left_out, doors, walled_off_in_words(match)]),
        f"{plural(tally.runs, 'fight')}, of {tally.mean_rounds:.1f} rounds on average",
        *(f"{label}: {tally.in_words(each)}" for each, label in RESULTS.items()),
        *(_fate_in_words(each, labels) for each in fates_by_kind(match, tally)),
    ]
    absent = [each.name for each in everyone if each.character_id not in joining]
    return Reply("\n".join(lines), _figures(match, tally) | {"left_out": absent})


def _joining(everyone: list[Candidate], options: Namespace) -> dict[int, int]:
    """Return the round in which each joins, by character id, after --leave-out and then --add."""
    joining = usual_joining(everyone)
    for name in options.leave_out:
        for each in _called(everyone, name):
            joining.pop(each.character_id, None)
    names = {each.name for each in everyone}
    for text in options.add:
        name, number = (text, "1") if text in names or "=" not in text else text.rsplit("=", 1)
        first_round = _whole_number(number, f"The round in which {name} joins", 1, MOST_ROUNDS)
        joining |= {each.character_id: first_round for each in _called(everyone, name)}
    return joining


def _called(everyone: list[Candidate], name: str) -> list[Candidate]:
    """Return those of that name or of that kind, in any case."""
    by_name: dict[str, list[Candidate]] = {}
    for each in everyone:
        for key in {each.name.casefold(), unnumbered(each.name).casefold()}:
            by_name.setdefault(key, []).append(each)
    if found := by_name.get(name.strip().casefold()):
        return found
    raise Refusal(f"Nobody of either side on the scene is called “{name}”.{suggest(name, by_name)}")


def _with_counts(match: Match, counts: list[str]) -> Match:
    """Return the match with the numbers that --enemies gives."""
    for text in counts:
        name, equals, number = text.rpartition("=")
        if not (equals and name.strip()):
            raise Refusal(f"--enemies takes a kind and a number, as in Ghoul=4, not “{text}”.")
        kinds = {each.casefold(): each for each in match.enemy_kinds}
        kind = kinds.get(name.strip().casefold(), name)
        match = match.with_enemies(
            _whole_number(number, f"{kind}’s number", 0, MOST_FIGHTERS), kind
        )
    return match


def _whole_number(text: str, name: str, least: int, most: int) -> int:
    number = int(read_number(text, name, whole=True))
    if not least <= number <= most:
        raise Refusal(f"{name} must be from {least} to {most}.")
    return number


def _play(style: Style, percent: float | None) -> Play:
    return Play(style, None if percent is None else percent / 100)


def _tally_of(match: Match, runs: int, seed: int) -> Tally:
    """Play the fights, with a progress bar on standard error if that is a terminal."""
    tally = Tally()
    quiet = not (sys.stderr and sys.stderr.isatty())
    with Lab() as lab, tqdm(total=runs, unit=" fights", leave=False, disable=quiet) as bar:
        for tally in lab.run(match, runs, seed):
            bar.set_postfix_str(f"party wins {tally.in_words('party')}", refresh=False)
            bar.update(tally.runs - bar.n)
    return tally


def _figures(match: Match, tally: Tally) -> dict[str, Any]:
    everyone = fates(match, tally)
    party = enumerate(everyone[: len(match.party)])
    return {
        "runs": tally.runs,
        "wins": {each: tally.share(each) for each in RESULTS},
        "margins": {each: tally.margin(each) for each in RESULTS},
        "rounds": tally.mean_rounds,
        "down": {each.name: each.down for each in everyone},
        "dead": {each.name: each.dead for each in everyone},
        "survival": {each.name: 1 - each.dead for each in everyone},
        "fled": {each.name: each.fled for each in everyone},
        "actions": {each.name: each.uses for each in everyone},
        "spent": {each.name: each.spent for each in everyone},
        "ammunition": {each.name: tally.ammunition[place] / tally.runs for place, each in party},
    }


def _fate_in_words(fate: Fate, labels: Mapping[str, str]) -> str:
    lines = [fate.in_words]
    if fate.uses:
        lines.append(f"  uses in a fight: {means_in_words(fate.uses, labels)}")
    if fate.spent:
        lines.append(f"  spends in a fight: {means_in_words(fate.spent)}")
    return "\n".join(lines)
