"""Turns views into orders for the server. This half runs in the window's process."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress

import msgspec

from vtt.drawables.served import ServedFile
from vtt.server.channels import NOTHING, Channel
from vtt.server.messages import Publish
from vtt.text.note_markup import without_trace_of_secrets

FILES = "/files/"


class Publisher:
    """Remembers what each channel holds, so that only what differs is sent.

    A change that alters no byte sends nothing, so not even its moment is told.
    """

    def __init__(self) -> None:
        self._channels = defaultdict[str, Channel](Channel)
        # By channel and name. Views are immutable, so the same one need not be encoded again.
        self._views: dict[tuple[str, str], object] = {}

    def order(self, channel: str, views: Mapping[str, object]) -> Publish | None:
        """Return the order that makes these views the channel's parts of those names, if any."""
        held = self._channels[channel]
        order = Publish(channel, {})
        for name, view in views.items():
            if view is not None and view is self._views.get((channel, name)):
                continue
            part, files = _encode(view)
            self._views[channel, name] = view
            if part != held.parts.get(name, NOTHING):
                order.parts[name] = part
                order.links[name] = frozenset(files)
                order.files.update({key: files[key] for key in files.keys() - held.files.keys()})
        if not order.parts:
            return None
        held.take(order)
        return order

    def clearing(self, channel: str) -> Publish | None:
        """Return the order that takes all of a channel's parts away, if it has any."""
        return self.order(channel, dict.fromkeys(self._channels[channel].parts))


def _encode(view: object) -> tuple[bytes, dict[str, ServedFile]]:
    """Return a view as JSON, and the files that it links to."""
    files = {}

    def address_of(value: object) -> str:
        if not isinstance(value, ServedFile):
            raise NotImplementedError
        files[value.name] = value
        return FILES + value.name

    return to_json(view, address_of), files


def to_json(value: object, convert: Callable[[object], object] | None = None) -> bytes:
    """Return a value as JSON. Half a character, as in a file's undecodable name, becomes "?".

    Each text loses its %%secrets%%, which any label, help or message of a GM's own game may have.
    """
    with suppress(UnicodeEncodeError):
        encoded = msgspec.json.encode(value, enc_hook=convert)
        if b"%%" not in encoded:
            return encoded
    return msgspec.json.encode(_mended(msgspec.to_builtins(value, enc_hook=convert)))


def _mended(value: object) -> object:
    match value:
        case str():
            text = value.encode(errors="replace").decode()
            return without_trace_of_secrets(text) if "%%" in text else text
        case dict():
            return {_mended(key): _mended(each) for key, each in value.items()}
        case list() | tuple():
            return [_mended(each) for each in value]
    return value
