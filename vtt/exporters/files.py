"""Writes the roster and the log to files."""

from pathlib import Path

from vtt.campaign.campaign import Campaign
from vtt.disk.scratch import replacing
from vtt.exporters.log import whole_log
from vtt.exporters.roster import roster_rows
from vtt.importers.rosters.cells import as_csv, as_xlsx


def export_roster(campaign: Campaign, path: Path) -> None:
    """Write the library as a spreadsheet or as CSV, according to the path's suffix."""
    with replacing(path) as file:
        write = as_xlsx if path.suffix.lower() == ".xlsx" else as_csv
        file.write_bytes(write(roster_rows(campaign)))


def export_log(campaign: Campaign, path: Path, secrets: bool) -> None:
    """Write the log as Markdown: the GM's with `secrets`, else the players'."""
    with replacing(path) as file:
        file.write_text(whole_log(campaign, secrets), encoding="utf-8")
