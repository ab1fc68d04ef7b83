"""A file that goes to the players' devices, as a value inside a view."""

import hashlib


class ServedFile:
    """A picture or the like. A view that holds one is sent with its address in its place.

    It is no dataclass, or it would be encoded as its fields.
    """

    def __init__(self, data: bytes, media_type: str) -> None:
        self.data = data
        self.media_type = media_type
        # A digest, so that a device can keep the file for ever, and its name tells nothing else.
        self.name = hashlib.sha256(data).hexdigest()[:32]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ServedFile) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)
