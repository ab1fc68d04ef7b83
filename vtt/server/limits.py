"""What the server allows a device. The manual states these figures."""

MOST_ADMITTED = 24  # devices that a campaign remembers
MOST_STRANGERS = 16  # devices that are connected and not admitted
MOST_STRANGERS_AT_ONE_ADDRESS = 4
LONGEST_REQUEST = 4096  # bytes
LONGEST_NAME = 30  # characters
LONGEST_TEXT = 200  # characters

# Each request has a cost. A device that has spent its allowance is not read until it has more.
ALLOWANCE = 80
ALLOWANCE_A_SECOND = 20
COST_OF_A_CHANGE = 8

HEARTBEAT = 5.0  # seconds after which a device is sent an update, if only an empty one
PATIENCE = 30.0  # seconds in which it must confirm each update
