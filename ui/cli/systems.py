"""vtt system new and vtt check."""

from argparse import Namespace
from pathlib import Path

from rules.errors import Refusal
from rules.loading.system_files import shipped_ids, system_text
from rules.loading.trial_run import mistakes_and_warnings_in
from rules.numbers import plural
from ui.cli.reply import Reply, complain, warn
from vtt.campaign.integrity import problems_of
from vtt.exporters.system_folder import new_system
from vtt.session.opening import open_campaign


def run_system(options: Namespace) -> Reply:
    path = new_system(options.folder, options.start)
    return Reply(f"Made {path}. Edit it, then: vtt check {options.folder}", {"path": str(path)})


def run_check(options: Namespace) -> Reply:
    """List what is wrong with a campaign or a system. The status is 1 if more than warnings."""
    path = options.path
    try:
        problems, warnings = _problems_and_warnings(path)
    except Refusal as refusal:
        problems, warnings = [str(refusal)], []
    for each in problems:
        complain(each)
    for each in warnings:
        warn(each)
    data = {"problems": problems, "warnings": warnings}
    if problems:
        return Reply("", data, status=1)
    doubts = f", with {plural(len(warnings), 'warning')}" if warnings else ""
    return Reply(f"{path} is sound{doubts}.", data)


def _problems_and_warnings(path: Path) -> tuple[list[str], list[str]]:
    """Check a shipped game's id, a system's folder or file, or else a campaign."""
    shipped = not path.exists() and str(path).lower() in shipped_ids()
    if shipped or path.is_dir() or path.suffix.lower() == ".toml":
        text = system_text(str(path if shipped else path.absolute()))
        found = mistakes_and_warnings_in(text)
        problems = [str(each) for each in found if not each.is_warning]
        return problems, [str(each) for each in found if each.is_warning]
    with open_campaign(path) as campaign:
        return list(problems_of(campaign)), []
