"""Playing one call of an action, and saving and logging what comes of it."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.actions.fates import by_victim
from rules.actions.happenings import Spawn
from rules.actions.log_lines import Line
from rules.actions.report import describe, resolve
from rules.actions.requests import Outcome
from rules.combat.condition_actions import MOST_IN_A_CHAIN, in_turn
from rules.combat.turn_requests import RunAction
from rules.numbers import show_steps
from rules.sheets.sheet import Sheet
from vtt.board import zone_cycle
from vtt.board.board import Board
from vtt.campaign.campaign import Campaign
from vtt.operations.happenings import carry_out
from vtt.operations.log import write_log
from vtt.operations.piles import things_under
from vtt.operations.sheets import save_sheet
from vtt.operations.upkeep import keep_up
from vtt.operations.zone_placing import describe_new_zones, thrown_by
from vtt.queries.characters import scene_of
from vtt.queries.corrections import changed_zones, moved_tokens, snapshots
from vtt.queries.lengths import show_length
from vtt.queries.melee import loosened_sheets
from vtt.queries.situations import attempt_of, call_on_map
from vtt.queries.zones import SceneZones, board_if_zones_act, caster_of
from vtt.records.characters import Token
from vtt.records.log import ActionCall, LogEntry, Replay
from vtt.records.scenes import Scene
from vtt.records.zones import Zone
from vtt.secrecy.apparent_calls import apparent_attempt, apparent_call
from vtt.secrecy.prompts import public_prompts
from vtt.secrecy.replaying import answers_since
from vtt.secrecy.retelling import Retelling
from vtt.secrecy.visibility import is_known, may_tell_of
from vtt.secrecy.witnessing import witness
from vtt.store.history import Change


class _Played(NamedTuple):
    """One call that has been played and saved."""

    outcome: Outcome
    replay: Replay
    entry: LogEntry | None  # None if there was nothing to tell


def run_automatic(campaign: Campaign, scene_id: int | None, request: RunAction, cup: Cup) -> None:
    """Play an action that a turn or a timer starts. It is logged only if something comes of it."""
    _follow_up(campaign, scene_id, _play_automatic(campaign, scene_id, request, cup), cup)


def _play_automatic(
    campaign: Campaign, scene_id: int | None, request: RunAction, cup: Cup
) -> _Played:
    call = ActionCall(request.action, request.character_id, params=dict(request.params or {}))
    call = replace(call_on_map(campaign, scene_id, call), zone=request.zone)
    if request.at is not None:
        call = replace(call, clock=request.at)
    if request.idle:
        call = replace(call, fighting=False)
    secret = request.secret or campaign.rolls_in_secret
    return _play(campaign, scene_id, call, cup, secret, automatic=True)


def play_set_off(campaign: Campaign, scene_id: int | None, cup: Cup) -> list[_Played]:
    """Play the actions of the conditions that have begun or ended in this step so far."""

    def tell_cut(request: RunAction) -> None:
        label = campaign.game.system.actions[request.action].label
        name = campaign.sheet(request.character_id).name
        why = Line(f"Conditions have set it off {MOST_IN_A_CHAIN} times in a row")
        write_log(campaign, f"{name}: {label} is not played again", [why], scene_id)

    with campaign.step("A condition’s action") as edit:
        return [
            _play_automatic(campaign, scene_of(campaign, each.character_id, scene_id), each, cup)
            for each in in_turn(edit.set_off, tell_cut)
            if campaign.has_sheet(each.character_id)
        ]


def play_all_set_off(campaign: Campaign, changes: Sequence[Change]) -> None:
    """Play, as a step ends, the actions of conditions that no action changed, as by typing."""
    with campaign.step("A condition’s action") as edit:
        if edit.set_off:
            scene = campaign.current_scene()
            play_set_off(campaign, scene.id if scene else None, Cup())


def _follow_up(campaign: Campaign, scene_id: int | None, first: _Played, cup: Cup) -> None:
    """Play what an action has set off. A correction of its entry then takes that back too."""
    later = play_set_off(campaign, scene_id, cup)
    if not (later and first.entry):
        return
    replays = [each.replay for each in (first, *later)]
    followed_by = [each.entry.id for each in later if each.entry]
    whole = joined_replay(campaign, first.replay, replays, followed_by)
    with campaign.step(first.entry.title) as edit:
        entry = campaign.get(LogEntry, first.entry.id)
        assert entry.replay is not None
        edit.put(replace(entry, replay=replace(whole, retold=entry.replay.retold)))


def joined_replay(
    campaign: Campaign, first: Replay, replays: Sequence[Replay], followed_by: Sequence[int]
) -> Replay:
    """Return an entry's replay, widened to take back all that these did, the earliest first."""
    zones = {key: was for each in reversed(replays) for key, was in each.zones_before.items()}
    return replace(
        first,
        before={who: was for each in reversed(replays) for who, was in each.before.items()},
        after=snapshots(campaign, [who for each in replays for who in each.after]),
        zones_before=zones,
        zones_after={each: campaign.maybe(Zone, each) for each in zones},
        made=tuple(token for each in replays for token in each.made),
        moved=moved_tokens(campaign, (was for each in replays for was, _ in each.moved)),
        waited=sum(each.waited for each in replays),
        followed_by=tuple(followed_by),
    )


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
    played = _play(campaign, scene_id, call, cup, secret, automatic, withheld, remarks)
    _follow_up(campaign, scene_id, played, cup)
    return played.outcome


