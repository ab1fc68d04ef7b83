"""Opening a fight's opportunities, as part of the move or the action that gives them."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.actions.occasions import occasions_in, responses_of
from rules.combat.opportunities import with_opened
from rules.combat.opportunity import Opportunity
from vtt.board.board import Board
from vtt.board.leaving import as_it_left, opened_by_move, opened_by_vanishing
from vtt.campaign.campaign import Campaign
from vtt.queries.opportunities import offer_of
from vtt.records.characters import Character, Token
from vtt.secrecy.visibility import tokens_seen_by, vision_of
from vtt.secrecy.witnessing import hit_points


def open_for_move(campaign: Campaign, board: Board, before: Token, after: Token) -> None:
    """Give their opportunities to those who see a token leave their reach in its own turn.

    `board` is as it was before the move.
    """
    if _provokes(campaign, before):
        opened = opened_by_move(board, campaign.sheet, before, [before.at, *after.way, after.at])
        seen = (each for each in opened if _sees(campaign, board, before, each))
        _open(campaign, before.scene_id, seen)


def open_for_passage(campaign: Campaign, token: Token) -> None:
    """Give their opportunities to those who see a token about to leave by stairs or the like."""
    if _provokes(campaign, token):
        board = campaign.board(token.scene_id)
        opened = opened_by_vanishing(board, campaign.sheet, token)
        seen = (each for each in opened if _sees(campaign, board, token, each))
        _open(campaign, token.scene_id, seen)


def _provokes(campaign: Campaign, mover: Token) -> bool:
    fight = campaign.fight(mover.scene_id)
    is_offered = "leaving" in occasions_in(campaign.game.system)
    return bool(is_offered and fight and fight.turns.acts(mover.character_id))


def _sees(campaign: Campaign, board: Board, mover: Token, opportunity: Opportunity) -> bool:
    """Return whether there is light enough, and no fog, where a token leaves someone's reach."""
    watcher = campaign.token_of(opportunity.who, board.scene.id)
    if not board.scene.sight or watcher is None:
        return True
    leaving = as_it_left(board, mover, opportunity).token(mover.id)
    vision = vision_of(campaign, board.scene, [watcher], moved=leaving)
    return bool(tokens_seen_by(campaign, [leaving], vision.sees))


def open_for_harm(campaign: Campaign, scene_id: int | None, attempt: Attempt) -> None:
    """Give their opportunities to the opponents whom an attempt has just cost hit points."""
    fight = campaign.fight(scene_id)
    if scene_id is None or fight is None or "hurt" not in occasions_in(campaign.game.system):
        return
    actor = campaign.get(Character, attempt.actor.who.id)
    opened = []
    for before in attempt.cast.values():
        victim = campaign.maybe(Character, before.who.id)
        now = victim and victim.side != actor.side and campaign.sheet(victim.id)
        if now and hit_points(now) < hit_points(before):
            opened += [
                Opportunity("hurt", now.who.id, each.action, each.item, actor.id, lasts=True)
                for each in responses_of(now, "hurt")
            ]
    _open(campaign, scene_id, opened)


def _open(campaign: Campaign, scene_id: int, opportunities: Iterable[Opportunity]) -> None:
    """Keep those that can be taken."""
    fight = campaign.fight(scene_id)
    assert fight is not None
    allowed = [each for each in opportunities if offer_of(campaign, scene_id, fight.turns, each)]
    if allowed:
        with campaign.step("Offer an action") as edit:
            edit.put(replace(fight, turns=with_opened(fight.turns, allowed)))
