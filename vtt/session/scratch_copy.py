"""A throwaway copy of a campaign, in which anything can be tried."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.media.pictures import unwatched
from vtt.session.opening import open_campaign
from vtt.store.backups import BackupFolder
from vtt.store.copying import copy_tables
from vtt.store.files import header_of

_MOST_TRIES = 20


@contextmanager
def scratch_copy(path: Path) -> Iterator[Campaign]:
    """Open a copy of a campaign, without its stored files, and afterwards remove it.

    The campaign itself is only read, even if its format is older, and may be open in a window.
    """
    with TemporaryDirectory() as folder:
        copy = Path(folder) / path.name
        try:
            _copy_at_rest(path, copy)
            with open_campaign(copy) as campaign:
                yield campaign
        except Refusal as refusal:
            raise Refusal(str(refusal).replace(str(copy), str(path))) from None
        finally:
            shutil.rmtree(BackupFolder.of(copy).folder, ignore_errors=True)  # an upgrade makes one


def _copy_at_rest(path: Path, copy: Path) -> None:
    """Copy a campaign's tables, and start again if it was changed meanwhile."""
    try:
        for _ in range(_MOST_TRIES):
            stamp = header_of(path).stamp
            if stamp is None:
                raise Refusal(f"{path} is not a Lantern Table campaign.")
            copy.write_bytes(b"")
            copy_tables(path, copy, tuple, unwatched, files=False)
            if header_of(path).stamp == stamp:
                return
    except OSError as error:
        raise Refusal(f"{path} cannot be opened: {error.strerror}.") from None
    raise Refusal(f"{path} keeps changing while it is read. Try again.")
