"""Playing an action, and landing what comes of it.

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
    deed: ActionCall,
    cup: Cup,
    more: Sequence[ActionCall] = (),
) -> Outcome:
    """`more` are the same deed at further targets. It is paid for once."""
    attempt = attempt_of(campaign, deed)
    with campaign.step(attempt.title + f" and {len(more)} more" * bool(more)) as edit:
        if campaign.audience.is_at(scene_id):
            meet_newcomers(campaign, scene_id)
        overruled = [Line(f"Overruled: {each}") for each in objections(campaign, scene_id, deed)]
        secret = campaign.rolls_in_secret
        outcome = apply_action(campaign, scene_id, deed, cup, secret, remarks=overruled)
        for each in more:
            apply_action(campaign, scene_id, each, cup, secret)
        fight = campaign.fight(scene_id)
        key = attempt.actor.who.key
        if fight and not attempt.actor.free_action and (used := fight.turns.used_by(key)):
            edit.put(
                replace(fight, turns=fight.turns.with_used(key, used.paid(attempt.spec.costs)))
            )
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
    if action:
        deed = call_on_map(
            campaign, scene_id, ActionCall(action, character_id, None, dict(params or {}))
        )
        apply_action(
            campaign, scene_id, deed, cup, secret or campaign.rolls_in_secret, automatic=True
        )


def apply_action(
    campaign: Campaign,
    scene_id: int | None,
    deed: ActionCall,
    cup: Cup,
    secret: bool,
    automatic: bool = False,
    withheld: bool = False,
    remarks: Iterable[Line] = (),
) -> Outcome:
    """Play a deed, save what comes of it, and log it for the GM and for the players.

    A `secret` one is not told, and all that it brings is secret too. One that is `withheld` is
    only not told.
    """
    attempt = attempt_of(campaign, deed)
    seen = apparent_deed(campaign, scene_id, deed)
    apparent = apparent_attempt(attempt_of(campaign, seen) if seen and seen != deed else attempt)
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
            deed,
            before=before,
            after=snapshots(campaign, involved + [token.character_id for token in made]),
            made=tuple(made),
            waited=waited,
            secret=secret,
            automatic=automatic,
            retold=retold,
        )
        if automatic and not any(line.public for line in (lines if retold is None else retold)):
            public = False
        lines += [*retelling.kept_secret(), *_whereabouts(campaign, deed, made), *remarks]
        write_log(campaign, attempt.title, lines, scene_id, public, replay, apparent.public_title)
    return report.outcome


def _run_down(campaign: Campaign, character_id: int, rounds: int) -> list[Line]:
    """Let rounds pass for a character's conditions. Return lines for the GM alone."""
    sheet = campaign.sheet(character_id)
    save_sheet(campaign, later := sheet.run_down(rounds))
    return [replace(line, public="") for line in describe(sheet, later)]


def _whereabouts(campaign: Campaign, deed: ActionCall, made: list[Token]) -> list[Line]:
    """Where they really are: the map may have ended before the place that was rolled."""
    if (
        not made
        or deed.target
        or (actor := campaign.token_of(deed.actor, made[0].scene_id)) is None
    ):
        return []
    steps = campaign.get(Scene, actor.scene_id).grid.steps(actor.at, made[0].at)
    return [Line(f"Placed {show_steps(*steps, partial(show_length, campaign, actor.scene_id))}")]


def _carry_out(
    campaign: Campaign, scene_id: int | None, happening: Happening, secret: bool
) -> list[Token]:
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
