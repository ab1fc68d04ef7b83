"""The fifth edition's spells that stay, cast and met from the window."""

from tests.helpers import at, log_text
from tests.ui.games.fifth_table import fight_of
from vtt.operations import settings
from vtt.records.log import LogEntry
from vtt.records.zones import Zone


def test_a_web_is_cast_catches_a_hero_and_gives_way_to_darkness(start, tmp_path):
    gm = fight_of(start, tmp_path, ("Wizard", (2, 2)), ("Fighter", (4, 6)), ("Goblin", (12, 9)))
    settings.set_real_dice(gm.campaign, "heroes")

    def cast(spell, cell):
        gm.command(spell)
        gm.click(cell)
        gm.press("Return")

    def labels():
        return [each.label for each in gm.canvas.backdrop.content.lines.zones]

    gm.undoable(lambda: cast("web", (8.4, 6.4)))
    assert labels() == ["Web · 1 h"]
    gm.press("N")
    gm.drag((4, 6), (9, 6))
    gm.throw(2)
    assert (gm.token("Fighter").at, gm.sheet("Fighter").value("restrained")) == (at(7, 6), 1)
    assert "Web on Fighter" in [each.title for each in gm.campaign.newest(LogEntry, 3)]

    gm.press("N", "N")
    gm.undoable(lambda: cast("darkness", (11.4, 8.4)))
    assert (labels(), gm.sheet("Fighter").applied) == (["Darkness · 10 min"], ())
    assert "Web ends" in log_text(gm.campaign)
    gm.push("Concentrating · Darkness  ×")
    assert gm.campaign.find(Zone) == ()
