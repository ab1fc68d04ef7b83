"""vtt walls."""

import json

import pytest

from tests.helpers import contents
from tests.vtt.tracing.plans import DOORWAY, HOUSE, SHED, drawn, plain
from vtt.operations.scenes import add_blank_scene
from vtt.session.opening import open_campaign
from vtt.store.backups import BackupFolder


@pytest.fixture
def plan(vtt, campaign_path, tmp_path):
    (picture := tmp_path / "Plan_14x9.png").write_bytes(drawn())
    vtt("import", campaign_path, picture)
    return campaign_path


def ends(listed):
    return plain([(each["from"], each["to"]) for each in listed])


def test_samples_are_traced_together_as_one_step_and_never_twice(vtt, plan):
    with open_campaign(plan) as campaign:
        before = contents(campaign)
    samples = "--like", "2,7,3.5,7", "2.2,3.5,3.8,3.5", "--like", "11.3,3,12.7,3"
    reply = vtt("walls --json", plan, *samples)
    assert ends(reply["walls"]) == plain(HOUSE + SHED)
    assert ends(reply["leaks"]) == plain([DOORWAY])
    assert ends(reply["fruitless"]) == plain([((2.2, 3.5), (3.8, 3.5))])
    assert "Nothing along 2.2,3.5,3.8,3.5 stands out" in vtt.err
    assert "has those walls already" in vtt("walls", plan, "--like", "9,2,9,3.5")
    assert ends(json.loads(vtt("info", plan, "--json"))["scenes"][0]["walls"]) == plain(
        HOUSE + SHED
    )
    with open_campaign(plan) as campaign:
        assert campaign.current_scene().sight
        campaign.undo()
        assert contents(campaign) == before


def test_what_cannot_be_traced_is_refused_and_changes_nothing(vtt, plan):
    with open_campaign(plan) as campaign:
        blank = add_blank_scene(campaign)
        before = contents(campaign)
    for scene, sample, message in [
        (blank.name, "2,7,3,7", "has no picture"),
        ("Plan_14x9", "2,7,3", "takes X1,Y1,X2,Y2"),
        ("Plan_14x9", "2,7,x,7", "--like"),
        ("Plan_14x9", "2,7,nan,7", "--like"),
        ("Plan_14x9", "2,7,2,7", "too short"),
        ("Plan_14x9", "-2,7,3,7", "off the map, which is 14 by 9"),
        ("Plan_14x9", "2.2,3.5,3.8,3.5", "No wall was added"),
    ]:
        vtt("walls", plan, "--scene", scene, "--like", sample, status=1)
        assert message in vtt.err
    with open_campaign(plan) as campaign:
        assert contents(campaign) == before


def test_a_campaign_that_a_window_has_open_is_left_alone(vtt, plan):
    before = plan.read_bytes()
    with BackupFolder.of(plan).claimed(plan):
        vtt("walls", plan, "--like", "2,7,3.5,7", status=1)
    assert "is open in another Lantern Table" in vtt.err
    assert plan.read_bytes() == before
