"""What the window's process and the server's tell each other.

A device is named by its `DeviceId`, a digest of its key. The key itself stays in the server.
"""

from dataclasses import dataclass, field

from vtt.drawables.served import ServedFile
from vtt.server.requests import Request

DeviceId = str


@dataclass(frozen=True)
class Listen:
    """The first order. Port 0 takes any that is free."""

    address: str
    port: int
    admitted: dict[DeviceId, frozenset[str]]  # the channels of each


@dataclass(frozen=True)
class Publish:
    """Replace some parts of a channel, all at once."""

    channel: str
    parts: dict[str, bytes]  # as JSON, by name; `null` takes one away
    links: dict[str, frozenset[str]] = field(default_factory=dict)  # each part's files' names
    files: dict[str, ServedFile] = field(default_factory=dict)  # those that are new to the channel


@dataclass(frozen=True)
class Admit:
    """Put a device on these channels, and on no others."""

    device: DeviceId
    channels: frozenset[str]


@dataclass(frozen=True)
class TurnAway:
    """Remove a device, or refuse one that asks to join."""

    device: DeviceId


@dataclass(frozen=True)
class Reply:
    """The answer to a `Requested`."""

    number: int
    body: bytes  # JSON


Order = Listen | Publish | Admit | TurnAway | Reply


@dataclass(frozen=True)
class Listening:
    """The server is ready."""

    port: int


@dataclass(frozen=True)
class Stopped:
    """The server could not start, or has ended by itself."""

    reason: str = ""


@dataclass(frozen=True)
class Knocked:
    """A device asks to join."""

    device: DeviceId
    name: str
    as_screen: bool


@dataclass(frozen=True)
class Presence:
    """A device that is admitted, or has asked to be, has come or gone."""

    device: DeviceId
    is_here: bool


@dataclass(frozen=True)
class Requested:
    """An admitted device asks for something, and for nothing more until it has a `Reply`."""

    device: DeviceId
    number: int
    request: Request


@dataclass(frozen=True)
class Fault:
    """An unexpected error's kind and place. Its words are left out, since they may hold a key."""

    trace: str


Report = Listening | Stopped | Fault | Knocked | Presence | Requested


def code_of(device: DeviceId) -> str:
    """Return the four digits that both the device and the GM's list show, to tell it by."""
    return f"{int(device, 16) % 10_000:04}"
