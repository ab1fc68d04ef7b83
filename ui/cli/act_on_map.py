"""vtt act CAMPAIGN: an action between a campaign's characters, worked out on a copy of it."""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.actions.item_choice import workable_params
from rules.errors import Refusal, suggest
from rules.numbers import json_number
from rules.sheets.sheet import SHARED_ID
from ui.cli.games import cup_of, odds_reply, shared_json, sheet_json
from ui.cli.given_values import (
    given_role,
    group_by_prefix,
    read_fields,
    with_given,
    with_shared_given,
)
from ui.cli.reply import Reply, warn
from vtt.campaign.campaign import Campaign
from vtt.operations.applying import apply_action
from vtt.operations.settings import set_house_rule
from vtt.operations.sheets import save_sheet
from vtt.queries.aiming import on_most_enemies
from vtt.queries.situations import attempt_of, call_on_map, calls_on_each, objections
from vtt.records.characters import Character, Token
from vtt.records.log import ActionCall, LogEntry
from vtt.records.scenes import Scene
from vtt.session.scratch_copy import scratch_copy

_MOST_ENTRIES = 10_000


@dataclass(frozen=True)
class _Cast:
    """Who takes part, by their ids, and where."""

    scene_id: int | None
    actor: int
    named: tuple[int, ...]  # the targets as they were given, in which one may stand twice

    @property
    def targets(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.named))


def run_act_on_map(options: Namespace) -> Reply:
    """Resolve an action between characters as they stand, or give its odds. Nothing is saved."""
    given = group_by_prefix(options.values, ("actor", "target", "rule", "shared"))
    with scratch_copy(Path(options.source)) as campaign:
        if campaign.rules_trouble:
            raise Refusal(f"Its rules are off. {campaign.rules_trouble}")
        cast = _find_cast(campaign, options.actor, options.target)
        _set_given(campaign, cast, given)
        calls = _calls(campaign, cast, options.action.lower(), given[""])
        against = [each for call in calls for each in objections(campaign, cast.scene_id, call)]
        against = list(dict.fromkeys(against))
        for objection in against:
            warn(objection)
        targets = _targets(campaign, calls)
        spares = {each: campaign.sheet(each) for each in calls[0].spares if each not in targets}
        if options.odds:
            reply = odds_reply(attempt_of(campaign, calls[0]))
        else:
            reply = _play(campaign, cast.scene_id, calls, options)
        targets += [each for each in spares if campaign.sheet(each).stored != spares[each].stored]
        afterwards = [_character_json(campaign, each) for each in targets]
        data = {**reply.data, "objections": against, "targets": afterwards}
        if not options.odds:
            data["actor"] = _character_json(campaign, cast.actor)
            data["target"] = next(iter(afterwards), None)
            data |= shared_json(campaign.sheet(SHARED_ID))
    return Reply(reply.text, data)


def _find_cast(campaign: Campaign, actor_name: str, target_names: Sequence[str]) -> _Cast:
    """Find the characters, on a scene that holds the actor: if it can be, one with the targets.

    Among several, a scene where the actor is fighting comes first, and then the GM's.
    """
    actors = _characters_called(campaign, actor_name)
    named = [_characters_called(campaign, name) for name in target_names]
    tokens = [token for each in actors for token in campaign.find(Token, character_id=each.id)]
    if not tokens:
        targets = [_only(each).id for each in named]
        return _Cast(None, _only(actors).id, tuple(targets))
    current = campaign.current_scene()

    def present(characters: Sequence[Character], scene_id: int) -> list[Character]:
        return [each for each in characters if campaign.token_of(each.id, scene_id)]

    def likelihood(token: Token) -> tuple[bool, bool, bool]:
        fight = campaign.fight(token.scene_id)
        return (
            all(present(each, token.scene_id) for each in named),
            fight is not None and token.character_id in fight.turns.members,
            current is not None and token.scene_id == current.id,
        )

    scene = campaign.get(Scene, max(tokens, key=likelihood).scene_id)
    actor = _only(present(actors, scene.id))
    for each in named:
        if not present(each, scene.id):
            here = [campaign.sheet(token.character_id).name for token in campaign.tokens(scene.id)]
            hint = suggest(each[0].name, here)
            raise Refusal(f"{each[0].name} is not on “{scene.name}”, where {actor.name} is.{hint}")
    targets = [_only(present(each, scene.id)).id for each in named]
    return _Cast(scene.id, actor.id, tuple(targets))


