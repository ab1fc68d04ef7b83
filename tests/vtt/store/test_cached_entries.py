from random import Random

from msgspec.structs import replace

from vtt.operations.log import write_story
from vtt.records.log import LogEntry
from vtt.session.opening import create_campaign, open_campaign
from vtt.store import rows


def test_few_log_entries_are_cached_and_the_rest_read_as_the_file_has_them(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "MOST_ENTRIES_KEPT", 4)
    rng, path = Random(1), tmp_path / "new.campaign"
    with create_campaign(path, "d20") as campaign:
        for number in range(60):
            entries = campaign.newest(LogEntry, rng.choice([3, 10, 1000]))
            move = rng.random()
            if move < 0.2 and campaign.history.next(undone=False):
                campaign.undo()
            elif move < 0.5 and entries:
                old = campaign.get(LogEntry, rng.choice(entries).id)
                with campaign.step("Retitle") as edit:
                    edit.put(replace(old, title=f"Title {number}"))
            else:
                write_story(campaign, f"Story {number}")
            assert sum(type(each) is LogEntry for each in campaign._rows.by_id.values()) <= 4
        with open_campaign(path) as fresh:
            stored = fresh.find(LogEntry)
        assert len(stored) > 20
        assert campaign.newest(LogEntry, 10) == stored[:-11:-1]
        assert tuple(campaign.get(LogEntry, each.id) for each in stored) == stored
