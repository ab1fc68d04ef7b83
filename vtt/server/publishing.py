"""Turns views into orders for the server. This half runs in the window's process."""

from collections import defaultdict
from collections.abc import Mapping

import msgspec

from vtt.drawables.served import ServedFile
from vtt.server.channels import NOTHING, Channel
from vtt.server.messages import Publish

FILES = "/files/"


class Publisher:
    """Remembers what each channel holds, so that only what differs is sent.

    A change that alters no byte sends nothing, so not even its moment is told.
    """

    def __init__(self) -> None:
        self._channels = defaultdict[str, Channel](Channel)

    def order(self, channel: str, views: Mapping[str, object]) -> Publish | None:
        """Return the order that makes these views the channel's parts of those names, if any."""
        held = self._channels[channel]
        order = Publish(channel, {})
        for name, view in views.items():
            part, files = _encode(view)
            if part != held.parts.get(name, NOTHING):
                order.parts[name] = part
                order.links[name] = frozenset(files)
                order.files.update({key: files[key] for key in files.keys() - held.files.keys()})
        if not order.parts:
            return None
        held.take(order)
        return order


def _encode(view: object) -> tuple[bytes, dict[str, ServedFile]]:
    """Return a view as JSON, and the files that it links to."""
    files = {}

    def address_of(value: object) -> str:
        if not isinstance(value, ServedFile):
            raise NotImplementedError
        files[value.name] = value
        return FILES + value.name

    return msgspec.json.encode(view, enc_hook=address_of), files