def _characters_called(campaign: Campaign, name: str) -> list[Character]:
    """Return those with exactly that name, or else with that name in any case."""
    everyone = campaign.find(Character)
    wanted = name.strip()
    found = [each for each in everyone if each.name == wanted]
    found = found or [each for each in everyone if each.name.casefold() == wanted.casefold()]
    if not found:
        hint = suggest(wanted, [each.name for each in everyone])
        raise Refusal(f"{campaign.path} has nobody called “{wanted}”.{hint}")
    return found


def _only(characters: Sequence[Character]) -> Character:
    if len(characters) > 1:
        raise Refusal(
            f"{len(characters)} characters are called “{characters[0].name}”. Rename one."
        )
    return characters[0]


def _set_given(campaign: Campaign, cast: _Cast, given: Mapping[str, Mapping[str, str]]) -> None:
    """Put the house rules and the sheets as the command line has them."""
    read_fields(campaign.game.system.house_rules, given["rule"], "house rule")
    for key, text in given["rule"].items():
        set_house_rule(campaign, key, text)
    if given["shared"]:
        save_sheet(campaign, with_shared_given(campaign.sheet(SHARED_ID), given["shared"]))
    if given["target"] and not cast.targets:
        raise Refusal("Say who the target is, with --target NAME.")
    _change_character(campaign, cast.actor, given["actor"])
    for target in cast.targets:
        _change_character(campaign, target, given["target"])


def _change_character(campaign: Campaign, character_id: int, given: Mapping[str, str]) -> None:
    if not given:
        return
    character = campaign.get(Character, character_id)
    if role := given_role(campaign.game.system, given):
        character = replace(character, role="hero" if role == "hero" else "copy")
    sheet = with_given(campaign.sheet_of(character), given, campaign.settings.clock)
    with campaign.step(f"Change {sheet.name}") as edit:
        edit.put(replace(character, inputs=dict(sheet.stored), conditions=sheet.applied))


def _calls(
    campaign: Campaign, cast: _Cast, action: str, given: Mapping[str, str]
) -> list[ActionCall]:
    """Return the action as its card would have it, once for each target."""
    draft = Attempt(action, campaign.sheet(cast.actor))
    params = read_fields(draft.fields, given, f"parameter of {action}")
    needs_target = Refusal(f"{draft.spec.label} needs a target. Give one with --target NAME.")
    if draft.spec.target == "required" and not (cast.targets or draft.spec.may_have_shape):
        raise needs_target
    call = ActionCall(action, cast.actor, next(iter(cast.targets), None), params)
    usual = workable_params(attempt_of(campaign, call_on_map(campaign, cast.scene_id, call)))
    call = replace(call, params=usual | params)
    if not cast.targets:
        call = on_most_enemies(campaign, cast.scene_id, call)
    also = cast.named[1:] if draft.spec.aimed_loop else cast.targets[1:]
    calls = calls_on_each(campaign, cast.scene_id, call, also)
    attempt = attempt_of(campaign, calls[0])
    attempt.objections()  # an unknown item is a better reason than the lack of a target
    if attempt.lacks_target:
        raise needs_target
    return calls


def _targets(campaign: Campaign, calls: Sequence[ActionCall]) -> list[int]:
    """Return the ids of those whom the action is aimed at, and then of those in its blast."""
    found = []
    for call in calls:
        attempt = attempt_of(campaign, call)
        if target := attempt.cast.get("target"):
            found.append(target.who.id)
        if attempt.strikes_area:
            found += call.others
        found += [blow.targets[0].who.id for blow in attempt.blows if blow.targets]
    return list(dict.fromkeys(found))


def _play(
    campaign: Campaign, scene_id: int | None, calls: Sequence[ActionCall], options: Namespace
) -> Reply:
    """Play the calls, and reply with the first one's outcome and with all that they log."""
    last_entry = max((entry.id for entry in campaign.newest(LogEntry, 1)), default=0)
    with cup_of(options) as cup, campaign.step("Act"):
        outcomes = [apply_action(campaign, scene_id, each, cup, secret=False) for each in calls]
    log = []
    for entry in reversed(campaign.newest(LogEntry, _MOST_ENTRIES)):
        if entry.id > last_entry:
            log += [entry.title, *(line.text for line in entry.lines)]
    data = {"success": outcomes[0].success, "damage": json_number(outcomes[0].damage), "log": log}
    return Reply("\n".join(log), data)


def _character_json(campaign: Campaign, character_id: int) -> dict[str, Any]:
    sheet = campaign.sheet(character_id)
    return {"name": sheet.name, **sheet_json(sheet)}
