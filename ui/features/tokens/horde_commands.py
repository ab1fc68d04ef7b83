"""Springing a group on the party, and playing its turn."""

from collections import Counter, defaultdict
from functools import partial

from PySide6.QtCore import QObject, QPoint

from rules.actions.cup import Cup
from rules.numbers import plural
from ui.canvas.gm_canvas import GmCanvas
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.popup import Popup
from ui.kit.widgets import Label
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.drawables.values import Mark
from vtt.operations.hordes import advance_horde, spring
from vtt.queries.characters import horde_of
from vtt.queries.hordes import Advance, name_of_movers, plan_advance, with_acting_side


class HordeCommands(QObject):
    """The commands that reveal a horde, and that move it and attack with it at once."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        chosen = partial(Command, enabled=lambda: focus.selected or focus.acting)
        commands.add(
            chosen(
                "spring",
                "Reveal the group and join the fight",
                self._spring,
                ("Shift+I",),
                menu=menus.COMBAT_MOVES.at(1),
            ),
            chosen(
                "advance",
                "Advance and attack…",
                self._preview_advance,
                ("Shift+A",),
                menu=menus.COMBAT_MOVES.at(2),
            ),
        )

    @property
    def _group(self) -> list[int]:
        """The ids of the tokens in the horde of the selection, or else of whoever is acting."""
        chosen = self._focus.selected_tokens
        acting = self._focus.token_of(self._focus.acting)
        # A hero who is still selected from a move is not sent in, out of turn.
        campaign = self._live.campaign
        only_heroes = all(campaign.sheet(each.character_id).who.open for each in chosen)
        if acting and only_heroes and not (chosen and campaign.sheet(acting.character_id).who.open):
            chosen = [acting]
        return [each.id for each in horde_of(self._live.campaign, chosen)] if chosen else []

    def _spring(self) -> None:
        self._live.play(partial(spring, self._live.campaign, self._group))

    def _preview_advance(self) -> None:
        """Show on the map where the horde would go and whom it would attack, and ask."""
        self._focus.take_aim(None)
        plan = self._live.do(plan_advance, with_acting_side(self._live.campaign, self._group))
        if not plan:
            return
        name = name_of_movers(self._live.campaign, plan)
        words = Label(self._summary(plan), wrap=True)
        popup = Popup(
            self._canvas,
            f"Advance {name}",
            words,
            "Go",
            partial(self._live.play, partial(self._carry_out, plan)),
        )
        popup.closed.connect(partial(self._mark_plan, plan, shown=False))
        self._mark_plan(plan, shown=True)
        popup.open(popup, self._canvas.mapToGlobal(QPoint(10, 10)))

    def _mark_plan(self, plan: list[Advance], shown: bool) -> None:
        """Draw each mover's way and attack on the GM's map, or take them off."""
        for each in plan:
            target = self._focus.token_of(each.call.target if each.call else None)
            marks = {"way": Mark("path", each.way[0], each.way[-1], False, via=each.way[1:-1])}
            if target:
                marks["blow"] = Mark("path", each.way[-1], target.at, False, warns=True)
            for slot, mark in marks.items():
                self._focus.marks.put(f"{slot} {each.token.id}", mark if shown else None)

    def _summary(self, plan: list[Advance]) -> str:
        """Return how many move, and what each target can expect."""
        attackers_of = defaultdict(list)
        for each in plan:
            if each.call and each.call.target:
                attackers_of[each.call.target].append(each)
        moving = sum(len(each.way) > 1 for each in plan)
        idle = sum(not each.call for each in plan)
        lines = [f"{moving} of {len(plan)} move."]
        if idle:
            lines[0] += f" {idle} can attack nobody yet."
        system = self._live.campaign.game.system
        readyings = Counter(each.plan.readying.action for each in plan if each.plan.readying)
        lines += [f"{system.actions[key].label}: {count}" for key, count in readyings.items()]
        for victim, attackers in attackers_of.items():
            name = self._live.campaign.sheet(victim).name
            attacks = sum(each.times for each in attackers)
            mean = sum(each.damage for each in attackers)
            lines.append(f"{name}: {plural(attacks, 'attack')}, mean damage {mean:.1f}")
        return "\n".join(lines)

    def _carry_out(self, plan: list[Advance], cup: Cup) -> None:
        self._live.said.emit("\n".join(advance_horde(self._live.campaign, plan, cup)))
