"""Arguments in, exit status out. Commands import what they need, so that each starts quickly."""

import argparse
import gc
import io
import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from rules.errors import Refusal
from ui.cli.reply import Reply, complain
from ui.startup.system_libraries import check_system_libraries
from vtt.session.opening import open_campaign

_COMMANDS = {
    "new": ("campaigns", "make a campaign; never overwrites"),
    "import": ("campaigns", "make scenes of maps, and characters of rosters"),
    "info": ("campaigns", "say what a campaign holds"),
    "export": ("export", "write a scene, the roster, sheets or the log to a file"),
    "check": ("systems", "check a campaign or a system folder"),
    "system": ("systems", "start a game of your own"),
    "simulate": ("lab", "play a scene's fight many times"),
    "roll": ("dice", "roll dice"),
    "odds": ("dice", "chart the odds of a roll"),
    "sheet": ("games", "work out a character's values"),
    "act": ("games", "resolve one action, or give its odds"),
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    name = next((word for word in arguments if word != "--json"), "")
    try:
        if name not in _COMMANDS:
            return _open_window(arguments)
        arguments.remove(name)
        # A space keeps argparse from taking -1,0,1 or -d6 for an option.
        arguments = [re.sub(r"^(?=-([\d.,({]|d[\d%f]))", " ", word) for word in arguments]
        options = _parser(name).parse_intermixed_args(arguments)
        module = import_module(f"ui.cli.{_COMMANDS[name][0]}")
        reply: Reply = getattr(module, f"run_{name}")(options)
        if output := json.dumps(reply.data) if options.json else reply.text:
            print(output, flush=True)
        return reply.status
    except Refusal as refusal:
        complain(str(refusal))
        return 1
    except BrokenPipeError:  # as with `vtt odds 100d6 | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def desktop() -> int:
    """The same window, started from an icon."""
    try:
        return _open_window(sys.argv[1:])
    except Refusal as refusal:
        complain(str(refusal))
        with suppress(Refusal):
            check_system_libraries()
            from ui.startup.app import tell
            from vtt.store.database import Damaged

            way_out = "\nStart Lantern Table by itself, and choose File > Restore a backup."
            tell(str(refusal) + way_out * isinstance(refusal, Damaged))
        return 1


def _open_window(arguments: list[str]) -> int:
    listing = "\n".join(f"  {name:10}{about}" for name, (_, about) in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="vtt",
        usage="vtt [CAMPAIGN] [--players]\n       vtt COMMAND ...\n       vtt --version",
        description="Lantern Table. Opens that campaign, else the last one, else the demo.",
        epilog=f"commands (each has its own --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("campaign", nargs="?", type=Path, metavar="CAMPAIGN")
    parser.add_argument("--players", action="store_true", help="also open the players' window")
    parser.add_argument("--version", action="store_true", help="print the version")
    options = parser.parse_args(arguments)
    if options.version:
        from ui.kit.version import version

        print(f"Lantern Table {version()}")
        return 0

    # Neither helps a window, and each would add a tenth to its start.
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    campaign = open_campaign(options.campaign) if options.campaign else None
    try:
        check_system_libraries()
        from ui.startup.app import run

        return run(campaign, options.players)
    finally:
        if campaign:
            campaign.close()


def _parser(name: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"vtt {name}", description=_COMMANDS[name][1])
    add = parser.add_argument
    if name in ("new", "import", "info", "export", "simulate"):
        add("campaign", type=Path, metavar="CAMPAIGN")
    if name == "new":
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("--system", help="a game's id, or a folder")
        source.add_argument("--demo", action="store_true", help="a copy of the demo")
    if name == "import":
        add("files", nargs="+", type=Path, metavar="FILE")
    if name == "check":
        add("path", type=Path, metavar="PATH")
    if name == "system":
        add("verb", choices=("new",))
        add("folder", type=Path, metavar="FOLDER")
        add("--from", dest="start", default="freeform", metavar="SYSTEM", help="a game to copy")
    if name in ("export", "simulate"):
        add("--scene", metavar="NAME", help="the current one, unless given")
    if name == "simulate":
        add("--runs", type=int, default=1000, metavar="N")
        add("--seed", type=int, default=0, metavar="N", help="the same one gives the same result")
    if name == "export":
        add("out", type=Path, metavar="OUT", help=".png, .pdf, .dd2vtt, .csv, .xlsx or .md")
        add("--cell", type=float, metavar="PX", help="pixels to a cell")
        add("--players", action="store_true", help="what the players see")
        add("--from", dest="origin", metavar="X,Y", help="what is in line of sight from there")
        add("--bare", action="store_true", help="the whole map, without tokens or secrets")
        add("--paper", type=str.lower, choices=("a4", "letter"), help="a4, unless given")
        add("--sheets", action="store_true", help="the heroes' sheets in place of a scene")
        add("--secrets", action="store_true", help="all of the log, not only the players' version")
    if name in ("roll", "odds"):
        add("expression", nargs="+", metavar="EXPR", help="such as 4d6kh3")
    if name in ("sheet", "act"):
        add("system", metavar="SYSTEM", help="a game's id, or a folder")
        if name == "act":
            add("action", metavar="ACTION")
        prefixes = "actor., target. or rule." if name == "act" else "rule."
        add(
            "values",
            nargs="*",
            default=[],
            metavar="KEY=VALUE",
            help=f"KEY may start with {prefixes}",
        )
    if name in ("roll", "act"):
        dice = parser.add_mutually_exclusive_group()
        dice.add_argument("--dice", metavar="3,5", help="real dice, in the order asked for")
        dice.add_argument("--seed", type=int, metavar="N", help="repeatable random dice")
        if name == "act":
            dice.add_argument("--odds", action="store_true", help="give the odds instead")
    add("--json", action="store_true", help="print one JSON value")
    return parser
