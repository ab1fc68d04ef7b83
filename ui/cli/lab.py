"""`vtt simulate`: the encounter lab on the command line."""

from argparse import Namespace
from collections import deque

from rules.numbers import plural, show_chance
from ui.cli.campaigns import scene_called
from ui.cli.reply import Reply
from vtt.lab.tally import RESULTS
from vtt.lab.workers import Lab
from vtt.queries.lineup import scene_match
from vtt.session.opening import open_campaign
from vtt.text.names import unique


def run_simulate(options: Namespace) -> Reply:
    """Play a scene's fight many times, and report who wins and who survives."""
    with open_campaign(options.campaign) as campaign:
        match = scene_match(campaign, scene_called(campaign, options.scene).id)
    with Lab() as lab:
        (tally,) = deque(lab.run(match, options.runs, options.seed), maxlen=1)
    survival: dict[str, float] = {}
    for place, each in enumerate(match.fighters):
        survival[unique(each.name, survival)] = 1 - tally.deaths[place] / tally.runs
    party = list(survival)[: len(match.party)]
    data = {
        "runs": tally.runs,
        "wins": {each: tally.share(each) for each in RESULTS},
        "margins": {each: tally.margin(each) for each in RESULTS},
        "rounds": tally.mean_rounds,
        "survival": survival,
        "ammunition": {name: tally.ammunition[at] / tally.runs for at, name in enumerate(party)},
    }
    lines = [f"{plural(tally.runs, 'fight')}, of {tally.mean_rounds:.1f} rounds on average"]
    lines += (f"{label}: {tally.in_words(each)}" for each, label in RESULTS.items())
    lines += (f"{name} survives {show_chance(survival[name])}" for name in party)
    return Reply("\n".join(lines), data)
