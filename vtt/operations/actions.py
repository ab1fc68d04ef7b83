"""Playing an action, and saving and logging what comes of it.

Each takes a cup. Where a person must roll, the cup raises `Waiting`, the step rolls back, and the
caller tries again once the cup has been told the dice.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from rules.actions.cup import Cup, Line
from rules.actions.report import describe, resolve
from rules.actions.requests import Happening, Outcome, SetSide, Spawn, Wait
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import show_steps
from vtt.operations.log import write_log
from vtt.operations.meeting import meet_newcomers
from vtt.operations.settings import advance_clock
from vtt.operations.sheets import save_sheet
from vtt.operations.spawning import spawn
from vtt.operations.walls import open_door_beside
from vtt.queries.characters import with_counted_conditions
from vtt.queries.corrections import snapshots
from vtt.queries.lengths import show_length
from vtt.queries.situations import attempt_of, call_on_map, objections
from vtt.records import ActionCall, Character, Replay, Scene, Token
from vtt.secrecy.deeds import apparent_attempt, apparent_deed
from vtt.secrecy.prompts import public_prompts
from vtt.secrecy.replaying import answers_since
from vtt.secrecy.retelling import Retelling
from vtt.secrecy.visibility import is_known, may_tell_of


def resolve_action(
    campaign: Campaign,
    scene_id: int | None,
    call: ActionCall,
    cup: Cup,
    more: Sequence[ActionCall] = (),
) -> Outcome:
    """Play an action that someone chose, and charge it to their turn, as one step.

    `more` are the same call at further targets. It is paid for once.
    """
    attempt = attempt_of(campaign, call)
    title = f"{attempt.title} and {len(more)} more" if more else attempt.title
    with campaign.step(title) as edit:
        if campaign.audience.is_at(scene_id):
            meet_newcomers(campaign, scene_id)
        overruled = [Line(f"Overruled: {each}") for each in objections(campaign, scene_id, call)]
        secret = campaign.rolls_in_secret
        outcome = apply_action(campaign, scene_id, call, cup, secret, remarks=overruled)
        for each in more:
            apply_action(campaign, scene_id, each, cup, secret)
        fight = campaign.fight(scene_id)
        key = attempt.actor.who.key
        used = fight.turns.used_by(key) if fight else None
        if fight and used and not attempt.actor.free_action:
            order = fight.turns.with_used(key, used.paid(attempt.spec.costs))
            edit.put(replace(fight, turns=order))
    return outcome


def run_automatic(
    campaign: Campaign,
    scene_id: int | None,
    action: str,
    character_id: int,
    cup: Cup,
    secret: bool = False,
    params: Mapping[str, int] | None = None,
) -> None:
    """Play an action that a turn or a timer starts. It is logged only if something comes of it.

    It is `secret` if the condition that started it is.
    """
    call = ActionCall(action, character_id, params=dict(params or {}))
    call = call_on_map(campaign, scene_id, call)
    secret = secret or campaign.rolls_in_secret
    apply_action(campaign, scene_id, call, cup, secret, automatic=True)


def apply_action(
    campaign: Campaign,
    scene_id: int | None,
    call: ActionCall,
    cup: Cup,
    secret: bool,
    automatic: bool = False,
    withheld: bool = False,
    remarks: Iterable[Line] = (),
) -> Outcome:
    """Play a call, save what comes of it, and log it for the GM and for the players.

    A `secret` one is not told, and all that it brings is secret too. One that is `withheld` is
    only not told.
    """
    attempt = attempt_of(campaign, call)
    seen = apparent_deed(campaign, scene_id, call)
    apparent = apparent_attempt(attempt_of(campaign, seen) if seen and seen != call else attempt)
    untold = secret or withheld or attempt.spec.secret
    public = seen is not None and not untold and may_tell_of(campaign, scene_id, *seen.cast)

    asked_before = len(cup.transcript)
    with public_prompts(campaign, cup, apparent.play if public else None):
        report = resolve(attempt, cup)
    answers = answers_since(cup, asked_before)
    retelling = Retelling(attempt, report, apparent, answers)
    secret_for = []
    if secret or attempt.spec.secret:
        secret_for = list(report.sheets)
    elif seen is None:  # the unseen need no secrecy of their own
        secret_for = [key for key in report.sheets if is_known(campaign, scene_id, int(key))]
    sheets = retelling.sheets(secret_for)
    changes = [
        line for key, sheet in sheets.items() for line in describe(campaign.sheet(int(key)), sheet)
    ]
    retold = retelling.lines(sheets, automatic)

    waited = sum(each.seconds for each in report.happenings if isinstance(each, Wait))
    rounds = waited // campaign.game.system.turns.round_seconds
    outlasted = with_counted_conditions(campaign) if rounds else []
    involved = [*map(int, sheets), *outlasted]
    before = snapshots(campaign, involved)
    for sheet in sheets.values():
        save_sheet(campaign, sheet)
    for character_id in outlasted:
        changes += _run_down(campaign, character_id, rounds)
    made = [
        token
        for happening in report.happenings
        for token in _carry_out(campaign, scene_id, happening, secret)
    ]

    lines = [*report.narrative, *changes]
    if lines or not automatic:
        replay = Replay(
            answers,
            deed=call,
            before=before,
            after=snapshots(campaign, involved + [token.character_id for token in made]),
            made=tuple(made),
            waited=waited,
            secret=secret,
            automatic=automatic,
            retold=retold,
        )
        players_lines = lines if retold is None else retold
        if automatic and not any(line.public for line in players_lines):
            public = False
        lines += [*retelling.kept_secret(), *_whereabouts(campaign, call, made), *remarks]
        write_log(campaign, attempt.title, lines, scene_id, public, replay, apparent.public_title)
    return report.outcome


def _run_down(campaign: Campaign, character_id: int, rounds: int) -> list[Line]:
    """Let rounds pass for a character's conditions. Return lines for the GM alone."""
    sheet = campaign.sheet(character_id)
    later = sheet.run_down(rounds)
    save_sheet(campaign, later)
    return [replace(line, public="") for line in describe(sheet, later)]


def _whereabouts(campaign: Campaign, call: ActionCall, made: list[Token]) -> list[Line]:
    """Return a line that says where new tokens are, from the actor.

    The map may have ended before the place that was rolled.
    """
    if not made or call.target:
        return []
    actor = campaign.token_of(call.actor, made[0].scene_id)
    if actor is None:
        return []
    across, down = campaign.get(Scene, actor.scene_id).grid.steps(actor.at, made[0].at)
    length = partial(show_length, campaign, actor.scene_id)
    return [Line(f"Placed {show_steps(across, down, length)}")]


def _carry_out(
    campaign: Campaign, scene_id: int | None, happening: Happening, secret: bool
) -> list[Token]:
    """Do what an action does beyond the sheets, and return any tokens that this makes."""
    if isinstance(happening, Spawn):
        return spawn(campaign, scene_id, happening, hidden=secret)
    if isinstance(happening, SetSide):
        with campaign.step("Change side") as edit:
            edit.put(replace(campaign.get(Character, int(happening.who)), side=happening.side))
    elif isinstance(happening, Wait):
        advance_clock(campaign, happening.seconds)
    elif scene_id is not None and (token := campaign.token_of(int(happening.who), scene_id)):
        open_door_beside(campaign, token)
    return []
