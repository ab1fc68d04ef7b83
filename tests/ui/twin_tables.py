"""Two windows on one campaign, of which the second also has secrets, and ways to play both."""

import shutil
from contextlib import closing
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import pypdfium2
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from rules.actions.requests import Choose
from rules.dice.roll import roll
from rules.sheets.values import applies
from tests.art import GREEN, lay
from tests.helpers import at, reveal, wall_up
from tests.ui.hands import Gm, pixels
from tests.ui.hearing import Listener, sound_around
from tests.ui.moving_maps import Reel
from ui.features.exports.print_sheets import print_sheets
from ui.render.png import export_png
from vtt.drawables.serialising import encode_view
from vtt.exporters.log import whole_log
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.operations import (
    characters,
    fights,
    hordes,
    lights,
    moods,
    moves,
    scenes,
    settings,
    tokens,
    turns,
)
from vtt.records.characters import Character, Lamp, Thing
from vtt.records.log import LogEntry
from vtt.records.scenes import Wall
from vtt.secrecy.public_names import public_name
from vtt.secrecy.visibility import known_heroes
from vtt.session.opening import create_campaign, open_campaign
from vtt.sight.fog import Polygon

ROOM = [(x, y) for x in range(1, 7) for y in range(1, 6)]
CELLAR = [(x, y) for x in range(8, 11) for y in range(1, 6)]  # behind a shut door
ATTIC = [(x, y) for x in range(1, 6) for y in (6, 7)]  # with no door
LEAN_TO = 6.6, 5.6, 7, 6  # too small for anyone to stand under
TORCH = Lamp(2, 4, "#ffa64d")
TRUE_NAME = "Doppelganger"


def prepare(path, game):
    """Makes the public half: two heroes, and a horde of three in their room.

    They remember a rug and a chest in the attic, and a lean-to stands in a corner of the room.
    Sounds come from the room, the attic, the cellar, and a vault at the far end of that.
    """
    with create_campaign(path, game) as campaign:
        everyone = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        heroes = [each for each in everyone if each.role == "hero"][:2]
        monster = next(each for each in everyone if each.role == "monster")
        elsewhere = scenes.add_scene(campaign, Draft("Next week", 600, 400, Grid(100)))
        reveal(campaign, elsewhere, (0, 0), (600, 400))
        scene = scenes.add_scene(campaign, Draft("Inn", 1200, 800, Grid(100)))
        wall_up(campaign, scene, (1, 1), (11, 1), (11, 6), (1, 6), (1, 1))
        wall_up(campaign, scene, (7, 1), (7, 6))
        wall_up(campaign, scene, (7, 3), (7, 4), kind="door")
        lights.set_sight(campaign, scene.id, True)
        wall_up(campaign, scene, (1, 6), (1, 8), (6, 8), (6, 6))
        lay(campaign, scene, (1, 6, 3, 8))
        tokens.add_token(campaign, scene.id, at(4, 7), "Chest", Thing("gift"), None)
        scout = tokens.place_character(campaign, scene.id, heroes[0].id, at(3, 6))
        moves.move_tokens(campaign, {scout.id: at(3, 7)})
        lay(campaign, scene, LEAN_TO, GREEN, "roof")
        for row, hero in enumerate(heroes, 2):
            tokens.place_character(campaign, scene.id, hero.id, at(2, row))
        hordes.scatter(campaign, scene.id, monster.id, at(4, 3), "3", False, Random(0))
        settings.set_real_dice(campaign, "everyone")
        wall_up(campaign, scene, (10, 1), (10, 3))
        wall_up(campaign, scene, (10, 3), (10, 4), kind="door")
        wall_up(campaign, scene, (10, 4), (10, 6))
        sound_around(campaign, scene, (1, 1), (8, 2), (10, 3), (4, 7))
        sound_around(campaign, elsewhere, (1, 1))
    return shutil.copy(path, path.with_name("with secrets.campaign"))


