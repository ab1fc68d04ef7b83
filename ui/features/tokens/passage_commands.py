"""Making stairs, ladders, trapdoors and portals, and taking tokens through them."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QLineF, QObject, QPointF, Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPen
from PySide6.QtWidgets import QMenu

from rules.actions.cup import Cup
from rules.numbers import listed
from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, Tool
from ui.kit import menus, theme
from ui.kit.commands import Command, Commands
from ui.kit.keys import ENTER
from ui.kit.widgets import no_mnemonic, passing_menu
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.board.passages import Passage
from vtt.geometry.grid import Point
from vtt.operations.passages import KINDS, add_passage, lead_to, set_one_way
from vtt.operations.travel import party_before, take_passage
from vtt.queries.floors import passage_from, passages_at, where_it_leads
from vtt.records.characters import Token
from vtt.records.tripwires import Halt
from vtt.text.key_names import native_keys

_MENU = menus.Menu("Stairs and portals", inside=menus.TOKEN_ADD)
_TAKE_KEY = "Shift+U"
_FOLLOW_KEY = "Shift+C"
_HIDDEN_AT_FIRST = ("Trapdoor",)


class FarEndTool(Tool):
    """Takes one click, on any scene that the GM goes to meanwhile, and then hands back."""

    cursor = Qt.CursorShape.CrossCursor
    banner = "Click where it leads, on this scene or another · Esc cancels"
    hint = native_keys("Go to the other scene first, then click · Enter takes the same spot there")

    def __init__(
        self, canvas: GmCanvas, start: tuple[int, Point], lead: Callable[[int, Point], object]
    ) -> None:
        self._canvas = canvas
        self._start_scene, self._start = start
        self._lead = lead
        self._earlier_tool = canvas.tool
        self._pressed = False

    def press(self, pointer: Pointer) -> None:
        self._pressed = True

    def release(self, pointer: Pointer) -> None:
        if self._pressed:
            self._finish(pointer.at)

    def key(self, key: Qt.Key) -> bool:
        if key == Qt.Key.Key_Escape:
            self._canvas.use(self._earlier_tool)
        elif key in ENTER and self._canvas.scene_id != self._start_scene:
            self._finish(self._start)
        else:
            return False
        return True

    def _finish(self, at: Point) -> None:
        self._canvas.use(self._earlier_tool)
        if self._canvas.scene_id is not None:
            self._lead(self._canvas.scene_id, at)


class _LineToFarEnd(Tool):
    """Draws a line from a selected end to the other, if that is on the same map."""

    def __init__(self, canvas: GmCanvas) -> None:
        self._canvas = canvas
        self._line: QLineF | None = None

    def follow(self, passage: Passage | None) -> None:
        line = None
        if passage and passage.entrance.scene_id == passage.exit.scene_id:
            line = QLineF(QPointF(*passage.entrance.at), QPointF(*passage.exit.at))
        if line or self._line:
            self._line = line
            self._canvas.viewport().update()

    def paint(self, painter: QPainter) -> None:
        if self._line:
            painter.setPen(QPen(QColor(theme.ACCENT), 2, Qt.PenStyle.DashLine))
            painter.drawLine(self._canvas.viewportTransform().map(self._line))


class PassageCommands(QObject):
    """The commands that make a way, change it, and take the selection or the party through it."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._campaign = live.campaign
        self._focus = focus
        self._canvas = canvas
        self._last_taken: int | None = None  # the id of its entrance
        self._line = _LineToFarEnd(canvas)
        canvas.over_tools.append(self._line)
        words = "stairs ladder trapdoor portal floor"
        of_a_way = partial(Command, enabled=self._selected_passage, menu=_MENU.group(2))
        commands.add(
            Command(
                "add_way",
                "Add stairs, a ladder, a trapdoor or a portal…",
                self._ask_kind,
                enabled=lambda: focus.map,
                words="way link floor",
                menu=_MENU.group(2),
            ),
            Command(
                "take_way",
                "Take the way",
                self._take,
                (_TAKE_KEY,),
                enabled=lambda: focus.map and (focus.selected or focus.acting),
                words=words,
                menu=_MENU.group(1),
            ),
            Command(
                "party_follows",
                "The party follows",
                self._follow,
                (_FOLLOW_KEY,),
                enabled=lambda: focus.map,
                words=words,
                menu=_MENU.group(1),
            ),
            Command(
                "lead_to",
                "Make it lead to…",
                self._ask_far_end,
                enabled=self._selected_prop,
                words=words,
                menu=_MENU.group(2),
            ),
            of_a_way("far_end", "Go to its other end", self._show_far_end),
            of_a_way("one_way", "One way only", self._toggle_one_way, checked=self._is_one_way),
        )
        live.tokens_changed.connect(self._hint_at_stairs)
        for signal in (live.changed, focus.selection_changed):
            signal.connect(self._show_line)

    # Making and changing

    def list_kinds(self, menu: QMenu, at: Point) -> QMenu:
        """Add to a menu an entry for each kind of way, to start at that point."""
        for key, kind in KINDS.items() if self._focus.map else ():
            menu.addAction(theme.icon(kind.icon), key, partial(self._begin, key, at))
        return menu

    def _ask_kind(self) -> None:
        at = self._canvas.spot(self._canvas.pointer)
        self.list_kinds(passing_menu(self._canvas), at).popup(QCursor.pos())

    def _begin(self, kind: str, at: Point) -> None:
        if (scene_id := self._focus.scene_id) is not None:
            start = scene_id, at
            hidden = kind in _HIDDEN_AT_FIRST
            self._pick_far_end(
                start, lambda *end: self._live.do(add_passage, kind, start, end, hidden)
            )

    def _ask_far_end(self) -> None:
        if prop := self._selected_prop():
            self._pick_far_end(
                (prop.scene_id, prop.at),
                lambda scene_id, at: self._live.do(lead_to, prop.id, scene_id, at),
            )

    def _pick_far_end(
        self, start: tuple[int, Point], make: Callable[[int, Point], Passage | None]
    ) -> None:
        def lead(scene_id: int, at: Point) -> None:
            if passage := make(scene_id, at):
                self._focus.select([passage.exit.id])
                news = f"{native_keys(_TAKE_KEY)} takes a token that stands beside it through."
                if passage.entrance.hidden:
                    news += " Its start is hidden from the players: H shows it."
                self._live.said.emit(news)

        self._canvas.use(FarEndTool(self._canvas, start, lead))
        self._canvas.setFocus()

    def _selected_prop(self) -> Token | None:
        chosen = self._focus.selected_tokens if self._focus.map else []
        is_prop = len(chosen) == 1 and self._campaign.sheet(chosen[0].character_id).prop
        return chosen[0] if is_prop else None

    def _selected_passage(self) -> Passage | None:
        prop = self._selected_prop()
        return passage_from(self._campaign, prop) if prop else None

    def _is_one_way(self) -> bool:
        passage = self._selected_passage()
        return passage is not None and passage.exit.leads_to != passage.entrance.id

    def _toggle_one_way(self) -> None:
        if passage := self._selected_passage():
            self._live.do(set_one_way, passage.entrance.id, not self._is_one_way())

    def _show_line(self) -> None:
        self._line.follow(self._selected_passage())

    def _show_far_end(self) -> None:
        if passage := self._selected_passage():
            self._go_to([passage.exit])

    def _go_to(self, tokens: Sequence[Token]) -> None:
        self._focus.show_scene(tokens[0].scene_id)
        self._focus.select(each.id for each in tokens)
        self._focus.token_wanted.emit(tokens[0].id)

    # Going through

    def _travellers(self) -> list[Token]:
        """Return the selected tokens that are no ways themselves, or else whoever is acting."""
        chosen = self._focus.selected_tokens
        acting = self._focus.token_of(self._focus.acting)
        if not chosen and acting:
            return [acting]
        return [each for each in chosen if not passage_from(self._campaign, each)]

    def passages_at_hand(self) -> list[Passage]:
        """Return the way that is selected, or else those that one of the selection stands at."""
        campaign = self._campaign
        selected = (passage_from(campaign, each) for each in self._focus.selected_tokens)
        if passage := next(filter(None, selected), None):
            return [passage]
        return next(filter(None, (passages_at(campaign, each) for each in self._travellers())), [])

    def _take(self) -> None:
        passages = self.passages_at_hand()
        going = [each.id for each in self._travellers()]
        if passages and going:
            self._send(passages, lambda _: going)
        else:
            self._live.refused.emit("Select a token that stands on or beside stairs or the like.")

    def _follow(self) -> None:
        """Bring the party by the way last taken, or else send it by the one that is at hand."""
        entrance = self._campaign.maybe(Token, self._last_taken)
        last = passage_from(self._campaign, entrance) if entrance else None
        passages = self.passages_at_hand()
        if last and self._focus.scene_id in [each.scene_id for each in last]:
            is_another = bool(passages) and all(each.entrance not in last for each in passages)
            if not is_another and party_before(self._campaign, last):
                passages = [last]
        if passages:
            self._send(passages, partial(party_before, self._campaign))
        else:
            self._live.refused.emit("Select stairs or the like, or a hero who stands beside them.")

    def _send(self, passages: Sequence[Passage], who: Callable[[Passage], list[int]]) -> None:
        """Send tokens through a way. Of several, as on a landing, the GM is asked which."""

        def send_by(passage: Passage) -> None:
            self._live.play(partial(self._go_through, passage, who(passage)))

        if len(passages) == 1:
            send_by(passages[0])
            return
        menu = passing_menu(self._canvas)
        for passage in passages:
            name = self._campaign.sheet(passage.entrance.character_id).name
            words = f"{name} {where_it_leads(self._campaign, passage)}"
            menu.addAction(no_mnemonic(words), partial(send_by, passage))
        menu.setActiveAction(menu.actions()[0])
        menu.popup(self._canvas.mapToGlobal(self._canvas.on_screen(passages[0].entrance.at)))

    def _go_through(self, passage: Passage, token_ids: Sequence[int], cup: Cup) -> None:
        campaign = self._campaign
        before = [campaign.get(Token, each) for each in token_ids]
        selected = [each.id for each in self._travellers()]
        objections = take_passage(campaign, passage.entrance.id, token_ids, cup)
        self._last_taken = passage.entrance.id
        after = [campaign.maybe(Token, each) for each in token_ids]
        arrived = [each for each in after if each and each not in before]
        left = party_before(campaign, passage)
        is_waiting = any(each.travel for each in campaign.find(Halt))
        if arrived:
            # Those of the party who went ahead stay selected, so that the next drag takes them all.
            party = campaign.board(arrived[0].scene_id).living("party")
            ahead = (each for each in party if each.id in selected and each.id not in left)
            self._go_to(list(dict.fromkeys([*arrived, *ahead])))
        is_party = any(campaign.sheet(each.character_id).who.open for each in arrived)
        if objections:
            self._live.refused.emit(
                f"{' '.join(objections)} {native_keys('Ctrl+Z')} takes it back."
            )
        elif is_party and left and not (self._focus.fight or is_waiting):
            self._live.said.emit(f"{native_keys(_FOLLOW_KEY)} brings the rest of the party.")
        else:
            self._live.said.emit("")

    def _hint_at_stairs(self, token_ids: set[int]) -> None:
        """Say how to go on, when a selected token has come to stand on a way."""
        for token in self._travellers()[:1] if self._focus.map else ():
            passages = passages_at(self._campaign, token) if token.id in token_ids else []
            if passages:
                name = self._campaign.sheet(token.character_id).name
                where = listed([where_it_leads(self._campaign, each) for each in passages], "or")
                self._live.said.emit(f"{native_keys(_TAKE_KEY)} takes {name} {where}.")
