"""Two campaigns that differ only in secrets send their devices the same, whatever is played."""

from collections import Counter
from functools import partial
from itertools import cycle
from random import Random

import pytest

from rules.combat.allowance import spent_by
from rules.dice.roll import CHANCE
from rules.loading.system_files import shipped_ids
from tests.helpers import at
from tests.ui.players import test_twin_tables as lists
from tests.ui.twin_tables import ROOM, TRUE_NAME, Twin, faces_for, prepare
from ui.window.shell import Shell
from vtt.operations import notes, tokens
from vtt.records.characters import Character
from vtt.records.scenes import Wall
from vtt.secrecy.prompts import PublicWaiting
from vtt.secrecy.visibility import seen_tokens

IS_LONG_SEARCH = lists.SEEDS > 1
GAMES = shipped_ids() if IS_LONG_SEARCH else ["outbreak"]
PHONES = "first phone", "second phone"
COUNTED = "question", "offer", "result"  # the parts that have a number


class SharedTwin(Twin):
    """One of the two tables, with two phones and a screen."""

    def __init__(self, shell, path, qtbot, tapped):
        super().__init__(shell, path, qtbot)
        self.window.projector.change(reduced_motion=True)  # or frames would depend on the pace
        self.table = tapped(self.gm)
        self.phones = {}  # the id of each one's hero
        self.seed = None
        self._skipped = Counter()  # numbers that were used up by steps that were taken back
        self._latest = Counter()

    def admit(self):
        for name, hero in zip(PHONES, cycle(self.heroes), strict=False):
            self.phones[name] = hero
            self.table.tap(name, self.campaign.get(Character, hero).name)
        self.table.tap("screen")

    def waiting_prompt(self):
        """Lets the phones answer their own rolls, and gives a prompt that waits for the GM.

        The GM types a secret die at once. The pause for it could be seen in the room as well.
        """
        prompt = self._prompt_in_use()
        if prompt is None or isinstance(prompt.waiting, PublicWaiting):
            self.table.rest()
        if prompt := self._prompt_in_use():
            return prompt
        for name in self.phones:
            if question := self.table.part(name, "question"):
                self._answer(name, question)
                return self.waiting_prompt()
        return None

    def truth(self, plain):
        """Players also know what their heroes have spent of a turn, and where the spawned stand."""
        order = self.campaign.fight(self.scene.id).turns
        spent = [spent_by(order, each) for each in self.heroes]
        places = sorted(token.at for token in seen_tokens(self.campaign, self.scene.id))
        return [*super().truth(plain), spent, places]

    def _prompt_in_use(self):
        prompts = self.window.stage.prompt, self.table.wiring.rolling.prompt
        return next((each for each in prompts if each.waiting), None)

    def _answer(self, name, question):
        ask = partial(self.table.ask, name, question=question["number"])
        if question["asks"] == "option":
            assert "value" in ask("SendChoice", option=0)
            return
        throw = faces_for(f"{self.seed} {question['words']}")
        faces = [(sides, throw(range(1, sides + 1)) if sides else 0) for sides in question["dice"]]
        while more := ask("SendFaces", faces=faces).get("value"):
            faces.append((more["more"], 1))

    def news(self, stands=True):
        """What the devices have got, with numbers counted from the last step that did not stand."""
        self.effects()
        self.players.picture.redraw()
        news = self.table.news()
        for name, parts in news.items():
            for part in COUNTED:
                for each in filter(None, parts.get(part, ())):
                    self._latest[name, part] = max(self._latest[name, part], each["number"])
                    each["number"] -= self._skipped[name, part]
        if not stands:
            self._skipped = self._latest.copy()
        return news


def found_in(part, key):
    """Every value with that key, at any depth."""
    if isinstance(part, dict) and part.get(key):
        yield part[key]
    for each in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from found_in(each, key)


# What the players ask for at both tables. Each takes a table, and a Random that both have alike.


def acting_phone(twin, rng):
    acting = [name for name, hero in twin.phones.items() if hero in twin.acting]
    return rng.choice(acting or PHONES)


def fill_in(twin, name, roll, rng):
    """Opens a roll's form and picks a target. Gives what to ask for, to roll it."""
    form = twin.table.ask(name, "PrepareRoll", **roll).get("value", {})
    if not form.get("targets"):
        return roll
    aimed = roll | {"target": rng.choice(form["targets"][:2])["key"]}
    twin.table.ask(name, "PrepareRoll", **aimed)
    return aimed


