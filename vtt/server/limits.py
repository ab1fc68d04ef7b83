"""What the server allows a device. The manual states these figures."""

from typing import NamedTuple


class Rate(NamedTuple):
    """So much at once, and from then on so much a second."""

    at_once: int
    a_second: float


MOST_ADMITTED = 24  # devices that a campaign remembers
MOST_STRANGERS = 16  # devices that are connected and not admitted
MOST_STRANGERS_AT_ONE_ADDRESS = 4
MOST_CONNECTIONS = 200  # macOS gives a process 256 open files
MOST_CONNECTIONS_AT_ONE_ADDRESS = 48  # a browser opens up to 7
MOST_HEADERS = 48
LONGEST_HEADER = 8000  # bytes, which also holds for a path
MOST_WAITING_REQUESTS = 32  # a device that has so many unanswered is not read
LONGEST_REQUEST = 4096  # bytes
LONGEST_NAME = 30  # characters
LONGEST_TEXT = 200  # characters
MOST_DICE = 100  # in a free roll, and in one answer

# What goes over one of these rates waits its turn.
REQUESTS = Rate(80, 20)  # the costs of one admitted device's requests
COST_OF_A_CHANGE = 8  # and of connecting; any other request costs 1
FETCHES = Rate(600, 200)  # the files that one admitted device fetches
STRANGERS = Rate(600, 100)  # the requests and fetches of all other devices together
KNOCKS = Rate(16, 0.5)  # requests to join, of all together, since the GM last admitted one

BYTES = Rate(480_000, 160_000)  # room for those fetches; a connection that sends more is cut

HEARTBEAT = 5.0  # seconds after which a device is sent an update, if only an empty one
PATIENCE = 30.0  # seconds in which it must confirm an update, or send a request and read the answer
