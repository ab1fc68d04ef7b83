"""What the phones' log costs in a long campaign."""

import time
from statistics import median

from msgspec.structs import replace

from tests.vtt.session.phones.test_table import Table
from vtt.operations.scenes import add_blank_scene
from vtt.records.log import LogEntry
from vtt.views.phones.log import PhoneLog


def milliseconds_for(log):
    begun = time.process_time()
    log.entries(is_live=True)
    return (time.process_time() - begun) * 1000


def test_the_phones_log_among_50_000_entries(campaign, capsys):
    table = Table(campaign, add_blank_scene(campaign))
    table.attack(table.mara, table.ghoul)
    (entry,) = campaign.newest(LogEntry, 1)
    campaign.undo()
    with campaign.aside() as edit:
        edit.add(*(replace(entry, id=edit.new_id(), public=n % 2 == 0) for n in range(50_000)))
    log = PhoneLog(campaign)
    first = milliseconds_for(log)
    rolled = []
    undone = []
    for _ in range(20):
        table.attack(table.mara, table.ghoul)
        rolled.append(milliseconds_for(log))
        campaign.undo()
        undone.append(milliseconds_for(log))
    with capsys.disabled():
        print(f"\nfirst {first:.1f} ms, roll {median(rolled):.1f}, undo {median(undone):.1f}")
    assert max(median(rolled), median(undone)) < 10
