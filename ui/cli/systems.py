"""vtt system new and vtt check."""

from argparse import Namespace
from pathlib import Path

from rules.errors import Refusal
from rules.loading.system_files import shipped_ids, system_text
from rules.loading.trial_run import mistakes_in
from ui.cli.reply import Reply, complain
from vtt.campaign.integrity import problems_of
from vtt.exporters.system_folder import new_system
from vtt.session.opening import open_campaign


def run_system(options: Namespace) -> Reply:
    path = new_system(options.folder, options.start)
    return Reply(f"Made {path}. Edit it, then: vtt check {options.folder}", {"path": str(path)})


def run_check(options: Namespace) -> Reply:
    """List what is wrong with a campaign or a system. The status is 1 if anything is."""
    path = options.path
    try:
        problems = _problems_in(path)
    except Refusal as refusal:
        problems = [str(refusal)]
    for each in problems:
        complain(each)
    if problems:
        return Reply("", {"problems": problems}, status=1)
    return Reply(f"{path} is sound.", {"problems": []})


def _problems_in(path: Path) -> list[str]:
    """Check a shipped game's id, a system's folder or file, or else a campaign."""
    shipped = not path.exists() and str(path).lower() in shipped_ids()
    if shipped or path.is_dir() or path.suffix.lower() == ".toml":
        text = system_text(str(path if shipped else path.absolute()))
        return [str(mistake) for mistake in mistakes_in(text)]
    with open_campaign(path) as campaign:
        return list(problems_of(campaign))
