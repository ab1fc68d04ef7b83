"""Making a new campaign, and opening one. Nothing else makes a `Campaign`."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from rules.loading.system_files import read_system, system_text, to_carry
from vtt.campaign.campaign import Campaign
from vtt.campaign.game_versions import keep_outline
from vtt.operations.applying import play_all_set_off
from vtt.operations.fights import join_spawned
from vtt.operations.game_updates import follow_shipped_game
from vtt.operations.halts import keep_halts
from vtt.operations.holds import end_broken_holds
from vtt.operations.reactions import update_what_players_know
from vtt.operations.stages import arrange_stages
from vtt.operations.token_looks import fit_tokens_to_sheets
from vtt.operations.upkeep import end_what_is_over
from vtt.operations.whereabouts import settle_whereabouts
from vtt.records.characters import Character
from vtt.records.scenes import Scene
from vtt.records.settings import Settings
from vtt.store.backups import BackupFolder
from vtt.store.files import new_file
from vtt.store.formats import back_up_before_upgrade, create_tables, open_database
from vtt.text.names import clean_name

_REACTIONS = (
    settle_whereabouts,
    end_what_is_over,
    end_broken_holds,
    play_all_set_off,
    join_spawned,
    fit_tokens_to_sheets,
    arrange_stages,
    keep_halts,
    update_what_players_know,
)


def create_campaign(
    path: Path, system: str, name: str = "", fill: Callable[[Campaign], None] | None = None
) -> Campaign:
    """Make a campaign file for a game, and open it. `fill` puts in what it starts with.

    It never overwrites a file, and leaves none if it fails.
    """
    text = system_text(system)
    game = read_system(text)
    with new_file(path) as work:
        create_tables(work)
        with closing(open_database(work)) as database:
            campaign = Campaign(database, _REACTIONS)
            with campaign.step("New campaign") as edit:
                title = clean_name(name or path.stem)
                edit.add(Settings(edit.new_id(), title, game.id, to_carry(text)))
                keep_outline(campaign)
                if fill:
                    fill(campaign)
            campaign.history.clear()
    return open_campaign(path)


def open_campaign(path: Path) -> Campaign:
    """Open a campaign file, and bring it up to this version of the program and of its game."""
    database = open_database(path)
    try:
        campaign = Campaign(database, _REACTIONS)
        follow_shipped_game(campaign, partial(back_up_before_upgrade, path))
        # A damaged file is refused now, and not in the middle of play.
        _ = campaign.game
        campaign.find(Scene)
        campaign.find(Character)
    except BaseException:
        database.close()
        raise
    return campaign


@contextmanager
def open_to_change(path: Path) -> Iterator[Campaign]:
    """Open a campaign for a command that writes to it, or refuse one that a window has open.

    The window would take the changed file for another's, and go on in a copy.
    """
    with open_campaign(path) as campaign, BackupFolder.of(path).claimed(path):
        yield campaign
