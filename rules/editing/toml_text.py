"""Changes a TOML text to say other data, and leaves its comments, order and layout as they are.

TOML Kit writes each key and value, and edits each list. It is given one value at a time and never
the whole file, in which it would gather the `[[sheet]]`s into one place, and take the comment
above a table for part of the table before.
"""

import json
import re
import tomllib
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any

from rules.errors import Refusal
from rules.loading.spans import Path, Span, spans_of

_PASSES = 2  # a table that went with its last key comes back in the second


def rewritten(text: str, data: Mapping[str, Any]) -> str:
    """Return a sound TOML text with the fewest changes that make it say `data`."""
    for _ in range(_PASSES):
        text = _updated(text, (), tomllib.loads(text), data)
        try:
            if _canonical(tomllib.loads(text)) == _canonical(data):
                return text
        except tomllib.TOMLDecodeError:
            break
    raise Refusal("This part is laid out in a way that a form cannot keep. Change it in the text.")


def with_key_renamed(text: str, path: Path, key: str) -> str:
    """Return the text with the last key of a path spelt otherwise, wherever it is written."""
    for span in reversed(spans_of(text)):
        if span.is_within(path):
            later_keys = sum(isinstance(each, str) for each in span.path[len(path) :])
            if later_keys < len(span.keys):
                start, end = span.keys[-1 - later_keys]
                text = text[:start] + _dotted((key,)) + text[end:]
    return text


def _canonical(value: Any) -> str:
    """Return a text that is equal for equal values. To Python, true is equal to 1."""
    return json.dumps(value, sort_keys=True, default=str)


def _updated(text: str, path: Path, old: Any, new: Any) -> str:
    if _canonical(old) == _canonical(new):
        return text
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in new.items():
            if key in old:
                text = _updated(text, (*path, key), old[key], value)
            else:
                text = _with_key(text, (*path, key), value)
        for key in old.keys() - new.keys():
            text = _without(text, (*path, key))
        return text
    if isinstance(old, list) and isinstance(new, list) and old and new:
        return _list_updated(text, path, old, new)
    if span := _value_span(spans_of(text), path):
        return text[: span.value_start] + _written(new, span.kind == "line") + text[span.end :]
    return _with_key(_without(text, path), path, new)


def _list_updated(text: str, path: Path, old: list[Any], new: list[Any]) -> str:
    matcher = SequenceMatcher(None, [*map(_canonical, old)], [*map(_canonical, new)], False)
    for _, start, end, new_start, new_end in reversed(matcher.get_opcodes()):
        paired = min(end - start, new_end - new_start)
        for place in reversed(range(start + paired, end)):
            text = _without(text, (*path, place))
        for value in reversed(new[new_start + paired : new_end]):
            text = _with_entry(text, path, start + paired, value)
        for step in range(paired):
            text = _updated(text, (*path, start + step), old[start + step], new[new_start + step])
    return text


# Adding


def _with_key(text: str, path: Path, value: Any) -> str:
    """Return the text with a new key, after its siblings and written as they are."""
    spans = spans_of(text)
    parent = path[:-1]
    around = [each for each in spans if each.value_start and path[: len(each.path)] == each.path]
    if around:
        return _with_inner_key(text, spans, around[-1], path, value)
    home = _last_line_of(spans, parent)
    is_table = isinstance(value, dict)
    needs_section = is_table and (not parent or (len(parent) == 1 and _needs_lines(value)))
    if home and not needs_section:
        table, last = home
        line = f"{_dotted(path[len(table) :])} = {_written(value, on_own_line=True)}"
        end = _line_end(text, last.end)
        return f"{text[:end]}\n{_indent_of(text, last)}{line}{text[end:]}"
    if not is_table:
        path, value = parent, {path[-1]: value}
    while len(value) == 1 and isinstance(inner := next(iter(value.values())), dict):
        path, value = (*path, *value), inner
    return _with_section(text, spans, parent, _section(f"[{_dotted(path)}]", value))


def _with_inner_key(text: str, spans: list[Span], table: Span, path: Path, value: Any) -> str:
    pair = f"{_dotted(path[len(table.path) :])} = {_written(value)}"
    ends = [each.end for each in spans if table.start < each.start < table.end]
    if not ends:
        return f"{text[: table.value_start]}{{ {pair} }}{text[table.end :]}"
    return f"{text[: max(ends)]}, {pair}{text[max(ends) :]}"


