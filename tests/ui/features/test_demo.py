"""The demo: whoever does as its welcome says sees all that the players' screen can do."""

from PySide6.QtWidgets import QPushButton

from ui.features.places.contents_view import ContentsView
from ui.features.places.halt_bar import HaltBar
from ui.features.projector.preview import PlayersPreview
from vtt.operations.treasure import belongings
from vtt.records.notes import Note


def next_tip(gm, *words):
    """Go on to the next tip, which must name those keys and things."""
    welcome = gm.window.welcome
    (button,) = [each for each in welcome.findChildren(QPushButton) if "Next tip" in each.text()]
    gm.click(button)
    assert [each for each in words if each not in welcome.label.text()] == []


def kinds_played(shown, monkeypatch):
    """A set that gathers the kind of each effect that the players' screen plays."""
    kinds, play = set(), shown.play

    def note_and_play(beats):
        kinds.update(cue.kind for beat in beats for cue in beat)
        play(beats)

    monkeypatch.setattr(shown, "play", note_and_play)
    return kinds


def test_the_welcome_leads_through_the_whole_show(start, monkeypatch):
    gm = start()
    assert "Shift+F5" in gm.window.welcome.label.text()
    players = gm.open_players()
    players.resize(480, 270)
    shown = players.picture
    played = kinds_played(shown, monkeypatch)
    looks = {piece.look.name: piece.look for piece in shown.view.pieces}
    heroes = [looks.pop(name) for name in ("Wren", "Osric", "Pell")]
    assert len({each.color for each in heroes}) == len({each.portrait for each in heroes}) == 3
    assert looks.pop("Stairs").icon == "stairs-down"
    assert [badge.icon for badge in heroes[2].badges] == ["bottle-tonic-skull"]
    assert {name: look.out for name, look in looks.items()} == {
        f"Drowned {number}": number == 5 for number in range(1, 6)
    }
    assert shown.settings.camera == "action"

    next_tip(gm, "door")
    gm.click(gm.point((1700, 800)))
    assert played == {"door opens"}

    next_tip(gm, "T, then Enter")
    gm.hover(gm.point(gm.token("Drowned 1").at))
    gm.press("T")
    gm.throw(10, 15)
    assert {"swing", "hurt"} <= played and shown.view.roll.throws

    next_tip(gm, "N is", "press M", "Circle", "T and Enter")
    gm.press("N", "M")
    gm.push("Circle")
    gm.drag(gm.point((1400, 750)), gm.point((1400, 920)))
    gm.press("T", "Return")
    assert {"banner", "burst"} <= played

    next_tip(gm, "V puts", "N starts", "Shift+A")
    gm.press("V", "N", "Shift+A", "Return")
    assert "attack" in gm.message
    gm.press("Ctrl+Z")  # its dice may have felled Wren

    next_tip(gm, "Ferry", "Shift+F5")
    gm.tab(gm.window.scene_tabs, "Ferry")
    gm.press("Shift+F5")
    assert shown.fade.running
    assert shown.view.ground.picture and "Ferry" in shown.view.stage.title
    (speaker,) = [each for each in shown.view.pieces if each.id == shown.view.stage.speaker]
    assert speaker.look.name == "Old Maud" and speaker.look.portrait

    next_tip(gm, "Notes", "Show to players", "PgDown")
    (letter,) = gm.campaign.find(Note)
    gm.window.focus.record_wanted.emit(letter)
    gm.push("Show to players")
    gm.press("PgDown")
    assert shown.layout.pages > 1 and shown.view.exhibit.page == 1
    assert "Tuesday" in letter.text and "Tuesday" not in shown.view.exhibit.words

    next_tip(gm, "Chapel", "stairs", "Shift+U")
    gm.tab(gm.window.scene_tabs, "Chapel")
    gm.press("Shift+H", "Shift+F5")
    gm.drag(gm.point(gm.token("Wren").at), gm.point((750, 450)))
    gm.press("Shift+U", "Shift+F5")
    gm.settle()
    assert "Wren" in [each.look.name for each in shown.view.pieces]
    assert gm.window.focus.scene.name == "Cellar" and not shown.view.lines.zones

    next_tip(gm, "chest", "trap")
    gm.drag(*map(gm.point, (gm.token("Wren").at, (450, 450), (1050, 450))))
    gm.settle()
    assert gm.window.findChild(HaltBar).odds.text().startswith("Wren: success 60%")
    gm.push("Let them pass")

    next_tip(gm, "chest", "Shift+Z")
    gm.click(gm.point(gm.token("Chest").at))
    finds = gm.window.findChild(ContentsView).finds
    gm.drop(finds.mimeData([finds.item(0)]), gm.point((1050, 450)))
    assert [str(each) for each in belongings(gm.sheet("Wren"))] == ["45 × Silver marks"]

    gm.push("Previous tip")
    assert "trap stops" in gm.window.welcome.label.text()


def test_a_click_doubles_the_preview_and_another_halves_it(gm):
    gm.open_players()
    preview = gm.window.findChild(PlayersPreview).screen_shown
    small = preview.size()
    for size in (small * 2, small):
        gm.click(preview)
        gm.settle()
        assert preview.size() == size and preview.image.width() == size.width()
        assert preview.visibleRegion().boundingRect() == preview.rect()