def open_forms(twin, rng):
    for name in PHONES:
        rolls = list(found_in(twin.table.part(name, "sheet"), "roll"))
        for roll in rng.sample(rolls, min(3, len(rolls))):
            fill_in(twin, name, roll, rng)


def lead_the_heroes(twin, rng):
    """Over the traps and the unseen, at the secret door, and into the cellar."""
    for name in PHONES:
        if "value" in twin.table.ask(name, "PickUp"):
            for cell in (rng.choice(ROOM), (3, 7), (9, 3)):
                twin.table.ask(name, "Lead", to=at(*cell))
            twin.table.ask(name, "LetGo")


def edit_gear(twin, rng):
    """One of the new items is named after a guess at a true name."""
    name = rng.choice(PHONES)
    ask = partial(twin.table.ask, name)

    def own_lists():
        found = found_in(twin.table.part(name, "sheet"), "lists")
        return [each for some in found for each in some if each["by_player"]]

    for each in own_lists():
        ask("AddItem", key=each["key"], name=f"{TRUE_NAME} 1")
    for each in own_lists():
        for item in each["items"][-1:]:
            ask("TakeInHand", item=item["ref"])
            if item["roll"]:
                fill_in(twin, name, item["roll"], rng)
        for item in each["items"][:-1][:1]:
            ask("RemoveItem", item=item["ref"])


def guess_in_a_free_roll(twin, rng):
    twin.table.ask(rng.choice(PHONES), "RollFreely", text=f"2d6[{TRUE_NAME} 2] {TRUE_NAME} 1")


def roll_from_the_sheet(twin, rng):
    """A roll that a secret forbids, or whose verdict it turns, has used that secret openly."""
    name = acting_phone(twin, rng)
    rolls = list(found_in(twin.table.part(name, "sheet"), "roll"))
    guesses = [each for each in rolls if TRUE_NAME in str(each)]
    filled = fill_in(twin, name, rng.choice(guesses or rolls), rng)
    twin.outcomes.append(twin.table.ask(name, "MakeRoll", **filled))


def take_a_step(twin, rng):
    name = acting_phone(twin, rng)
    if "value" in twin.table.ask(name, "PickUp"):
        twin.table.ask(name, "Lead", to=at(rng.randint(1, 2), rng.randint(1, 5)))
        twin.table.ask(name, "Drop", at=twin.table.part(name, "own_way")["points"][-1])


def ask_behind_a_blackout(twin, rng):
    """At the table with secrets, the GM meanwhile tries a monster out beside each hero."""
    campaign, step = twin.campaign, twin.last_step
    twin.window.projector.toggle_blackout()
    twin.table.rest()
    for hero in twin.heroes if twin.unseen else ():
        x, y = twin.token(hero).at
        tokens.place_character(campaign, twin.scene.id, twin.monster.id, (x, y + 1))
    open_forms(twin, rng)
    lead_the_heroes(twin, rng)
    twin.undo_back_to(step)
    twin.window.projector.toggle_blackout()


def show_a_long_note(twin, rng):
    """Its last page differs, and the table is not shown that."""
    ending = "The duke did it." if twin.unseen else "Nobody did it."
    words = "\n\n".join(["Dear friends, read on."] * 30 + [ending])
    note = notes.add_note(twin.campaign, "Letter", words)
    for changes in ({"exhibit": note.id, "words": words}, {"page": 1}, {"exhibit": None}):
        twin.window.projector.change(**changes)
        twin.table.rest()


ASKED_IN_ANY_CASE = [open_forms, lead_the_heroes, ask_behind_a_blackout, show_a_long_note]
ASKED = [*ASKED_IN_ANY_CASE, edit_gear, guess_in_a_free_roll, roll_from_the_sheet, take_a_step]
# The phones are told of a freeze, and a blackout takes their map.
SECRETS = [
    each
    for each in lists.SECRETS
    if each not in (lists.peek_behind_a_freeze, lists.redraw_the_door)
]
FIRST_SECRETS = [
    *(lists.hide_a_creature, lists.hide_a_creature, lists.infect_a_hero),
    *(lists.draw_in_the_cellar, lists.lay_secret_areas, lists.lay_traps, lists.hide_a_door),
    lists.people_another_floor,
]


