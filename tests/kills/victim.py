"""The real program, with a GM who never rests. It prints each state that it has confirmed."""

import hashlib
import sys
from pathlib import Path
from random import Random

import msgspec
from PySide6.QtCore import QTimer

from tests.helpers import contents
from tests.vtt.next_format import pretend_next_format
from tests.vtt.random_work import random_operation
from ui.cli.main import main
from ui.features.imports.importing import Importer
from ui.window.shell import Shell
from vtt.campaign.campaign import Campaign
from vtt.records.log import LogEntry
from vtt.store import backups, copier


def state_of(campaign):
    records = [*contents(campaign).values(), campaign.find(LogEntry, undone=False)]
    # By way of JSON, in which 1 and 1.0 can be made the same.
    plain = msgspec.json.Decoder(
        float_hook=lambda text: float(text) if float(text) % 1 else int(float(text))
    )
    text = msgspec.json.encode(plain.decode(msgspec.json.encode(records)), order="sorted")
    return hashlib.sha256(text).hexdigest()


def say(word):
    print(word, flush=True)


def play(window, work, rng, folder):
    campaign = window.live.campaign
    campaign.listeners.append(lambda _: say(state_of(campaign)))
    say(state_of(campaign))

    def go_on():
        jobs = window.context.overlays.progress.jobs
        window.saving.attend()
        if work == "edits":
            edit = rng.choice(
                [Campaign.undo, Campaign.redo, *[lambda c: random_operation(c, rng)] * 8]
            )
            window.live.do(edit)
        elif not any(not job.over for job in jobs if "Reading" in job.label):
            files = sorted(folder.glob("maps/*"))
            window.findChild(Importer).import_files(rng.sample(files, len(files)))

    timer = QTimer(window, interval=0 if work == "edits" else 20)
    timer.timeout.connect(go_on)
    timer.start()


if __name__ == "__main__":
    path, work, seed = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    copier.BACKUP_EVERY = 0.2
    start, take = Shell.start, backups.BackupFolder.take
    if work == "upgrades":
        import alembic.command  # noqa: F401 - or most kills would land in this import

        pretend_next_format(path.parent / "migrations")
        backups.BackupFolder.take = lambda *args, **more: say("upgrading") or take(*args, **more)
    else:
        Shell.start = lambda *args: [w := start(*args), play(w, work, Random(seed), path.parent)][0]
    sys.exit(main([str(path)]))
