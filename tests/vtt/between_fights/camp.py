"""A small party of the fifth edition, and short ways to set it up and read it."""

from rules.actions.cup import Cup
from tests.helpers import at, reveal
from vtt.operations import characters, fights, scenes, sheets, tokens
from vtt.records.characters import Character
from vtt.session.opening import create_campaign

HEROES = "Ada", "Bo", "Cy"


class Camp:
    """A campaign of the fifth edition, whose three heroes stand on a revealed map."""

    def __init__(self, campaign):
        self.campaign = campaign
        self.scene = campaign.current_scene().id
        self.heroes = [self.id(each) for each in HEROES]

    def id(self, name):
        return next(each.id for each in self.campaign.find(Character) if each.name == name)

    def sheet(self, name):
        return self.campaign.sheet(self.id(name))

    def values(self, name, *keys):
        return [self.sheet(name).value(key) for key in keys]

    def of_all(self, key):
        return [self.sheet(name).value(key) for name in HEROES]

    def gear(self, name):
        return {item.name: item.value("amount") for item in self.sheet(name).items("gear")}

    def set(self, name, **values):
        sheet = self.sheet(name)
        for key, value in values.items():
            sheet = sheet.with_value(key, value)
        sheets.save_sheet(self.campaign, sheet)

    def place(self, name, count=1):
        for _ in range(count):
            tokens.place_character(self.campaign, self.scene, self.id(name), at(5, 5))

    def token(self, name):
        return self.campaign.token_of(self.id(name), self.scene).id

    def fight(self, but=()):
        everyone = [each.character_id for each in self.campaign.tokens(self.scene)]
        totals = {each: 10 for each in everyone if each not in map(self.id, but)}
        fights.join_fight(self.campaign, self.scene, totals, Cup())

    def end_fight(self):
        fights.end_fight(self.campaign, self.scene, Cup())


def make_camp(path):
    def fill(campaign):
        scene = scenes.add_blank_scene(campaign)
        reveal(campaign, scene, (0, 0), (1000, 1000))
        for column, name in enumerate(HEROES):
            hero = characters.add_character(campaign, "hero", name)
            tokens.place_character(campaign, scene.id, hero.id, at(column, 1))
        for name in ("Goblin", "Ogre"):
            characters.add_character(campaign, "monster", name)
        camp = Camp(campaign)
        camp.set("Ada", level=5, max_hp=40, hit_die="d10", constitution=14, experience=6500)
        camp.set("Bo", level=1, max_hp=8, hit_die="d6", constitution=4)
        camp.set("Cy", max_hp=30, armour_class=15)  # on paper
        camp.set("Goblin", challenge="1/4")
        camp.set("Ogre", challenge=2)

    create_campaign(path, "fifth", fill=fill).close()
    return path
