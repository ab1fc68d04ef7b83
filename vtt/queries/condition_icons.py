"""The icon of each condition: the game's, the one that the GM chose, or one that suits its name."""

import re
import unicodedata
from collections.abc import Iterator

from rules.loading.icons import icon_names
from rules.schema.conditions import Condition
from vtt.campaign.campaign import Campaign
from vtt.records.settings import OwnCondition

_UNCHOSEN = Condition(label="").icon
# By icon, how the words that it suits begin.
_WORDS = {
    "arrow-collapse-down": "prone knocked fallen tripped",
    "bottle-tonic-skull": "poison venom toxi",
    "eye-off": "blind",
    "ear-hearing-off": "deaf",
    "volume-off": "silen mute",
    "heart": "charm love",
    "ghost": "frighten fear afraid scared terrif panic shaken haunt",
    "hand-back-right": "grappl grab held",
    "handcuffs": "restrain bound shackl captur",
    "spider-web": "web entangl",
    "flash": "stun shock",
    "pause-octagon": "paraly incapacit",
    "diamond-stone": "petrif stone",
    "sleep": "sleep asleep unconscious",
    "incognito": "invisib hidden hiding stealth sneak disguis",
    "battery-low": "exhaust fatigu tired weak drain",
    "fire": "burn fire flam ablaze",
    "snowflake": "froz freez chill cold",
    "water": "bleed wet soak drown",
    "bandage": "wound injur",
    "star-four-points": "bless",
    "skull-crossbones": "curs hex bane doom",
    "brain": "concentrat focus",
    "run-fast": "haste fleeing dash",
    "snail": "slow",
    "emoticon-angry": "rage raging enrag berserk frenz angry",
    "emoticon-confused": "confus daze dizz",
    "emoticon-sick": "sick nause",
    "virus": "diseas infect plague",
    "target": "mark hunt aim",
    "shield": "shield protect ward defend dodg cover",
    "music": "inspir",
    "bird": "fly hover levitat",
    "glass-mug-variant": "drunk",
    "food-off": "hungr starv",
    "weight": "encumb burden",
    "radioactive": "irradiat radiat",
}


def own_condition(campaign: Campaign, name: str) -> OwnCondition | None:
    """Return what is remembered of one of the GM's own conditions."""
    plain = name.strip().casefold()
    remembered = campaign.settings.own_conditions
    return next((each for each in remembered if each.name.casefold() == plain), None)


def condition_icon(campaign: Campaign, name: str) -> str:
    """Return the icon of a condition, given the key of one of the game's or any text."""
    condition = campaign.game.system.condition(name)
    if condition.icon != _UNCHOSEN:
        return condition.icon
    own = own_condition(campaign, condition.label)
    return own.icon if own else _first_free(condition.label, _icons_of_game(campaign))


def offered_icon(campaign: Campaign, name: str) -> str:
    """Return the icon for a condition that is being typed. A new one gets none that is in use."""
    system = campaign.game.system
    key = system.condition_name(name)
    if key in system.conditions or own_condition(campaign, name):
        return condition_icon(campaign, key)
    # An icon that was passed over for a secret condition would hint at it.
    public = {each.icon for each in campaign.settings.own_conditions if each.public}
    return _first_free(name, _icons_of_game(campaign) | public)


def _icons_of_game(campaign: Campaign) -> set[str]:
    return {each.icon for each in campaign.game.system.conditions.values()}


def _first_free(name: str, taken: set[str]) -> str:
    return next((icon for icon in _icons_for(name) if icon not in taken), _UNCHOSEN)


def _icons_for(name: str) -> Iterator[str]:
    """Yield the icons that suit a name, the best first: by meaning, and then by its letters."""
    plain = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    words = re.findall("[a-z]+", plain)
    for word in words:
        yield from (icon for icon, starts in _WORDS.items() if word.startswith((*starts.split(),)))
    yield from (word for word in words if word in icon_names())
    for letter in "".join(words):
        yield from (f"alpha-{letter}-circle", f"alpha-{letter}-box-outline")
    if name.strip():
        yield from ("circle", "triangle", "square", "rhombus", "hexagon", "star", "plus-thick")
