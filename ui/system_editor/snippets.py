"""Working actions, to stand at the end of a system file and be changed there."""

from string import Template
from typing import NamedTuple

from rules.editing.draft import Draft

_ATTACK = """target = "required"
success = "@hit"
success_label = "Hit"
steps = [
    { do = "roll", name = "hit", dice = "d20 + @modifier >= 10" },
    { do = "branch", test = "@hit", otherwise = [{ do = "say", text = "Miss" }], then = [
        { do = "roll", name = "damage", dice = "d6" },
        $hurt,
    ] },
]
"""
_TEST = """params.difficulty = { label = "Difficulty", default = 10 }
success = "@passed"
steps = [
    { do = "roll", name = "passed", label = "test", dice = "d20 + @modifier >= @difficulty" },
]
"""
_BLAST = """target = "required"
area = { radius = $radius }
success_label = ""
steps = [
    { do = "roll", name = "blast", dice = "3d6 + @modifier" },
    { do = "each", of = "@targets", as = "target", steps = [
        { do = "roll", name = "dodged", by = "target", dice = "d20 >= 12" },
        { do = "result", name = "damage", value = "if(@dodged, floor(@blast / 2), @blast)" },
        $hurt,
    ] },
]
"""
_HEAL = """target = "self"
success_label = ""
steps = [
    { do = "roll", name = "healed", dice = "d6 + @modifier" },
    $heal,
]
"""
_RUN = '{{ do = "run", action = "{}", who = "target", with = {{ amount = "@{}" }} }}'
_CHANGE = '{{ do = "change", who = "target", field = "hp", to = "@target.hp {}" }}'


class Snippet(NamedTuple):
    label: str
    text: str
    needs_hit_points: bool = True


SNIPPETS = {
    "An attack": Snippet("Strike", _ATTACK),
    "A test against a difficulty": Snippet("Test", _TEST, needs_hit_points=False),
    "A blast on an area": Snippet("Blast", _BLAST),
    "Healing": Snippet("Mend", _HEAL),
}


def with_snippet(draft: Draft, snippet: Snippet) -> tuple[str, str]:
    """Return the key of a new action, and the draft's text with that action at its end.

    It hurts and heals through the game's own actions for that, if it has them.
    """
    system = draft.system
    key = draft.free_key(("actions",), snippet.label)
    body = Template(snippet.text).substitute(
        hurt=_RUN.format(system.damage, "damage") if system.damage else _CHANGE.format("- @damage"),
        heal=_RUN.format(system.healing, "healed")
        if system.healing
        else _CHANGE.format("+ @healed"),
        radius=f"{2 * system.cell_length:g}",
    )
    if "action" in system.turns.allowance and snippet.needs_hit_points:
        body = f"costs = {{ action = 1 }}\n{body}"
    label = key.replace("_", " ").capitalize()
    return key, f'{draft.text.rstrip()}\n\n[actions.{key}]\nlabel = "{label}"\n{body}'