def _with_entry(text: str, path: Path, place: int, value: Any) -> str:
    """Return the text with a value put into a list that has some already."""
    spans = spans_of(text)
    if span := _value_span(spans, path):
        array = _array_at(text, span)
        array.insert(place, _parsed(_written(value)))
        return f"{text[: span.value_start]}{array.as_string()}{text[span.end :]}"
    section = _section(f"[[{_dotted(path)}]]", value)
    if place:
        return _with_section(text, spans, (*path, place - 1), section)
    first = next(each for each in spans if each.is_within(path))
    return f"{text[: first.start]}{section}\n\n{text[first.start :]}"


def _with_section(text: str, spans: list[Span], after: Path, section: str) -> str:
    """Return the text with a section after the last one that has a part of `after`."""
    while after and not any(each.is_within(after) for each in spans):
        after = after[:-1]
    end = 0
    is_wanted = False
    for span in spans:
        is_wanted = span.is_within(after) or (is_wanted and span.kind != "header")
        if is_wanted:
            end = max(end, span.end)
    end = _line_end(text, end)
    return f"{text[:end]}\n\n{section}{text[end:] or chr(10)}"


def _last_line_of(spans: list[Span], parent: Path) -> tuple[Path, Span] | None:
    """Return the last line after which a key of `parent` can stand, and that line's table."""
    found = None
    table = Path()
    for span in spans:
        if span.kind == "header":
            table = span.path
        if span.kind != "inner" and span.is_within(parent) and len(table) <= len(parent):
            found = table, span
    return found


# Removing


def _without(text: str, path: Path) -> str:
    """Return the text without a key or an entry. Comments on lines of their own stay."""
    spans = spans_of(text)
    if isinstance(path[-1], int) and (span := _value_span(spans, path[:-1])):
        array = _array_at(text, span)
        del array[path[-1]]
        return f"{text[: span.value_start]}{array.as_string()}{text[span.end :]}"
    outermost: list[Span] = []
    for span in spans:
        if span.is_within(path) and not (outermost and span.start < outermost[-1].end):
            outermost.append(span)
    for span in reversed(outermost):
        text = _without_pair(text, span) if span.kind == "inner" else _without_lines(text, span)
    return text


def _without_pair(text: str, span: Span) -> str:
    before, after = text[: span.start], text[span.end :]
    if comma := re.match(r"\s*,\s*", after):
        return before + after[comma.end() :]
    return before.rstrip().removesuffix(",") + after


def _without_lines(text: str, span: Span) -> str:
    before = text[: text.rfind("\n", 0, span.start) + 1]
    after = text[_line_end(text, span.end) + 1 :]
    if span.kind == "header" and before.endswith("\n\n") and after[:1] in ("", "\n"):
        before = before[:-1]  # or two blank lines would meet
    return before + after


# Writing


def _parsed(value: str) -> Any:
    """Return a value as TOML Kit holds it, with its layout."""
    import tomlkit

    return tomlkit.value(value)


def _array_at(text: str, span: Span) -> Any:
    return _parsed(text[span.value_start : span.end])


def _written(value: Any, on_own_line: bool = False) -> str:
    """Return a value as TOML. Where it has its own line, so has each table of a list."""
    import tomlkit

    if isinstance(value, dict):
        pairs = (f"{_dotted((key,))} = {_written(each)}" for key, each in value.items())
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(_parsed(_written(each)) for each in value)
        return array.multiline(on_own_line and _has_tables(value)).as_string()
    return str(tomlkit.item(value).as_string())


def _dotted(path: Path) -> str:
    import tomlkit

    return ".".join(tomlkit.key(each).as_string() for each in path if isinstance(each, str))


def _section(header: str, table: Mapping[str, Any]) -> str:
    lines = [header]
    for key, value in table.items():
        if isinstance(value, dict) and _has_tables(value):
            lines += [f"{_dotted((key, name))} = {_written(each)}" for name, each in value.items()]
        else:
            lines.append(f"{_dotted((key,))} = {_written(value, on_own_line=True)}")
    return "\n".join(lines)


def _has_tables(value: Any) -> bool:
    """Return whether a value is a list or a table with tables in it."""
    parts = list(value.values()) if isinstance(value, dict) else value
    return isinstance(parts, list) and any(isinstance(each, dict) for each in parts)


def _needs_lines(table: Mapping[str, Any]) -> bool:
    return any(map(_has_tables, table.values()))


# Places


def _value_span(spans: list[Span], path: Path) -> Span | None:
    return next((each for each in spans if each.path == path and each.value_start), None)


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _indent_of(text: str, span: Span) -> str:
    return text[text.rfind("\n", 0, span.start) + 1 : span.start]
