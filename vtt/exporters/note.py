"""A note as a Markdown file for the players."""

import re
from pathlib import Path
from urllib.parse import quote

from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.disk.scratch import replacing
from vtt.queries.notes import pictures_in
from vtt.records.notes import Note
from vtt.secrecy.notes import for_players
from vtt.text.callouts import HEADER, title_of_kind
from vtt.text.markdown import blocks_of
from vtt.text.note_markup import LINE_BREAK, NotePart, with_links_rewritten

_CALLOUT = re.compile(rf"^(?P<lead>[-+* \t]*>[ \t>]*){HEADER}(?P<title>.*)")


def export_note(campaign: Campaign, note: Note, path: Path) -> None:
    """Write the players' version of a note as plain Markdown, with its pictures beside it.

    A picture's file is named for its content, since its own name could give something away.
    """
    text = for_players(campaign, note.text.replace("\r\n", "\n").replace("\ufeff", ""))
    if not text:
        raise Refusal(f"{note.name} has nothing that is not secret.")
    keys = pictures_in(campaign, text)

    def write_picture(part: NotePart) -> str:
        if part.text not in keys:
            return ""
        data = campaign.files.read(keys[part.text])
        ending = "png" if data.startswith(b"\x89PNG") else "jpg"
        beside = path.with_name(f"{path.stem}-{keys[part.text][:8]}.{ending}")
        with replacing(beside) as file:
            file.write_bytes(data)
        return f"![]({quote(beside.name)})"

    plain = _as_plain_markdown(with_links_rewritten(text, write_picture))
    with replacing(path) as file:
        file.write_text(f"{plain}\n", encoding="utf-8")


def _as_plain_markdown(text: str) -> str:
    """Return a text with callouts as quotations, no <br>, and any other HTML kept as text."""
    spans = [(token.type, range(*token.map)) for token in blocks_of(text) if token.map]
    in_tables = {line for kind, lines in spans if kind == "table_open" for line in lines}
    in_code = {line for kind, lines in spans if kind in ("fence", "code_block") for line in lines}
    written = []
    for place, line in enumerate(re.split(r"\r\n?|\n", text)):
        if place not in in_code:
            line = _CALLOUT.sub(_bold_title, line)
            line = re.sub(LINE_BREAK, " " if place in in_tables else "  \n", line)
            line = re.sub(r"(\\.|`[^`]*`)|<", lambda found: found[1] or "\\<", line)
        written.append(line)
    return "\n".join(written)


def _bold_title(callout: re.Match[str]) -> str:
    title = callout["title"].replace("**", "").strip() or title_of_kind(callout["kind"])
    return f"{callout['lead']}**{title}**  "
