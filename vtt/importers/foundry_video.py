"""What a Foundry scene needs if its floor moves: no tile can then be painted into the picture."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from vtt.disk.windows import open_patiently
from vtt.geometry.pose import Pose
from vtt.importers.foundry_collage import WHITE, Piece
from vtt.importers.moving_maps import has_video_start
from vtt.media.cutouts import Art, make_art
from vtt.media.video_files import has_clear_parts

MOST_CUTOUTS = 300  # tiles on a moving map; with more it comes in as a still
_SLACK = 0.005  # of the scene's size, by which a tile that was placed by hand may be off


def is_opaque_video(path: Path) -> bool:
    """Return whether a file is a video that hides what is under it, unlike one of rain or mist."""
    with suppress(OSError), open_patiently(path) as file:
        return has_video_start(path) and not has_clear_parts(file)
    return False


def fills(piece: Piece, width: float, height: float) -> bool:
    """Return whether a piece lies plainly over all of a scene, as its picture would."""
    wanted = width / 2, height / 2, width, height
    given = *piece.middle, piece.width, piece.height
    off = max(abs(one - other) for one, other in zip(wanted, given, strict=True))
    is_plain = (piece.degrees % 360, piece.opacity, piece.tint) == (0, 1, WHITE)
    return is_plain and off <= _SLACK * max(width, height)


def art_of(name: str, image: Any, piece: Piece) -> Art:
    """Return a tile's image, tinted and faded as its piece says. Refuse one that is all clear."""
    image = image if image.hasalpha() else image.bandjoin(255)
    image = (image * [*(each / 255 for each in piece.tint), piece.opacity]).cast("uchar")
    return make_art(name, bytes(image.webpsave_buffer(Q=92, effort=1, keep="none")))


def pose_of(piece: Piece) -> Pose:
    """Return how a piece lies. A mirroring from top to bottom is the other one, and half a turn."""
    angle = (piece.degrees + 180 * (piece.height < 0)) % 360
    flipped = (piece.width < 0) != (piece.height < 0)
    return Pose(*piece.middle, abs(piece.width), abs(piece.height), angle, flipped)
