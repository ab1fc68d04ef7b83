"""Whom `vtt act` strikes with a power that has a shape."""

from tests.vtt.areas.blasts import Blasts


def test_the_command_line_strikes_the_named_or_around_one_or_most_enemies(tmp_path, vtt):
    table = Blasts(tmp_path)
    table.place("Mage", 1, 1)
    for cell in (6, 2), (5, 8), (6, 8), (5, 9):
        table.place("Imp", *cell)
    table.campaign.close()

    def struck(*names):
        targets = [word for name in names for word in ("--target", name)]
        played = vtt("act --json", table.campaign.path, "blast", "--actor", "Mage", *targets)
        return [each["name"] for each in played["targets"]]

    assert struck("Imp 1", "Imp 3") == ["Imp 1", "Imp 3"]
    assert struck("Imp 3") == ["Imp 3", "Imp 2", "Imp 4"]
    assert struck() == ["Imp 2", "Imp 3", "Imp 4"]
