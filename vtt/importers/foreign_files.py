"""Naming a file that cannot be read for what it is, with what to export in its place."""

from pathlib import Path

from rules.errors import Refusal
from vtt.importers.archives import names_in

_AS_UNIVERSAL = "Export it from there as Universal VTT"
_AS_PICTURE = "Export its maps from there as PNG or JPEG"
_AS_MARKDOWN = "Save it as PDF, Markdown or plain text"
_AS_SPREADSHEET = "Save it as XLSX or CSV"
_UNPACK = "Unpack it, and import the folder"
_NO_SOUND = "it is named as a sound, but holds none. Download or copy it again"
_AS_SOUND = "Save it as MP3, OGG or WAV"

# These formats have no mark of their own, so only the ending tells them.
_BY_ENDING = {
    ".dungeondraft_map": f"it is Dungeondraft’s own file. {_AS_UNIVERSAL}",
    ".dungeondraft_pack": "it is a pack of art for Dungeondraft, and holds no map",
    ".dam": f"it is Dungeon Alchemist’s own file. {_AS_UNIVERSAL}",
    ".wonderdraft_map": f"it is Wonderdraft’s own file. {_AS_PICTURE}",
    ".ink": f"it is Inkarnate’s own file. {_AS_PICTURE}",
    ".fcw": f"it is Campaign Cartographer’s own file. {_AS_PICTURE}",
    ".wxx": f"it is Worldographer’s own file. {_AS_PICTURE}",
    ".tmx": f"it is Tiled’s own file. {_AS_PICTURE}",
    ".canvas": "it is an Obsidian canvas. Export it from there as a picture",
    ".toml": "it may be a game’s system file. Choose its folder under File > New campaign",
    ".html": "it is a web page. Copy a table from it into a new table, or save it as PDF",
    ".htm": "it is a web page. Copy a table from it into a new table, or save it as PDF",
    ".doc": f"it is an old Word document. {_AS_MARKDOWN}",
    ".xls": f"it is an old Excel file. {_AS_SPREADSHEET}",
    ".numbers": f"it is a Numbers spreadsheet. {_AS_SPREADSHEET}",
    ".pages": f"it is a Pages document. {_AS_MARKDOWN}",
    **dict.fromkeys((".mp3", ".ogg", ".opus", ".flac", ".wav", ".m4a"), _NO_SOUND),
}
_BY_START = {
    b"Rar!": f"it is a RAR archive. {_UNPACK}",
    b"7z\xbc\xaf": f"it is a 7-Zip archive. {_UNPACK}",
    b"\x1f\x8b": f"it is a gzip archive. {_UNPACK}",
    b"{\\rtf": f"it is an RTF document. {_AS_MARKDOWN}",
    b"MThd\0": f"it is a MIDI score, and no recording. {_AS_SOUND}",
    b"\x30\x26\xb2\x75": f"it is a Windows Media file. {_AS_SOUND}, or a video as MP4",
    b"#EXTM3U": "it is a list of sounds. Import the sounds themselves",
    b"gimp xcf": "it is GIMP’s own file. Export it from there as PNG or JPEG",
    b"SQLite format 3": "it is a database. From a campaign, use File > Copy from a campaign",
}
# Zip archives, by an entry that only that kind has.
_BY_ENTRY = {
    "word/document.xml": f"it is a Word document. {_AS_MARKDOWN}",
    "ppt/presentation.xml": "it is a PowerPoint presentation. Save it as PDF",
    "properties.xml": "it is a MapTool file. Export each map from there as a screenshot",
    "definition.xml": "it is a Fantasy Grounds module. Unpack it, and import its pictures",
    "META-INF/container.xml": "it is an EPUB book. Import the book’s PDF instead",
    "META-INF/manifest.xml": "it is an OpenDocument file. Save it as XLSX, or a text as PDF",
}
_WORKBOOK_ENTRY = "xl/workbook.xml"


def refuse_if_foreign(path: Path, data: bytes) -> None:
    """Refuse a file of a kind that is known, but that nothing here reads."""
    reasons = [reason for start, reason in _BY_START.items() if data.startswith(start)]
    if path.suffix.lower() in _BY_ENDING and not _is_workbook(data):
        reasons.insert(0, _BY_ENDING[path.suffix.lower()])
    if not reasons and _is_zip(data) and not _is_workbook(data):
        names = names_in(data)
        reasons = [reason for entry, reason in _BY_ENTRY.items() if entry in names]
        reasons.append(f"it is a zip archive. {_UNPACK}")
    if reasons:
        raise Refusal(reasons[0])


def _is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def _is_workbook(data: bytes) -> bool:
    return _is_zip(data) and _WORKBOOK_ENTRY in names_in(data)
