"""Which fields and conditions of a sheet can make a difference to a formula."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cache, lru_cache

from rules.dice import nodes as n
from rules.dice.nodes import Node
from rules.schema.fields import Field
from rules.schema.formulas import Formula, TextTemplate
from rules.schema.system import System

_REMEMBERED = 4096
_KEY_ARGUMENT = {"field": 1, "lookup": 2, "only": 1}  # the one that names a field, by function


class SheetReads:
    """What each key of a game's sheets and items is worked out from.

    It goes by keys alone, whoever's sheet or item they are on. That may find too much, but never
    too little.
    """

    def __init__(self, system: System) -> None:
        self._formulas: dict[str, list[Formula | None]] = defaultdict(list)
        self._also: dict[str, set[str]] = defaultdict(set)
        self._behind_node = lru_cache(_REMEMBERED)(self._find_behind_node)
        self._keys_behind = cache(self._find_keys_behind)
        self._add_fields(system.fields)
        self._add_fields(system.shared.fields)
        for key, budget in system.budgets.items():
            self._formulas[key] += [budget.spent, budget.limit]
        for key, condition in system.conditions.items():
            self._formulas[key] += [condition.when, condition.immune]
            for changed, formula in condition.changes.items():
                self._formulas[changed].append(formula)
                self._also[changed].add(key)
        self._formulas.setdefault("conditions", [])
        self._also["conditions"].update(system.conditions)
        self.all_keys = frozenset(self._formulas)
        conditions = system.conditions.items()
        # Those on which it depends whether a character is dead, or can act.
        self.vital = self.behind_keys(key for key, each in conditions if each.out or not each.acts)

    def behind(self, nodes: Iterable[Node]) -> frozenset[str]:
        """Return the keys that some formulas read, and all that those are worked out from."""
        return frozenset[str]().union(*map(self._behind_node, nodes))

    def _find_behind_node(self, node: Node) -> frozenset[str]:
        return self.behind_keys(self._keys_in(node, skip=1))

    def behind_keys(self, keys: Iterable[str], but: Container[str] = ()) -> frozenset[str]:
        """Return some keys and all that they are worked out from, without going through `but`."""
        found: set[str] = set()
        waiting = list(keys)
        while waiting:
            key = waiting.pop()
            if key in self.all_keys and key not in found and key not in but:
                found.add(key)
                waiting += self._keys_behind(key)
        return frozenset(found)

    def _find_keys_behind(self, key: str) -> set[str]:
        """Return the keys that one key's own formulas read."""
        formulas = filter(None, self._formulas[key])
        read = {each for formula in formulas for each in self._keys_in(formula.tree, skip=0)}
        return read.union(self._also.get(key, ()))

    def keys_like(self, name: TextTemplate) -> frozenset[str]:
        """Return the keys that a text could come to, such as "slots_{@level}"."""
        return self._matching(part if isinstance(part, str) else None for part in name.parts)

    def _matching(self, parts: Iterable[str | None]) -> frozenset[str]:
        """Return the keys that are made of these texts, where None stands for any."""
        pattern = "".join(".*" if part is None else re.escape(part) for part in parts)
        return frozenset(
            filter(re.compile(re.sub(r"(\.\*)+", ".*", pattern)).fullmatch, self.all_keys)
        )

    def _add_fields(self, fields: dict[str, Field]) -> None:
        for key, field in fields.items():
            self._formulas[key] += [field.formula, field.start, field.min, field.max]
            self._add_fields(field.fields)
            if field.fields:
                self._also[key].add("name")  # an item is found and compared by it

    def _keys_in(self, formula: Node, skip: int) -> Iterator[str]:
        """Yield the keys in a formula, less the first `skip` names of each reference."""
        for node in n.walk(formula):
            if isinstance(node, n.Ref):
                yield from node.path[skip:]
            elif isinstance(node, n.Call) and node.name in _KEY_ARGUMENT:
                key = node.args[_KEY_ARGUMENT[node.name]]
                if isinstance(key, n.Literal):
                    yield str(key.value)
                elif not _is_of_the_game(node.args[0]):
                    parts = key.args if isinstance(key, n.Call) and key.name == "join" else [key]
                    yield from self._matching(map(_fixed_text, parts))


def _fixed_text(node: Node) -> str | None:
    return node.value if isinstance(node, n.Literal) and isinstance(node.value, str) else None


def _is_of_the_game(node: Node) -> bool:
    """Return whether a value is a table or the house rules, which no step changes."""
    return isinstance(node, n.Ref) and node.path[0] in ("table", "rule")


@lru_cache(maxsize=16)
def sheet_reads(system: System) -> SheetReads:
    return SheetReads(system)
