import tomllib

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QApplication, QDialog

from rules.editing import reference
from rules.loading.system_files import system_text
from ui.features.sheet.actions import ActionsPart
from ui.system_editor.editor import SystemEditor
from vtt.session.opening import create_campaign

PAGES = {
    "fields.md": """# Fields
## Limits
### `fields.KEY.min`, `fields.KEY.max`
Where it stops. See [loops](steps.md#eachuntil).
```toml
# no heading
fields.luck = { label = "Luck <b>", max = 3 }
```
""",
    "steps.md": "# Steps\n### `roll`\nThrows.\n### `each`\nLoops.\n### `each.until`\nEnds early.\n",
    "turns.md": "# Turns\n### `turns`\nFights.\n### `turns.order`\nWho goes first.\n",
    "formulas.md": "# Formulas\n### `min()`, `max()`\nThe least, the most.\n### `@modifier`\n",
}


class Author:
    """A GM in the editor."""

    def __init__(self, gm):
        self.gm = gm
        gm.command("Your own game")
        self.editor = gm.window.findChild(SystemEditor)
        self.source, self.trial = self.editor.source, self.editor.try_out
        self.back()

    @property
    def text(self):
        return self.source.toPlainText()

    def data(self, *path):
        data = tomllib.loads(self.text)
        for key in path:
            data = data[key]
        return data

    def back(self):
        self.editor.activateWindow()
        self.gm.qtbot.waitUntil(self.editor.isActiveWindow)
        self.gm.settle()

    def write(self, text):
        self.source.setPlainText(text)
        self.editor.read()
        self.back()

    def cursor_after(self, words):
        end = self.text.index(words) + len(words)
        self.source.select(end, end)
        self.source.setFocus()

    def form(self):
        (form,) = [each for each in self.editor.findChildren(QDialog) if each.isVisible()]
        form.activateWindow()
        self.gm.qtbot.waitUntil(form.isActiveWindow)
        return form

    def add(self, kind):
        self.gm.click(next(each for each in self.editor.parts.adders if each.text() == f"+ {kind}"))
        return self.form()

    def change(self, label):
        outline = self.editor.parts.outline
        item, *_ = outline.findItems(label, Qt.MatchFlag.MatchRecursive)
        outline.scrollToItem(item)
        self.gm.click((outline.viewport(), outline.visualItemRect(item).center()), times=2)
        return self.form()

    def fill(self, entry, text):
        self.gm.click(entry)
        self.gm.press("Ctrl+A")
        self.gm.type(text)

    def pick(self, box, start):
        box.setFocus()
        self.gm.press("Home")
        for _ in range(box.count()):
            if not box.currentText().startswith(start):
                box.setFocus()
                self.gm.press("Down")
        assert box.currentText().startswith(start)

    def finish(self, form, button="Add"):
        self.gm.push(button, form)
        assert not [each for each in self.editor.findChildren(QDialog) if each.isVisible()], (
            form.problem.text()
        )
        self.back()


@pytest.fixture
def author(start, tmp_path, monkeypatch):
    (folder := tmp_path / "pages").mkdir()
    for name, text in PAGES.items():
        (folder / name).write_text(text)
    monkeypatch.setattr(reference, "FOLDER", folder)
    create_campaign(path := tmp_path / "own.campaign", "freeform").close()
    return Author(start(path))


def test_a_field_is_added_to_a_section_and_taken_back_in_one_step(author):
    gm, before = author.gm, author.text
    form = author.add("Field")
    gm.type("Armour class")
    author.fill(form.first, "10")
    author.fill(form.most, "2 * @maxi")
    gm.press("Return")  # takes the name, and not yet the form
    author.finish(form)
    line = 'armour_class = { label = "Armour class", default = 10, max = "2 * @max_hp" }\n'
    expected = before.replace('"notes" }\n', '"notes" }\n' + line)
    assert author.text == expected.replace('"max_hp"]', '"max_hp", "armour_class"]')
    assert any("armour_class" in getattr(part, "editors", ()) for part in author.trial.sheet.parts)
    gm.press("Ctrl+Z")
    assert author.text == before


