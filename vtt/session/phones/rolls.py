"""What a player may roll from a phone: the dice and actions of their sheet, and free rolls.

A form is made from what the players know alone. Only the roll itself meets the true sheets and
walls, and whatever holds it up then is a refusal for the GM.
"""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from msgspec import structs

from rules.actions.attempt import Attempt
from rules.actions.barrier_kinds import Barrier
from rules.actions.cup import Cup, RollingJob
from rules.actions.odds import action_odds
from rules.combat.order import Order
from rules.dice import nodes
from rules.dice.evaluate import Evaluator
from rules.dice.prepare import prepare
from rules.dice.typed import read_roll
from rules.errors import Cancelled, Refusal
from rules.sheets.sheet import Sheet
from vtt.campaign.campaign import Campaign
from vtt.drawables.phones.rolls import RollForm, RollRef
from vtt.operations.actions import resolve_action
from vtt.operations.by_players import rolled_by_player
from vtt.operations.tray_rolls import roll_in_tray
from vtt.queries.situations import attempt_of, call_on_map, objections
from vtt.queries.turn_costs import objections_to_costs
from vtt.records.log import ActionCall, TrayRoll
from vtt.secrecy.apparent_calls import apparent_call
from vtt.secrecy.fights import apparently_used
from vtt.secrecy.objections import open_objections
from vtt.secrecy.own_sheet import own_sheet
from vtt.secrecy.sheets import apparent_sheet, open_items
from vtt.server.limits import MOST_DICE
from vtt.session.phones.targets import Aimable, acting_scene, aimables, can_be_aimed_at
from vtt.session.players_presenter import Presenter
from vtt.session.players_requests import Declined
from vtt.text.note_markup import without_secrets
from vtt.text.typed_words import as_typed, dice_as_typed
from vtt.views.phones.roll_params import (
    Typed,
    adjustments,
    lacking_difficulties,
    read_params,
    roll_params,
    why_not_unjudged,
)
from vtt.views.phones.sheet_rolls import find_roll
from vtt.views.players import PlayersViewBuilder
from vtt.views.walls import walls_in_the_way

ASK_THE_GM = "This cannot be done from a phone. Ask the GM."
PLACING = "An area cannot be placed from a phone. Ask the GM."
_TIME_FOR_ODDS = 0.15  # seconds, for which the GM's window stands still


class _Plan(NamedTuple):
    """An action as a player has filled it in."""

    call: ActionCall  # with true names, and not yet on the map
    own: Attempt  # with the names that the player knows, and nobody but the actor
    targets: list[Aimable]
    target: Aimable | None
    adjustments: tuple[str, ...]  # in words, for the GM


