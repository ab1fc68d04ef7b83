"""Builds what a phone draws over the map's tiles: its own hero's place, and the public marks."""

from collections.abc import Iterable, Sequence

from vtt.campaign.campaign import Campaign
from vtt.drawables.phones.map import OwnToken, PhoneMark
from vtt.drawables.players import PlayersMark, PlayersView
from vtt.drawables.values import Stroke, TokenView
from vtt.geometry.areas import AreaTemplate
from vtt.views.phones.origin import Origin


def own_piece(
    campaign: Campaign, scene_id: int | None, view: PlayersView, hero_id: int
) -> TokenView | None:
    """Return a hero's token on the map in view, if the players are shown it there."""
    if scene_id is None or view.ground is None or view.stage:
        return None
    token = campaign.token_of(hero_id, scene_id)
    return next((each for each in view.pieces if token and each.id == token.id), None)


def own_token(
    campaign: Campaign, scene_id: int | None, view: PlayersView, hero_id: int, origin: Origin
) -> OwnToken | None:
    piece = own_piece(campaign, scene_id, view, hero_id)
    if piece is None or view.ground is None:
        return None
    return OwnToken(origin.on_phone(piece.at), piece.size * view.ground.grid.cell / 2)


def phone_mark(mark: PlayersMark, origin: Origin) -> PhoneMark:
    """Return a mark as plain lines, so that the page needs no geometry."""
    is_area = True
    if mark.fill and mark.fill.outline:
        points = mark.fill.outline
    elif mark.kind in ("circle", "cone", "line", "box"):
        points = AreaTemplate(mark.kind, mark.start, mark.end, mark.width).corners.tolist()
    else:
        is_area = False
        is_point = mark.kind in ("ping", "pointer")
        points = (mark.start,) if is_point else (mark.start, *mark.via, mark.end)
    return PhoneMark(
        kind=mark.kind,
        points=_rounded(origin.all_on_phone(points)),
        is_area=is_area,
        label=mark.label,
        end=origin.on_phone(mark.end),
        cells=_rounded(origin.all_on_phone(mark.fill.cells if mark.fill else mark.cells)),
        cell=_rounded(mark.cell),
    )


def _rounded(points: Iterable[Sequence[float]]) -> Stroke:
    return tuple((round(x, 1), round(y, 1)) for x, y in points)
