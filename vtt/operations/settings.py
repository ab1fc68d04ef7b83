"""What holds for the whole campaign."""

from msgspec.structs import replace

from rules.dice.parse import parse
from rules.schema.system import ThemeName
from rules.sheets.fields import read_field
from vtt.campaign.campaign import Campaign
from vtt.records.settings import EnemyHealth, Favourite, RealDice
from vtt.text.names import clean_name


def set_house_rule(campaign: Campaign, key: str, text: str) -> None:
    """Set a house rule from what was typed. Without any text, it goes back to its default."""
    field = campaign.game.system.house_rules[key]
    with campaign.step(f"Change house rule: {field.label.lower()}") as edit:
        rules = {
            name: value for name, value in campaign.settings.house_rules.items() if name != key
        }
        if text.strip():
            rules[key] = read_field(field, text)
        edit.put(replace(campaign.settings, house_rules=rules))


def advance_clock(campaign: Campaign, seconds: int) -> None:
    with campaign.step("Move the clock") as edit:
        edit.put(replace(campaign.settings, clock=max(0, campaign.settings.clock + seconds)))


def add_wait(campaign: Campaign, seconds: int) -> None:
    """Add to the time that is to pass. `vtt.operations.timers.go_on` lets it."""
    with campaign.step("Move the clock") as edit:
        edit.put(replace(campaign.settings, wait=campaign.settings.wait + seconds))


def set_real_dice(campaign: Campaign, who: RealDice) -> None:
    with campaign.step("Change who rolls real dice") as edit:
        edit.put(replace(campaign.settings, real_dice=who))


def set_enemy_health(campaign: Campaign, how: EnemyHealth) -> None:
    with campaign.step("Change how enemies’ health shows") as edit:
        edit.put(replace(campaign.settings, enemy_health=how))


def set_theme(campaign: Campaign, theme: ThemeName) -> None:
    """Set the look of the players' screen. With the game's own, it follows the game again."""
    chosen = None if theme == campaign.game.system.theme else theme
    with campaign.step("Change the players’ theme") as edit:
        edit.put(replace(campaign.settings, theme=chosen))


def save_favourite(campaign: Campaign, name: str, roll: str) -> None:
    """Save a roll under a name. One of the same name is replaced, in its place."""
    parse(roll)  # refuses what is no roll
    saved = Favourite(clean_name(name), roll.strip())
    with campaign.step(f"Save favourite {saved.name}") as edit:
        by_name = {each.name.casefold(): each for each in (*campaign.settings.favourites, saved)}
        edit.put(replace(campaign.settings, favourites=tuple(by_name.values())))


def remove_favourite(campaign: Campaign, name: str) -> None:
    with campaign.step(f"Remove favourite {name}") as edit:
        kept = tuple(each for each in campaign.settings.favourites if each.name != name)
        edit.put(replace(campaign.settings, favourites=kept))
