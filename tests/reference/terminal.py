"""Runs the reference's commands, in a folder that has the game and the campaign that they name.

`python -m tests.reference.terminal` writes what they print now into the pages.
"""

import io
import re
import shlex
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from rules.actions.cup import Cup
from rules.loading.system_files import system_text
from tests.reference.pages import BASE_GAME, PAGES, TRANSCRIPT, entries_of
from ui.cli.main import main
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft, DraftWall
from vtt.operations import characters, fights, scenes, systems, tokens
from vtt.session.opening import create_campaign, open_campaign

GAME = "my-game"
CAMPAIGN = "Crypt.campaign"
_CELL = 100
# The map that game.md draws. Whoever is first has the turn.
_PLACES = [("Mara", 2, 2), ("Tam", 2, 3), ("Goblin", 3, 2), ("Goblin", 4, 2), ("Goblin", 1, 2)]
_WALLS = [
    DraftWall((200, 0), (200, 200)),
    DraftWall((200, 200), (200, 300), "door", door=0),
    DraftWall((200, 300), (200, 600)),
]


def printed(folder, *words):
    """All that `vtt` prints for these words, warnings included. It must not refuse them."""
    output = io.StringIO()
    with chdir(folder), redirect_stdout(output), redirect_stderr(output):
        status = main(words)
    assert status == 0, output.getvalue()
    return output.getvalue()


def write_game(folder, text):
    (folder / GAME).mkdir()
    (folder / GAME / "system.toml").write_text(text, encoding="utf-8")


def open_crypt(folder):
    """The reference's campaign, put into that folder with the rules of the game there."""
    (folder / CAMPAIGN).write_bytes(_base_crypt())
    campaign = open_campaign(folder / CAMPAIGN)
    systems.change_system(campaign, system_text(str(folder / GAME)))
    if campaign.game.system.has_turns:
        scene = campaign.current_scene()
        cast = sorted(token.character_id for token in campaign.tokens(scene.id))
        totals = {each: max(1, 3 - place) for place, each in enumerate(cast)}
        fights.join_fight(campaign, scene.id, totals, Cup())
    return campaign


def transcript_now(folder, transcript):
    """The same commands, each with what it prints for the game in that folder."""
    if CAMPAIGN in transcript:
        open_crypt(folder).close()
    lines = []
    for command in re.findall(r"^\$ vtt (.*)", transcript, re.MULTILINE):
        output = printed(folder, *shlex.split(command)).splitlines()
        usual = _base_sheet() if command.startswith("sheet ") else ()
        lines += [f"$ vtt {command}", *(each for each in output if each not in usual)]
    return "".join(f"{each.rstrip()}\n" for each in lines)


@cache
def _base_sheet():
    with TemporaryDirectory() as folder:
        write_game(Path(folder), BASE_GAME)
        return printed(folder, "sheet", GAME).splitlines()


@cache
def _base_crypt():
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_game(folder, BASE_GAME)
        create_campaign(folder / CAMPAIGN, str(folder / GAME), fill=_fill_crypt).close()
        return (folder / CAMPAIGN).read_bytes()


def _fill_crypt(campaign):
    system = campaign.game.system
    draft = Draft("Crypt", 8 * _CELL, 6 * _CELL, Grid(_CELL), walls=list(_WALLS), sight=False)
    scene = scenes.add_scene(campaign, draft)
    ids = {each.name: each.id for each in characters.add_ready_made(campaign, system.ready_made)}
    for name, column, row in _PLACES:
        at = (column + 0.5) * _CELL, (row + 0.5) * _CELL
        tokens.place_character(campaign, scene.id, ids[name], at)


def _refreshed(entry):
    if not entry.transcript:
        return entry.text
    with TemporaryDirectory() as folder:
        write_game(Path(folder), entry.game)
        now = transcript_now(Path(folder), entry.transcript)
    return TRANSCRIPT.sub(lambda _: now, entry.text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text("".join(map(_refreshed, entries_of(page))), encoding="utf-8")
