"""What players may ask for by themselves: to move a hero, and to ping. It knows no device.

Until a hero is dropped, every answer follows from what the players are shown. Only the drop meets
the real walls, traps and conditions, and whatever holds it up then, they read the same words.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from rules.combat.movement import can_move
from rules.errors import Refusal
from vtt.board.shown_ways import ShownWays, Way
from vtt.campaign.campaign import Campaign
from vtt.drawables.players import PlayersView
from vtt.drawables.values import Mark
from vtt.geometry.grid import Point
from vtt.operations.awaited_rolls import SpoilsRoll, sparing
from vtt.operations.moves import move_tokens, refuse_if_halted
from vtt.queries.lengths import show_length
from vtt.records.characters import Token
from vtt.session.players_presenter import AudienceName, Presenter
from vtt.views.players import PlayersViewBuilder
from vtt.views.shown_board import shown_ways

WAIT = "Wait for the GM"


class Declined(Refusal):
    """A refusal in words that the players may read."""


@dataclass
class HeroMove:
    """A move that a player has begun. Nothing of it is saved until it is dropped."""

    token: Token  # as it was picked up
    ways: ShownWays
    way: Way
    goal: Point

    @property
    def end(self) -> Point:
        return self.way[-1] if len(self.way) > 1 else self.token.at

    def lead_to(self, point: Point) -> None:
        """Go to the cell at a point, or as far towards it as the hero may."""
        goal = self.ways.board.grid.snap(point, self.token.size)
        if goal != self.goal:
            self.goal = goal
            self.way = self.ways.towards(goal, self.way)


class PlayersRequests:
    """Grants or declines what an audience asks for, by what the presenter shows it."""

    def __init__(
        self,
        campaign: Campaign,
        presenter: Presenter,
        builder: PlayersViewBuilder,
        audience: AudienceName,
    ) -> None:
        self._campaign = campaign
        self._presenter = presenter
        self._builder = builder
        self._audience = audience

    @property
    def are_heard(self) -> bool:
        """Whether the audience has a scene before it."""
        return self._view.ground is not None

    def ping(self, at: Point, name: str = "") -> Mark | None:
        """Return the mark for a ping. It is the same whatever lies there, seen or not."""
        return Mark("ping", at, at, public=True, label=name) if self.are_heard else None

    def pick_up(self, token_id: int) -> HeroMove:
        """Begin a hero's move, or raise `Declined`."""
        campaign = self._campaign
        view = self._view
        piece = next((each for each in view.pieces if each.id == token_id and each.hero), None)
        token = campaign.maybe(Token, token_id)
        is_live = self.are_heard and self._presenter.is_live and not view.stage
        if not (is_live and piece and token and view.cover) or token.locked:
            raise Declined(WAIT)
        name = piece.look.name
        sheet = self._builder.looks.apparent(token.character_id)
        if sheet.out or not can_move(sheet):
            raise Declined(f"{name} cannot move")
        if piece.fighting and piece.id not in view.acting:
            raise Declined(f"It is not {name}’s turn")
        ways = shown_ways(campaign, token, view.cover, view.turns)
        if not ways.most:
            raise Declined(f"{name} can go no farther this turn")
        return HeroMove(token, ways, [token.eye], token.at)

    def catch_up(self, move: HeroMove) -> None:
        """Fit a move to the table as it has become, or raise `Declined` if it cannot go on."""
        fresh = self.pick_up(move.token.id)
        if _place_of(fresh.token) != _place_of(move.token):
            raise Declined(WAIT)
        move.ways = fresh.ways
        move.way = fresh.ways.as_far_as_allowed(move.way)

    def mark(self, move: HeroMove) -> Mark | None:
        """Return a move's way with its length, and in a fight with how far the hero may go."""
        if len(move.way) < 2:
            return None
        scene_id = move.token.scene_id
        cells = round(move.ways.cost_of(move.way), 1 if move.ways.board.grid.exact else 0)
        label = show_length(self._campaign, scene_id, cells)
        if move.ways.most < float("inf"):
            label += f" of {show_length(self._campaign, scene_id, move.ways.most)}"
        return Mark("path", move.token.at, move.end, True, label, via=tuple(move.way[1:-1]))

    def drop(self, move: HeroMove, cup: Cup, awaited: Sequence[Waiting] = ()) -> list[str]:
        """Make a move as one step, and return what the rules object to, which is for the GM alone.

        A wall that the players did not know of ends it early. Any refusal but a `Declined` is for
        the GM too: the players are told to `WAIT`. So they are if it would spoil an `awaited` roll.
        """
        self.catch_up(move)
        campaign = self._campaign
        token = campaign.get(Token, move.token.id)
        if len(move.way) < 2:
            return []
        self._refuse_for_secrets(token)
        walls = campaign.board(token.scene_id).for_mover(token).walls
        way = move.ways.as_far_as_allowed(move.way, walls)
        name = campaign.sheet(token.character_id).name
        stopped = f"{name} was stopped by a wall that the players are not shown."
        if len(way) < 2:
            return [stopped]
        stops = [(x - token.x, y - token.y) for x, y in way[1:-1]]
        try:
            with campaign.step(""), sparing(campaign, awaited, token.character_id):
                objections = move_tokens(campaign, {token.id: way[-1]}, stops=stops, cup=cup)
        except SpoilsRoll:
            raise Declined(WAIT) from None
        return objections if way[-1] == move.end else [stopped, *objections]

    def _refuse_for_secrets(self, token: Token) -> None:
        campaign = self._campaign
        refuse_if_halted(campaign, token)
        sheet = campaign.sheet(token.character_id)
        if sheet.out or not can_move(sheet):
            raise Refusal(f"{sheet.name} tried to move, and a secret condition prevents it.")
        fight = campaign.fight(token.scene_id)
        if not (fight and sheet.who.id in fight.turns.members):
            return
        used = fight.turns.used_by(sheet.who.id)
        if used is None:
            raise Refusal(f"{sheet.name} tried to move in the turn of someone unseen.")
        if used.lost:
            raise Refusal(f"{sheet.name} tried to move, but has lost this turn.")

    @property
    def _view(self) -> PlayersView:
        return self._presenter.view_for(self._audience)


def _place_of(token: Token) -> tuple[int, Point, float]:
    return token.scene_id, token.eye, token.size
