"""vtt system new and vtt check."""

from argparse import Namespace

from rules.checking.trial import mistakes_in
from rules.errors import Refusal
from rules.systems import shipped_ids, system_text
from ui.cli.reply import Reply, complain
from vtt.campaign import Campaign
from vtt.checking import problems_of
from vtt.system_folders import new_system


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
            with Campaign.open(path) as campaign:
                problems = list(problems_of(campaign))
    except Refusal as refusal:
        problems = [str(refusal)]
    for each in problems:
        complain(each)
    return Reply(
        "" if problems else f"{path} is sound.", {"problems": problems}, int(bool(problems))
    )
