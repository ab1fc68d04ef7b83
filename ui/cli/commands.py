"""The commands of `vtt` and their arguments.

A command imports its module only when it runs, so that `vtt roll` waits for no database or Qt.
"""

from __future__ import annotations

import argparse
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ui.cli.reply import Reply

if TYPE_CHECKING:
    from pathlib import Path


# With no width given, argparse imports shutil to ask for one, which is a tenth of a roll.
_Formatter = partial(argparse.HelpFormatter, width=78)


def command_parser(name: str) -> ArgumentParser:
    """Return the parser of one of `COMMANDS`. Its options hold the function to `run`."""
    about, add_arguments = COMMANDS[name]
    parser = ArgumentParser(prog=f"vtt {name}", description=about, formatter_class=_Formatter)
    add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON value")
    return parser


def _add_new(parser: ArgumentParser) -> None:
    def run(options: Namespace) -> Reply:
        from ui.cli.campaigns import run_new

        return run_new(options)

    parser.set_defaults(run=run)
    _campaign_argument(parser)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--system", help="a game's id, or a folder")
    source.add_argument("--demo", action="store_true", help="a copy of the demo")


def _add_import(parser: ArgumentParser) -> None:
    def run(options: Namespace) -> Reply:
        from ui.cli.imports import run_import

        return run_import(options)

    parser.set_defaults(run=run)
    _campaign_argument(parser)
    parser.add_argument("files", nargs="+", type=as_path, metavar="FILE")
    roles = "hero", "monster"
    parser.add_argument("--role", choices=roles, help="of a roster's rows, where they do not say")


def _add_info(parser: ArgumentParser) -> None:
    def run(options: Namespace) -> Reply:
        from ui.cli.campaigns import run_info

        return run_info(options)

    parser.set_defaults(run=run)
    _campaign_argument(parser)


def _add_export(parser: ArgumentParser) -> None:
    def run(options: Namespace) -> Reply:
        from ui.cli.export import run_export

        return run_export(options)

    parser.set_defaults(run=run)
    _campaign_argument(parser)
    _scene_option(parser)
    add = parser.add_argument
    add("out", type=as_path, metavar="OUT", help=".png, .pdf, .dd2vtt, .csv, .xlsx or .md")
    add("--cell", type=float, metavar="PX", help="pixels to a cell")
    add("--players", action="store_true", help="what the players see")
    add("--from", dest="origin", metavar="X,Y", help="what is in line of sight from there")
    add("--bare", action="store_true", help="the whole map, without tokens or secrets")
    add("--paper", type=str.lower, choices=("a4", "letter"), help="a4, unless given")
    add("--sheets", action="store_true", help="the heroes' sheets in place of a scene")
    add("--note", metavar="TITLE", help="the players' version of that note, in place of the log")
    add("--secrets", action="store_true", help="all of the log, or the secret doors of a .dd2vtt")


def _add_walls(parser: ArgumentParser) -> None:
    def run(options: Namespace) -> Reply:
        from ui.cli.walls import run_walls

        return run_walls(options)

    parser.set_defaults(run=run)
    _campaign_argument(parser)
    _scene_option(parser)
    parser.add_argument(
        "--like",
        nargs="+",
        action="extend",
        required=True,
        metavar="X1,Y1,X2,Y2",
        help="a cell or two along a wall in the picture, in cells",
    )


def _add_check(parser: ArgumentParser) -> None:
    def run(options: Namespace) -> Reply:
        from ui.cli.systems import run_check

        return run_check(options)

    parser.set_defaults(run=run)
    parser.add_argument("path", type=as_path, metavar="PATH")


def _add_system(parser: ArgumentParser) -> None:
    def run(options: Namespace) -> Reply:
        from ui.cli.systems import run_system

        return run_system(options)

    parser.set_defaults(run=run)
    add = parser.add_argument
    add("verb", choices=("new",))
    add("folder", type=as_path, metavar="FOLDER")
    add("--from", dest="start", default="freeform", metavar="SYSTEM", help="a game to copy")


def _add_simulate(parser: ArgumentParser) -> None:
    def run(options: Namespace) -> Reply:
        from ui.cli.lab import run_simulate

        return run_simulate(options)

    parser.set_defaults(run=run)
    _campaign_argument(parser)
    _scene_option(parser)
    add = parser.add_argument
    add("--runs", type=int, default=1000, metavar="N")
    add("--seed", type=int, default=0, metavar="N", help="the same one gives the same result")
    styles = "sensible", "plain"
    add("--play", choices=styles, default="sensible", help="plain is nearest enemy, plain attack")
    for side in ("party", "enemy"):
        add(f"--{side}-play", choices=styles, help=f"for the {side} alone")
        flees = f"the {side} flees once it has lost this share"
        add(f"--{side}-flees", type=float, metavar="PERCENT", help=flees)
    several = partial(add, action="append", default=[])
    several("--add", metavar="NAME[=ROUND]", help="one more fighter or kind, from that round on")
    several("--leave-out", metavar="NAME", help="a fighter, or all of a kind")
    several("--enemies", metavar="KIND=N", help="that many of one kind, and the rest as they are")


