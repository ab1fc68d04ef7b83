"""A channel: the latest of all that one audience is given."""

from vtt.drawables.served import ServedFile
from vtt.server.messages import Publish

NOTHING = b"null"


class Channel:
    """Named parts, and the files that they link to. A file lasts only while a part links to it."""

    def __init__(self) -> None:
        self.parts: dict[str, bytes] = {}
        self.files: dict[str, ServedFile] = {}
        self._links: dict[str, frozenset[str]] = {}

    def take(self, order: Publish) -> None:
        for name, part in order.parts.items():
            if part == NOTHING:
                self.parts.pop(name, None)
            else:
                self.parts[name] = part
        self._links = {name: links for name, links in (self._links | order.links).items() if links}
        files = self.files | order.files
        self.files = {name: files[name] for links in self._links.values() for name in links}
