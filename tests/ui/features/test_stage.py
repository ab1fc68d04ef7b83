"""Setting a stage, fighting on it, and turning a handout's pages, with a GM's own gestures."""

from PySide6.QtWidgets import QApplication

from tests.helpers import dice, picture
from tests.ui.hands import pixels
from ui.features.projector.handouts import Handouts
from ui.features.projector.page_bar import PageBar
from ui.features.stage.bar import StageBar
from ui.render.themes import THEMES
from vtt.operations import fights, notes, stages
from vtt.records.log import LogEntry


def test_a_stage_is_set_and_fought_on_from_the_window(gm, tmp_path):
    focus, bar = gm.window.focus, gm.window.findChild(StageBar)
    assert not bar.isVisible()
    gm.press("W")
    gm.command("new stage")
    assert not gm.canvas.tool.shows_walls
    (tmp_path / "inn.png").write_bytes(picture(160, 90))
    gm.drop_files(tmp_path / "inn.png", becomes="This stage’s picture")
    gm.click(bar.title)
    gm.type("The inn", "Return")
    gm.drag_from_library("Ghoul", (100, 100))
    (ghoul,) = focus.selected_tokens
    players = gm.open_players()
    shown = players.picture
    assert shown.view.ground.picture and shown.view.stage.title == "The inn"

    gm.undoable(lambda: gm.click(gm.point(ghoul.at), times=2))
    assert shown.view.stage.speaker == ghoul.id
    gm.press("Shift+S")
    assert shown.view.stage.speaker is None
    gm.drag(gm.point(ghoul.at), gm.point((300, 300)))
    gm.press("Left")
    assert focus.token_of(ghoul.character_id) == ghoul

    gm.click(gm.point(gm.token("Mara").at))
    gm.hover(gm.point(ghoul.at))
    gm.press("T")
    assert (focus.aim.actor, focus.aim.target) == (gm.id("Mara"), ghoul.character_id)
    gm.press("Return")
    assert gm.campaign.newest(LogEntry, 1)[0].replay.deed.target == ghoul.character_id
    assert shown.view.roll

    bar.absent.popup(gm.window.pos())
    gm.choose("Someone new…")
    gm.type("Old Meg", "Return")
    assert shown.view.pieces[-1].look.name.startswith("Old Meg")
    assert shown.view.pieces[-1].look.side == "neutral"


def test_the_gm_turns_a_long_note_s_pages_and_sees_which_is_up(gm):
    players = gm.open_players()
    bar = gm.window.findChild(PageBar)
    note = notes.add_note(gm.campaign, "Letter", "\n\n".join(f"Line {each}" for each in range(20)))
    gm.window.findChild(Handouts).show_note(note)
    QApplication.processEvents()
    last = players.picture.layout.pages
    assert (bar.label.text(), bar.page.text()) == ("The players see Letter", f"Page 1 of {last}")
    first = pixels(players)
    gm.press(*["PgDown"] * (last + 2))
    assert bar.page.text() == f"Page {last} of {last}"
    assert (pixels(players) != first).any()
    gm.press(*["PgUp"] * (last - 1))
    assert (pixels(players) == first).all()
    gm.command("horror theme")
    assert (pixels(players) != first).any()
    gm.push("Put away", bar)
    assert not bar.isVisible()


def test_in_a_fight_the_glow_is_the_acting_one_s_and_not_the_speaker_s(gm):
    scene = stages.add_stage(gm.campaign)
    gm.window.focus.show_scene(scene.id)
    ghoul = stages.bring_on_stage(gm.campaign, scene.id, gm.id("Ghoul"))
    stages.toggle_speaker(gm.campaign, ghoul.id)
    players = gm.open_players()

    def rim_is_lit():
        gm.settle()
        shown = players.picture
        (piece,) = (each for each in shown.view.pieces if each.id == ghoul.id)
        x, y = shown.to_screen.map(piece.at[0] - 0.49 * piece.size * scene.grid.cell, piece.at[1])
        return (
            shown.image().pixelColor(round(x), round(y)).name() == THEMES[shown.view.theme].accent
        )

    assert rim_is_lit()
    fights.join_fight(gm.campaign, scene.id, {gm.id("Mara"): 9, ghoul.character_id: 5}, dice())
    assert not rim_is_lit()
    gm.press("N")
    assert rim_is_lit()