class PhoneRolls:
    """Makes the forms of a player's rolls, and the jobs that roll them."""

    def __init__(
        self, campaign: Campaign, presenter: Presenter, builder: PlayersViewBuilder
    ) -> None:
        self._campaign = campaign
        self._presenter = presenter
        self._builder = builder

    def form(self, hero_id: int, ref: RollRef, target: str, typed: Typed) -> RollForm:
        """Return a roll's form. A target who is no longer where they were is not picked."""
        plan = self._plan(hero_id, ref, target, typed)
        own = plan.own
        with _declining():
            title = _title(own, ref)
            if reason := _why_not_from_a_phone(own):
                controls = roll_params(own, ref.params) if reason == PLACING else ()
                ways_out = tuple(each for each in controls if each.is_main or each.key in typed)
                return RollForm(title, params=ways_out, objections=(reason,))
            params = tuple(roll_params(own, ref.params))
        apparent = self._apparent(plan)
        against = self._open_objections(plan, apparent)
        picked = plan.target
        if own.spec.target == "self" and not target:
            picked = next((each for each in plan.targets if each.character_id == hero_id), None)
        return RollForm(
            title,
            own.spec.help,
            own.spec.target_label if plan.targets or own.spec.target == "required" else "",
            tuple(each.shown for each in plan.targets),
            picked.shown.key if picked else "",
            own.spec.target == "required",
            params,
            "" if against else _chance(apparent),
            tuple(against),
        )

    def job(self, hero_id: int, ref: RollRef, target: str, typed: Typed) -> RollingJob:
        """Return the job that rolls what a form says, or raise `Declined`."""
        plan = self._plan(hero_id, ref, target, typed)
        if target and not plan.target:
            raise Declined("They are no longer there")
        with _declining():
            reason = _why_not_from_a_phone(plan.own)
        if reason:
            raise Declined(reason)
        if plan.own.spec.target == "required" and not plan.target:
            raise Declined(f"Pick the {plan.own.spec.target_label} first")
        return partial(self._resolve, plan)

    def free_job(self, hero_id: int, text: str) -> RollingJob:
        """Return the job that rolls some typed dice. They read no sheet, whose fields may hide."""
        if without_secrets(text) != text:
            raise Declined("Type the roll without %%")
        with _declining():
            typed = read_roll(text)
            tree = typed.tree
            if any(isinstance(each, nodes.Ref) for each in nodes.walk(tree)):
                raise Refusal("Type the number itself, with no @")
            dice = [each for each in nodes.walk(prepare(tree)) if isinstance(each, nodes.Dice)]
        counts = [Evaluator().number(each.count) for each in dice if not nodes.has_dice(each.count)]
        if not dice or len(counts) < len(dice) or sum(counts) > MOST_DICE:
            raise Declined(f"A roll from a phone has 1 to {MOST_DICE} dice")
        campaign = self._campaign
        marked = dice_as_typed(typed.notation)
        if label := as_typed(typed.label):
            marked += f" # {label}"
        name = campaign.sheet(hero_id).name
        roll = TrayRoll(marked, hero_id, typed.secret, name, by_player=True)
        return lambda cup: roll_in_tray(campaign, acting_scene(campaign, hero_id), roll, cup)

    def _resolve(self, plan: _Plan, cup: Cup) -> None:
        """Roll, if the rules allow it. That is asked again after each real die."""
        campaign = self._campaign
        if not all(map(campaign.has_sheet, plan.call.cast)):
            raise Declined("They are no longer there")
        if against := self._open_objections(plan, self._apparent(plan)):
            raise Declined(" ".join(against))
        scene_id = acting_scene(campaign, plan.call.actor)
        call = call_on_map(campaign, scene_id, plan.call)
        attempt = attempt_of(campaign, call)
        against = [PLACING] if attempt.shape else objections(campaign, scene_id, call)
        if against:
            raise Refusal(f"Not rolled from a phone: {attempt.title}. {' '.join(against)}")
        if reason := why_not_unjudged(attempt):
            raise Refusal(f"Not rolled from a phone: {attempt.title}. {reason}")
        with rolled_by_player(campaign, plan.adjustments, bool(lacking_difficulties(attempt))):
            resolve_action(campaign, scene_id, call, cup, by_player=True)

    def _plan(self, hero_id: int, ref: RollRef, target_key: str, typed: Typed) -> _Plan:
        campaign = self._campaign
        true_ref = find_roll(campaign, hero_id, ref)
        if true_ref is None:
            raise Declined("That is no longer on the sheet")
        own = Attempt(ref.action, self._as_known(hero_id), params=ref.params)
        if any(each.picks_shared for each in own.fields.values()):
            raise Declined(ASK_THE_GM)
        with _declining():
            own = replace(own, params=read_params(own, typed))
            adjusted = tuple(adjustments(own, ref.params))
        targets = []
        if own.spec.target != "none":
            view = self._presenter.view_for("devices")
            targets = aimables(campaign, self._builder.looks, view, hero_id)
            targets = [each for each in targets if can_be_aimed_at(campaign, own, each)]
        if own.spec.target == "self":
            targets.sort(
                key=lambda each: (each.character_id != hero_id, each.shown.side != "party")
            )
        target = next((each for each in targets if each.shown.key == target_key), None)
        params = self._with_true_names(own) | true_ref.params
        call = ActionCall(ref.action, hero_id, target.character_id if target else None, params)
        return _Plan(call, own, targets, target, adjusted)

    def _with_true_names(self, own: Attempt) -> dict[str, Any]:
        """Return an attempt's parameters, with its items called as they are on the true sheet."""
        true = self._campaign.sheet(own.actor.who.id)
        params = dict(own.params)
        for key, value in own.params.items():
            if list_key := own.fields[key].list_key:
                pairs = zip(own.actor.items(list_key), open_items(true, list_key), strict=False)
                names = {shown.name: item.name for shown, item in reversed(list(pairs))}
                params[key] = _renamed(value, names)
        return params

    def _apparent(self, plan: _Plan) -> Attempt | None:
        """Return a plan's attempt as the players believe it to be, if it has all that it needs."""
        campaign = self._campaign
        if plan.own.spec.target == "required" and not plan.target:
            return None
        scene_id = acting_scene(campaign, plan.call.actor)
        if not campaign.audience.is_at(scene_id):
            return None
        if not self._presenter.is_live:  # the GM may be setting up a fight on the hidden map
            if "fighting" in plan.own.flow.words:
                return None
            scene_id = None
        call = apparent_call(campaign, scene_id, call_on_map(campaign, scene_id, plan.call))
        if call is None:
            return None
        return replace(
            attempt_of(campaign, call),
            actor=self._as_known(call.actor),
            target=None if call.target is None else self._as_known(call.target),
            params=plan.own.params,
            others=tuple(map(self._as_known, call.others)),
            linked=tuple(map(self._as_known, call.linked)),
            barrier=self._shown_barrier(call, scene_id),
        )

    def _as_known(self, character_id: int) -> Sheet:
        """Return a sheet with its public name, and no secret condition."""
        looks = self._builder.looks
        sheet = self._campaign.sheet(character_id)
        if sheet.who.open:
            return own_sheet(self._campaign, character_id, looks.wording())
        sheet = apparent_sheet(sheet)
        who = structs.replace(sheet.who, name=looks.look(character_id).name)
        return Sheet(sheet.game, who, sheet.stored, sheet.applied)

    def _shown_barrier(self, call: ActionCall, scene_id: int | None) -> Barrier:
        """Return what the players can see to stand between an actor and its target."""
        campaign = self._campaign
        cover = self._presenter.view_for("devices").cover
        if not (call.barrier and cover and scene_id is not None):
            return ""
        actor = campaign.token_of(call.actor, scene_id)
        target = campaign.token_of(call.target, scene_id)
        if not (actor and target):
            return ""
        board = campaign.board(scene_id)
        shown = replace(board, walls=walls_in_the_way(campaign, board.scene, cover))
        return shown.barrier(actor, target)

    def _open_objections(self, plan: _Plan, apparent: Attempt | None) -> list[str]:
        if apparent is None:
            return []
        found = open_objections(apparent)
        if reason := why_not_unjudged(apparent):
            found.append(reason)
        scene_id = acting_scene(self._campaign, plan.call.actor)
        if order := self._shown_order(plan.call.actor):
            found += objections_to_costs(self._campaign, scene_id, apparent, order)
        return list(map(self._builder.looks.wording(), found))

    def _shown_order(self, hero_id: int) -> Order | None:
        """Return the order at the turn that the players are shown, which is not an unseen one's."""
        scene = self._presenter.scene
        if not (scene and self._presenter.view_for("devices").turns):
            return None
        self._builder.order.view(scene)
        order = self._builder.order.shown
        if order and (used := order.used_by(hero_id)):
            order = order.with_used(hero_id, apparently_used(used))
        return order