def numbers_in(value):
    """A stored value, less the text of a list's items, which may have marks."""
    if not isinstance(value, list):
        return value or []
    return [
        [each for each in item.values() if not isinstance(each, str)]
        if isinstance(item, dict)
        else item
        for item in value
    ]


def faces_for(question):
    """All the d20s of a roll fall alike, so a secret advantage changes nothing that is true."""
    rng = Random(question)
    d20 = Random(question).choice(range(1, 21))
    return lambda faces: d20 if len(faces) == 20 else rng.choice(faces)


class Twin:
    """One of the two tables."""

    def __init__(self, shell, path, qtbot):
        self.gm = Gm(shell.start(open_campaign(path)), qtbot)
        self.window, self.campaign = self.gm.window, self.gm.campaign
        self.scene = self.window.focus.scene
        self.door = self.campaign.find(Wall, kind="door")[0].id
        self.monster = self.campaign.find(Character, role="monster")[0]
        self.chest, *creatures = self.campaign.tokens(self.scene.id)
        self.public = [token.character_id for token in creatures]
        self.heroes = [each for each in self.public if self.campaign.sheet(each).who.open]
        self.foes = [each for each in self.public if each not in self.heroes]
        self.reel = None
        self.unseen = []
        self.asked = []
        self.outcomes = []
        self.dice_counts = {}  # of the last job, by question
        self.verdicts = []  # on the public victims of its areas
        self.window.projector.show_scene()
        self.players = self.window.projector.displays.window
        self.players.resize(640, 360)
        self.players.picture.effects.clock.hold()
        self.listener = Listener(self.window)

    def set_the_mood(self):
        """A rainy night on a moving map. A part of the room is indoors, and a torch burns in it."""
        campaign, scene = self.campaign, self.scene
        moods.change_mood(campaign, scene.id, rain=1, mist=0.5, embers=1, tint="night")
        moods.mark_indoors(campaign, scene.id, Polygon.box((100, 100), (300, 600)), True)
        lights.add_light(campaign, scene.id, at(5, 2), TORCH)
        self.reel = Reel(self.gm)
        self.reel.put_on(self.scene.id)

    def token(self, character_id):
        return self.campaign.token_of(character_id, self.scene.id)

    def play(self, job, seed):
        """Runs a job through the window's prompt. Both tables get the same dice for a question."""
        self.play_out(partial(self.window.live.play, job), seed)

    def waiting_prompt(self):
        prompt = self.window.stage.prompt
        return prompt if prompt.waiting else None

    def play_out(self, begin, seed):
        """Begins something, and answers whatever it then asks of the GM."""
        start = len(self.asked)
        earlier = {entry.id for entry in self.campaign.newest(LogEntry, 100)}
        self.dice_counts = {}
        begin()
        while prompt := self.waiting_prompt():
            waiting = prompt.waiting
            if ask := self.players.picture.view.ask:
                self.asked.append(ask)
            request = waiting.request
            if isinstance(request, Choose):
                prompt.options.chips[0].click()
                continue
            question = waiting.key.replace(TRUE_NAME, self.monster.name)
            if ask:  # counted among the public ones, since the unseen may have asked it too
                question = f"{ask} {self.asked[start:].count(ask)}"
            dice = roll(request.dice, faces_for(f"{seed} {question}")).dice
            self.dice_counts[question] = len(dice)
            prompt.entry.setText(" ".join(str(die.face) for die in dice))
            QTest.keyClick(prompt.entry, Qt.Key.Key_Return)
            assert prompt.waiting is not waiting, prompt.echo.text()
        names = {public_name(self.campaign.get(Character, each)) for each in self.public}
        entries = (each for each in self.campaign.newest(LogEntry, 100) if each.id not in earlier)
        fates = (line.fate for each in entries for line in each.lines if line.fate)
        self.verdicts = [(each.name, each.verdict) for each in fates if each.name in names]

    def went_as(self, plain):
        """Whether no secret has turned a save in the last job, or taken a die from a roll."""
        counts = self.dice_counts.items()
        has_all_dice = all(count >= plain.dice_counts.get(key, 0) for key, count in counts)
        return has_all_dice and self.verdicts == plain.verdicts

    def start_fight(self):
        totals = {each: 20 - place for place, each in enumerate(self.public)}
        self.play(partial(fights.join_fight, self.campaign, self.scene.id, totals), "start")

    def next_turn(self, cup):
        """Passes over the turns of the unseen, which the other table does not have."""
        with self.campaign.step("Next"):
            turns.next_turn(self.campaign, self.scene.id, cup)
            while not self.acting:
                turns.next_turn(self.campaign, self.scene.id, cup)

    @property
    def acting(self):
        order = self.campaign.fight(self.scene.id).turns
        return [each for each in self.public if order.acts(each)]

    @property
    def last_step(self):
        return self.campaign.history.next(undone=False)

    def undo_back_to(self, step):
        while self.last_step != step:
            self.campaign.undo()

    def truth(self, plain):
        """What has really become of the public characters, as far as the plain table's sheets go.

        Where the two tables differ in this, a secret has been openly used.
        """
        facts = [self.outcomes[-1:], self.acting, self.campaign.settings.clock]
        for each in self.public:
            sheet, plain_sheet = self.campaign.sheet(each), plain.campaign.sheet(each)
            shown = [k for k, field in sheet.specs.items() if applies(field.show, plain_sheet)]
            plain_names = {held.name for held in plain_sheet.applied}
            clashes = [held for held in sheet.applied if held.secret and held.name in plain_names]
            values = [numbers_in(sheet.stored.get(key)) for key in shown if key != "notes"]
            character = self.campaign.get(Character, each)
            facts.append((self.token(each).at, character.side, values, sheet.stopped_by, clashes))
        return facts

    def told(self, folder):
        """All that the players get, but for the pixels of their screen."""
        self.gm.settle()
        view = self.window.live.players_views.view(self.scene.id)
        export_png(view, self.gm.canvas.backdrop.art, folder / "map.png", 64)
        print_sheets(self.campaign, known_heroes(self.campaign), folder / "sheets.pdf", "a4")
        with closing(pypdfium2.PdfDocument(folder / "sheets.pdf")) as pdf:
            printed = [
                line for page in pdf for line in page.get_textpage().get_text_range().splitlines()
            ]
        live = self.players.picture.view
        return {
            "prompts": self.asked,
            "voices": self.listener.voices,
            "log": whole_log(self.campaign, secrets=False).splitlines(),
            "overlays": (live.turns, live.party, live.roll),
            "tokens": [(piece.at, piece.look) for piece in live.pieces],
            "serialised": self.serialised(),
            "sheets": printed,
            "map": (folder / "map.png").read_bytes(),
        }

    def serialised(self):
        """The bytes of their view, with what must differ between two campaigns made alike.

        That is the time of a roll, and tokens' ids, of which only the order is kept.
        """
        view = self.window.projector.presenter.view_for("table")
        ids = sorted(piece.id for piece in view.pieces)
        pieces = tuple(replace(piece, id=ids.index(piece.id)) for piece in view.pieces)
        roll = view.roll and replace(view.roll, time=0)
        return encode_view(replace(view, pieces=pieces, roll=roll))

    def effects(self):
        """The cues of each frame, with the clock stepped until all have been played."""
        effects, frames = self.players.picture.effects, []
        while effects.playing:
            effects.clock.step(0.1)
            frames += [effects.showing] if effects.showing not in frames[-1:] else []
        return [frame for frame in frames if frame]

    def screen(self):
        """Drawn afresh: where it was drawn in parts, a name may lie a pixel higher or lower."""
        if self.reel:
            self.reel.give(np.random.default_rng(0).integers(0, 255, (400, 600, 3)))
        self.players.picture.weather_clock.step(0.37)
        self.players.picture.redraw()
        return pixels(self.players)
