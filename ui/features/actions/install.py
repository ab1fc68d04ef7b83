"""Installs the action card and the melee exchange."""

from functools import partial

from ui.features.actions.aiming_tool import AimingTool
from ui.features.actions.card import ActionCard
from ui.features.actions.exchange import ExchangeGrid
from ui.features.actions.placement import CardPlace, in_emptiest_corner
from ui.kit import menus
from ui.kit.commands import Command
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    """Float both over the map, and add the command that opens the exchange."""
    focus = context.focus
    card = ActionCard(context.live, focus)
    place = CardPlace(context.live.campaign, card, focus, context.canvas, context.overlays)
    context.overlays.add(card, place.for_card)
    tool = AimingTool(card.aiming, focus, context.canvas, card)
    for signal in (card.opened, card.aiming.settled, card.steered, tool.rested.timeout):
        signal.connect(place.keep_clear_of_shape)

    exchange = ExchangeGrid(context.live, focus)
    context.overlays.add(exchange, partial(in_emptiest_corner, focus, context.canvas))
    has_exchanges = bool(context.live.campaign.game.system.turns.exchange)
    context.commands.add(
        Command(
            "exchange",
            "Melee exchange…",
            exchange.open,
            ("Q",),
            enabled=lambda: has_exchanges and focus.fight,
            menu=menus.COMBAT_TURNS.at(4),
        )
    )