@pytest.fixture
def twins(shell, qtbot, tmp_path, game, tapped):
    path = tmp_path / "Game.campaign"
    with_secrets = prepare(path, game)
    second = Shell()
    yield SharedTwin(shell, path, qtbot, tapped), SharedTwin(second, with_secrets, qtbot, tapped)
    second.window.close()


def assert_same(got, expected, what):
    """Compares part by part, so that a failure is short enough to read."""
    for device in sorted(got.keys() | expected.keys()):
        parts, expected_parts = got.get(device, {}), expected.get(device, {})
        for part in sorted(parts.keys() | expected_parts.keys(), reverse=True):
            assert parts.get(part) == expected_parts.get(part), (device, part, what)


@pytest.mark.parametrize("seed", range(lists.SEEDS))
@pytest.mark.parametrize("game", GAMES)
def test_secrets_change_no_message_and_no_file_until_one_is_openly_used(
    twins, game, seed, monkeypatch
):
    plain, secret = twins
    rng, chance = Random(f"{game} {seed}"), Random()
    monkeypatch.setattr(CHANCE, "random", chance.random)
    monkeypatch.setattr(CHANCE, "getrandbits", chance.getrandbits)
    monkeypatch.setattr("ui.players.screen._ROLL_TIME", 10**6)
    got = set()  # the names of the parts that have been compared

    def play(tables, what):
        """Plays a step, and compares. If a secret was openly used, it takes the step back."""
        dice = rng.random()
        before = [(twin.last_step, len(twin.outcomes)) for twin in twins]
        frame = plain.players.picture.settings.frame
        for twin in tables:
            twin.seed = dice
            chance.seed(dice)
            if what in ASKED:
                twin.play_out(partial(what, twin, Random(dice)), dice)
            else:
                twin.play(lambda cup, twin=twin: what(twin, Random(dice), cup), dice)
        stands = plain.truth(plain) == secret.truth(plain)
        stands &= plain not in tables or secret.went_as(plain)
        stands &= not plain.campaign.get(Wall, plain.door).open
        assert stands or what not in ASKED_IN_ANY_CASE
        for twin, (step, outcomes) in zip(twins, before, strict=True):
            if not stands:
                twin.undo_back_to(step)
                twin.window.projector.change(frame=frame)
                del twin.outcomes[outcomes:]
            twin.unseen = [each for each in twin.unseen if twin.campaign.maybe(Character, each)]
        news, expected = secret.news(stands), plain.news(stands)
        # Even a secret that is openly used is never named. The players have typed one name.
        named = [word for word in lists.SECRET_WORDS[1:] if word in str(without_files(news))]
        assert named == [], what
        if stands:
            assert_same(news, expected, what)
            got.update(part for parts in news.values() for part in parts)
        return stands

    lists.give_true_names_and_marked_text(secret)
    for twin in twins:
        twin.start_fight()
        twin.effects()
    for what in FIRST_SECRETS:
        play([secret], what)
    lists.rearrange_what_is_unseen(secret, Random(seed))
    for twin in twins:
        twin.admit()
        twin.news()
    assert_same(secret.table.afresh(), plain.table.afresh(), "at first")

    by_gm = rng.sample(lists.PLAY, len(lists.PLAY) if IS_LONG_SEARCH else 4)
    later = rng.sample(by_gm + ASKED, len(by_gm + ASKED)) if IS_LONG_SEARCH else by_gm
    secrets = cycle(rng.sample(SECRETS, len(SECRETS)))
    compared = 0
    for what in ASKED + later:
        play([secret], next(secrets))
        stands = play(twins, what)
        if what is lists.next_turn and not stands:  # or the same secret would spoil every turn
            lists.lift_secret_conditions(secret)
        compared += stands
    assert compared >= len(ASKED + later) / 2
    assert got > {"reply", "log", "map", "table_handouts", "question", "result"}
    assert any(part.startswith("screen ") for part in got)

    for twin in twins:
        twin.table.tap("newcomer", twin.campaign.get(Character, twin.heroes[0]).name)
    assert_same(secret.news(), plain.news(), "at last")


def without_files(news):
    """Leaves out pictures, whose bytes may spell anything."""
    return [
        values
        for parts in news.values()
        for part, values in parts.items()
        if not part.startswith(("/files/", "screen "))
    ]
