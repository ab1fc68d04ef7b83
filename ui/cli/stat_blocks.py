"""vtt read."""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rules.errors import Refusal
from rules.loading.system_files import load_system
from rules.schema.fields import Field
from rules.schema.import_texts import as_text
from ui.cli.reply import Reply
from vtt.importers.reading import not_imported, read_bytes, text_of_bytes, with_full_stop
from vtt.importers.stat_blocks.reading import read_pasted
from vtt.media.pictures import unwatched


def run_read(options: Namespace) -> Reply:
    """Show the values that a game's readers take from some stat blocks. Nothing is stored."""
    system = load_system(options.system)
    text = options.text.replace("\\n", "\n") if options.file is None else _text_of(options.file)
    roster = read_pasted(text, system, unwatched)
    lines = []
    for entry in roster.entries:
        lines.append(f"{entry.own['name']} ({entry.own['role']})")
        lines += [f"  {each}" for each in _value_lines(system.fields, entry.values)]
    lines += [with_full_stop(each[0].upper() + each[1:]) for each in roster.remarks]
    characters = [{**each.own, "values": each.values} for each in roster.entries]
    return Reply("\n".join(lines), {"characters": characters, "remarks": roster.remarks})


def _text_of(path: Path) -> str:
    try:
        return text_of_bytes(read_bytes(path))
    except Refusal as reason:
        raise not_imported(path.name, reason) from None


def _value_lines(fields: Mapping[str, Field], values: Mapping[str, Any]) -> Iterator[str]:
    for key, value in values.items():
        if fields[key].type != "list":
            yield f"{key} = {as_text(value)}"
            continue
        for item in value:
            yield f"{key}: {'; '.join(_value_lines(fields[key].fields, item))}"
