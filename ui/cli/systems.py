"""vtt system new and vtt check."""

from argparse import Namespace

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
    path = options.path
    try:
        shipped = not path.exists() and str(path).lower() in shipped_ids()
        if shipped or path.is_dir() or path.suffix.lower() == ".toml":
            problems = list(
                map(str, mistakes_in(system_text(str(path if shipped else path.absolute()))))
            )
        else:
            with open_campaign(path) as campaign:
                problems = list(problems_of(campaign))
    except Refusal as refusal:
        problems = [str(refusal)]
    for each in problems:
        complain(each)
    return Reply(
        "" if problems else f"{path} is sound.", {"problems": problems}, int(bool(problems))
    )
