"""All that a device can ask for. Anything else is refused before it reaches the window."""

from typing import Annotated, ClassVar, Literal, get_args

import msgspec

from vtt.drawables.phones.sheet import ItemRef
from vtt.server import limits

Permission = Literal["roll", "dice", "choose", "sheet", "ping", "move"]
PERMISSIONS: tuple[Permission, ...] = get_args(Permission)
Name = Annotated[str, msgspec.Meta(max_length=limits.LONGEST_NAME)]
Pixels = Annotated[int, msgspec.Meta(ge=1, le=16384)]
Text = Annotated[str, msgspec.Meta(max_length=limits.LONGEST_TEXT)]
_LARGEST_AMOUNT = 999_999
Coordinate = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
Place = tuple[Coordinate, Coordinate]  # in the scene's pixels, from the phones' origin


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


class SheetRequest(HeroRequest, frozen=True):
    """A change to the hero's own sheet."""

    cost = limits.COST_OF_A_CHANGE
    needs = "sheet"


class TakeHarm(SheetRequest, frozen=True):
    """Damage or healing. `given` has the choices and flags that go with it, such as its type."""

    amount: Annotated[int, msgspec.Meta(ge=1, le=_LARGEST_AMOUNT)]
    heals: bool
    given: dict[Text, Text] = {}


class AdjustValue(SheetRequest, frozen=True):
    """Adds to a number of the sheet, or of one of its items."""

    key: Text
    by: Annotated[int, msgspec.Meta(ge=-_LARGEST_AMOUNT, le=_LARGEST_AMOUNT)]
    item: ItemRef | None = None


class PickValue(SheetRequest, frozen=True):
    """Sets a flag or a choice of the sheet, or of one of its items."""

    key: Text
    value: bool | Text
    item: ItemRef | None = None


class TakeInHand(SheetRequest, frozen=True):
    """Makes an item the one that the hero holds."""

    item: ItemRef


class AddItem(SheetRequest, frozen=True):
    key: Text  # the list's
    name: Text


class RemoveItem(SheetRequest, frozen=True):
    item: ItemRef


class Ping(HeroRequest, frozen=True):
    """Points at a place on the map, for all to see."""

    cost = limits.COST_OF_A_CHANGE
    needs = "ping"

    at: Place


class PickUp(HeroRequest, frozen=True):
    """Takes the hero's token in hand."""

    cost = limits.COST_OF_A_CHANGE
    needs = "move"


class Lead(HeroRequest, frozen=True):
    """Plans the way of the token in hand, as far towards a place as it may go."""

    needs = "move"

    to: Place


class Drop(HeroRequest, frozen=True):
    """Makes the move, if its way still ends where the player saw it end."""

    cost = limits.COST_OF_A_CHANGE
    needs = "move"

    at: Place


class LetGo(HeroRequest, frozen=True):
    """Leaves the token in hand where it stands."""

    needs = "move"


class _FilledRoll(HeroRequest, frozen=True):
    """A die or an action of the hero's sheet, with its form as the player has filled it in."""

    needs = "roll"

    action: Text
    params: dict[Text, Text]
    target: Text = ""
    values: dict[Text, Text | list[Text]] = {}


class PrepareRoll(_FilledRoll, frozen=True):
    """Asks for the form: who can be aimed at, the chance, and what stands in the way."""

    cost = limits.COST_OF_A_CHANGE // 2


class MakeRoll(_FilledRoll, frozen=True):
    cost = limits.COST_OF_A_CHANGE


class RollFreely(HeroRequest, frozen=True):
    needs = "roll"
    cost = limits.COST_OF_A_CHANGE

    text: Text


class _AboutQuestion(HeroRequest, frozen=True):
    cost = limits.COST_OF_A_CHANGE

    question: int  # its number


class DropRoll(_AboutQuestion, frozen=True):
    """Gives up the hero's own roll, of which no die has fallen yet."""

    needs = "roll"


class SendFaces(_AboutQuestion, frozen=True):
    """Real dice, each as its sides and its face. With none, the program rolls."""

    needs = "dice"

    faces: Annotated[list[tuple[int, int]], msgspec.Meta(max_length=limits.MOST_DICE)]


class SendTotal(_AboutQuestion, frozen=True):
    """What a player calls whose sheet is on paper."""

    needs = "dice"

    total: Annotated[int, msgspec.Meta(ge=-9999, le=9999)] | None = None
    natural: int | None = None


class SendChoice(_AboutQuestion, frozen=True):
    needs = "choose"

    option: Annotated[int, msgspec.Meta(ge=0)]  # its place


class TakeOffer(HeroRequest, frozen=True):
    needs = "choose"
    cost = limits.COST_OF_A_CHANGE

    offer: int  # its number
    option: Annotated[int, msgspec.Meta(ge=0)]  # its place


AnyRequest = (
    Confirm  # one to a line
    | Join
    | PrepareRoll
    | MakeRoll
    | RollFreely
    | DropRoll
    | SendFaces
    | SendTotal
    | SendChoice
    | TakeOffer
    | Ping
    | PickUp
    | Lead
    | Drop
    | LetGo
    | Measure
    | TakeHarm
    | AdjustValue
    | PickValue
    | TakeInHand
    | AddItem
    | RemoveItem
)

_DECODER = msgspec.json.Decoder(AnyRequest)


def read_request(message: str | bytes) -> Request | None:
    """Return the request in a message, or None if it is not one."""
    try:
        request: Request = _DECODER.decode(message)
    except (msgspec.DecodeError, RecursionError):
        return None
    return request
