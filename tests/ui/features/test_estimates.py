"""Sampled odds are marked on the action card."""

from rules.actions.attempt import Attempt
from rules.dice.work import Work
from tests.rules.games import hero, monster, roll, small_game
from ui.features.actions.forecast import Forecast


def test_each_figure_of_an_estimate_is_marked(qtbot, monkeypatch):
    monkeypatch.setattr("rules.actions.odds.Work", lambda cancelled: Work(0))
    monkeypatch.setattr("rules.actions.odds._SAMPLES", 100)
    grade = 'do = "lookup", name = "grade", table = "grades", bands = true, dice = "d20"'
    text = small_game(grade, roll("damage", "d8"), keys='success = "@damage > 4"')
    forecast = Forecast()
    qtbot.addWidget(forecast)
    forecast.weigh(Attempt("act", hero(text), monster(text)), rolls=True)
    qtbot.waitUntil(lambda: forecast.chance.text().endswith("(estimate)"))
    assert forecast.chance.text().startswith("Success ≈")
    assert [each[0] for each in forecast.bands.chances] == ["≈", "≈"]
    assert "Mean damage ≈" in forecast.detail.text()