def _add_roll(parser: ArgumentParser) -> None:
    def run(options: Namespace) -> Reply:
        from ui.cli.dice import run_roll

        return run_roll(options)

    parser.set_defaults(run=run)
    _expression_argument(parser)
    _dice_options(parser)


def _add_odds(parser: ArgumentParser) -> None:
    def run(options: Namespace) -> Reply:
        from ui.cli.odds import run_odds

        return run_odds(options)

    parser.set_defaults(run=run)
    _expression_argument(parser)


def _add_sheet(parser: ArgumentParser) -> None:
    def run(options: Namespace) -> Reply:
        from ui.cli.games import run_sheet

        return run_sheet(options)

    parser.set_defaults(run=run)
    _system_argument(parser)
    _values_argument(parser, prefixes="shared. or rule.")


def _add_read(parser: ArgumentParser) -> None:
    def run(options: Namespace) -> Reply:
        from ui.cli.stat_blocks import run_read

        if (options.file is None) == (options.text is None):
            parser.error("give either a FILE or --text")
        return run_read(options)

    parser.set_defaults(run=run)
    _system_argument(parser)
    parser.add_argument("file", nargs="?", type=as_path, metavar="FILE")
    parser.add_argument("--text", help="in place of a file; \\n starts a new line")


def _add_act(parser: ArgumentParser) -> None:
    def run(options: Namespace) -> Reply:
        if options.actor is not None:
            from ui.cli.act_on_map import run_act_on_map

            return run_act_on_map(options)
        if options.target or options.source.lower().endswith(".campaign"):
            parser.error("say who acts in the campaign, with --actor NAME")
        from ui.cli.games import run_act

        return run_act(options)

    parser.set_defaults(run=run)
    add = parser.add_argument
    add("source", metavar="SYSTEM|CAMPAIGN", help="a game's id or folder, or a campaign to read")
    add("action", metavar="ACTION")
    add("--actor", metavar="NAME", help="who acts, in a campaign")
    add("--target", action="append", default=[], metavar="NAME", help="may be given several times")
    _values_argument(parser, prefixes="actor., target., shared. or rule.")
    dice = _dice_options(parser)
    dice.add_argument("--odds", action="store_true", help="give the odds instead")


def as_path(text: str) -> Path:
    from pathlib import Path  # slow to import, and a roll has no path

    return Path(text)


def _campaign_argument(parser: ArgumentParser) -> None:
    parser.add_argument("campaign", type=as_path, metavar="CAMPAIGN")


def _scene_option(parser: ArgumentParser) -> None:
    parser.add_argument("--scene", metavar="NAME", help="the current one, unless given")


def _expression_argument(parser: ArgumentParser) -> None:
    parser.add_argument("expression", nargs="+", metavar="EXPR", help="such as 4d6kh3")


def _system_argument(parser: ArgumentParser) -> None:
    parser.add_argument("system", metavar="SYSTEM", help="a game's id, or a folder")


def _values_argument(parser: ArgumentParser, prefixes: str) -> None:
    hint = f"KEY may start with {prefixes}"
    parser.add_argument("values", nargs="*", default=[], metavar="KEY=VALUE", help=hint)


def _dice_options(parser: ArgumentParser) -> argparse._MutuallyExclusiveGroup:
    """Add the options that say where dice come from, and return their group."""
    dice = parser.add_mutually_exclusive_group()
    dice.add_argument("--dice", metavar="3,5", help="real dice, in the order asked for")
    dice.add_argument("--seed", type=int, metavar="N", help="repeatable random dice")
    return dice


# What `vtt --help` says of each command, and the function that declares its arguments.
COMMANDS: dict[str, tuple[str, Callable[[ArgumentParser], None]]] = {
    "new": ("make a campaign; never overwrites", _add_new),
    "import": ("take in maps, rosters, notes and tables", _add_import),
    "info": ("say what a campaign holds", _add_info),
    "export": ("write a scene, the roster, sheets or the log to a file", _add_export),
    "walls": ("trace the walls that look like some samples", _add_walls),
    "check": ("check a campaign or a system folder", _add_check),
    "system": ("start a game of your own", _add_system),
    "simulate": ("play a scene's fight many times", _add_simulate),
    "roll": ("roll dice", _add_roll),
    "odds": ("chart the odds of a roll", _add_odds),
    "sheet": ("work out a character's values", _add_sheet),
    "read": ("show what a game makes of some stat blocks", _add_read),
    "act": ("resolve one action, or give its odds", _add_act),
}
