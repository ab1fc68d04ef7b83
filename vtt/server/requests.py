"""All that a device can ask for. Anything else is refused before it reaches the window."""

from typing import Annotated, ClassVar, Literal, get_args

import msgspec

from vtt.server import limits

Permission = Literal["roll", "dice", "choose", "sheet", "ping", "move"]
PERMISSIONS: tuple[Permission, ...] = get_args(Permission)
Name = Annotated[str, msgspec.Meta(max_length=limits.LONGEST_NAME)]
Pixels = Annotated[int, msgspec.Meta(ge=1, le=16384)]
Text = Annotated[str, msgspec.Meta(max_length=limits.LONGEST_TEXT)]


class Request(msgspec.Struct, frozen=True, tag=True, forbid_unknown_fields=True):
    """A message from a device. Its `type` is the name of its class."""

    cost: ClassVar[int] = 1


class Confirm(Request, frozen=True):
    """The latest update has been shown, so the next may come."""


class Join(Request, frozen=True):
    """A device that is not admitted asks to be."""

    cost = limits.COST_OF_A_CHANGE

    name: Name
    as_screen: bool = False


class ScreenRequest(Request, frozen=True):
    """A request that only a screen may make."""


class Measure(ScreenRequest, frozen=True):
    """A screen tells its size, in its own pixels."""

    cost = limits.COST_OF_A_CHANGE

    width: Pixels
    height: Pixels


class HeroRequest(Request, frozen=True):
    """A request that only a hero's phone may make. None names the hero: the admission does."""

    needs: ClassVar[Permission]


AnyRequest = (
    Confirm  # one to a line
    | Join
    | Measure
)

_DECODER = msgspec.json.Decoder(AnyRequest)


def read_request(message: str | bytes) -> Request | None:
    """Return the request in a message, or None if it is not one."""
    try:
        request: Request = _DECODER.decode(message)
    except (msgspec.DecodeError, RecursionError):
        return None
    return request
