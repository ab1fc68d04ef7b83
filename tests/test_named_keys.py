"""Every key that the source names to a user goes through `native_keys`."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
NAMES_A_KEY = re.compile(r"\b(Ctrl|Alt|Shift\+|Cmd|Enter|Backspace|Del|PgUp|PgDown|F\d\d?)(\b|$)")
ONE_KEY = re.compile(r"((Ctrl|Alt|Shift)\+)*(\w*|\S)")
DECLARING = {"native_keys", "is_key", "_add", "add", "_add_tool"}


def hard_coded(source):
    """Yield each string that names a key, unless it is translated or gives a command its key."""
    for parent in ast.walk(ast.parse(source)):
        for node in ast.iter_child_nodes(parent):
            is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
            if is_text and NAMES_A_KEY.search(node.value) and not is_allowed(node, parent):
                yield node


def is_allowed(node, parent):
    called = ast.unparse(parent.func).rpartition(".")[2] if isinstance(parent, ast.Call) else ""
    if isinstance(parent, ast.Expr) or called == "native_keys":  # the first is a docstring
        return True
    if not ONE_KEY.fullmatch(node.value):
        return False
    if isinstance(parent, ast.Assign):
        return ast.unparse(parent.targets[0]).endswith("_KEY")
    if isinstance(parent, ast.Dict):
        return node in parent.keys
    return called in DECLARING or isinstance(parent, ast.Tuple)


def test_no_text_names_a_key_as_only_windows_writes_it():
    found = []
    for path in (each for top in ("ui", "vtt", "rules") for each in (ROOT / top).rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        if path.name != "key_names.py" and NAMES_A_KEY.search(source):
            found += [f"{path.relative_to(ROOT)}:{node.lineno}" for node in hard_coded(source)]
    assert found == [], "pass these through native_keys"


@pytest.mark.parametrize(
    "line",
    [
        'say("Ctrl+Z takes that back.")',
        'say(f"{name} is locked. Ctrl+L frees it.")',
        'say(native_keys(f"{name} is locked. Ctrl+L frees it."))',
        'button("Undo", undo, "option", "Ctrl+Z")',
        'hint = "Alt ignores the grid"',
        'hint = "Shift+A plays them"',
    ],
)
def test_a_hard_coded_key_is_caught(line):
    assert len(list(hard_coded(line))) == 1