def test_a_field_is_renamed_and_moved_and_its_removal_is_held_back_once(author):
    form = author.change("Usual damage")
    author.fill(form.key, "blow")
    author.pick(form.place, "A new section")
    author.fill(form.tab, "Fight")
    author.finish(form, "Save")
    assert author.data("fields", "blow", "was") == "attack"
    assert author.data("sheet", -1) == {"tab": "Fight", "fields": ["blow"]}
    assert "@actor.blow" in author.text
    form = author.change("Usual damage")
    author.gm.push("Remove", form)
    assert "@actor.blow" in form.problem.text()
    author.finish(form, "Remove")
    assert "blow" not in author.data("fields")
    assert not author.editor.use_button.isEnabled()


def test_a_list_is_made_with_a_field_and_an_item(author):
    gm = author.gm
    form = author.add("Item")
    gm.type("Weapons")
    author.finish(form)
    form = author.add("Field")
    gm.type("Damage")
    author.pick(form.kind, "Dice")
    author.pick(form.place, "Each item of Weapons")
    author.finish(form)
    form = author.add("Item")
    gm.type("Axe", "Tab")
    gm.type("d", "Return")
    assert "Damage" in form.problem.text()
    gm.type("8")
    author.finish(form)
    form = author.change("Axe")
    author.fill(form.entries["damage"], "2d4")
    author.finish(form, "Save")
    assert author.data("fields", "weapons", "presets") == [{"name": "Axe", "damage": "2d4"}]
    assert author.editor.mistakes.item(0).text() == "No mistakes found."


def test_a_condition_gets_an_icon_and_changes_a_value(author):
    gm = author.gm
    form = author.add("Condition")
    gm.type("Bitten")
    author.fill(form.icon.search, "spider")
    gm.click(gm.row(form.icon.icons, 0))
    author.pick(form.effect, "Cannot act")
    gm.push("+ Change a value", form)
    author.pick(form.changes[0][0], "Maximum")
    author.finish(form)
    assert author.data("conditions", "bitten") == {
        "label": "Bitten",
        "icon": "spider",
        "acts": False,
        "changes": {"max_hp": "@value - 1"},
    }


def test_a_table_is_typed_and_pasted_and_can_be_rolled_on_at_once(author):
    gm = author.gm
    form = author.add("Table")
    gm.type("Weather")
    author.fill(form.dice, "d6")
    gm.click(gm.row(form.grid, 0))
    gm.type("1-2", "Tab")
    gm.type("Rain", "Return")
    QApplication.clipboard().setText("3–5\tCloud\t1.5\n\tSun\tyes\n")
    gm.press("Ctrl+V")
    author.finish(form)
    assert author.data("tables", "weather", "rows") == [
        {"upto": 2, "name": "Rain"},
        {"upto": 5, "name": "Cloud", "column_3": 1.5},
        {"name": "Sun", "column_3": True},
    ]
    assert author.trial.actions_box.currentText() == "Weather"
    before = author.text
    form = author.change("Weather")
    gm.type("1")  # and Save is pressed with the cell still open
    author.finish(form, "Save")
    assert author.text == before.replace("upto = 2", "upto = 1")


def test_a_form_waits_for_a_text_that_can_be_read(author):
    author.write(author.text.replace('"Freeform"', '"Freeform'))
    author.gm.push("+ Field", author.editor)
    assert author.editor.findChildren(QDialog) == []
    assert "Line 2" in author.editor.note.text()


def test_find_goes_round_and_replace_all_is_one_step(author):
    gm, bar = author.gm, author.editor.find_bar
    author.write(before := "# 🎲 dice\n" + author.text)
    gm.press("Ctrl+F")
    gm.type("USUAL")
    assert author.source.textCursor().selectedText() == "Usual"
    author.fill(bar.wanted, "[[ready_made]]")
    gm.press("F3")
    assert bar.count.text() == "2 of 2"
    gm.press("Return")
    assert bar.count.text() == "1 of 2"
    author.fill(bar.wanted, "max_hp")
    author.fill(bar.instead, r"\1")
    gm.push("Replace all", bar)
    assert author.text == before.replace("max_hp", r"\1")
    gm.press("Esc", "Ctrl+Z")
    assert (author.text, bar.isVisible()) == (before, False)


def test_names_are_completed_after_each_dot(author):
    gm, names = author.gm, author.editor.completer.list
    author.cursor_after("max(0, @rolled)")
    gm.type(" + @ta", "Tab")
    gm.type(".")
    assert [names.topLevelItem(0).text(each) for each in (0, 1)] == ["hp", "Hit points"]
    gm.press("Down", "Return")
    gm.type(" + @ac")
    gm.click(gm.row(names, 0))
    gm.type(".i", "Esc")
    assert '@rolled) + @target.max_hp + @actor.i"' in author.text
    assert not names.isVisible()
    gm.press("Backspace")
    gm.type("hp")
    author.editor.read()  # the text is sound, so the trial is built again
    gm.settle()
    assert (names.isVisible(), author.editor.use_button.isEnabled()) == (True, True)


