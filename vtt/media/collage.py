"""Paints pictures into a map's own, for a program that takes only one."""

import math
from collections.abc import Iterable

from rules.errors import Refusal
from vtt.geometry.pose import Pose
from vtt.media.pictures import decoded, reason_for, vips, with_opacity


def painted_over(ground: bytes, pictures: Iterable[tuple[bytes, Pose]]) -> bytes:
    """Return a JPEG of a picture with others on it, each posed in its pixels, the last on top."""
    try:
        layers, lefts, tops = [], [], []
        for data, pose in pictures:
            image = with_opacity(data).premultiply()
            across, down = max(1, pose.width) / image.width, max(1, pose.height) / image.height
            image = image.resize(across, vscale=down).cast("uchar").copy_memory()
            image = (image.fliphor() if pose.flipped else image).rotate(pose.angle)
            layers.append(image)
            lefts.append(math.floor(pose.x - image.width / 2 + 0.5))
            tops.append(math.floor(pose.y - image.height / 2 + 0.5))
        whole = decoded(ground).composite(layers, "over", x=lefts, y=tops, premultiplied=True)
        return bytes(whole[:3].jpegsave_buffer(Q=92, keep="none"))
    except vips().Error as error:
        raise Refusal(f"The map cannot be exported: {reason_for(error)}.") from None
