"""Installs the offers of what can be done out of turn, in a game that has any."""

from rules.actions.occasions import has_opportunities
from ui.features.opportunities.offer_bar import OfferBar
from ui.kit import menus
from ui.kit.commands import Command
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    if not has_opportunities(context.live.campaign.game.system):
        return
    bar = OfferBar(context.live, context.focus)
    context.overlays.add(bar, bar.place)
    bar.lower()  # under the action card, and over the map
    context.canvas.lower()
    context.commands.add(
        Command(
            "take_offer",
            "Take the first offer",
            bar.take_first,
            ("Z",),
            enabled=lambda: context.focus.fight,
            words="opportunity attack reaction legendary",
            menu=menus.COMBAT_MOVES,
        ),
        Command(
            "play_offers",
            "Play the monsters’ offers",
            bar.play_for_monsters,
            ("Shift+Z",),
            enabled=lambda: context.focus.fight,
            words="opportunity attack reaction legendary",
            menu=menus.COMBAT_MOVES,
        ),
    )
