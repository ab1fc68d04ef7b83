"""FIF-3 and the paper heroes of the fifth edition, with no window."""

import json

import pytest

from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from tests.helpers import at, dice
from ui.cli.main import main
from vtt.operations import actions, characters, fights, moves, scenes, sheets, tokens, turns
from vtt.operations.paper_heroes import add_paper_heroes
from vtt.queries.allowances import cells_left
from vtt.queries.opportunities import open_opportunities
from vtt.queries.situations import call_on_map, objections
from vtt.records.log import ActionCall
from vtt.session.opening import create_campaign


class Den:
    """An owlbear between the fighter, who has the turn, and Mara, whose sheet is on paper."""

    def __init__(self, campaign):
        self.campaign = campaign
        self.scene = scenes.add_blank_scene(campaign).id
        ready = [
            each for each in campaign.game.system.ready_made if each.name in ("Fighter", "Owlbear")
        ]
        cast = characters.add_ready_made(campaign, ready)
        cast += add_paper_heroes(campaign, [("Mara", {"armour_class": "10", "max_hp": "30"})])
        places = at(2, 2), (400, 300), at(5, 2)
        placed = [
            tokens.place_character(campaign, self.scene, each.id, place)
            for each, place in zip(cast, places, strict=True)
        ]
        self.fighter, self.bear, self.mara = (each.character_id for each in placed)
        fights.join_fight(
            campaign, self.scene, {self.fighter: 3, self.mara: 2, self.bear: 1}, Cup()
        )

    def act(self, action, actor, target=None, faces=(1,)):
        """Play it, and give what was objected."""
        call = call_on_map(self.campaign, self.scene, ActionCall(action, actor, target))
        against = objections(self.campaign, self.scene, call)
        actions.resolve_action(self.campaign, self.scene, call, dice(*faces))
        return against

    def token(self, who):
        return self.campaign.token_of(who, self.scene)

    def move(self, who, *cell):
        return moves.move_tokens(self.campaign, {self.token(who).id: at(*cell)})

    @property
    def offers(self):
        return [each.name for each in open_opportunities(self.campaign, self.scene)]


@pytest.fixture
def den(tmp_path):
    with create_campaign(tmp_path / "den.campaign", "fifth") as campaign:
        with campaign.step("Set up"):
            den = Den(campaign)
        yield den


def test_the_attack_action_has_its_attacks_with_a_move_between(den):
    sheets.add_condition(den.campaign, [den.fighter], "prone")
    assert den.act("stand_up", den.fighter) == []
    assert cells_left(den.campaign, den.token(den.fighter)) == 3
    assert den.act("attack", den.fighter, den.bear) == []
    assert (den.move(den.fighter, 2, 3), den.offers) == ([], [])
    assert den.act("attack", den.fighter, den.bear) == []
    assert (den.move(den.fighter, 0, 3), den.offers) == ([], ["Beak", "Claws"])
    den.campaign.undo()
    assert den.act("attack", den.fighter, den.bear) != []


def test_disengaging_lasts_the_turn_and_a_paper_hero_is_held_to_nothing(den):
    den.act("disengage", den.fighter)
    for cell in (1, 2), (2, 2), (1, 2):
        assert (den.move(den.fighter, *cell), den.offers) == ([], [])
    turns.next_turn(den.campaign, den.scene, Cup())
    assert (den.move(den.mara, 19, 2), den.offers) == ([], ["Beak", "Claws"])
    assert [den.act("attack", den.mara, den.bear) for _ in range(3)] == [[], [], []]


@pytest.mark.parametrize(
    ("called", "after"), [("9", (0, 0, 1)), ("23", (0, 1, 0)), ("1", (0, 0, 2)), ("20", (1, 0, 0))]
)
def test_a_paper_hero_s_death_save_is_asked_for_as_the_turn_comes(den, called, after):
    sheets.type_value(den.campaign, den.mara, "hp", "0")
    cup = Cup(asks_choices=True)
    with pytest.raises(Waiting) as asked:
        turns.next_turn(den.campaign, den.scene, cup)
    cup.tell(asked.value, called)
    cup.rewind()
    turns.next_turn(den.campaign, den.scene, cup)
    keys = "hp", "death_successes", "death_failures"
    assert tuple(map(den.campaign.sheet(den.mara).value, keys)) == after


def test_each_target_on_the_command_line_gets_an_attack(den, capsys):
    targets = "--target", "Fighter", "--target", "Mara"
    words = "multiattack", "--actor", "Owlbear 1", *targets, "--dice", "15,1,15,2,2", "--json"
    assert main(["act", str(den.campaign.path), *words]) == 0
    hit = json.loads(capsys.readouterr().out)["targets"]
    assert [(each["name"], each["values"]["hp"]) for each in hit] == [("Fighter", 43), ("Mara", 21)]