@contextmanager
def _declining() -> Iterator[None]:
    """Let the player read any refusal meanwhile, since it follows from their own sheet alone."""
    try:
        yield
    except Refusal as refusal:
        raise Declined(str(refusal)) from None


def _renamed(value: str | list[str], names: Mapping[str, str]) -> str | list[str]:
    if isinstance(value, str):
        return names.get(value, value)
    return [names.get(each, each) for each in value]


def _title(own: Attempt, ref: RollRef) -> str:
    """Return an action's label, with the value or the item whose die was tapped."""
    label_of = own.actor.game.system.choice_label
    named = [value if own.fields[key].of else label_of(value) for key, value in ref.params.items()]
    says_it_all = any(own.spec.label.casefold() in each.casefold().split() for each in named)
    return ": ".join(named if says_it_all else [own.spec.label, *named])


def _why_not_from_a_phone(own: Attempt) -> str:
    if replace(own, target=own.actor).shape:
        return PLACING
    is_the_partys = own.spec.area is not None and own.spec.area.party
    needs_someone = any(each.type == "character" and each.needed for each in own.fields.values())
    return ASK_THE_GM if is_the_partys or needs_someone else ""


def _chance(apparent: Attempt | None) -> str:
    """Return an attempt's exact chance, if nobody and nothing but its actor has a part in it."""
    if apparent is None or apparent.trusted or not apparent.spec.has_chance:
        return ""
    is_alone = all(each.who == apparent.actor.who for each in apparent.cast.values())
    if not is_alone or apparent.spec.at_door or apparent.spec.area:
        return ""
    if lacking_difficulties(apparent):
        return ""
    deadline = time.monotonic() + _TIME_FOR_ODDS
    try:
        odds = action_odds(apparent, lambda: time.monotonic() > deadline)
    except (Cancelled, Refusal):
        return ""
    return f"{apparent.spec.success_label}: {odds.success_text}" if odds.exact else ""
