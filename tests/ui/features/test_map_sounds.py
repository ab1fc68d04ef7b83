"""Sounds on the map and the default sounds, from the gesture to the decoded mix."""

from itertools import combinations, pairwise
from typing import get_args

import numpy as np
import pytest
from PySide6.QtCore import Qt

from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from tests.helpers import at, dice, put, reveal
from tests.ui.ear import strength, tone, wav
from ui.audio import messages
from ui.audio.cue_samples import cue_samples
from ui.kit import mime
from vtt.drawables.cues import CueSound
from vtt.media.files import IncomingFile
from vtt.operations import actions, corrections, moves, scenes, tokens, tray_rolls, walls
from vtt.operations.placed_sounds import place_sound
from vtt.operations.sound_imports import add_sound
from vtt.queries.situations import call_on_map
from vtt.records.log import ActionCall, LogEntry, TrayRoll
from vtt.records.placed_sounds import PlacedSound
from vtt.records.soundtrack import SceneSound
from vtt.views.cue_sounds import Pacing

LOW, HIGH = 100, 6000
CHORD = wav(tone(LOW, volume=0.3) + tone(HIGH, volume=0.3))


def add_chord(campaign):
    return add_sound(campaign, "Wheel", IncomingFile.of_bytes(CHORD), 1, "ambience")


def test_a_sound_is_dropped_moved_sized_switched_and_deleted(house, tmp_path):
    gm, tool = house, house.window.toolbox.tools.sounds
    gm.press("Ctrl+Shift+L")
    gm.click((2, 4))
    assert "no sounds yet" in gm.message
    gm.press("V")
    (tmp_path / "Wheel.wav").write_bytes(CHORD)
    gm.drop_files(tmp_path / "Wheel.wav", spot=gm.point(at(6, 2)), becomes="A sound at this spot")
    assert gm.canvas.tool is tool
    assert gm.window.commands["sounds"].isChecked()
    assert tool.selected.at == pytest.approx(at(6, 2), abs=3)
    assert tool.caption(tool.selected) == "29%, muffled"
    gm.undoable(lambda: gm.drag((6, 2), (3, 3)))
    assert tool.caption(tool.selected) in ("79%", "80%")
    gm.undoable(lambda: gm.drag((13, 3), (7, 3)))
    assert (tool.selected.reach, tool.bar.range.text()) == (400, "4")
    gm.undoable(lambda: gm.click((3, 3), times=2))
    assert (tool.caption(tool.selected), tool.bar.on.isChecked()) == ("off", False)
    gm.undoable(lambda: gm.push("Walls muffle", tool.bar))
    gm.undoable(lambda: tool.bar.slider.setValue(40))
    gm.undoable(lambda: gm.click((2, 1)))
    assert (tool.selected.reach, tool.selected.volume, tool.selected.muffled) == (400, 0.4, False)
    gm.undoable(lambda: gm.press("Delete"))
    (first,) = gm.campaign.find(PlacedSound)
    gm.press("Escape", "V")
    gm.undoable(lambda: gm.drop(mime.packed(mime.SOUNDS, [first.sound_id]), gm.point(at(7, 4))))
    assert (gm.canvas.tool, tool.selected.sound_id) == (tool, first.sound_id)
    gm.drop_files(tmp_path / "Wheel.wav", becomes="This scene’s music")
    assert [each.use for each in gm.campaign.find(SceneSound)] == ["music"]


def test_a_door_takes_the_treble_and_a_wall_more_and_another_scene_is_silent(house, ear):
    gm, campaign, scene = house, house.campaign, house.window.focus.scene
    place_sound(campaign, scene.id, add_chord(campaign).id, at(6, 2))
    assert not ear.listen(0.1).any()
    gm.open_players()

    def heard():
        ear.listen(1.2)
        mix = ear.listen(0.2)
        return strength(mix, LOW), strength(mix, HIGH)

    shut = heard()
    walls.swing_door(campaign, gm.door)
    opened = heard()
    assert opened == pytest.approx([0.3 * 0.707 * 0.6**1.5] * 2, rel=0.02)
    assert shut[0] == pytest.approx(0.62 * opened[0], rel=0.03)
    assert shut[1] < 0.1 * opened[1]
    moves.move_tokens(campaign, {gm.token("Mara").id: at(6, 6)}, lifted=True)
    sealed = heard()
    assert sealed[0] == pytest.approx(0.44 * opened[0], rel=0.03)
    assert sealed[1] < 0.3 * shut[1]
    gm.window.focus.show_scene(scenes.add_blank_scene(campaign).id)
    gm.window.projector.show_scene()
    assert max(heard()) < 1e-5


class Cues:
    """What the players' screen calls for, with its clock held."""

    def __init__(self, gm):
        self.effects = gm.open_players().picture.effects
        self.effects.clock.hold()
        self._called = []
        gm.window.context.events.cued.connect(lambda *cue: self._called.append(cue))

    def of(self, operation, *args):
        """Each sound, and the seconds after which it comes."""
        self._called.clear()
        start = self.effects.clock.now
        operation(*args)
        while self.effects.playing:
            self.effects.clock.step(0.1001)
        self.effects.clock.step(2)
        return [(sound, round(time - start, 1)) for sound, _, time in self._called]