def test_f1_opens_the_reference_at_the_key_under_the_cursor(author):
    gm, pane = author.gm, author.editor.reference
    for words, title in {
        "[turns]\ninit": "turns",
        'name = "rolled"': "roll",
        'value = "ma': "min(), max()",
        'd6" }\nsteps = [\n    { do': "roll",
        "@amount + @mod": "@modifier",
        '"@max_hp", ma': "fields.KEY.min, fields.KEY.max",
    }.items():
        author.cursor_after(words)
        gm.press("F1")
        assert (pane.isVisible(), pane.entry.title) == (True, title)
    pane.page.anchorClicked.emit(QUrl("copy:0"))
    assert (
        QApplication.clipboard().text()
        == '# no heading\nfields.luck = { label = "Luck <b>", max = 3 }\n'
    )
    pane.page.anchorClicked.emit(QUrl("add:0"))
    assert author.data("fields", "luck", "max") == 3
    gm.press("F1")
    assert "Luck <b>" in pane.page.toPlainText()
    pane.page.anchorClicked.emit(QUrl("steps.md#eachuntil"))
    assert pane.entry.title == "each.until"
    gm.type("goes first")
    assert "Who goes first." in pane.page.toPlainText()
    gm.press("Esc")
    assert author.trial.isVisible()
    assert author.source.hasFocus()


def test_the_target_is_seen_and_starts_afresh(author):
    def hurt():
        author.trial.card.setFocus()
        gm.type("12", "Return")
        gm.settle()
        (card,) = author.trial.targets.values()
        assert ("10 → " in shown()[0], card.conditions.text()) == (True, "Dead")

    def shown():
        return [each.values.text().replace("\xa0", " ") for each in author.trial.targets.values()]

    gm, fresh = author.gm, shown()
    hurt()
    gm.push("Reset", author.editor)
    assert shown() == fresh
    hurt()
    author.write(author.text + "# changed\n")
    assert shown() == fresh
    author.pick(author.trial.target_box, "Adventurer")
    assert shown()[0].startswith("Hit points 20")


PUNCH = """
[actions.punch]
label = "Punch"
target = "required"
steps = [
    { do = "roll", name = "damage", dice = "d4" },
    { do = "change", who = "target", field = "hp", to = "@target.hp - @damage" },
]
"""


def test_an_action_picked_on_the_card_is_kept_and_shows_nothing_idle(author):
    author.write(author.text + PUNCH)
    gm, card = author.gm, author.trial.card
    gm.push("Punch", card)
    gm.settle()
    assert (card.forecast.chance.text(), card.forecast.detail.text()) == ("", "Mean damage 2.5")
    assert author.trial.sheet.findChild(ActionsPart).buttons["punch"].text() == "Punch"
    assert "modifier" not in card.params.form.editors
    gm.type("+2")
    assert (card.typing_hint.text(), card.prompt.waiting) == (
        "This action takes no modifier.",
        None,
    )
    gm.push("Roll", card)
    gm.qtbot.waitUntil(lambda: "Punch" in author.trial.outcome.text() and card.isVisible())
    assert (card.call.action, author.trial.actions_box.currentText()) == ("punch", "Punch")


@pytest.mark.parametrize("unit", ["", 'unit = "ft"\n'])
def test_a_blast_strikes_several_targets(author, unit):
    gm = author.gm
    author.write(unit + author.text)
    author.pick(author.trial.count_box, "× 3")
    gm.push("+ Action", author.editor)
    gm.choose("A blast on an area")
    author.back()
    gm.push("Roll", author.trial.card)
    gm.settle()
    assert ["→" in each.values.text() for each in author.trial.targets.values()] == [True] * 3


def test_a_warning_stands_apart_and_stops_nothing(author):
    author.write(system_text("freeform").replace(', "notes"]', "]"))
    found = author.editor.mistakes
    assert found.item(0).text() == "No mistakes found. 1 warning, which you may ignore:"
    assert "on no sheet" in found.item(1).text()
    assert author.editor.use_button.isEnabled()
