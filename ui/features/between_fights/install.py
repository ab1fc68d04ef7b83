"""Installs rests, the handing over of coins and gear, and the experience of fights."""

from functools import partial

from rules.actions.cup import Cup
from rules.schema.between_fights import Rest
from rules.sheets.gear import gear_lists
from ui.features.between_fights.award_form import AwardForm, announce_award
from ui.features.between_fights.rest_dialog import RestDialog
from ui.features.between_fights.treasure_dialog import TreasureDialog
from ui.kit import menus
from ui.kit.commands import Command
from ui.workspace.context import FeatureContext
from vtt.operations.rests import rest_party
from vtt.queries.experience import last_award


def install(context: FeatureContext) -> None:
    """Add a command for each of these that the game has."""
    live = context.live
    system = live.campaign.game.system
    for key, rest in system.rests.items():
        context.commands.add(
            Command(
                f"rest {key}",
                f"{rest.label} for the party",
                partial(live.play, partial(_rest, context, rest)),
                words="sleep camp recover",
                menu=menus.EDIT_PARTY,
            )
        )
    if system.coins or gear_lists(system):
        make = partial(TreasureDialog, live, context.focus, context.window)
        context.commands.add(
            Command(
                "treasure",
                "Coins and gear…" if system.coins else "Gear…",
                partial(context.show_dialog, TreasureDialog, make),
                ("Shift+G",),
                words="give take pay split share loot treasure money gold items",
                menu=menus.EDIT_CHARACTERS.at(3),
            )
        )
    if system.experience:
        context.commands.add(
            Command(
                "experience",
                "Adjust the last fight’s experience…",
                partial(_adjust_award, context),
                enabled=lambda: last_award(live.campaign),
                words="xp award",
                menu=menus.COMBAT_AIDS,
            )
        )
        live.changed.connect(partial(announce_award, live))


def _rest(context: FeatureContext, rest: Rest, cup: Cup) -> None:
    """Have the party rest, and then offer what can be spent in it."""
    live = context.live
    news = rest_party(live.campaign, context.focus.scene_id, rest, cup)
    for earlier in context.window.findChildren(RestDialog):
        earlier.close()
    if rest.spend:
        make = partial(RestDialog, live, context.focus, rest, news, context.window)
        context.show_dialog(RestDialog, make)
    else:
        live.said.emit(news)


def _adjust_award(context: FeatureContext) -> None:
    if award := last_award(context.live.campaign):
        AwardForm(context.live, award, context.canvas)