def test_only_what_the_players_are_shown_makes_a_sound(house, ear):
    gm, campaign, scene = house, house.campaign, house.window.focus.scene
    rat = put(campaign, scene, "Rat", at(3, 2), "monster", endurance=500, attack=5)
    cues, mara = Cues(gm), gm.id("Mara")

    def attack(actor, target, *faces, scene_id=scene.id):
        call = call_on_map(campaign, scene_id, ActionCall("attack", actor, target))
        actions.resolve_action(campaign, scene_id, call, dice(*faces))

    def roll(secret):
        tray_rolls.roll_in_tray(campaign, scene.id, TrayRoll("2d6", secret=secret), dice(1, 2))

    assert cues.of(roll, False) == [("dice", 0)]
    assert cues.of(attack, mara, rat.character_id, 2, 15) == [("dice", 0), ("miss", 0)]
    assert cues.of(attack, mara, rat.character_id, 15, 2) == [("dice", 0), ("hit", 0.2)]
    entry = campaign.newest(LogEntry, 1)[0]
    assert cues.of(corrections.correct_entry, campaign, entry.id, dice(17, 2)) == []
    assert cues.of(walls.swing_door, campaign, gm.door) == [("door opens", 0)]
    assert cues.of(campaign.undo) == cues.of(campaign.redo) == []
    assert cues.of(walls.swing_door, campaign, gm.door) == [("door shuts", 0)]
    assert len(ear.one_shots) == 7

    def roll_real_dice(answer, faces):
        cup, wanted = Cup(real=lambda who: True), TrayRoll("2d6")
        with pytest.raises(Waiting) as asked:
            tray_rolls.roll_in_tray(campaign, scene.id, wanted, cup)
        answer(cup, asked.value, faces)
        cup.rewind()
        assert tray_rolls.roll_in_tray(campaign, scene.id, wanted, cup).public

    assert cues.of(roll_real_dice, Cup.tell, "3 4") == []
    assert cues.of(roll_real_dice, Cup.take_over, "3") == []  # the other die could be a secret's
    assert cues.of(roll, True) == []
    campaign.roll_in_secret(True)
    assert cues.of(attack, mara, rat.character_id, 15, 2) == []
    campaign.roll_in_secret(False)
    tokens.set_hidden(campaign, [rat.id], True)
    hit_points = campaign.sheet(mara).value("hp")
    assert cues.of(attack, rat.character_id, mara, 9, 7) == []
    assert campaign.sheet(mara).value("hp") < hit_points
    elsewhere = scenes.add_blank_scene(campaign)
    reveal(campaign, elsewhere, (0, 0), (900, 900))
    pair = [put(campaign, elsewhere, "Orc", at(x, 1), "monster").character_id for x in (1, 2)]
    assert cues.of(lambda: attack(*pair, 9, 7, scene_id=elsewhere.id)) == []
    gm.window.projector.toggle_freeze()
    assert cues.of(roll, False) == cues.of(gm.window.projector.toggle_freeze) == []
    assert len(ear.one_shots) == 7


def test_a_default_sound_is_replaced_or_turned_off_and_needs_no_device(gm, ear):
    campaign, cues = gm.campaign, Cues(gm)

    def roll():
        before = len(ear.one_shots)
        cues.of(tray_rolls.roll_in_tray, campaign, None, TrayRoll("d6"), dice(3))
        return ear.one_shots[before:]

    assert not ear.one_shots
    (first,), (second,) = roll(), roll()
    assert not np.array_equal(first.samples, second.samples)
    assert 0.05 < np.abs(ear.listen(1)).max() < 0.7
    gm.window.sound.player.news.emit("There is no sound device.")
    assert not gm.message
    chord = add_chord(campaign)
    gm.command("dice, blows")
    box = gm.dialog().choices["dice"]
    for label, expected in (("Wheel", [chord.file]), ("Off", []), ("Default", [""])):
        box.setCurrentIndex(box.findText(label, Qt.MatchFlag.MatchExactly))
        box.activated.emit(box.currentIndex())
        assert [each.voice.file for each in roll()] == expected
    gm.push("Turn all off", gm.dialog())
    assert (roll(), box.currentText()) == ([], "Off")
    assert not [each for each in ear.orders if isinstance(each, messages.Play) and each.voices]


def test_twenty_blows_in_a_row_are_thinned_out_and_get_softer():
    pacing = Pacing()
    volumes = [pacing.volume_for("hit", blow * 3.5 / 20) for blow in range(20)]
    played = [each for each in volumes if each]
    assert len(played) == 10
    assert all(before >= after for before, after in pairwise(played))
    assert (played[0], played[-1] < 0.5, pacing.volume_for("hit", 6)) == (1, True, 1)


@pytest.mark.parametrize("sound", get_args(CueSound))
def test_each_default_sound_is_quiet_varied_and_ends_with_no_click(sound):
    takes = [cue_samples(sound, seed, 5) for seed in range(3)]
    assert np.array_equal(takes[0], cue_samples.__wrapped__(sound, 0, 5))
    for take in takes:
        assert 0.1 <= np.abs(take).max() <= 0.36
        assert take[0] == 0
        assert np.abs(take[-480:]).max() < 0.002
    for one, other in combinations(takes, 2):
        assert np.abs(one - other).max() > 0.02
