"""The program's entry points: run a command, or open the window."""

import argparse
import gc
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress

from rules.errors import Refusal, suggest
from ui.cli.commands import COMMANDS, as_path, command_parser
from ui.cli.reply import Reply, complain
from ui.cli.streams import prepare_streams, print_output

_NEGATIVE_START = re.compile(r"^(?=-([\d.,({]|d[\d%f]))")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that the arguments name, else open the window. Return the exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    prepare_streams()
    name = next((word for word in arguments if word != "--json"), "")
    try:
        if name not in COMMANDS:
            if hint := _command_meant(name):
                complain(f"There is no command or campaign called {name}.{hint}")
                return 2
            return _open_window(arguments)
        arguments.remove(name)
        return _run_command(command_parser(name), arguments)
    except Refusal as refusal:
        complain(str(refusal))
        return 1
    except BrokenPipeError:  # as with `vtt odds 100d6 | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def desktop() -> int:
    """Open the window from an icon, where there is no terminal to show a refusal in."""
    try:
        return _open_window(sys.argv[1:])
    except Refusal as refusal:
        complain(str(refusal))
        with suppress(Refusal):
            from ui.startup.system_libraries import check_system_libraries

            check_system_libraries()
            from ui.startup.app import tell
            from vtt.store.database import Damaged

            text = str(refusal)
            if isinstance(refusal, Damaged):
                text += "\nStart Lantern Table by itself, and choose File > Restore a backup."
            tell(text)
        return 1


def _command_meant(word: str) -> str:
    """Return a sentence that offers a command, if a word is nearly its name and is no file's."""
    if not word.isalnum() or os.path.lexists(word):
        return ""
    return suggest(word, COMMANDS, prefix="vtt ")


def _run_command(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    # A space keeps argparse from taking -1,0,1 or -d6 for an option.
    options = parser.parse_intermixed_args([_NEGATIVE_START.sub(" ", word) for word in arguments])
    reply: Reply = options.run(options)
    output = reply.text
    if options.json:
        import json

        output = json.dumps(reply.data)
    if output:
        print_output(output)
    return reply.status


def _window_parser() -> argparse.ArgumentParser:
    """Return the parser for `vtt` with no command. Its help lists the commands."""
    listing = "\n".join(f"  {name:10}{about}" for name, (about, _) in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="vtt",
        usage=(
            "vtt [CAMPAIGN] [--players] [--share ADDRESS:PORT]\n"
            "       vtt COMMAND ...\n"
            "       vtt --version"
        ),
        description="Lantern Table. Opens that campaign, else the last one, else the demo.",
        epilog=f"commands (each has its own --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("campaign", nargs="?", type=as_path, metavar="CAMPAIGN")
    parser.add_argument("--players", action="store_true", help="also open the players' window")
    parser.add_argument(
        "--share",
        metavar="ADDRESS:PORT",
        help="share with phones and screens there, and print the address to join at",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    return parser


def _open_window(arguments: list[str]) -> int:
    options = _window_parser().parse_args(arguments)
    if options.version:
        from ui.kit.version import version

        print(f"Lantern Table {version()}")
        return 0

    # Neither helps a window, and each would add a tenth to its start.
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from ui.startup.roomy_stack import with_roomy_stack

    return with_roomy_stack(lambda: _run_window(options))


def _run_window(options: argparse.Namespace) -> int:
    from ui.startup.qt_import import import_qt
    from ui.startup.system_libraries import check_system_libraries
    from vtt.session.opening import open_campaign

    place = None if options.share is None else _free_place(options.share)
    campaign = open_campaign(options.campaign) if options.campaign else None
    try:
        check_system_libraries()
        import_qt()
        from ui.startup.app import run
        from ui.startup.sharing_at_start import SharingAtStart

        sharing = SharingAtStart(*place, _print_address) if place else None
        status = run(campaign, options.players, sharing)
        if sharing and sharing.trouble:
            raise Refusal(sharing.trouble)
        return status
    finally:
        if campaign:
            campaign.close()


def _free_place(text: str) -> tuple[str, int]:
    """Return the address and port to share at, or refuse them before any window opens."""
    from vtt.server.addresses import check_free, read_address

    place = read_address(text)
    check_free(*place)
    return place


def _print_address(join_at: str) -> None:
    with suppress(BrokenPipeError):  # the game goes on without a reader
        print_output(join_at)
