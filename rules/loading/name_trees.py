"""What can be read of a value, as far as the text of a system file tells."""

from collections.abc import Iterable
from typing import Any

from rules.dice.nodes import Call, Node, Ref, bare
from rules.loading.lines import Path

NameTree = dict[str, Any]  # each name that can be read, to the names that can follow its dot
_ENTRY: NameTree = {"name": {}, "what": {}, "amount": {}}  # of a text that is split


class Anything(NameTree):
    """The names within a value of which nothing is known beforehand."""


class Total(NameTree):
    """Those within a roll's total, which is one number: none."""


class Faces(NameTree):
    """Those within the list of a roll's faces: none."""


class RunResult(NameTree):
    """The names within what an action that was run came to."""


class FixedTexts(NameTree):
    """The names within a value that is always one of some texts, as a choice is."""

    def __init__(self, texts: Iterable[object], within: NameTree | None = None) -> None:
        super().__init__(within or {})
        self.texts = [each for each in texts if isinstance(each, str)]


class Holder(NameTree):
    """The names of a sheet, an item or the like, which are the keys of some tables of the file."""

    def __init__(self, names: NameTree, *homes: Path) -> None:
        super().__init__(names)
        self.homes = homes  # the paths of those tables
        self.presets: list[str] = []  # of an item: the names of its list's presets

    def __or__(self, more: Any) -> "Holder":  # type: ignore[override]
        return Holder({**self, **more}, *self.homes)


def texts_of(names: NameTree | None) -> list[str]:
    """Return the texts that a value is limited to, or none if it is not limited."""
    return names.texts if isinstance(names, FixedTexts) else []


def without_texts(names: NameTree) -> NameTree:
    """Return the names within a value, without the texts that it is limited to."""
    return dict(names) if isinstance(names, FixedTexts) else names


def names_within(node: Node, known: NameTree) -> NameTree:
    """Return what can be read of a formula's value, or of each one if it is a list."""
    match bare(node):
        case Ref(path):
            for name in path:
                known = known.get(name, Anything())
            return known
        case Call("only", (listed_things, *_)):
            return names_within(listed_things, known)
        case Call("split"):
            return _ENTRY
        case Call("if" | "field" | "lookup"):
            return Anything()
    return {}
