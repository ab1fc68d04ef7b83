"""Builds what the GM's map draws of a fight that the lab has played."""

from collections.abc import Sequence
from functools import partial

from vtt.drawables.gm import GmTokenDecor, GmTokenView
from vtt.drawables.values import CharacterView, Lines, MapBase, Mark
from vtt.geometry.rasters import Box
from vtt.lab.match import Match
from vtt.lab.recording import Moment
from vtt.queries.colors import color_of
from vtt.queries.condition_icons import condition_icon
from vtt.records.characters import Character, Token
from vtt.records.scenes import Drawing
from vtt.text.names import unnumbered
from vtt.views.gm import GmViewBuilder, true_look
from vtt.views.walls import gm_walls, sketch_of
from vtt.views.zones import labelled_zones

_MARGIN = 4  # cells around all the places where anyone stands


class ReplayViews:
    """The drawables of each moment of one fight, by the moment's place among them.

    What it needs of the campaign it reads at once, so the game may go on while it is watched.
    """

    def __init__(self, views: GmViewBuilder, match: Match, moments: Sequence[Moment]) -> None:
        campaign = views.campaign
        self.moments = moments
        self._grounds = {key: views.ground(each.scene) for key, each in match.floors.items()}
        self._sketches = {
            key: tuple(map(sketch_of, campaign.find(Drawing, scene_id=key))) for key in match.floors
        }
        # A copy that the lab has made looks like others of its kind.
        characters = campaign.find(Character)
        by_kind = {unnumbered(each.name): each.picture for each in characters}
        by_name = {each.name: each.picture for each in characters}
        self._portraits = {
            each.character_id: views.portrait(by_name.get(each.name, by_kind.get(each.kind)))
            for each in match.fighters
        }
        self._colors = {each.id: color_of(campaign, each) for each in characters}
        self._icon_of = partial(condition_icon, campaign)
        bystanders = (each.character_id for board in match.floors.values() for each in board.tokens)
        self._bystanders = {
            key: views.look(key) for key in bystanders if campaign.maybe(Character, key)
        }

    def ground(self, place: int) -> MapBase:
        """Return the floor on which a moment happens."""
        return self._grounds[self.moments[place].board.scene.id]

    def field(self, place: int) -> Box:
        """Return the part of a moment's floor in which all the fight there takes place."""
        scene = self.moments[place].board.scene
        places = {
            token.at
            for moment in self.moments
            for token in moment.tokens
            if token.character_id in moment.sheets and token.scene_id == scene.id
        }
        if not places:
            return 0, 0, scene.width, scene.height
        xs, ys = zip(*places, strict=True)
        margin = _MARGIN * scene.grid.cell
        return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin

    def lines(self, place: int) -> Lines:
        """Return the drawings, the zones and all the walls, which are what the lab goes by."""
        board = self.moments[place].board
        walls = gm_walls(board.scene, board.walls, all_of_them=True)
        return Lines(walls, self._sketches[board.scene.id], labelled_zones(board, lambda zone: ""))

    def pieces(self, place: int) -> list[GmTokenView]:
        moment = self.moments[place]
        return [
            GmTokenView(
                id=token.id,
                at=token.at,
                size=token.size,
                look=look,
                acting=token.character_id in moment.acting and not look.out,
                trim=GmTokenDecor(facing=token.facing if token.pointing else None),
                hidden=token.hidden,
            )
            for token in moment.tokens
            if (look := self._look(moment, token))
        ]

    def moves(self, place: int) -> dict[int, Mark]:
        """Return the path of each token that has just moved, by its id."""
        moment = self.moments[place]
        before = {token.id: token.at for token in self.moments[max(0, place - 1)].tokens}
        marks = {}
        for token in moment.tokens:
            if (start := before.get(token.id, token.at)) != token.at:
                # One who is dragged or thrown goes straight there.
                corners = moment.way[1:-1] if token.character_id in moment.acting else ()
                marks[token.id] = Mark("path", start, token.at, public=True, via=corners)
        return marks

    def aims(self, place: int) -> list[Mark]:
        """Return a line from each who has just acted to its target."""
        moment = self.moments[place]
        return [
            Mark("ruler", actor.at, target.at, public=True, warns=True)
            for target in moment.tokens
            if target.character_id == moment.target
            for actor in moment.tokens
            if actor.character_id in moment.acting and actor is not target
        ]

    def _look(self, moment: Moment, token: Token) -> CharacterView | None:
        key = token.character_id
        if (sheet := moment.sheets.get(key)) is None:
            return self._bystanders.get(key)
        side = moment.board.presence(token).side
        color = self._colors.get(key, "")
        bare = CharacterView(sheet.name, side, self._portraits.get(key), color=color)
        return true_look(bare, sheet, self._icon_of)