def _play(
    campaign: Campaign,
    scene_id: int | None,
    call: ActionCall,
    cup: Cup,
    secret: bool,
    automatic: bool = False,
    withheld: bool = False,
    remarks: Iterable[Line] = (),
) -> _Played:
    attempt = attempt_of(campaign, call)
    seen = apparent_call(campaign, scene_id, call)
    apparent = apparent_attempt(attempt_of(campaign, seen) if seen and seen != call else attempt)
    untold = secret or withheld or attempt.spec.secret
    public = seen is not None and not untold and may_tell_of(campaign, scene_id, *seen.cast)

    asked_before = len(cup.transcript)
    caster = attempt.actor if call.zone is None else caster_of(campaign, call.zone)
    with (
        thrown_by(cup, caster.who if caster and call.zone is not None else None),
        public_prompts(
            campaign, cup, apparent.play if public else None, lambda: apparent.public_title
        ),
    ):
        report = resolve(attempt, cup)
    answers = answers_since(cup, asked_before)
    retelling = Retelling(attempt, report, apparent, answers)
    if secret or attempt.spec.secret:
        secret_for = list(report.sheets)
    else:  # those who take no part that is seen; the unseen need no secrecy of their own
        unseen_part = (each for each in report.sheets if seen is None or each not in seen.cast)
        secret_for = [each for each in unseen_part if is_known(campaign, scene_id, each)]
    sheets = retelling.sheets(secret_for)
    changes = [
        line for sheet in sheets.values() for line in describe(campaign.sheet(sheet.who.id), sheet)
    ]
    retold = retelling.lines(sheets, automatic)

    spawns = (each for each in report.happenings if isinstance(each, Spawn))
    piles = (pile for each in spawns for pile in things_under(campaign, scene_id, each.who))
    before = snapshots(campaign, [*sheets, *piles])
    zones = campaign.find(Zone)
    board = board_if_zones_act(campaign, scene_id)
    for sheet in sheets.values():
        save_sheet(campaign, sheet, call.clock)
    wait = campaign.settings.wait
    standing = campaign.tokens(scene_id) if scene_id is not None and report.happenings else ()
    made = [
        token
        for happening in report.happenings
        for token in carry_out(campaign, scene_id, happening, secret, call.area)
    ]
    kept = keep_up(campaign, caster.who.id if caster else None)
    before = kept.before | before
    changes += [*kept.lines, *describe_new_zones(campaign, zones)]
    _set_off_zones(campaign, board)
    zones_before, zones_after = changed_zones(campaign, zones)
    for sheet in loosened_sheets(campaign):
        before = snapshots(campaign, [sheet.who.id]) | before
        changes += _save_untold(campaign, sheet)

    lines = [*report.narrative, *changes]
    players_lines = lines if retold is None else retold
    believed = retelling.believed(automatic)
    witnessed = None
    if public and seen and believed:
        witnessed = witness(campaign, seen, apparent, believed, players_lines)
    replay = Replay(
        retelling.answers(),
        deed=call,
        before=before,
        after=snapshots(campaign, [*before, *(token.character_id for token in made)]),
        made=tuple(made),
        moved=moved_tokens(campaign, standing),
        waited=campaign.settings.wait - wait,
        secret=secret,
        automatic=automatic,
        retold=None if retold is None else tuple(by_victim(retold)),
        witnessed=witnessed,
        zones_before=zones_before,
        zones_after=zones_after,
    )
    if automatic and not lines:
        return _Played(report.outcome, replay, entry=None)
    if automatic and not any(line.public for line in players_lines):
        public = False
    lines += [*retelling.kept_secret(), *_whereabouts(campaign, call, made), *remarks]
    entry = write_log(
        campaign, attempt.title, by_victim(lines), scene_id, public, replay, apparent.public_title
    )
    return _Played(report.outcome, replay, entry)


def _set_off_zones(campaign: Campaign, before: Board | None) -> None:
    """Have zones act, once an action is complete, on those whom it has moved into them."""
    if before is None:
        return
    with campaign.step("An area acts") as edit:
        for request in zone_cycle.shift(SceneZones(campaign, before.scene.id), before):
            if isinstance(request, RunAction):
                edit.set_off.append(request)
            else:
                edit.put(request)


def _save_untold(campaign: Campaign, sheet: Sheet) -> list[Line]:
    """Save a sheet, and return lines on what has changed that are for the GM alone."""
    lines = describe(campaign.sheet(sheet.who.id), sheet)
    save_sheet(campaign, sheet)
    return [replace(line, public="") for line in lines]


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
    return [Line(f"Placed {show_steps(across, down, length)}")] if across or down else []
