"""The form that puts a fight's experience right, and the message that tells of it."""

from msgspec.structs import replace
from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from rules.errors import Refusal
from rules.sheets.experience import what_is_due
from rules.sheets.fields import read_number
from ui.kit.forms import spin, tick
from ui.kit.popup import Popup
from ui.kit.widgets import Label, LayoutPart, LineEntry, column, growing, scrolled
from ui.state.live_campaign import LiveCampaign
from vtt.operations.experience import adjust_award
from vtt.queries.experience import award_summary
from vtt.queries.party import party_heroes
from vtt.records.experience import Award, Foe
from vtt.store.editing import Notice
from vtt.text.names import unnumbered

_MOST_ROWS = 12  # before the form scrolls


def announce_award(live: LiveCampaign, notice: Notice) -> None:
    """Tell the GM of experience that a step has given, and of whom it has made ready for more."""
    for award in () if notice.replayed else notice.touched(Award):
        campaign = live.campaign
        sheets = (campaign.sheet(each) for each in award.heroes if campaign.has_sheet(each))
        due = [f"{each.name}: {what_is_due(each)}" for each in sheets if what_is_due(each)]
        said = [f"Experience: {award_summary(award)}", *due, "The Combat menu adjusts it."]
        live.said.emit("\n".join(said))


class AwardForm(Popup):
    """How many of each kind of foe count, who shares, and what the GM adds. It opens itself."""

    def __init__(self, live: LiveCampaign, award: Award, parent: QWidget) -> None:
        campaign = live.campaign
        kinds: dict[tuple[str, int], list[Foe]] = {}
        for foe in sorted(award.foes, key=lambda each: (each.id not in award.counted, each.id)):
            kinds.setdefault((unnumbered(foe.name), foe.worth), []).append(foe)
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        counts: list[tuple[QSpinBox, list[Foe]]] = []
        for (name, worth), foes in kinds.items():
            box = spin(name, 0, len(foes), sum(foe.id in award.counted for foe in foes))
            box.setSuffix(f" of {len(foes)}")
            counts.append((box, foes))
            form.addRow(Label(f"{name[:22]}, {worth:,} each"), growing(box))
        extra = LineEntry("More or less", placeholder="+100 or -50")
        extra.setText(f"{award.extra:+}" if award.extra else "")
        form.addRow(Label("More or less, in all"), growing(extra))
        heroes = filter(campaign.has_sheet, [*party_heroes(campaign), *award.heroes])
        ticks = {
            each: tick(campaign.sheet(each).name[:36], each in award.heroes) for each in heroes
        }
        summary = Label(role="accent", wrap=True)
        rows = column(form, Label("Shared by", "section"), *ticks.values(), spacing=4)
        body: LayoutPart = rows
        if len(kinds) + len(ticks) > _MOST_ROWS:
            body = scrolled(rows)
            body.setFixedHeight(360)
        super().__init__(parent, "Experience", column(body, summary), "Adjust", self._adjust)
        self._live = live
        self._award = award
        self._counts = counts
        self._extra = extra
        self._ticks = ticks
        self.summary = summary
        for box, _ in counts:
            box.valueChanged.connect(self._preview)
        for each in ticks.values():
            each.toggled.connect(self._preview)
        extra.textChanged.connect(self._preview)
        self._preview()
        self.open(counts[0][0], parent.mapToGlobal(parent.rect().topLeft()))

    def _as_typed(self) -> Award:
        counted = {foe.id for box, foes in self._counts for foe in foes[: box.value()]}
        return replace(
            self._award,
            counted=tuple(foe.id for foe in self._award.foes if foe.id in counted),
            heroes=tuple(each for each, box in self._ticks.items() if box.isChecked()),
            extra=int(read_number(self._extra.text().strip() or "0", "More or less")),
        )

    def _preview(self) -> None:
        try:
            self.summary.setText(award_summary(self._as_typed()))
        except Refusal:
            return  # half typed

    def _adjust(self) -> None:
        adjust_award(self._live.campaign, self._as_typed())
